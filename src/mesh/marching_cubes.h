/* Marching cubes: a vertex on each edge that the surface cuts, and triangles in each cell. */
#pragma once

#include "mesh/cube_cases.h"

/* `out` must be empty. False when out of memory. */
bool march_cubes(cuts *found, const cube_cases *cases, mesh_lists *out);
