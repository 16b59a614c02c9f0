/* What the voxels round an edge say of the surface there: how open it is to the sky, and, with no
 * stored crossing, where it lies. */
#pragma once

#include "world/world.h"

enum { PATCH_RIM = TOUCH_MARGIN, PATCH_SIDE = CHUNK_SIDE + 2 * PATCH_RIM };

/* A chunk's occupancy with a rim. Places in it are measured from the chunk's origin. */
typedef struct patch {
    uint64_t rows[PATCH_SIDE][PATCH_SIDE];
    const chunk *around[3][3][3];
} patch;

void patch_gather(patch *near, const islet_world *world, cell position);

/* Bit 0 is the voxel at `at`, and the rest follow along X. */
static inline uint64_t patch_row(const patch *near, cell at) {
    return near->rows[at.y + PATCH_RIM][at.z + PATCH_RIM] >> (at.x + PATCH_RIM);
}

static inline voxel patch_voxel(const patch *near, cell at) {
    cell step = chunk_holding(at);
    return chunk_get(near->around[step.y + 1][step.z + 1][step.x + 1], at.x & CHUNK_MASK,
                     at.y & CHUNK_MASK, at.z & CHUNK_MASK);
}

/* The crossing that a blur of the voxels would have, on an edge that changes from solid to air. */
crossing patch_guess(const patch *near, cell at, int way);

/* The 125 voxels within two steps make two words: twelve rows of five, then thirteen less a bit,
 * which is a corner and too far to count. */
enum { NORMAL_STEPS = 7, ROWS_IN_FIRST_WORD = 12 };

/* For each rough normal, the voxels within two steps that lie well in front of a surface. */
typedef struct horizons {
    struct horizon {
        uint64_t masks[2];
        int darkening; /* for each of them that is solid, in 256ths of a level */
    } toward[NORMAL_STEPS][NORMAL_STEPS][NORMAL_STEPS];
} horizons;

void horizons_init(horizons *table);

static inline int rough_part(int8_t part) {
    return (part + 128) * NORMAL_STEPS >> 8;
}

/* From 0 to 255, for a surface just behind the voxel `air`. Any plane is fully open. */
static inline uint8_t patch_openness(const patch *near, const horizons *table, cell air,
                                     const int8_t normal[3]) {
    const struct horizon *ahead =
        &table->toward[rough_part(normal[0])][rough_part(normal[1])][rough_part(normal[2])];
    uint64_t solid[2] = {0};
#pragma GCC unroll 25
    for (int row = 0; row < 25; row++) {
        uint64_t five = patch_row(near, cell_add(air, CELL(-2, row / 5 - 2, row % 5 - 2))) & 31;
        int word = row >= ROWS_IN_FIRST_WORD;
        solid[word] |= five << 5 * (row - word * ROWS_IN_FIRST_WORD);
    }
    int hidden = count_bits(solid[0] & ahead->masks[0]) + count_bits(solid[1] & ahead->masks[1]);
    return (uint8_t)max_int(255 - hidden * ahead->darkening / 256, 0);
}
