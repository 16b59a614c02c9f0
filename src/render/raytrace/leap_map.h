/* The leap map: how far a ray may go from each brick of the occupancy tree without looking again.
 *
 * It is a distance field for each of the eight octants of direction. Only what lies ahead of a ray
 * shortens its leap, so one that leaves open ground is clear of the chunk at once. */
#pragma once

#include "scene/occupancy_tree.h"

/* An octant has bit 0 set if rays run down X, bit 1 if down Y, and bit 2 if down Z. */
enum { CHUNK_BRICKS = 512, OCTANTS = 8 };

/* By brick, in the order of a chunk's lowest nodes, and then by octant. A leap is how many voxels
 * beyond the brick are empty on every axis, within the chunk. In a chunk of air it is instead one
 * less than the side of an aligned cube of air. */
typedef struct chunk_leaps {
    uint8_t from[CHUNK_BRICKS][OCTANTS];
} chunk_leaps;

/* All that a ray reads of a chunk. Neither is NULL. */
typedef struct chunk_lookup {
    const uint64_t *bricks;
    const uint8_t *leaps;
} chunk_lookup;

typedef struct leap_map {
    dirty_list changes;
    const occupancy_tree *tree;
    chunk_leaps **own;     /* by index; NULL for a uniform chunk */
    chunk_lookup *lookups; /* by index */
    uint64_t no_bricks[CHUNK_BRICKS];
    chunk_leaps in_air[3]; /* for cubes of 32, 64 and 256 */
    /* The other voxels of its brick that a ray can reach, by its octant and child_number(). */
    uint64_t ahead[OCTANTS * 64];
} leap_map;

/* Starts empty. NULL when out of memory. */
leap_map *leap_map_create(const islet_world *world);
void leap_map_destroy(leap_map *map);

/* Rebuilds up to `limit` of the chunks that have changed, from a tree that is up to date. Call it
 * at least once whenever the tree may have changed, and until `changes` is empty. False when out of
 * memory. */
bool leap_map_step(leap_map *map, const occupancy_tree *tree, int limit);
