/* Opening a heightmap of any format as a world, in steps. Messages leave out the heightmap's path,
 * but name the colour map's. */
#pragma once

#include "base/error.h"

/* In the file's units, without the voids. */
typedef struct elevation {
    double min, max;
    uint64_t voids;
} elevation;

typedef struct heightmap_job heightmap_job;

/* By its signature, or else by its extension. */
bool heightmap_recognises(const uint8_t *bytes, size_t size, const char *path);

/* `bytes` and `desc` outlive the job. */
heightmap_job *heightmap_start(islet_engine *engine, const uint8_t *bytes, size_t size,
                               const char *path, const islet_load_desc *desc, islet_error *error);

/* Works for a few milliseconds, but decodes an image in one step. After a failure, only finish. */
bool heightmap_step(heightmap_job *job, islet_error *error);

/* From 0 to exactly 1. */
float heightmap_progress(const heightmap_job *job);

/* Frees the job. The result is NULL if it was unfinished. Any argument may be NULL. */
islet_world *heightmap_finish(heightmap_job *job, elevation *range, note *remarks);
