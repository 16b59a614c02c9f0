/* Dual contouring: a vertex in each cell that the surface passes through, and a quad across each
 * edge that it cuts. */
#pragma once

#include "mesh/cube_cases.h"

/* For each cut, the vertices in the four cells round its edge, by its number in each: u + 2v. */
typedef struct quad_corners {
    uint32_t vertices[4];
} quad_corners;

typedef LIST(quad_corners) quad_list;

/* `found` must have its rim, and `out` be empty. `scratch` is grown, but stays empty. False when
 * out of memory. */
bool contour_dually(cuts *found, const cube_cases *cases, quad_list *scratch, mesh_lists *out);
