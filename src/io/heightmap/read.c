/* Opening a heightmap: reads its samples into a raster, and hands that to the import. What is no
 * height shows only once all have been seen, so a file that has any such is read a second time. */
#include "io/heightmap/heightmap.h"

#include "io/heightmap/encoding.h"
#include "io/heightmap/ground.h"
#include "io/heightmap/import.h"

#include <string.h>

/* In metres. Beyond these, a height is not of the Earth. */
static const double DEEPEST_TRENCH = -11500, HIGHEST_SUMMIT = 9500;

typedef struct heightmap_reading {
    height_file file;
    ground_plan plan;
    bool reads_again;
    height_bin inliers; /* as stored */
    heightmap_source source;
    load_result *result;
} heightmap_reading;

/* ---- The options ---- */

static bool check_range(const char *option, int value, int most, islet_error *error) {
    return (value >= 0 && value <= most) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s %d is outside the limits of 1 to %d", option,
                value, most);
}

static bool check_choice(const char *option, int value, int last, islet_error *error) {
    return (value >= 0 && value <= last) ||
           fail(error, ISLET_ERROR_ARGUMENT, "there is no %s %d", option, value);
}

static bool check_heights(const islet_load_desc *desc, islet_error *error) {
    const double *range = desc->height_range;
    if (fabs(desc->sea_level) > LARGEST_HEIGHT)
        return fail(error, ISLET_ERROR_ARGUMENT, "`sea_level` is outside the limits of %g to %g",
                    -LARGEST_HEIGHT, LARGEST_HEIGHT);
    if ((range[0] != 0 || range[1] != 0) &&
        !((float)range[0] < (float)range[1] && fabs(range[0]) + fabs(range[1]) < LARGEST_HEIGHT))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "`height_range` must go from a lower height to a higher one");
    if (!(desc->exaggeration >= 0 && desc->exaggeration < LARGEST_HEIGHT))
        return fail(error, ISLET_ERROR_ARGUMENT, "`exaggeration` must be a number above 0");
    return desc->exaggeration == 0 || desc->height == 0 ||
           fail(error, ISLET_ERROR_ARGUMENT,
                "`exaggeration` and `height` both set how tall it is: give one");
}

static bool check_desc(const islet_load_desc *desc, islet_error *error) {
    if (!desc->raw_width != !desc->raw_depth)
        return fail(error, ISLET_ERROR_ARGUMENT, RAW_SIZE_FIELDS " needs both a width and a depth");
    return check_choice("`encoding`", (int)desc->encoding, ISLET_ENCODING_TERRARIUM, error) &&
           check_choice("`voids`", (int)desc->voids, ISLET_VOIDS_FILL, error) &&
           check_choice("`raw_type`", (int)desc->raw_type, ISLET_RAW_F32, error) &&
           check_choice("`byte_order`", (int)desc->byte_order, ISLET_BYTE_ORDER_BIG, error) &&
           check_range("`size`", desc->size, ISLET_MAX_SIZE, error) &&
           check_range("`height`", desc->height, ISLET_MAX_HEIGHT, error) &&
           check_range(RAW_SIZE_FIELDS, desc->raw_width, MAX_MAP_SIDE, error) &&
           check_range(RAW_SIZE_FIELDS, desc->raw_depth, MAX_MAP_SIDE, error) &&
           check_heights(desc, error);
}

/* ---- Reading ---- */

static bool open_file(task *work) {
    heightmap_reading *self = work->context;
    height_file *file = &self->file;
    const islet_load_desc *desc = file->desc;
    const ground_plan *plan = &self->plan;
    file->is_on_disk = self->result->is_on_disk;
    if (!check_desc(desc, &work->error) || !height_file_open(file, &work->error) ||
        !ground_plan_for(file, &self->plan, &work->error))
        return false;
    if (desc->exaggeration > 0 && (plan->metres_per_voxel == 0 || file->units != UNITS_METRES))
        return fail(&work->error, ISLET_ERROR_ARGUMENT,
                    "`exaggeration` needs a file that says how far apart its samples are, and has "
                    "heights in metres or feet: give `height` instead");
    double no_data = desc->has_nodata ? desc->nodata : file->no_data;
    if (file->is_float_32 && fabs(no_data) < LARGEST_HEIGHT)
        no_data = (double)(float)no_data;
    file->samples =
        (sampler){plan->window, {no_data, NAN, NAN, NAN}, -INFINITY, .highest = INFINITY};
    int width = min_int(plan->width, plan->window.width),
        depth = min_int(plan->depth, plan->window.depth);
    return sampler_create(&file->samples, file->memory, width, depth) ||
           fail(&work->error, ISLET_ERROR_MEMORY, "not enough memory for %dx%d samples", width,
                depth);
}

