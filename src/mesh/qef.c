/* Dual contouring's vertex placement: minimises the QEF of a cube's tangent planes. A slight
 * pull toward the mass point, the mean of their points, keeps flat ground and straight edges
 * from making it singular. */
#include "mesh/qef.h"

#include <assert.h>
#include <stdbool.h>

/* A plane has a weight of 1, so this moves a sharp corner a fiftieth of the way to the mass
 * point. */
static const float PULL = 0.02f;

enum { ITERATIONS = 6 };

/* By Cramer's rule. The pull keeps the determinant above 0. */
static void solve_unbounded(qef *sum, float best[3]) {
    float cofactors[3][3];
    for (int i = 0; i < 3; i++)
        glm_vec3_cross(sum->a[(i + 1) % 3], sum->a[(i + 2) % 3], cofactors[i]);
    float inverse = 1 / glm_vec3_dot(sum->a[0], cofactors[0]);
    for (int i = 0; i < 3; i++)
        best[i] = glm_vec3_dot(cofactors[i], sum->b) * inverse;
}

/* Clamping alone would take the point off the surface. So projected Gauss-Seidel follows: each
 * coordinate in turn takes its best value within bounds, given the other two, which slides the
 * point along the bounds and back onto the surface. */
void qef_solve(qef sum, const float low[3], const float high[3], float best[3]) {
    assert(sum.count > 0);
    for (int i = 0; i < 3; i++) {
        sum.a[i][i] += PULL;
        sum.b[i] += PULL * sum.points[i] / (float)sum.count;
    }
    solve_unbounded(&sum, best);
    bool outside = false;
    for (int i = 0; i < 3; i++) {
        outside |= best[i] < low[i] || best[i] > high[i];
        best[i] = clamp(best[i], low[i], high[i]);
    }
    for (int iteration = 0; outside && iteration < ITERATIONS; iteration++)
        for (int i = 0; i < 3; i++)
            best[i] = clamp(best[i] + (sum.b[i] - glm_vec3_dot(sum.a[i], best)) / sum.a[i][i],
                            low[i], high[i]);
}
