/* Generating a world in steps, so that a caller can show progress or give up. */
#pragma once

#include "world/world.h"

typedef struct generator generator;

/* The height that a description gives, its own or the one that follows its size. */
int terrain_height(const islet_terrain_desc *desc);
int terrain_sea_level(const islet_terrain_desc *desc);
bool terrain_check(const islet_terrain_desc *desc, islet_error *error);

generator *generator_start(islet_engine *engine, const islet_terrain_desc *desc,
                           islet_error *error);

/* Works for a few milliseconds. */
bool generator_step(generator *job, islet_error *error);

/* From 0 to exactly 1. */
float generator_progress(const generator *job);

/* Frees the job. Returns the world if it was complete, else NULL. */
islet_world *generator_finish(generator *job);
