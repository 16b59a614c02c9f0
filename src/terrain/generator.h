/* What a terrain generator is: a row of the table in description.c. */
#pragma once

#include "terrain/heightfield.h"
#include "terrain/landscape.h"
#include "terrain/terrain.h"

/* The shape of the ground, before it has materials or plants. A zeroed one may be freed. */
typedef struct terrain_shape {
    islet_terrain_desc desc;
    heightfield ground; /* the stride is a multiple of MAX_LANES */
    void *overhangs;    /* the generator's own data, in one block of memory; or NULL */
    struct land *land;  /* a biome's, which fills the world in place of a landscape; or NULL */
    struct settlement *settlement; /* what is built on that land; or NULL */
} terrain_shape;

/* Fills in a shape that has only its `desc`, which is of a kind that has ground. */
task *terrain_shape_task(islet_engine *engine, terrain_shape *shape);
void terrain_shape_free(terrain_shape *shape);

/* The field whose signs are the ground's voxels. It borrows the shape. */
field terrain_shape_field(const terrain_shape *shape);

static inline bool fail_terrain_memory(task *work) {
    return fail_memory(&work->error, "the terrain: try a smaller size");
}

/* A few milliseconds' worth for one thread. */
enum { HEIGHTS_PER_STEP = 32768 };

enum { TERRAIN_NAME_BYTES = 24 };

typedef struct terrain_generator {
    char name[TERRAIN_NAME_BYTES]; /* in lower case, with no '-' */
    bool uses_roughness;

    /* Sets every height. NULL for a world with no ground and no sea. */
    task *(*heights_task)(islet_engine *engine, terrain_shape *shape);

    /* Moves the tree line, the snow line and so on from the usual. It may be NULL. */
    void (*adjust_landscape)(landscape *land, const islet_terrain_desc *desc);

    /* Ground that heights cannot describe has both of these. The first remakes such voxels in one
     * column of chunks, after landscape_fill(), and is false when out of memory. */
    bool (*carve)(const void *overhangs, const landscape *land, int chunk_x, int chunk_z);
    field (*carved_field)(const void *overhangs);
} terrain_generator;

const terrain_generator *terrain_generator_of(islet_terrain_kind kind);

/* Removes every voxel that no path of faces joins to the floor, and marks nothing dirty. */
task *prune_floating_task(islet_world *world);
