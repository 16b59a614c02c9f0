/* The ridges generator: an island whose coast and mountains come from midpoint displacement. */
#pragma once

#include "terrain/island/island.h"
#include "terrain/landscape.h"

/* False when out of memory. */
bool ridges_start_lattice(lattice *grid, allocator *memory, const islet_terrain_desc *desc);

/* `grid` is complete, and outlives the plan. */
island_plan ridges_plan_for(const islet_terrain_desc *desc, const lattice *grid, cpu_path cpu);

/* Opens the forests of gentle ground into meadows, and brings the snow down the alps. */
void ridges_set_climate(landscape *land, const islet_terrain_desc *desc);

DECLARE_KERNEL(island_sampler, ridges_sample_row);
