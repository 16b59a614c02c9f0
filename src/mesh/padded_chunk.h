/* A chunk's occupancy with a margin from its neighbours, and two things that the smooth meshers
 * estimate from it: where the surface crosses an edge, and its ambient occlusion there. */
#pragma once

#include "world/world.h"

#include <assert.h>

enum { PADDING = DIRTY_MARGIN, PADDED_SIDE = CHUNK_SIDE + 2 * PADDING };

/* Positions in it are measured from the chunk's origin. */
typedef struct padded_chunk {
    uint64_t rows[PADDED_SIDE][PADDED_SIDE];
    const chunk *around[3][3][3];
} padded_chunk;

void padded_gather(padded_chunk *near, const islet_world *world, cell position);

/* The same for only the rows that pass through a region. */
void padded_gather_rows(padded_chunk *near, const islet_world *world, cell position, region box);

/* Bit 0 is the voxel at `at`, and the rest follow along X. */
static inline uint64_t padded_row(const padded_chunk *near, cell at) {
    assert(at.x >= -PADDING && at.y >= -PADDING && at.z >= -PADDING);
    assert(at.y < CHUNK_SIDE + PADDING && at.z < CHUNK_SIDE + PADDING);
    return near->rows[at.y + PADDING][at.z + PADDING] >> (at.x + PADDING);
}

static inline voxel padded_voxel(const padded_chunk *near, cell at) {
    cell step = chunk_holding(at);
    return chunk_get(near->around[step.y + 1][step.z + 1][step.x + 1], at.x & CHUNK_MASK,
                     at.y & CHUNK_MASK, at.z & CHUNK_MASK);
}

/* Steps in the voxels lay bare the soil under the turf, which a smooth slope should not show. */
static inline voxel turf_over(const padded_chunk *near, cell soil) {
    voxel above = padded_voxel(near, cell_above(soil));
    if (above == MATERIAL_SOIL)
        above = padded_voxel(near, cell_step(soil, 1, 2));
    return above == AIR ? MATERIAL_SOIL : above;
}

/* The crossing that a blur of the voxels would have, on an edge that changes from solid to air. */
crossing estimate_crossing(const padded_chunk *near, cell at, int way);

/* The 5x5x5 voxels round a point are packed in two 64-bit masks: twelve rows of five, then
 * thirteen. The last bit does not fit, but it is a corner and too far away to count. */
enum { NORMAL_STEPS = 7, ROWS_IN_FIRST_MASK = 12 };

/* For each normal, rounded to NORMAL_STEPS on each axis: the voxels within two steps that lie
 * well in front of the surface, and so can occlude it. */
typedef struct hemisphere_table {
    struct hemisphere {
        uint64_t masks[2];
        int darkening; /* for each of them that is solid, in 256ths of a unit of openness */
    } toward[NORMAL_STEPS][NORMAL_STEPS][NORMAL_STEPS];
} hemisphere_table;

void hemisphere_table_init(hemisphere_table *table);

static inline int normal_step(int8_t component) {
    return (component + 128) * NORMAL_STEPS >> 8;
}

/* Ambient occlusion, from 0 to 255, of a surface just behind the voxel `air`. Any plane is fully
 * open. */
static inline uint8_t estimate_openness(const padded_chunk *near, const hemisphere_table *table,
                                        cell air, const int8_t normal[3]) {
    const struct hemisphere *ahead =
        &table->toward[normal_step(normal[0])][normal_step(normal[1])][normal_step(normal[2])];
    uint64_t solid[2] = {0};
#pragma GCC unroll 25
    for (int row = 0; row < 25; row++) {
        uint64_t five = padded_row(near, cell_add(air, CELL(-2, row / 5 - 2, row % 5 - 2))) & 31;
        int half = row >= ROWS_IN_FIRST_MASK;
        solid[half] |= five << 5 * (row - half * ROWS_IN_FIRST_MASK);
    }
    int hidden = count_bits(solid[0] & ahead->masks[0]) + count_bits(solid[1] & ahead->masks[1]);
    return (uint8_t)max_int(255 - hidden * ahead->darkening / 256, 0);
}
