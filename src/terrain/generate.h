/* Generating a world in steps, so that a caller can show progress or give up. */
#pragma once

#include "terrain/description.h"
#include "world/world.h"

typedef struct generator generator;

generator *generator_start(islet_engine *engine, const islet_terrain_desc *desc,
                           islet_error *error);

/* Works for a few milliseconds. */
bool generator_step(generator *job, islet_error *error);

/* From 0 to exactly 1. */
float generator_progress(const generator *job);

/* Frees the job. Returns the world if it was complete, else NULL. */
islet_world *generator_finish(generator *job);
