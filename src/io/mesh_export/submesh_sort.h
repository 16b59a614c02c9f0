/* Dealing the triangles of a submesh out to others, by what they are made of. */
#pragma once

#include "io/mesh_export/submesh.h"

/* A triangle has one material: its clearest corner's, or else that of most of its corners. */
voxel triangle_entry(const palette *colours, const submesh *sub, size_t number);

/* Where the triangles of an entry go, or NULL to leave them out. */
typedef submesh *submesh_chooser(void *context, voxel entry);

/* Where a vertex was last copied to. */
typedef struct vertex_copy {
    const submesh *owner;
    uint32_t index;
} vertex_copy;

/* Room to work in. A zeroed one is ready. */
typedef struct submesh_sorter {
    LIST(vertex_copy) copies;
    size_t vertices_made; /* by the last call */
} submesh_sorter;

/* Appends each triangle with the vertices that it needs, so quads stay four vertices in a row.
 * False when out of memory. */
bool submesh_sort(submesh_sorter *self, const islet_world *world, const submesh *from,
                  submesh_chooser *choose, void *context);
void submesh_sorter_free(submesh_sorter *self);
