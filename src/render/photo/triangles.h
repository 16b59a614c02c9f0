/* A smooth surface, ready for rays: a BVH of chunks, each with a BVH of its triangles. */
#pragma once

#include "mesh/smooth_mesh.h"
#include "render/photo/bvh.h"

typedef struct triangle_tree {
    smooth_mesh *mesh;     /* each chunk's triangles are in the order of its leaves */
    bvh_box **chunk_nodes; /* by index; NULL where there are no triangles */
    bvh chunks;            /* an item's link is a chunk's index */
    bvh scratch[ISLET_MAX_THREADS];
    atomic_bool has_failed;
    bool is_sorted;
} triangle_tree;

/* Starts empty, and triangles_step() keeps it up with the world. Both fail only for want of memory,
 * and then it can only be destroyed. */
triangle_tree *triangles_create(const islet_world *world, islet_surface surface);
bool triangles_step(triangle_tree *self);
void triangles_destroy(triangle_tree *self);

static inline bool triangles_are_current(const triangle_tree *self) {
    return dirty_list_is_empty(&self->mesh->changes) && self->is_sorted;
}
