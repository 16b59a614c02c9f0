/* The ground: for each square tile of columns, the height below which every voxel is solid. What
 * lies behind it can be culled. */
#pragma once

#include "world/world.h"

enum { GROUND_TILE = CHUNK_SIDE / 2 }; /* columns a side */

typedef struct ground_map {
    const islet_world *world;
    int width;         /* in tiles */
    uint16_t *heights; /* [z][x] */
} ground_map;

/* It starts at 0 everywhere. False when out of memory; free it either way. */
bool ground_init(ground_map *ground, const islet_world *world);
void ground_free(ground_map *ground);

/* Follows a change to a chunk. Changes may come in any order. */
void ground_measure_chunk(ground_map *ground, cell position);

/* The lowest of the tiles that hold these columns, which lie within the world. */
int ground_lowest(const ground_map *ground, region columns);
