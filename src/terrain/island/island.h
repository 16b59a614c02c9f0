/* The shape of an island: a height for every place. Places run from -1 to 1 across the world. */
#pragma once

#include "base/cpu.h"
#include "terrain/generator.h"

/* A soft round bump. A negative weight digs a bay. */
typedef struct land_lobe {
    float x, z;
    float inverse_radius;
    float weight;
} land_lobe;

enum { MAX_LOBES = 16, MAX_PEAKS = 4, MAX_SURVEY_SIDE = 128 };

typedef struct island_keys {
    uint32_t warp_x, warp_z, base, mountain_mask, ridge, cliff;
} island_keys;

typedef struct island_plan island_plan;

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

/* All that the seed decides. Another generator may make it the first member of its own plan. */
struct island_plan {
    island_sampler *sample_row;
    island_keys keys;
    land_lobe lobes[MAX_LOBES]; /* the outline */
    int lobe_count;
    land_lobe peaks[MAX_PEAKS]; /* where mountains are most likely */
    int peak_count;
    int octaves;
    float warp;       /* how far the outline is pushed about */
    float cliffiness; /* from -1, all beaches, to 1, all cliffs */
    float shore;      /* the land value at the waterline */
    float inland;     /* 1 / (the highest land value - shore) */
    /* In voxels: */
    float sea_level, hill_height, cliff_height, mountain_height, ceiling;
};

DECLARE_KERNEL(island_sampler, island_sample_row);

/* The start of any plan. Give it a sampler, then set its waterline, then its summit. */
island_plan island_outline_for(const islet_terrain_desc *desc, uint64_t seed);

/* `land_share` of the world will be dry. */
void island_set_waterline(island_plan *plan, float land_share);

/* Scales the mountains to reach `share` of the way from the sea to the world's top, as far as
 * `side` x `side` samples can tell. */
void island_set_summit(island_plan *plan, float share, int side);

/* Sets the heights from a finished plan, which must outlive the task. */
task *island_sample_task(islet_engine *engine, const island_plan *plan, heightfield *ground);

task *island_heights_task(islet_engine *engine, terrain_shape *shape);
