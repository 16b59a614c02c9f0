/* Which voxels are solid in a column of chunks and a rim of one voxel round it, as vertical columns
 * of bits. */
#pragma once

#include "world/world.h"

#include <assert.h>

enum { COLUMN_BITS_SIDE = CHUNK_SIDE + 2 };

/* A column is 32 voxels to a word from y = 0 up, with a word of air below and above. */
typedef struct column_bits {
    uint32_t *words;
    int layers;      /* of chunks, up to the highest that is not air */
    int east, south; /* words from one column to the next */
    int first_open;  /* the layers below this are solid throughout, rim and all */
} column_bits;

/* How many `words` must have room for. */
static inline size_t column_bits_size(const islet_world *world) {
    return (size_t)COLUMN_BITS_SIDE * COLUMN_BITS_SIDE * (size_t)(world->grid.y + 2);
}

void column_bits_read(column_bits *bits, const islet_world *world, cell position);

/* For a tiled world, after column_bits_read(): fills the rim past the world's sides from the
 * opposite sides. */
void column_bits_wrap(const column_bits *bits, const islet_world *world, cell position);

/* The word for y = 0. `x` and `z` are from -1 to CHUNK_SIDE. */
static inline uint32_t *column_bits_at(const column_bits *bits, int x, int z) {
    assert(x >= -1 && x <= CHUNK_SIDE && z >= -1 && z <= CHUNK_SIDE);
    return bits->words + (z + 1) * bits->south + (x + 1) * bits->east + 1;
}

/* Three of a column's bits, from `y` up. `y` may be -1. */
static inline uint32_t three_bits_from(const uint32_t *column, int y) {
    const uint32_t *pair = column + (y >> CHUNK_SHIFT);
    return (pair[0] | (uint64_t)pair[1] << 32) >> (y & CHUNK_MASK) & 7;
}
