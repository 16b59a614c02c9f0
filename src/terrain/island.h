/* The shape of an island: a height for every place. Places run from -1 to 1 across the world. */
#pragma once

#include "base/cpu.h"

#include <stdint.h>

/* A soft round bump. A negative weight digs a bay. */
typedef struct lobe {
    float x, z;
    float inverse_radius;
    float weight;
} lobe;

enum { MAX_LOBES = 16, MAX_PEAKS = 4 };

typedef struct island_keys {
    uint32_t warp_x, warp_z, base, mountain_mask, ridge, cliff;
} island_keys;

/* All that the seed decides. */
typedef struct island_plan {
    island_keys keys;
    lobe lobes[MAX_LOBES]; /* the outline */
    int lobe_count;
    lobe peaks[MAX_PEAKS]; /* where mountains are most likely */
    int peak_count;
    int octaves;
    float warp;       /* how far the outline is pushed about */
    float cliffiness; /* from -1, all beaches, to 1, all cliffs */
    float shore;      /* the land value at the waterline */
    float inland;     /* 1 / (the highest land value - shore) */
    /* In voxels: */
    float sea_level, hill_height, cliff_height, mountain_height, ceiling;
} island_plan;

/* What a height is made from. */
typedef enum island_layer {
    LAYER_LAND,
    LAYER_LOWLANDS,
    LAYER_MOUNTAINS,
    LAYER_HEIGHT
} island_layer;

/* Samples row `z` of a `side` x `side` grid over the world. `values` holds `side`, rounded up to a
 * multiple of MAX_LANES. */
typedef void island_sampler(const island_plan *plan, island_layer layer, int side, int z,
                            float *values);
DECLARE_KERNEL(island_sampler, island_sample_row);

island_plan island_plan_for(uint64_t seed, int size, int height, int sea_level, cpu_path cpu);
