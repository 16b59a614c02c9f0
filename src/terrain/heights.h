/* The height of the ground at the centre of every column of a generated world, made in steps. */
#pragma once

#include "terrain/arches/arches.h"
#include "terrain/heightfield.h"
#include "terrain/island/island.h"

typedef struct height_field {
    float *values;  /* in voxels, row by row along Z; whole once the progress is 1 */
    int stride;     /* floats from one row to the next */
    relief surface; /* of those */
    arches *isle;   /* NULL for any other terrain */
    /* The work in hand: */
    islet_engine *engine;
    islet_terrain_desc desc;
    lattice midpoints; /* only for ridges */
    island_plan plan;
    int rows_surveyed, rows_done;
} height_field;

/* `desc` has passed terrain_check(), and is not empty terrain. False when out of memory, and then
 * nothing is held. The field must stay where it is until it is whole. */
bool heights_start(height_field *heights, islet_engine *engine, const islet_terrain_desc *desc);

/* Works for a few milliseconds, on the engine's pool. Allocates nothing. */
void heights_step(height_field *heights);

/* From 0 to exactly 1. */
float heights_progress(const height_field *heights);

/* Once the heights are whole: the field whose signs are the generator's ground. */
field heights_field(const height_field *heights);

/* Also takes a field that is unfinished, or all zeros. */
void heights_free(height_field *heights);
