#include "io/load.h"

#include "base/engine.h"
#include "base/os/file.h"
#include "base/path.h"
#include "io/save.h"
#include "io/vox.h"

#include <math.h>

#define LARGEST_FILE ((size_t)2047 << 20)

struct loading {
    const char *path;
    islet_load_desc desc;
    uint8_t *bytes;
    size_t size;
    heightmap_job *heightmap; /* the other kinds are read in one go */
    islet_world *world;
    load_report report;
};

typedef enum file_kind { FILE_UNKNOWN, FILE_SAVE, FILE_VOX, FILE_HEIGHTMAP } file_kind;

islet_load_desc islet_load_defaults(void) {
    return (islet_load_desc){.sea_level = NAN};
}

/* A signature outranks the name. Failing that, the name's reader can best say what is wrong. */
static file_kind kind_of(const loading *job) {
    if (save_is_ours(job->bytes, job->size))
        return FILE_SAVE;
    if (vox_recognises(job->bytes, job->size))
        return FILE_VOX;
    if (heightmap_recognises(job->bytes, job->size, job->path))
        return FILE_HEIGHTMAP;
    return path_ends_in(job->path, ".islet") ? FILE_SAVE
           : path_ends_in(job->path, ".vox") ? FILE_VOX
                                             : FILE_UNKNOWN;
}

const char *load_first_option(const islet_load_desc *desc) {
    if (desc->size || desc->height)
        return desc->size ? "--size" : "--height";
    if (desc->encoding || desc->raw_width)
        return desc->encoding ? "--encoding" : "--raw-size";
    return desc->colormap ? "--colormap" : isnan(desc->sea_level) ? NULL : "--sea-level";
}

static bool open_bytes(loading *job, islet_engine *engine, islet_error *error) {
    file_kind kind = kind_of(job);
    job->report =
        (load_report){.is_save = kind == FILE_SAVE, .is_heightmap = kind == FILE_HEIGHTMAP};
    if (job->size == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    if (kind == FILE_UNKNOWN)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "not a kind of file that Islet opens: .islet, .vox, or a heightmap (PNG, JPEG, "
                    "BMP, TGA, TIFF, .hgt, .r16, .raw)");
    if (kind == FILE_HEIGHTMAP)
        job->heightmap =
            heightmap_start(engine, job->bytes, job->size, job->path, &job->desc, error);
    else if (load_first_option(&job->desc))
        return fail(error, ISLET_ERROR_ARGUMENT, "it holds its own voxels, and takes no %s",
                    load_first_option(&job->desc));
    else if (kind == FILE_VOX)
        job->world = vox_parse(engine, job->bytes, job->size, &job->report.note, error);
    else
        job->world = save_parse(engine, job->bytes, job->size, error);
    return job->heightmap || job->world;
}

loading *load_start(islet_engine *engine, const char *path, const islet_load_desc *desc,
                    islet_error *error) {
    loading *job = NEW(&engine->memory, loading);
    if (job)
        *job = (loading){.path = path, .desc = desc ? *desc : islet_load_defaults()};
    if ((job || fail_memory(error, "opening it")) &&
        file_read(&engine->memory, path, LARGEST_FILE, &job->bytes, &job->size, error) &&
        open_bytes(job, engine, error))
        return job;
    load_finish(job, NULL);
    error_prefix(error, "%s", path);
    return NULL;
}

bool load_step(loading *job, islet_error *error) {
    if (load_progress(job) == 1 || heightmap_step(job->heightmap, error))
        return true;
    error_prefix(error, "%s", job->path);
    return false;
}

float load_progress(const loading *job) {
    return job->heightmap ? heightmap_progress(job->heightmap) : 1;
}

islet_world *load_finish(loading *job, load_report *report) {
    if (!job)
        return NULL;
    islet_world *world = job->world;
    if (job->heightmap)
        world = heightmap_finish(job->heightmap, &job->report.elevation, &job->report.note);
    if (report)
        *report = job->report;
    memory_free(job->bytes);
    memory_free(job);
    return world;
}

islet_world *islet_world_load(islet_engine *engine, const char *path, const islet_load_desc *desc,
                              islet_error *error) {
    loading *job = load_start(engine, path, desc, error);
    bool working = job != NULL;
    while (working && load_progress(job) < 1)
        working = load_step(job, error);
    return load_finish(job, NULL);
}
