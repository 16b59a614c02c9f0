/* The point nearest to several planes: least squares, for dual contouring. */
#pragma once

#include "base/maths.h"

#include <stdbool.h>

/* The squared distances sum to x.(A x) - 2 b.x + a constant. A zeroed one has no planes. */
typedef struct planes {
    float a[3][3], b[3];
    float points[3]; /* the sum of the points given */
    int count;
} planes;

static inline float dot_of(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross_of(const float a[3], const float b[3], float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static inline void planes_add(planes *sum, const float point[3], const float normal[3]) {
    float offset = dot_of(point, normal);
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            sum->a[i][k] += normal[i] * normal[k];
        sum->b[i] += normal[i] * offset;
        sum->points[i] += point[i];
    }
    sum->count++;
}

/* The best point from `low` to `high` on each axis. A slight pull toward the mean of the points
 * settles what the planes leave free: everything along flat ground, or along an edge. */
void planes_solve(planes sum, const float low[3], const float high[3], float best[3]);
