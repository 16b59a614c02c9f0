/* Joining submeshes into an islet_mesh: one array of vertices and one of indices. */
#pragma once

#include "io/mesh_export/submesh.h"

/* Set the first two fields, and zero the rest. */
typedef struct mesh_arrays {
    allocator *memory;
    const srgb_table *srgb;
    LIST(islet_vertex) vertices;
    LIST(uint32_t) indices;
    bool failed;
} mesh_arrays;

/* `context` is the arrays. False, as `failed` then says, when out of memory. */
bool mesh_arrays_append(void *context, const submesh *sub);

/* Hands the arrays to a new mesh if they are `whole`. If not, or with no memory, it frees them and
 * is NULL. */
islet_mesh *mesh_arrays_finish(mesh_arrays *all, bool whole);
