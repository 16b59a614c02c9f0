/* Reads a file or takes its bytes, tells its kind, and hands it to that kind's parser. */
#include "io/load.h"

#include "base/os/file.h"
#include "io/heightmap/height_file.h"
#include "io/save.h"
#include "io/vox.h"

#include <math.h>

#define LARGEST_FILE ((size_t)2047 << 20)

typedef struct loading {
    const char *path;
    islet_load_desc desc;
    const uint8_t *bytes;
    uint8_t *block; /* that holds them, unless they are the caller's */
    size_t size;
    input streamed; /* a file that is read as it is needed. `bytes` are then only its start */
    uint8_t start[16];
    load_result result;
    islet_world **made;
} loading;

islet_load_desc islet_load_defaults(void) {
    return (islet_load_desc){.sea_level = NAN};
}

/* A signature outranks the name. Failing that, the name's reader can best say what is wrong. */
static islet_file_kind kind_of(const loading *self) {
    if (save_is_ours(self->bytes, self->size))
        return ISLET_FILE_SAVE;
    if (vox_recognises(self->bytes, self->size))
        return ISLET_FILE_VOX;
    if (heightmap_recognises(self->bytes, self->size, self->path))
        return ISLET_FILE_HEIGHTMAP;
    return path_ends_in(self->path, ".islet") ? ISLET_FILE_SAVE
           : path_ends_in(self->path, ".vox") ? ISLET_FILE_VOX
                                              : ISLET_FILE_UNKNOWN;
}

static const char *first_heightmap_option(const islet_load_desc *desc) {
    const struct {
        bool is_given;
        const char *name;
    } fields[] = {
        {desc->size != 0, "`size`"},
        {desc->height != 0, "`height`"},
        {desc->encoding != ISLET_ENCODING_AUTO, "`encoding`"},
        {desc->raw_width != 0, RAW_SIZE_FIELDS},
        {desc->colormap != NULL, "`colormap`"},
        {!isnan(desc->sea_level), "`sea_level`"},
        {desc->has_nodata, "`nodata`"},
        {desc->exaggeration != 0, "`exaggeration`"},
        {desc->height_range[0] != 0 || desc->height_range[1] != 0, "`height_range`"},
        {desc->crop[2] != 0, "`crop`"},
        {desc->voids != ISLET_VOIDS_AUTO, "`voids`"},
        {desc->raw_type != ISLET_RAW_AUTO, "`raw_type`"},
        {desc->byte_order != ISLET_BYTE_ORDER_AUTO, "`byte_order`"},
        {desc->keep_outliers, "`keep_outliers`"},
        {desc->bare, "`bare`"},
        {desc->square_samples, "`square_samples`"},
    };
    for (int i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].is_given)
            return fields[i].name;
    return NULL;
}

const char *load_first_option(const islet_load_desc *desc) {
    return desc->has_keyframe ? "`keyframe`" : first_heightmap_option(desc);
}

/* A TIFF file may be far larger than memory. */
static bool start_streaming(loading *self) {
    if (!input_open(&self->streamed, self->path))
        return false;
    self->bytes = self->start;
    self->size = input_read(&self->streamed, 0, self->start, sizeof self->start);
    if (geotiff_recognises(reader_of(self->bytes, self->size)))
        return true;
    input_close(&self->streamed);
    return false;
}

static bool read_file(task *work) {
    loading *self = work->context;
    work->subject = self->path;
    self->result.is_on_disk = file_stamp_of(self->path).size > 0;
    if (start_streaming(self))
        return true;
    bool was_read = file_read(&work->engine->memory, self->path, LARGEST_FILE, &self->block,
                              &self->size, &work->error);
    self->bytes = self->block;
    return was_read;
}

static bool find_kind(task *work) {
    loading *self = work->context;
    work->subject = *self->path ? self->path : NULL;
    if (self->size > LARGEST_FILE)
        return fail(&work->error, ISLET_ERROR_LIMIT, "a file holds at most %zu MB",
                    LARGEST_FILE >> 20);
    if (self->size == 0)
        return fail(&work->error, ISLET_ERROR_CORRUPT, "the file is empty");
    self->result.kind = kind_of(self);
    return self->result.kind != ISLET_FILE_UNKNOWN ||
           fail(
               &work->error, ISLET_ERROR_CORRUPT,
               "not a kind of file that Islet opens: .islet, .vox, or a heightmap (PNG, JPEG, "
               "BMP, TGA, WebP, TIFF, EXR, .hgt, .asc, .r16, .r32, .raw, or one in a .zip or .gz)");
}

static bool parse(task *work) {
    loading *self = work->context;
    load_result *result = &self->result;
    if (self->desc.has_keyframe && result->kind != ISLET_FILE_VOX)
        return fail(&work->error, ISLET_ERROR_ARGUMENT, "`keyframe` is for a .vox animation");
    if (result->kind == ISLET_FILE_HEIGHTMAP)
        return task_delegate(work, heightmap_task(work->engine, reader_of(self->bytes, self->size),
                                                  self->streamed, self->path, &self->desc, result));
    if (first_heightmap_option(&self->desc))
        return fail(&work->error, ISLET_ERROR_ARGUMENT, "it holds its own voxels, and takes no %s",
                    first_heightmap_option(&self->desc));
    if (result->kind == ISLET_FILE_VOX)
        result->world = vox_load(work->engine, self->bytes, self->size, &self->desc, &result->note,
                                 &work->error);
    else
        result->world =
            save_parse_reporting(work->engine, self->bytes, self->size, work, &work->error);
    return result->world != NULL;
}

static bool hand_over(task *work) {
    loading *self = work->context;
    const load_result *result = &self->result;
    const elevation *found = &result->elevation;
    if (self->desc.report)
        *self->desc.report = (islet_load_report){
            found->min,          found->max,           found->voids,        found->metres_per_voxel,
            found->exaggeration, .note = result->note, .kind = result->kind};
    *self->made = result->world;
    self->result.world = NULL;
    return true;
}

static void release(void *context) {
    loading *self = context;
    islet_world_destroy(self->result.world);
    memory_free(self->block);
    input_close(&self->streamed);
}

task *islet_load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                      islet_world **made) {
    static const task_stage stages[] = {
        {read_file, 1}, {find_kind, 0}, {parse, 19}, {hand_over, 0}, {0}};
    loading start = {.path = path, .desc = desc ? *desc : islet_load_defaults(), .made = made};
    return task_create(engine, stages, &start, sizeof start, release);
}

islet_world *islet_world_load(islet_engine *engine, const char *path, const islet_load_desc *desc,
                              islet_error *error) {
    islet_world *made = NULL;
    task_finish_with(islet_load_task(engine, path, desc, &made), desc ? &desc->progress : NULL,
                     error);
    return made;
}

islet_world *islet_world_load_bytes(islet_engine *engine, const void *bytes, size_t size,
                                    const char *name, const islet_load_desc *desc,
                                    islet_error *error) {
    static const task_stage stages[] = {{find_kind, 0}, {parse, 1}, {hand_over, 0}, {0}};
    if (!bytes && size > 0) {
        error_set(error, ISLET_ERROR_ARGUMENT, "the size is %zu, but the bytes are NULL", size);
        return NULL;
    }
    islet_world *made = NULL;
    loading start = {name ? name : "", desc ? *desc : islet_load_defaults(), .bytes = bytes,
                     .size = size, .made = &made};
    task_finish_with(task_create(engine, stages, &start, sizeof start, release),
                     &start.desc.progress, error);
    return made;
}
