/* Turns a coarse node's hull into vertices, for blocks or for a smooth surface. */
#pragma once

#include "mesh/coarse_hull.h"

/* Each points `out` into the arrays that it is given. `vertices` has room for 4 * MAX_NODE_QUADS.
 */
void coarse_blocks(const coarse_hull *hull, const islet_world *world, lod_vertex *vertices,
                   node_mesh *out);

/* No fewer than the points, or the faces, on a node's sides. */
enum { OUTER_POINTS = FACE_COUNT * (CHUNK_SIDE + 1) * (CHUNK_SIDE + 1) };

typedef struct coarse_smooth_arrays {
    uint16_t numbers[LATTICE_POINTS];       /* one more than each point's vertex; or 0 */
    uint16_t outer_numbers[LATTICE_POINTS]; /* the same for skirts */
    smooth_vertex vertices[LATTICE_POINTS + OUTER_POINTS];
    triangle triangles[2 * (MAX_NODE_QUADS + 4 * OUTER_POINTS)];
} coarse_smooth_arrays;

void coarse_smooth(const coarse_hull *hull, const islet_world *world, coarse_smooth_arrays *arrays,
                   node_mesh *out);
