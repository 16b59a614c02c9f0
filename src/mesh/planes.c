#include "mesh/planes.h"

/* Against the weight of 1 that a plane has. It takes a corner a fiftieth of the way to the mean. */
static const float PULL = 0.02f;

enum { SWEEPS = 6 };

/* By Cramer's rule. The pull keeps the determinant above 0. */
static void solve_freely(const planes *sum, float best[3]) {
    float cofactors[3][3];
    for (int i = 0; i < 3; i++)
        cross_of(sum->a[(i + 1) % 3], sum->a[(i + 2) % 3], cofactors[i]);
    float inverse = 1 / dot_of(sum->a[0], cofactors[0]);
    for (int i = 0; i < 3; i++)
        best[i] = dot_of(cofactors[i], sum->b) * inverse;
}

/* Clamping alone would take the point off the surface. So each coordinate in turn goes to its best
 * place within bounds, given the other two, which slides the point along a side back onto it. */
void planes_solve(planes sum, const float low[3], const float high[3], float best[3]) {
    for (int i = 0; i < 3; i++) {
        sum.a[i][i] += PULL;
        sum.b[i] += PULL * sum.points[i] / (float)sum.count;
    }
    solve_freely(&sum, best);
    bool outside = false;
    for (int i = 0; i < 3; i++) {
        outside |= best[i] < low[i] || best[i] > high[i];
        best[i] = clamp(best[i], low[i], high[i]);
    }
    for (int sweep = 0; outside && sweep < SWEEPS; sweep++)
        for (int i = 0; i < 3; i++)
            best[i] =
                clamp(best[i] + (sum.b[i] - dot_of(sum.a[i], best)) / sum.a[i][i], low[i], high[i]);
}
