/* Opening a heightmap: picks the format, reads its samples into a raster, and hands that to the
 * import. */
#include "io/heightmap/heightmap.h"

#include "base/os/file.h"
#include "base/path.h"
#include "io/decode.h"
#include "io/heightmap/height_file.h"
#include "io/heightmap/import.h"

#include <limits.h>

typedef struct heightmap_reading {
    const char *path;
    height_file file;
    heightmap_source source;
    load_result *result;
} heightmap_reading;

/* For a file named .tif that has no signature. */
static bool refuse_tiff(height_file *file, islet_error *error) {
    (void)file;
    return fail(error, ISLET_ERROR_CORRUPT, "it is not a TIFF file");
}

static height_file_opener *opener_for(const uint8_t *bytes, size_t size, const char *path) {
    static const struct {
        const char *extension;
        height_file_opener *open;
    } formats[] = {
        {".png", height_image_open}, {".jpg", height_image_open}, {".jpeg", height_image_open},
        {".bmp", height_image_open}, {".tga", height_image_open}, {".tif", refuse_tiff},
        {".tiff", refuse_tiff},      {".r16", r16_open},          {".raw", r16_open},
        {".hgt", hgt_open},
    };
    if (decode_has_signature(bytes, size))
        return height_image_open;
    if (geotiff_recognises(reader_of(bytes, size)))
        return geotiff_open;
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(path, formats[i].extension))
            return formats[i].open;
    return NULL;
}

bool heightmap_recognises(const uint8_t *bytes, size_t size, const char *path) {
    return opener_for(bytes, size, path) != NULL;
}

static bool check_range(const char *option, int value, int most, islet_error *error) {
    return (value >= 0 && value <= most) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s %d is outside the limits of 1 to %d", option,
                value, most);
}

static bool check_desc(const islet_load_desc *desc, height_file_opener *open, islet_error *error) {
    if ((unsigned)desc->encoding > ISLET_ENCODING_TERRARIUM)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no `encoding` %d", (int)desc->encoding);
    if (desc->encoding > ISLET_ENCODING_GREY && open != height_image_open)
        return fail(error, ISLET_ERROR_ARGUMENT, "`encoding` is for PNG, JPEG, BMP and TGA images");
    if ((desc->raw_width || desc->raw_depth) && open != r16_open)
        return fail(error, ISLET_ERROR_ARGUMENT, RAW_SIZE_FIELDS " is for .r16 and .raw files");
    if (!desc->raw_width != !desc->raw_depth)
        return fail(error, ISLET_ERROR_ARGUMENT, RAW_SIZE_FIELDS " needs both a width and a depth");
    if (fabs(desc->sea_level) > LARGEST_HEIGHT)
        return fail(error, ISLET_ERROR_ARGUMENT, "`sea_level` is outside the limits of %g to %g",
                    -LARGEST_HEIGHT, LARGEST_HEIGHT);
    return check_range("`size`", desc->size, ISLET_MAX_SIZE, error) &&
           check_range("`height`", desc->height, ISLET_MAX_HEIGHT, error) &&
           check_range(RAW_SIZE_FIELDS, desc->raw_width, MAX_MAP_SIDE, error) &&
           check_range(RAW_SIZE_FIELDS, desc->raw_depth, MAX_MAP_SIDE, error);
}

static bool open_file(task *work) {
    heightmap_reading *self = work->context;
    height_file *file = &self->file;
    if (file->in.end == 0)
        return fail(&work->error, ISLET_ERROR_CORRUPT, "the file is empty");
    height_file_opener *open = opener_for(file->in.bytes, file->in.end, self->path);
    if (!open)
        return fail(&work->error, ISLET_ERROR_CORRUPT, "it is not a heightmap");
    return check_desc(file->desc, open, &work->error) && open(file, &work->error);
}

static bool read_samples(task *work) {
    height_file *file = &((heightmap_reading *)work->context)->file;
    return file->read(file, work);
}

static bool read_colours(heightmap_reading *self, const char *path, islet_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    bool was_read = file_read(self->file.memory, path, INT_MAX, &bytes, &size, error) &&
                    decode_image(self->file.memory, bytes, size, &self->source.colours, error);
    memory_free(bytes);
    if (!was_read)
        error_prefix(error, "colour map %s", path);
    return was_read;
}

static void close_file(height_file *file) {
    if (file->state)
        file->close(file->state);
    memory_free(file->state);
    file->state = NULL;
}

/* Whether Islet exported it from a world of this height. Other maps are soon found out. */
static bool is_in_layers(const height_file *file, int height) {
    if (height == 0 || !file->is_16_bit || file->range.min < 0 || file->range.max == 0 ||
        file->range.max > height * layer_units(height) || file->range.voids > 0)
        return false;
    int layer = layer_units(height);
    const float *values = file->map.values;
    for (size_t i = 0; i < raster_area(&file->map); i++)
        if ((i == 0 || values[i] != values[i - 1]) &&
            (values[i] != floorf(values[i]) || (int)values[i] % layer != 0))
            return false;
    return true;
}

static fit_request fit_for(const height_file *file) {
    height_units units = file->units;
    if (file->is_unitless_if_small && file->range.min >= -1 && file->range.max <= 1)
        units = UNITS_NONE;
    if (units == UNITS_NONE && is_in_layers(file, file->desc->height))
        units = UNITS_LAYERS;
    bool sea_is_zero = units == UNITS_METRES && isnan(file->desc->sea_level);
    return (fit_request){units, file->desc->height, sea_is_zero ? 0 : (float)file->desc->sea_level};
}

static bool import(task *work) {
    heightmap_reading *self = work->context;
    height_file *file = &self->file;
    close_file(file);
    if (file->range.voids == raster_area(&file->map))
        return fail(&work->error, ISLET_ERROR_CORRUPT,
                    "it holds no heights: every sample is a void");
    if (file->desc->colormap && !read_colours(self, file->desc->colormap, &work->error))
        return false;
    self->result->elevation = file->range;
    self->source.size = file->desc->size;
    self->source.fit = fit_for(file);
    self->source.map = file->map;
    file->map.values = NULL;
    return task_delegate(work, heightmap_import_task(work->engine, &self->source, self->result));
}

static void release(void *context) {
    heightmap_reading *self = context;
    close_file(&self->file);
    raster_free(&self->file.map);
    raster_free(&self->source.map);
    image_free(&self->source.colours);
}

task *heightmap_task(islet_engine *engine, const uint8_t *bytes, size_t size, const char *path,
                     const islet_load_desc *desc, load_result *result) {
    static const task_stage stages[] = {{open_file, 1}, {read_samples, 4}, {import, 15}, {0}};
    heightmap_reading start = {
        .path = path,
        .file = {.memory = &engine->memory, .in = reader_of(bytes, size), .desc = desc},
        .result = result};
    return task_create(engine, stages, &start, sizeof start, release);
}
