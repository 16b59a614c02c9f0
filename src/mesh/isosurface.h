/* The two ways from Hermite data to triangles: marching cubes and dual contouring. */
#pragma once

#include "mesh/hermite.h"
#include "mesh/smooth_mesh.h"

enum { MAX_CASE_TRIANGLES = 5 };

typedef struct cube_case {
    uint8_t triangle_count, edge_count;
    uint8_t triangles[MAX_CASE_TRIANGLES][3]; /* as edges, anticlockwise from outside */
    uint8_t edges[CUBE_EDGES];                /* those that the surface crosses, in order */
} cube_case;

/* The 256 ways that a cube's corners can be solid. */
typedef struct cube_cases {
    cube_case of[256];
} cube_cases;

void cube_cases_init(cube_cases *cases);

typedef struct indexed_mesh {
    LIST(smooth_vertex) vertices;
    LIST(triangle) triangles;
} indexed_mesh;

/* `out` must be empty. False when out of memory. */
bool march_cubes(hermite_data *hermite, const cube_cases *cases, indexed_mesh *out);

/* The vertices of the four cubes round an edge, by that edge's u + 2v in each. */
typedef struct dual_quad {
    uint32_t vertices[4];
} dual_quad;

typedef LIST(dual_quad) dual_quad_list;

/* `hermite` must have its rim, and `out` be empty. `scratch` is grown, but stays empty. False when
 * out of memory. */
bool dual_contour(hermite_data *hermite, const cube_cases *cases, dual_quad_list *scratch,
                  indexed_mesh *out);
