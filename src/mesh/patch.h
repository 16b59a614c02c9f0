/* What the voxels round an edge say of the surface there: how open it is to the sky, and, with no
 * stored crossing, where it lies. */
#pragma once

#include "world/world.h"

enum { PATCH_RIM = TOUCH_MARGIN, PATCH_SIDE = CHUNK_SIDE + 2 * PATCH_RIM };

/* A chunk's occupancy with a rim. Places in it are measured from the chunk's origin. */
typedef struct patch {
    uint64_t rows[PATCH_SIDE][PATCH_SIDE];
} patch;

void patch_gather(patch *near, const islet_world *world, cell position);

/* Bit 0 is the voxel at `at`, and the rest follow along X. */
static inline uint64_t patch_row(const patch *near, cell at) {
    return near->rows[at.y + PATCH_RIM][at.z + PATCH_RIM] >> (at.x + PATCH_RIM);
}

/* The crossing that a blur of the voxels would have, on an edge that changes from solid to air. */
crossing patch_guess(const patch *near, cell at, int way);

enum { NORMAL_STEPS = 7 };

/* For each rough normal, the voxels within two steps that lie well in front of a surface. */
typedef struct horizons {
    struct horizon {
        uint64_t masks[2];
        int darkening; /* for each of them that is solid, in 256ths of a level */
    } toward[NORMAL_STEPS][NORMAL_STEPS][NORMAL_STEPS];
} horizons;

void horizons_init(horizons *table);

/* From 0 to 255, for a surface just behind the voxel `air`. Any plane is fully open. */
uint8_t patch_openness(const patch *near, const horizons *table, cell air, const int8_t normal[3]);
