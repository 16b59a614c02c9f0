/* A field is a function that is positive inside a solid. Voxels are its signs at their centres, and
 * crossings are its zeros between them. */
#pragma once

#include "world/world.h"

typedef enum coverage { COVERAGE_NONE, COVERAGE_PARTIAL, COVERAGE_FULL } coverage;

/* Its functions are called from any thread that samples it. */
typedef struct field {
    const void *context;
    float (*at)(const void *context, const float point[3]);

    /* The rest are fast paths, which may be NULL, and must agree with `at`. With `row` and `cross`,
     * `at` is never called. */
    /* A bit for each of `count` voxels along +X, 33 at most, set inside. */
    uint64_t (*row)(const void *context, cell first, int count);
    /* It may always say COVERAGE_PARTIAL. */
    coverage (*coverage)(const void *context, region voxels);
    /* Fills in a crossing that has only its place and face. */
    void (*cross)(const void *context, cell first, crossing *edge);
} field;

/* A field's signs over part of a chunk, and over one more layer toward +X, +Y and +Z. */
typedef struct sign_grid {
    cell origin;       /* the chunk's */
    region box;        /* the voxels that were sampled */
    coverage coverage; /* of that box. Only for COVERAGE_PARTIAL are the rows filled in: */
    uint64_t rows[CHUNK_SIDE + 1][CHUNK_SIDE + 1]; /* [y][z], bit x, from the origin */
} sign_grid;

/* Bit i is set where values[i] is above 0; `count` is at most 64. */
uint64_t bits_above_zero(const float *values, int count);

/* `box` starts in one chunk. Like field_crossings(), it fails if the field gives NaN or infinity.
 */
bool field_signs(const field *source, region box, sign_grid *out, islet_error *error);

/* Finds the crossing on each of the chunk's edges that has both ends in the box, and a change of
 * sign. `found` has room for MAX_CROSSINGS. */
bool field_crossings(const field *source, const sign_grid *sampled, crossing_list *found,
                     islet_error *error);

/* Both of those, for all the edges of one of the world's chunks. */
bool field_chunk_crossings(const field *source, const islet_world *world, cell position,
                           crossing_list *found, islet_error *error);

/* Makes the field's crossings those of one chunk, whatever voxels it has. The field covers a `part`
 * of the world that starts at a chunk's corner, which is its origin. It tells no watcher and marks
 * nothing dirty, so threads may do different chunks. `scratch` is as `found`. */
bool field_extract_chunk(const field *source, region part, islet_world *world, cell position,
                         crossing_list *scratch, islet_error *error);
