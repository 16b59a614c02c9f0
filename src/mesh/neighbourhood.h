/* A chunk's surroundings, laid out for vector code. */
#pragma once

#include "base/simd.h"
#include "world/world.h"

enum { PADDED = CHUNK_SIDE + 2 };

/* A chunk's occupancy with a rim from its 26 neighbours. Bit x of rows[dx + 1][row_number(y, z)] is
 * the voxel at (x + dx, y, z), so a neighbour in any direction is a plain load. */
typedef struct neighbourhood {
    uint32_t rows[3][PADDED * PADDED];
    uint64_t wide[PADDED * PADDED]; /* the same rows, with bit x + 1 for x from -1 to 32 */
    uint32_t layers;                /* bit y: the layer has a voxel */
} neighbourhood;

ALWAYS_INLINE int row_number(int y, int z) {
    return (y + 1) * PADDED + z + 1;
}

ALWAYS_INLINE words load_rows(const chunk *part, int y, int z) {
    if (part->cells)
        return load_words(&part->cells->solid[y][z]);
    return (words)splat_int(part->fill == AIR ? 0 : -1);
}

/* `line` is three chunks from west to east. */
ALWAYS_INLINE void gather_rim_row(neighbourhood *near, const chunk *const line[3], int y, int z) {
    int local_y = y & CHUNK_MASK, local_z = z & CHUNK_MASK;
    uint32_t row = chunk_row(line[1], local_y, local_z);
    near->rows[0][row_number(y, z)] = row << 1 | chunk_row(line[0], local_y, local_z) >> CHUNK_MASK;
    near->rows[1][row_number(y, z)] = row;
    near->rows[2][row_number(y, z)] = row >> 1 | chunk_row(line[2], local_y, local_z) << CHUNK_MASK;
}

/* Returns whether the chunk itself has a voxel in this layer. */
ALWAYS_INLINE bool gather_layer(neighbourhood *near, const chunk *around[3][3], int y) {
    words any = {0};
    for (int z = 0; z < CHUNK_SIDE; z += LANES) {
        words row = load_rows(around[1][1], y & CHUNK_MASK, z);
        words west = load_rows(around[1][0], y & CHUNK_MASK, z);
        words east = load_rows(around[1][2], y & CHUNK_MASK, z);
        store_words(&near->rows[0][row_number(y, z)], row << 1 | west >> CHUNK_MASK);
        store_words(&near->rows[1][row_number(y, z)], row);
        store_words(&near->rows[2][row_number(y, z)], row >> 1 | east << CHUNK_MASK);
        any |= row;
    }
    gather_rim_row(near, around[0], y, -1);
    gather_rim_row(near, around[2], y, CHUNK_SIDE);
    return any_lane(any != 0);
}

static inline void neighbourhood_gather(neighbourhood *near, const islet_world *world,
                                        cell position) {
    const chunk *around[3][3][3];
    world_chunks_around(world, position, around);
    /* Ask for all of it at once: these rows are seldom in the cache. */
    for (int x = -1; x <= 1; x++) {
        const chunk_cells *cells = world_chunk(world, cell_add(position, CELL(x, 0, 0)))->cells;
        for (int y = 0; cells && y < CHUNK_SIDE; y++) {
            __builtin_prefetch(&cells->solid[y][0]);
            __builtin_prefetch(&cells->solid[y][CHUNK_SIDE / 2]);
        }
    }
    gather_layer(near, around[0], -1);
    near->layers = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        near->layers |= (uint32_t)gather_layer(near, around[1], y) << y;
    gather_layer(near, around[2], CHUNK_SIDE);
    for (int row = 0; row < PADDED * PADDED; row++)
        near->wide[row] = near->rows[0][row] | (uint64_t)near->rows[2][row] << 2;
}
