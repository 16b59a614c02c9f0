/* A rectangle of heights as a file has them, and the means to work through one in steps. */
#pragma once

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>

typedef struct raster {
    int width, depth;
    float *values; /* north row first; NaN is a void */
} raster;

static inline size_t raster_area(const raster *map) {
    return (size_t)map->width * (size_t)map->depth;
}

static inline float *raster_row(const raster *map, int z) {
    return map->values + (size_t)z * (size_t)map->width;
}

/* Its values are not set. False when out of memory. */
bool raster_create(raster *map, allocator *memory, int width, int depth);
void raster_free(raster *map);

enum { SAMPLES_PER_STEP = 1 << 19 };

/* Rows from `first` up to `end`, of `total`. */
typedef struct row_span {
    int first, end, total;
} row_span;

/* Moves on to a few milliseconds' worth of rows, at `cost` samples each. Starts again from the top
 * if `rows` is zeroed or has reached its end. */
row_span rows_next(row_span *rows, int total, size_t cost);

/* From 0 to exactly 1. */
static inline float rows_progress(row_span rows) {
    return rows.total ? (float)rows.end / (float)rows.total : 0;
}

/* The stretch of source samples that one resampled one averages. */
typedef struct footprint {
    double from, to;
    int first, end;
} footprint;

/* Of sample `index`, when `count` become `new_count`. At least 1 `wide` interpolates. */
footprint footprint_of(int index, int count, int new_count, double wide);

static inline double footprint_weight(const footprint *over, int index) {
    return (over->to < index + 1 ? over->to : index + 1) -
           (over->from > index ? over->from : index);
}

/* Fills one row of `to`, averaging where it is smaller and interpolating where it is larger. Voids
 * are left out, so only a sample that covers nothing else is one. */
void raster_resample_row(const raster *from, const raster *to, int z);
