/* Takes a file's samples as they are read, in any order: crops them, counts them, leaves out the
 * voids, and shrinks them into a raster. Its memory follows that raster, and not the file. */
#pragma once

#include "io/heightmap/outliers.h"
#include "io/heightmap/raster.h"
#include "io/load.h"

/* Larger than any height, and smaller than the floats that stand for no data. */
#define LARGEST_HEIGHT 1e30

/* In samples, from the north-west corner. */
typedef struct sample_window {
    int x, z, width, depth;
} sample_window;

enum { MAX_NO_DATA_VALUES = 4 };

/* All values here are as the file stores them, before any scale and offset. */
typedef struct sampler {
    sample_window window;               /* the rest is passed over */
    double no_data[MAX_NO_DATA_VALUES]; /* NaN for none */
    float lowest, highest;              /* samples outside these are outliers */

    /* What the samples have added up to: */
    elevation range;        /* with the outliers */
    uint32_t common_factor; /* of them all, while they are whole and not negative; else 1 */
    histogram *heights;     /* also with the outliers */
    raster map;             /* no larger than the window */
    sample_window cells;    /* of that raster: all, unless this is a fork */
    /* For each of those if the raster is smaller than the window, and else NULL: */
    double *sums;      /* of heights times weights */
    uint32_t *weights; /* a whole cell's is the window's area */
} sampler;

/* Where a raster that was not shrunk had an outlier. A void is NaN. */
#define OUTLIER INFINITY

/* Set the window first, with an area that fits 32 bits. False when out of memory. */
bool sampler_create(sampler *self, allocator *memory, int width, int depth);

/* Call before each pass over the file. */
void sampler_clear(sampler *self);

/* A run from (x, z) eastward. NaN is a void. */
void sampler_add(sampler *self, int x, int z, const double *values, int count);

/* Turns a row of the raster into heights. */
void sampler_finish_row(sampler *self, int z, double scale, double offset);

void sampler_free(sampler *self);

/* ---- Sampling blocks in parallel. Each thread adds to a fork of its own. Joined in the order of
 * the blocks, they give the same result however many there are. ---- */

/* About what a fork holds, for blocks up to this size. */
size_t sampler_fork_bytes(const sampler *whole, int width, int depth);

/* For one pass over the file. Free it even after a failure. False when out of memory. */
bool sampler_fork(const sampler *whole, sampler *fork, allocator *memory, int width, int depth);

/* Call before adding a block's samples, which lie within the window. */
void sampler_start_block(sampler *fork, sample_window block);
void sampler_join_block(sampler *whole, sampler *fork);

/* Call at the end of the pass. */
void sampler_join_histogram(sampler *whole, const sampler *fork);

void sampler_free_fork(sampler *fork);
