/* Facts about a whole world, counted from its occupancy masks. */
#pragma once

#include "world/world.h"

uint64_t world_count_solid(const islet_world *world);

/* Outside the world counts as air. */
uint64_t world_count_exposed_faces(const islet_world *world);

/* The tight box round the solid voxels; all zero if there are none. */
region world_solid_bounds(const islet_world *world);
