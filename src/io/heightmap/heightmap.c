#include "io/heightmap/heightmap.h"

#include "base/os/file.h"
#include "base/path.h"
#include "io/decode.h"
#include "io/heightmap/geotiff.h"
#include "io/heightmap/height_image.h"
#include "io/heightmap/hgt.h"
#include "io/heightmap/import.h"
#include "io/heightmap/r16.h"

#include <limits.h>

#define READING_SHARE 0.25f

typedef bool opener(height_file *file, islet_error *error);

struct heightmap_job {
    islet_engine *engine;
    opener *open;
    height_file file;
    sculpture plan;
    sculptor *builder; /* once the files are read */
    note remarks;
};

/* For a file named .tif that has no signature. */
static bool refuse_tiff(height_file *file, islet_error *error) {
    (void)file;
    return fail(error, ISLET_ERROR_CORRUPT, "it is not a TIFF file");
}

static opener *opener_for(const uint8_t *bytes, size_t size, const char *path) {
    static const struct {
        const char *extension;
        opener *open;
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

static bool check_desc(const islet_load_desc *desc, opener *open, islet_error *error) {
    if ((unsigned)desc->encoding > ISLET_ENCODING_TERRARIUM)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no --encoding %d", (int)desc->encoding);
    if (desc->encoding > ISLET_ENCODING_GREY && open != height_image_open)
        return fail(error, ISLET_ERROR_ARGUMENT, "--encoding is for PNG, JPEG, BMP and TGA images");
    if ((desc->raw_width || desc->raw_depth) && open != r16_open)
        return fail(error, ISLET_ERROR_ARGUMENT, "--raw-size is for .r16 and .raw files");
    if (!desc->raw_width != !desc->raw_depth)
        return fail(error, ISLET_ERROR_ARGUMENT, "--raw-size needs both a width and a depth");
    if (fabs(desc->sea_level) > LARGEST_HEIGHT)
        return fail(error, ISLET_ERROR_ARGUMENT, "--sea-level is too large to be a height");
    return check_range("--size", desc->size, ISLET_MAX_SIZE, error) &&
           check_range("--height", desc->height, ISLET_MAX_HEIGHT, error) &&
           check_range("--raw-size", desc->raw_width, MAX_MAP_SIDE, error) &&
           check_range("--raw-size", desc->raw_depth, MAX_MAP_SIDE, error);
}

static bool check_file(size_t size, opener *open, islet_error *error) {
    if (size == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    return open || fail(error, ISLET_ERROR_CORRUPT, "it is not a heightmap");
}

heightmap_job *heightmap_start(islet_engine *engine, const uint8_t *bytes, size_t size,
                               const char *path, const islet_load_desc *desc, islet_error *error) {
    opener *open = opener_for(bytes, size, path);
    if (!check_file(size, open, error) || !check_desc(desc, open, error))
        return NULL;
    heightmap_job *job = NEW(&engine->memory, heightmap_job);
    if (!job) {
        fail_memory(error, "the heightmap");
        return NULL;
    }
    job->engine = engine;
    job->open = open;
    job->file =
        (height_file){.memory = &engine->memory, .in = reader_of(bytes, size), .desc = desc};
    return job;
}

static bool read_colours(heightmap_job *job, const char *path, islet_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    bool was_read = file_read(job->file.memory, path, INT_MAX, &bytes, &size, error) &&
                    decode_image(job->file.memory, bytes, size, &job->plan.colours, error);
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

static bool start_building(heightmap_job *job, islet_error *error) {
    height_file *file = &job->file;
    close_file(file);
    if (file->range.voids == raster_area(&file->map))
        return fail(error, ISLET_ERROR_CORRUPT, "it holds no heights: every sample is a void");
    if (file->desc->colormap && !read_colours(job, file->desc->colormap, error))
        return false;
    job->plan.size = file->desc->size;
    job->plan.fit = fit_for(file);
    job->plan.map = file->map;
    file->map.values = NULL;
    job->builder = sculptor_start(job->engine, &job->plan, &job->remarks, error);
    return job->builder != NULL;
}

bool heightmap_step(heightmap_job *job, islet_error *error) {
    height_file *file = &job->file;
    if (job->builder)
        return sculptor_step(job->builder, error);
    if (!file->read)
        return job->open(file, error);
    if (file->parts.total == 0 || file->parts.end < file->parts.total)
        return file->read(file, error);
    return start_building(job, error);
}

float heightmap_progress(const heightmap_job *job) {
    return job->builder ? mix(READING_SHARE, 1, sculptor_progress(job->builder))
                        : READING_SHARE * rows_progress(job->file.parts);
}

islet_world *heightmap_finish(heightmap_job *job, elevation *range, note *remarks) {
    if (!job)
        return NULL;
    islet_world *world = sculptor_finish(job->builder);
    if (world && range)
        *range = job->file.range;
    if (world && job->remarks.text[0])
        note_add(remarks, "%s", job->remarks.text);
    close_file(&job->file);
    raster_free(&job->file.map);
    raster_free(&job->plan.map);
    image_free(&job->plan.colours);
    memory_free(job);
    return world;
}
