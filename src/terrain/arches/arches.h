/* The arches generator: headlands and fins of rock, undercut and pierced by tunnels. What depends
 * only on the place on the map is worked out once, as a profile; a profile and a height then give
 * the field. Every length is in voxels. */
#pragma once

#include "terrain/generator.h"

task *arches_heights_task(islet_engine *engine, terrain_shape *shape);

/* Green from the shore to the summit. */
void arches_adjust_landscape(landscape *land, const islet_terrain_desc *desc);

bool arches_carve(const void *overhangs, const landscape *land, int chunk_x, int chunk_z);
field arches_field(const void *overhangs);

/* ---- The plan: what the seed decides ---- */

typedef struct map_point {
    float x, z;
} map_point;

/* All within `radius` of a line, seen from above. */
typedef struct capsule {
    map_point from, to;
    float radius;
    float from_height, to_height; /* above the sea */
} capsule;

enum { MAX_CAPSULES = 64, MAX_CRAG_OCTAVES = 4 };

typedef struct capsule_list {
    capsule items[MAX_CAPSULES];
    int count;
} capsule_list;

typedef struct arches_plan {
    capsule_list rocks, tunnels, beaches;
    uint32_t outline_key, hill_key, bed_key, crag_key;
    float size, sea_level, ceiling;
    float cliff;    /* a usual cliff's height above the sea: the measure of all else */
    float crag;     /* the most that noise moves a wall in or out */
    float rounding; /* of the edges where walls, tunnels and tops meet */
    int octaves;
} arches_plan;

void arches_plan_for(arches_plan *plan, const islet_terrain_desc *desc);

/* ---- The field ---- */

/* The rock at one place on the map. */
typedef struct rock_profile {
    float top;      /* of the rock, if it reaches here */
    float bed;      /* the height of the sea bed or the beach */
    float inland;   /* from the cliffs' outline; negative at sea */
    float undercut; /* how far the sea has eaten in under that outline */
    float vault;    /* the square of a tunnel's height above the sea; negative outside any */
} rock_profile;

/* Fills row `z` of a `side` x `side` grid over the world. */
typedef void profile_sampler(const arches_plan *plan, int side, int z, rock_profile *profiles);

typedef float point_sampler(const arches_plan *plan, const rock_profile *profile,
                            const float point[3]);

/* The field at `count` points a voxel apart along +X, from `first`, each with its own profile.
 * `values` has room for `count` rounded up to a multiple of MAX_LANES. */
typedef void row_sampler(const arches_plan *plan, const rock_profile *profiles,
                         const float first[3], int count, float *values);

/* Where the field is positive in the CHUNK_SIDE columns from (x, z) along +X, each with its own
 * profile: a row of bits for each of the lowest `height` layers. */
typedef void slice_sampler(const arches_plan *plan, const rock_profile *profiles, int x, int z,
                           int height, uint32_t *solid);

DECLARE_KERNEL(profile_sampler, arches_sample_profiles);
DECLARE_KERNEL(point_sampler, arches_sample_point);
DECLARE_KERNEL(row_sampler, arches_sample_east);
DECLARE_KERNEL(slice_sampler, arches_sample_slice);

typedef struct arches {
    arches_plan plan;
    cpu_path cpu;
    int side;                /* of the grid of profiles, which a large world stretches */
    rock_profile profiles[]; /* row by row along Z */
} arches;

rock_profile arches_profile(const arches *map, int x, int z);

/* Whether walls or tunnels come near. If not, the column is plain ground up to its height. */
bool arches_is_carved(const arches *map, rock_profile here);

/* Turns the square of a height in a tunnel into about a distance from its roof. */
static inline float arches_vault_scale(const arches_plan *plan) {
    return 0.8f / plan->cliff;
}
