/* Turning a field of heights into voxels: materials by altitude and slope, then plants. */
#pragma once

#include "terrain/chunk_ground.h"

typedef struct landscape {
    islet_world *world;
    const float *heights; /* in voxels, at the centre of each column, row by row along Z */
    int stride;           /* floats from one row to the next */
    float beach_line, tree_line, snow_line;
    float cliff_slope; /* grass holds on to anything gentler */
    float patch_size;  /* of the patches of meadow and forest, in voxels */
    float clearing;    /* above 0, the forests shrink */
    int headroom;      /* that a plant needs below the top of the world */
} landscape;

/* The world's size, seed and sea level must be set. */
landscape landscape_for(islet_world *world, const float *heights, int stride);

/* `patch` is landscape_patch() at the column. */
column_layers landscape_ground(const landscape *land, int x, int z, float patch);

/* Slow noise from -1 to 1 that breaks up even borders. */
float landscape_patch(const landscape *land, uint32_t salt, int x, int z);

/* The same for `count` columns from `first` eastward. It writes whole vectors. */
typedef void patch_sampler(const landscape *land, uint32_t salt, cell first, int count,
                           float *patches);
DECLARE_KERNEL(patch_sampler, sample_patches);

material landscape_grass(float patch);

/* The material of bare stone, which shows level strata. */
uint8_t landscape_stratum(const landscape *land, int y);

/* Fills one column of chunks, which must be air, and touches no other. It leaves them unpacked.
 * False when out of memory. */
bool landscape_fill(const landscape *land, int chunk_x, int chunk_z);

/* No plant reaches farther than this from its root, sideways and up. */
enum { PLANT_REACH = 4, PLANT_HEIGHT = 11 };

/* Adds the part of every plant that reaches into one column of chunks, after landscape_fill(), and
 * touches no other column. False when out of memory. */
bool plants_fill(const landscape *land, int chunk_x, int chunk_z);
