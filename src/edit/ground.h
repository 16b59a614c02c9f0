/* The ground, as brushes and models find it: what is left of a world without plants and liquids. */
#pragma once

#include "world/world.h"

/* Foliage, or wood that stands alone as a trunk does. Planks and timber walls are not. */
bool is_plant_at(const islet_world *world, cell at);

bool is_firm_at(const islet_world *world, cell at);

/* One above the highest ground that is lower than `at`; 0 if there is none. */
int ground_beneath(const islet_world *world, cell at);

/* One above the ground that `at` is in, or else of that beneath it. */
int ground_nearest(const islet_world *world, cell at);

/* Fills the gap under a voxel, if there is ground within ISLET_MAX_FOOTING of it. It marks nothing
 * dirty. False when out of memory. */
bool lay_footing(islet_world *world, cell under, voxel value);
