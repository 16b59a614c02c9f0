/* The quadratic error function (QEF) of several planes: the sum of a point's squared distances
 * from them. */
#pragma once

#include "base/maths.h"

#include <cglm/vec3.h>

/* The error at x is x.(A x) - 2 b.x + a constant. A zeroed one has no planes. */
typedef struct qef {
    vec3 a[3], b;
    vec3 points; /* the sum of the points given */
    int count;
} qef;

static inline void qef_add(qef *sum, vec3 point, vec3 normal) {
    float offset = glm_vec3_dot(point, normal);
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            sum->a[i][k] += normal[i] * normal[k];
        sum->b[i] += normal[i] * offset;
        sum->points[i] += point[i];
    }
    sum->count++;
}

/* The point of least error from `low` to `high` on each axis. There must be a plane. */
void qef_solve(qef sum, const float low[3], const float high[3], float best[3]);
