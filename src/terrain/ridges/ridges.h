/* The ridges generator: an island whose coast and mountains come from midpoint displacement. */
#pragma once

#include "terrain/island/island.h"

task *ridges_heights_task(islet_engine *engine, terrain_shape *shape);

/* Opens the forests of gentle ground into meadows, and brings the snow down the alps. */
void ridges_adjust_landscape(landscape *land, const islet_terrain_desc *desc);

/* ---- Diamond-square ---- */

/* The points that the square starts with, along each side. */
enum { LATTICE_START = 8 };

/* A square of heights that wraps round. */
typedef struct lattice {
    float *values; /* row by row; roughly from -1 to 1 */
    int side; /* a power of two above LATTICE_START; doubling it adds detail to the same shape */
} lattice;

/* Sets every value. The displacement is multiplied by `persistence` as the interval halves. */
task *diamond_square_task(islet_engine *engine, lattice grid, uint64_t seed, float persistence);

/* ---- For the kernel ---- */

typedef struct ridges_plan {
    island_plan island;
    lattice midpoints;
    float range_frequency;
    float ample_room;  /* mountains with this much room stand half as high as they can */
    float crest_width; /* of the rounding, in the lattice's values */
} ridges_plan;

/* Its plan must be that of a ridges_plan. */
DECLARE_KERNEL(island_sampler, ridges_sample_row);