static bool read_batch(task *work) {
    height_file *file = *(height_file **)work->context;
    return file->read(file, work);
}

static bool read_samples(task *work) {
    static const task_stage stages[] = {{read_batch, 1}, {0}};
    height_file *file = &((heightmap_reading *)work->context)->file;
    sampler_clear(&file->samples);
    return task_delegate(work,
                         task_create(work->engine, stages, &file, sizeof(height_file *), NULL));
}

static bool read_samples_again(task *work) {
    return !((heightmap_reading *)work->context)->reads_again || read_samples(work);
}

/* ---- What is no height ---- */

static double in_units(const height_file *file, double stored) {
    return stored * file->scale + file->offset;
}

static elevation range_in_units(const height_file *file, double low, double high) {
    return (elevation){.min = fmin(in_units(file, low), in_units(file, high)),
                       .max = fmax(in_units(file, low), in_units(file, high))};
}

static bool guess_no_data(height_file *file) {
    sampler *samples = &file->samples;
    int found = 1;
    for (; !file->desc->has_nodata && found < MAX_NO_DATA_VALUES; found++) {
        height_bin taken = histogram_take_no_data(samples->heights, file->units == UNITS_METRES);
        if (taken.count == 0)
            break;
        samples->no_data[found] = taken.low;
        note_add(file->remarks, "took %g, in %llu sample%s, for no data (`nodata` overrides that)",
                 (double)taken.low, (unsigned long long)taken.count, taken.count == 1 ? "" : "s");
    }
    return found > 1;
}

/* Whether Islet exported it from a world of the height that is asked for. Other maps are soon found
 * out. */
static bool is_in_layers(const height_file *file) {
    const sampler *samples = &file->samples;
    int height = file->desc->height;
    if (height == 0 || !file->is_16_bit || file->units != UNITS_NONE || samples->range.min < 0 ||
        samples->range.max == 0 || samples->range.max > height * layer_units(height) ||
        samples->range.voids > 0 || file->desc->height_range[0] != file->desc->height_range[1])
        return false;
    return samples->common_factor % (uint32_t)layer_units(height) == 0;
}

static bool find_outliers(heightmap_reading *self) {
    height_file *file = &self->file;
    sampler *samples = &file->samples;
    self->inliers = histogram_inliers(samples->heights);
    if (file->desc->keep_outliers || file->units == UNITS_LAYERS)
        self->inliers = histogram_whole(samples->heights);
    size_t outliers = samples->heights->count - self->inliers.count;
    if (outliers == 0)
        return false;
    elevation rest = range_in_units(file, self->inliers.low, self->inliers.high);
    note_add(file->remarks,
             "%zu wild sample%s far outside %g to %g %s levelled (`keep_outliers` keeps %s)",
             outliers, outliers == 1 ? "" : "s", rest.min, rest.max, outliers == 1 ? "was" : "were",
             outliers == 1 ? "it" : "them");
    samples->lowest = self->inliers.low;
    samples->highest = self->inliers.high;
    return true;
}

static bool judge_samples(task *work) {
    heightmap_reading *self = work->context;
    height_file *file = &self->file;
    if (file->samples.heights->count == 0)
        return fail(&work->error, ISLET_ERROR_CORRUPT,
                    "it holds no heights: every sample is a void");
    if (is_in_layers(file))
        file->units = UNITS_LAYERS;
    self->reads_again = guess_no_data(file);
    self->reads_again |= find_outliers(self);
    return true;
}

/* ---- Handing over ---- */

