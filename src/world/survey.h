/* Facts about a whole world, counted from its occupancy masks. */
#pragma once

#include "world/world.h"

uint64_t survey_solid_voxels(const islet_world *world);

/* Outside the world counts as air. */
uint64_t survey_exposed_faces(const islet_world *world);

/* The tight box round the solid voxels; all zero if there are none. */
region survey_bounds(const islet_world *world);
