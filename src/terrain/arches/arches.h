/* The field of an island of arches. What depends only on the place on the map is worked out once,
 * as a site; a site and a height then give the field. */
#pragma once

#include "base/cpu.h"
#include "base/engine.h"
#include "terrain/arches/plan.h"
#include "world/field.h"

/* In voxels. */
typedef struct site {
    float top;      /* of the rock, if it reaches here */
    float bed;      /* the height of the sea bed or the beach */
    float inland;   /* from the cliffs' outline; negative at sea */
    float undercut; /* how far the sea has eaten in under that outline */
    float vault;    /* the square of a tunnel's height above the sea; negative outside any */
} site;

/* Fills row `z` of a `side` x `side` grid over the world. */
typedef void site_sampler(const arches_plan *plan, int side, int z, site *sites);

/* The field at `count` points a voxel apart, from `first`. Upward they share one site, and along +X
 * each has its own. `values` has room for `count` rounded up to a multiple of MAX_LANES. */
typedef void rock_sampler(const arches_plan *plan, const site *sites, const float first[3],
                          int count, float *values);

DECLARE_KERNEL(site_sampler, arches_sample_sites);
DECLARE_KERNEL(rock_sampler, arches_sample_up);
DECLARE_KERNEL(rock_sampler, arches_sample_east);

typedef struct arches {
    arches_plan plan;
    cpu_path cpu;
    int side;     /* of the grid of sites, which a large world stretches */
    site sites[]; /* row by row along Z */
} arches;

/* Free it with memory_free(). NULL when out of memory. Survey every row before any other use. */
arches *arches_create(islet_engine *engine, const islet_terrain_desc *desc);
void arches_survey_row(arches *isle, int z);

site arches_site(const arches *isle, int x, int z);

/* Whether walls or tunnels come near. If not, the column is plain ground up to arches_height(). */
bool arches_is_carved(const arches *isle, site here);

/* The height of the ground that plants may stand on; 0 for none. */
float arches_height(const arches *isle, int x, int z);

/* The field at the lowest `count` voxels of a column; `values` is as a rock_sampler's. */
void arches_column(const arches *isle, int x, int z, int count, float *values);

field arches_field(const arches *isle);

/* Turns the square of a height in a tunnel into about a distance from its roof. */
static inline float arches_vault_scale(const arches_plan *plan) {
    return 0.8f / plan->cliff;
}