static bool finish_samples(task *work) {
    height_file *file = &((heightmap_reading *)work->context)->file;
    const raster *map = &file->samples.map;
    height_file_close(file);
    item_range rows = raster_next_batch(work, map->depth, (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++)
        sampler_finish_row(&file->samples, z, file->scale, file->offset);
    return true;
}

/* Both encodings pack the same 24 bits, so either's height follows from the other's. */
static void question_encoding(const height_file *file, elevation range) {
    bool is_terrarium = file->desc->encoding == ISLET_ENCODING_TERRARIUM;
    if (!encoding_is_packed(file->desc->encoding) ||
        (range.min > DEEPEST_TRENCH && range.max < HIGHEST_SUMMIT))
        return;
    double other[2] = {range.min, range.max};
    for (int i = 0; i < 2; i++)
        other[i] =
            is_terrarium ? (other[i] + 32768) * 25.6 - 10000 : (other[i] + 10000) / 25.6 - 32768;
    note_add(file->remarks, "heights of %.0f to %.0f m are impossible on Earth", range.min,
             range.max);
    if (other[0] > DEEPEST_TRENCH && other[1] < HIGHEST_SUMMIT)
        note_add(file->remarks, "with `encoding` %s they would be %.0f to %.0f m",
                 is_terrarium ? "terrain-rgb" : "terrarium", other[0], other[1]);
    else
        note_add(file->remarks, "it may need `encoding` grey");
}

/* The picture is stretched over the whole file, so it is cropped in the same proportions. */
static void crop_colours(image *picture, const height_file *file) {
    const sample_window *window = &file->samples.window;
    int64_t wide = picture->width, high = picture->height;
    int left = (int)(window->x * wide / file->width), top = (int)(window->z * high / file->depth);
    int width = max_int((int)((window->x + window->width) * wide / file->width) - left, 1);
    int height = max_int((int)((window->z + window->depth) * high / file->depth) - top, 1);
    image part = {width, height, picture->pixels};
    for (int y = 0; y < height; y++)
        memmove(image_row(&part, y), image_row(picture, top + y) + left,
                (size_t)width * sizeof(uint32_t));
    *picture = part;
}

static bool import(task *work) {
    heightmap_reading *self = work->context;
    height_file *file = &self->file;
    sampler *samples = &file->samples;
    heightmap_source *source = &self->source;
    elevation *range = &self->result->elevation;
    if (file->desc->colormap) {
        if (!colour_map_read(file->memory, file->desc->colormap, &source->colours, &work->error))
            return false;
        crop_colours(&source->colours, file);
    }
    *range = range_in_units(file, samples->range.min, samples->range.max);
    range->voids = samples->range.voids;
    range->metres_per_voxel = self->plan.metres_per_voxel;
    source->heights = range_in_units(file, self->inliers.low, self->inliers.high);
    if (!(fmax(-range->min, range->max) < LARGEST_HEIGHT))
        return fail(&work->error, ISLET_ERROR_CORRUPT, "its scale and offset give heights past %g",
                    LARGEST_HEIGHT);
    question_encoding(file, source->heights);

    bool is_small = range->min >= -1 && range->max <= 1;
    source->units = file->is_unitless_if_small && is_small ? UNITS_NONE : file->units;
    source->desc = file->desc;
    source->width = self->plan.width;
    source->depth = self->plan.depth;
    source->map = samples->map;
    samples->map.values = NULL;
    sampler_free(samples);
    return task_delegate(work, heightmap_import_task(work->engine, source, self->result));
}

static void release(void *context) {
    heightmap_reading *self = context;
    height_file_close(&self->file);
    sampler_free(&self->file.samples);
    raster_free(&self->source.map);
    image_free(&self->source.colours);
}

task *heightmap_task(islet_engine *engine, reader start, input whole, const char *path,
                     const islet_load_desc *desc, load_result *result) {
    static const task_stage stages[] = {{open_file, 1},
                                        {read_samples, 6},
                                        {judge_samples, 0},
                                        {read_samples_again, 1},
                                        {finish_samples, 1},
                                        {import, 12},
                                        {0}};
    heightmap_reading reading = {.file = {&engine->memory, start, path, desc, &result->note, whole,
                                          .no_data = NAN, .scale = 1},
                                 .result = result};
    return task_create(engine, stages, &reading, sizeof reading, release);
}
