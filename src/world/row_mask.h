/* Some of the 32 voxels in one row of a chunk. A list of them is a set of any shape. */
#pragma once

#include "base/memory.h"
#include "world/world.h"

typedef struct row_mask {
    int16_t chunk_x, y, z;
    uint32_t bits;
} row_mask;

typedef LIST(row_mask) row_mask_list;

static inline row_mask row_mask_of_cell(cell at) {
    return (row_mask){(int16_t)(at.x >> CHUNK_SHIFT), (int16_t)at.y, (int16_t)at.z,
                      1u << (at.x & CHUNK_MASK)};
}

static inline cell row_mask_cell(row_mask row, int bit) {
    return CELL(row.chunk_x * CHUNK_SIDE + bit, row.y, row.z);
}

static inline cell row_mask_chunk(row_mask row) {
    return CELL(row.chunk_x, row.y >> CHUNK_SHIFT, row.z >> CHUNK_SHIFT);
}

/* `by.x` is in chunks. */
static inline row_mask row_mask_moved(row_mask row, cell by) {
    return (row_mask){(int16_t)(row.chunk_x + by.x), (int16_t)(row.y + by.y),
                      (int16_t)(row.z + by.z), row.bits};
}

/* For a mask that is not empty. */
static inline region row_mask_region(row_mask row) {
    return (region){row_mask_cell(row, lowest_bit(row.bits)),
                    cell_add(row_mask_cell(row, highest_bit(row.bits)), CELL(1, 1, 1))};
}

/* A flood fill along one row: the whole runs of `row` that hold any of `bits`. The reach doubles
 * with each round. */
static inline uint32_t flood_row(uint32_t bits, uint32_t row) {
    uint32_t upward = row, downward = row;
    for (int reach = 1; reach < CHUNK_SIDE; reach *= 2) {
        bits |= (bits << reach & upward) | (bits >> reach & downward);
        upward &= upward << reach;
        downward &= downward >> reach;
    }
    return bits;
}

/* The solid voxels of the whole row that a mask lies in. */
static inline uint32_t world_row(const islet_world *world, row_mask row) {
    return chunk_row(world_chunk(world, row_mask_chunk(row)), row.y & CHUNK_MASK,
                     row.z & CHUNK_MASK);
}

/* Those of the mask's voxels that are solid, with air on some side. */
static inline uint32_t world_exposed_in_row(const islet_world *world, row_mask row) {
    uint32_t own = world_row(world, row), covered = UINT32_MAX;
    for (int face = FACE_DOWN; face < FACE_COUNT; face++)
        covered &= world_row(world, row_mask_moved(row, face_normal(face)));
    covered &= own << 1 | world_row(world, row_mask_moved(row, CELL(-1, 0, 0))) >> CHUNK_MASK;
    covered &= own >> 1 | world_row(world, row_mask_moved(row, CELL(1, 0, 0))) << CHUNK_MASK;
    return row.bits & own & ~covered;
}
