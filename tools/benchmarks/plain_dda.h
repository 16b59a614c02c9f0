/* The textbook voxel walk: one step a voxel, over a plain array of bytes. */
#pragma once

#include "render/raytrace/packet.h"

typedef struct plain_grid {
    uint8_t *solid; /* in FOR_EACH_CELL order */
    cell size;
} plain_grid;

plain_grid plain_grid_from(const islet_world *world);

/* Sets each ray's time, to 0 for a miss. */
void plain_trace(const plain_grid *grid, ray_packet *rays);
