/* The 256 ways that a cell's corners can be solid, each with its triangles for marching cubes. */
#pragma once

#include "mesh/cuts.h"

enum { MOST_CASE_TRIANGLES = 5 };

typedef struct cube_case {
    uint8_t triangle_count, edge_count;
    uint8_t triangles[MOST_CASE_TRIANGLES][3]; /* as edges, anticlockwise from outside */
    uint8_t edges[CELL_EDGES];                 /* those that the surface cuts, in order */
} cube_case;

typedef struct cube_cases {
    cube_case of[256];
} cube_cases;

void cube_cases_init(cube_cases *cases);
