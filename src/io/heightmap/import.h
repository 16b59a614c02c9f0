/* Making a world from a heightmap's samples, in steps. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "io/heightmap/fit.h"
#include "world/world.h"

typedef struct sculptor sculptor;

typedef struct sculpture {
    raster map;    /* with a sample that is no void */
    image colours; /* all zeros for the island's materials and plants */
    int size;      /* of the longer side; 0 for the map's own */
    fit_request fit;
} sculpture;

/* Takes over the memory of `plan`, unless it fails. `remarks` outlives the job. */
sculptor *sculptor_start(islet_engine *engine, sculpture *plan, note *remarks, islet_error *error);

/* Works for a few milliseconds. */
bool sculptor_step(sculptor *job, islet_error *error);

/* From 0 to exactly 1. */
float sculptor_progress(const sculptor *job);

/* Frees the job, which may be NULL. The result is NULL if it was unfinished. */
islet_world *sculptor_finish(sculptor *job);
