/* A model as rays read it: a grid of bricks, each a grid of voxels. In both grids, an empty cell
 * says how far a ray may leap. It is all 32-bit words in one pool. */
#pragma once

#include "mesh/blocks.h"

enum {
    MODEL_BRICK_SHIFT = 4,
    MODEL_BRICK_SIDE = 1 << MODEL_BRICK_SHIFT,
    MODEL_BRICK_WORDS = MODEL_BRICK_SIDE * MODEL_BRICK_SIDE * MODEL_BRICK_SIDE,
};

/* A cell is a word, and a grid has them in FOR_EACH_CELL order. An empty cell has LEAP_BITS for
 * each octant of direction: the side of the empty cube that reaches out from it that way. An
 * octant's number has a bit for each axis that it runs down. In an occupied cell the lowest
 * LEAP_BITS are 0, and the rest say where in the pool its brick, or its voxel's look, starts. */
enum { LEAP_BITS = 4, LONGEST_LEAP = (1 << LEAP_BITS) - 1, MAX_POOL_WORDS = 1 << (32 - LEAP_BITS) };

/* A look is three words. The middle one is the colour, with the glow in its top byte. The first has
 * a byte from ring_ao() for each face that looks down an axis, and the last for those that look up
 * one. Both have how polished it is in their top byte. So all that a face needs is one pair. */
enum { LOOK_WORDS = 3 };

/* Only the voxels that touch air, if only by a corner, are kept: no ray from outside meets others.
 * This is the size of their brick with its looks, or 0 if there are none. */
size_t model_brick_words(const islet_world *world, cell position);

/* Writes that many words, from pool[start]. */
void model_brick_fill(const islet_world *world, cell position, const quad_patterns *patterns,
                      uint32_t *pool, uint32_t start);

/* For a grid whose occupied cells are 0, and whose others are UINT32_MAX. Beyond it all is empty.
 */
void model_grid_find_leaps(uint32_t *cells, cell size);
