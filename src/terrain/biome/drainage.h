/* Where the rain on a grid of heights runs, and the land that it carves. */
#pragma once

#include "base/min_heap.h"
#include "terrain/biome/plane.h"

/* A zeroed one is empty, and one serves grids of any side in turn. */
typedef struct drainage {
    int *order; /* the cells of land, each after the one that it drains to */
    int count;
    int *receiver; /* for each cell of land, the neighbour that it drains to; for the sea, itself */
    float *catchment; /* the area that drains through each cell, in square voxels */
    float *level;     /* each cell's height, with every hollow filled to its brim */
    min_heap queue;
} drainage;

/* The sea is the cells that are not above 0, and the grid's rim. False when out of memory. */
bool drainage_find(drainage *self, allocator *memory, const grid *heights, uint32_t key);
void drainage_free(drainage *self);

/* One relaxation toward the steady state of the stream-power law: each cell stands above its
 * receiver by the uplift there, over the root of its catchment. Up to a catchment `hillslope` wide,
 * the slope is the uplift alone, as scree would hold it. */
void drainage_erode(drainage *self, grid *heights, const grid *uplift, float hillslope);
