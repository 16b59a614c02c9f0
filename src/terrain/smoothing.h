/* Giving a world its surface data, in steps, from the generator or heightmap that made it. */
#pragma once

#include "world/world.h"

typedef struct smoother smoother;

/* The world may be edited between steps, but not during one. NULL when out of memory. */
smoother *smoother_start(islet_world *world, islet_error *error);

/* Works for a few milliseconds. The last step sets `is_smooth` and touches the whole world.
 * After a failure the world is whole, but not smooth. */
bool smoother_step(smoother *job, islet_error *error);

/* From 0 to exactly 1. */
float smoother_progress(const smoother *job);

/* Also takes a job that is unfinished, or NULL. */
void smoother_destroy(smoother *job);
