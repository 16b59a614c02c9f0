/* Reads a file or takes its bytes, tells its kind, and hands it to that kind's parser. */
#include "io/load.h"

#include "base/os/file.h"
#include "io/heightmap/heightmap.h"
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
    load_result *result;
} loading;

islet_load_desc islet_load_defaults(void) {
    return (islet_load_desc){.sea_level = NAN};
}

/* A signature outranks the name. Failing that, the name's reader can best say what is wrong. */
static file_kind kind_of(const loading *self) {
    if (save_is_ours(self->bytes, self->size))
        return FILE_SAVE;
    if (vox_recognises(self->bytes, self->size))
        return FILE_VOX;
    if (heightmap_recognises(self->bytes, self->size, self->path))
        return FILE_HEIGHTMAP;
    return path_ends_in(self->path, ".islet") ? FILE_SAVE
           : path_ends_in(self->path, ".vox") ? FILE_VOX
                                              : FILE_UNKNOWN;
}

const char *load_first_option(const islet_load_desc *desc) {
    if (desc->size || desc->height)
        return desc->size ? "`size`" : "`height`";
    if (desc->encoding || desc->raw_width)
        return desc->encoding ? "`encoding`" : RAW_SIZE_FIELDS;
    if (desc->colormap)
        return "`colormap`";
    return isnan(desc->sea_level) ? NULL : "`sea_level`";
}

static bool read_file(task *work) {
    loading *self = work->context;
    work->subject = self->path;
    self->result->stamp = file_stamp_of(self->path);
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
    self->result->kind = kind_of(self);
    return self->result->kind != FILE_UNKNOWN ||
           fail(&work->error, ISLET_ERROR_CORRUPT,
                "not a kind of file that Islet opens: .islet, .vox, or a heightmap (PNG, JPEG, "
                "BMP, TGA, TIFF, .hgt, .r16, .raw)");
}

static bool parse(task *work) {
    const loading *self = work->context;
    load_result *result = self->result;
    if (result->kind == FILE_HEIGHTMAP)
        return task_delegate(work, heightmap_task(work->engine, self->bytes, self->size, self->path,
                                                  &self->desc, result));
    if (load_first_option(&self->desc))
        return fail(&work->error, ISLET_ERROR_ARGUMENT, "it holds its own voxels, and takes no %s",
                    load_first_option(&self->desc));
    if (result->kind == FILE_VOX)
        result->world =
            vox_parse(work->engine, self->bytes, self->size, &result->note, &work->error);
    else
        result->world =
            save_parse_reporting(work->engine, self->bytes, self->size, work, &work->error);
    return result->world != NULL;
}

static void release(void *context) {
    memory_free(((loading *)context)->block);
}

task *load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                load_result *result) {
    static const task_stage stages[] = {{read_file, 1}, {find_kind, 0}, {parse, 19}, {0}};
    loading start = {.path = path, .desc = desc ? *desc : islet_load_defaults(), .result = result};
    return task_create(engine, stages, &start, sizeof start, release);
}

islet_world *islet_world_load(islet_engine *engine, const char *path, const islet_load_desc *desc,
                              islet_error *error) {
    load_result result = {0};
    task_finish_with(load_task(engine, path, desc, &result), desc ? &desc->progress : NULL, error);
    return result.world;
}

islet_world *islet_world_load_bytes(islet_engine *engine, const void *bytes, size_t size,
                                    const char *name, const islet_load_desc *desc,
                                    islet_error *error) {
    static const task_stage stages[] = {{find_kind, 0}, {parse, 1}, {0}};
    if (!bytes && size > 0) {
        error_set(error, ISLET_ERROR_ARGUMENT, "the size is %zu, but the bytes are NULL", size);
        return NULL;
    }
    load_result result = {0};
    loading start = {name ? name : "", desc ? *desc : islet_load_defaults(), .bytes = bytes,
                     .size = size, .result = &result};
    task_finish_with(task_create(engine, stages, &start, sizeof start, NULL), &start.desc.progress,
                     error);
    return result.world;
}
