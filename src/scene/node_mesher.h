/* Meshes one node at a time, of any level and surface, on one thread. */
#pragma once

#include "mesh/coarse_mesh.h"
#include "scene/pyramid.h"

typedef struct node_mesher {
    const islet_world *world;
    const pyramid *levels;         /* NULL if there is only level 0 */
    const quad_patterns *patterns; /* these three are for blocks */
    block_quad *quads;
    lod_vertex *lod_vertices;
    smooth_mesher *smooth; /* and these two for a smooth surface */
    coarse_smooth_arrays *coarse_arrays;
    coarse_hull *hull;
} node_mesher;

/* Borrows its arguments. False when out of memory; free it either way. */
bool node_mesher_init(node_mesher *self, const islet_world *world, islet_surface surface,
                      const pyramid *levels, const quad_patterns *patterns);
void node_mesher_free(node_mesher *self);

/* The mesh's arrays last until the next call. False when out of memory. */
bool node_mesher_run(node_mesher *self, octree_node node, int worker, node_mesh *out);
