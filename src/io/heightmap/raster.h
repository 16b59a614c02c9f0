/* A rectangle of heights as a file has them, and resampling one. */
#pragma once

#include "base/task.h"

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

/* How many rows or blocks, at `cost` samples each, are a few milliseconds' worth. */
static inline int raster_batch_size(size_t cost) {
    return 1 + (int)(SAMPLES_PER_STEP / cost);
}

static inline item_range raster_next_batch(task *work, int count, size_t cost) {
    return task_next_batch(work, count, raster_batch_size(cost));
}

/* The range of source samples that one resampled one averages. */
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
