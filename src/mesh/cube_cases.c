/* Derives the marching cubes case table, in place of listing it. On each side of the cube, every
 * run of solid corners is cut off by a line. Two solid corners that are only diagonal stay
 * apart, as they do for a falling piece. That rule looks at the side alone, so the cubes that
 * share it agree, and there can be no hole. The lines join into loops, and each loop is
 * triangulated. */
#include "mesh/isosurface.h"

#include <assert.h>

enum { NO_EDGE = -1, FORBIDDEN = 1000 };

static int edge_between(int corner, int other) {
    int axis = lowest_bit((uint64_t)(corner ^ other));
    return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

/* The nth corner of a side, anticlockwise from outside. */
static int side_corner(int side, int nth) {
    int axis = side / 2, far = side % 2;
    int u = (nth + 1) % 4 / 2, v = nth % 4 / 2;
    return far << axis | (far ? u : v) << (axis + 1) % 3 | (far ? v : u) << (axis + 2) % 3;
}

/* A line runs from the edge where a walk round the side enters the solid to where it leaves. */
static void trace_side(unsigned solid, int side, int next_edge[CUBE_EDGES]) {
    for (int before = 0; before < 4; before++) {
        int last = before;
        while (!(solid >> side_corner(side, before) & 1) &&
               solid >> side_corner(side, last + 1) & 1)
            last++;
        if (last > before)
            next_edge[edge_between(side_corner(side, before), side_corner(side, before + 1))] =
                edge_between(side_corner(side, last), side_corner(side, last + 1));
    }
}

/* A diagonal's squared length between the edges' middles, in half voxels. One that lies in a
 * side of the cube is forbidden, since the neighbour might use it too. */
static int diagonal_cost(int edge, int other) {
    int cost = 0;
    for (int i = 0; i < 3; i++) {
        int from = i == edge / 4 ? 1 : 2 * edge_offset(edge).axis[i];
        int to = i == other / 4 ? 1 : 2 * edge_offset(other).axis[i];
        cost += from == to && from != 1 ? FORBIDDEN : (to - from) * (to - from);
    }
    return cost;
}

/* Minimum-weight triangulation, by dynamic programming. For the stretch of a loop from one point
 * to a later one: the least cost, and the third point of the triangle on the line between them. */
typedef struct triangulation {
    int cost[CUBE_EDGES][CUBE_EDGES], apex[CUBE_EDGES][CUBE_EDGES];
} triangulation;

static triangulation plan_triangulation(const int *loop, int count) {
    triangulation plan = {0};
    for (int span = 2; span < count; span++)
        for (int from = 0, to = span; to < count; from++, to++) {
            int least = CUBE_EDGES * FORBIDDEN;
            for (int apex = from + 1; apex < to; apex++)
                if (plan.cost[from][apex] + plan.cost[apex][to] < least) {
                    least = plan.cost[from][apex] + plan.cost[apex][to];
                    plan.apex[from][to] = apex;
                }
            plan.cost[from][to] =
                least + (span < count - 1 ? diagonal_cost(loop[from], loop[to]) : 0);
        }
    assert(plan.cost[0][count - 1] < FORBIDDEN);
    return plan;
}

static void triangulate_loop(cube_case *out, const int *loop, int count) {
    triangulation plan = plan_triangulation(loop, count);
    struct {
        int from, to;
    } pending[CUBE_EDGES] = {{0, count - 1}};
    for (int left = 1; left > 0;) {
        left--;
        int from = pending[left].from, to = pending[left].to, apex = plan.apex[from][to];
        if (to - from < 2)
            continue;
        assert(out->triangle_count < MAX_CASE_TRIANGLES);
        uint8_t *corners = out->triangles[out->triangle_count++];
        corners[0] = (uint8_t)loop[from];
        corners[1] = (uint8_t)loop[apex];
        corners[2] = (uint8_t)loop[to];
        pending[left].to = apex;
        pending[left + 1].from = apex;
        pending[left + 1].to = to;
        left += 2;
    }
}

static cube_case derive_case(unsigned solid) {
    cube_case made = {0};
    int next_edge[CUBE_EDGES];
    for (int edge = 0; edge < CUBE_EDGES; edge++)
        next_edge[edge] = NO_EDGE;
    for (int side = 0; side < FACE_COUNT; side++)
        trace_side(solid, side, next_edge);
    for (int edge = 0; edge < CUBE_EDGES; edge++)
        if (next_edge[edge] != NO_EDGE)
            made.edges[made.edge_count++] = (uint8_t)edge;
    for (int start = 0; start < CUBE_EDGES; start++) {
        int loop[CUBE_EDGES], count = 0;
        for (int edge = start; next_edge[edge] != NO_EDGE; count++) {
            loop[count] = edge;
            edge = next_edge[edge];
            next_edge[loop[count]] = NO_EDGE;
        }
        if (count > 0)
            triangulate_loop(&made, loop, count);
    }
    return made;
}

void cube_cases_init(cube_cases *cases) {
    for (unsigned solid = 0; solid < COUNT_OF(cases->of); solid++)
        cases->of[solid] = derive_case(solid);
}
