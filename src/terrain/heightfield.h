/* A heightfield as a field: ground below a surface that is interpolated between the centres
 * of the columns, and level beyond the outer ones. A column of height h has (int)(h + 0.5f) voxels.
 */
#pragma once

#include "world/field.h"

typedef struct heightfield {
    float *heights; /* in voxels, row by row along Z; all must fit an int */
    int width, depth;
    int stride; /* floats from one row to the next */
} heightfield;

static inline float *heightfield_row(const heightfield *map, int z) {
    return map->heights + (size_t)z * (size_t)map->stride;
}

/* `map` outlives the field. */
field heightfield_as_field(const heightfield *map);

/* For linear interpolation: where a coordinate lies among `count` samples, which are at 0.5, 1.5
 * and so on. */
typedef struct lerp_index {
    int before, after;
    float share; /* of the way between them */
} lerp_index;

static inline lerp_index lerp_index_at(float place, int count) {
    float from_first = clamp(place - 0.5f, 0, (float)(count - 1));
    int before = (int)from_first;
    return (lerp_index){before, min_int(before + 1, count - 1), from_first - (float)before};
}

/* Of a box over ground that is solid below `lowest` and air from `highest` up. */
static inline coverage coverage_between(region voxels, int lowest, int highest) {
    return voxels.max.y <= lowest    ? COVERAGE_FULL
           : voxels.min.y >= highest ? COVERAGE_NONE
                                     : COVERAGE_PARTIAL;
}
