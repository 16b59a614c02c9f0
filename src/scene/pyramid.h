/* The pyramid: coarser and coarser copies of the world. Each node of the octree has a brick, which
 * is its voxels at the next level up. A chunk's brick is not kept: those would be three quarters of
 * the whole, and are quickly made again. */
#pragma once

#include "mesh/coarse_hull.h"
#include "scene/octree.h"

typedef struct pyramid {
    const octree *tree;
    bool hidden_by_turf; /* as for brick_from_chunk() */
    /* By index, less the chunks: */
    coarse_brick **bricks; /* NULL for a node that is all air or all solid */
    bool *is_stale;
    int stale_count, most_stale; /* now, and since it was last up to date */
    coarse_brick *scratch[ISLET_MAX_THREADS][2];
} pyramid;

/* It starts as air. False when out of memory; free it either way. */
bool pyramid_init(pyramid *levels, const octree *tree, islet_surface surface);
void pyramid_free(pyramid *levels);

/* Notes that a chunk has changed. */
void pyramid_mark_stale(pyramid *levels, cell position);

/* Builds up to `limit` stale bricks, in parallel. False when out of memory. */
bool pyramid_step(pyramid *levels, int limit);

/* Fills the window of a node's hull. Above level 1, no brick may be stale. */
void pyramid_gather(const pyramid *levels, octree_node node, coarse_hull *hull, int worker);
