/* Splits a submesh by material. A vertex on the border between two is copied to both. */
#include "io/mesh_export/submesh_sort.h"

#include <string.h>

voxel triangle_entry(const palette *colours, const submesh *sub, size_t number) {
    const uint32_t *corners = sub->triangles.items[number].corners;
    const submesh_vertex *all = sub->vertices.items;
    voxel chosen = all[corners[all[corners[1]].entry == all[corners[2]].entry]].entry;
    for (int i = 0; colours->strongest.glass > 0 && i < 3; i++)
        if (colours->finishes[all[corners[i]].entry].glass > colours->finishes[chosen].glass)
            chosen = all[corners[i]].entry;
    return chosen;
}

static bool copy_triangle(submesh_sorter *self, allocator *memory, const submesh *from,
                          triangle face, submesh *to) {
    if (!LIST_RESERVE(memory, to->vertices, 3))
        return false;
    for (int i = 0; i < 3; i++) {
        vertex_copy *copy = &self->copies.items[face.corners[i]];
        if (copy->owner != to) {
            *copy = (vertex_copy){to, (uint32_t)to->vertices.count};
            to->vertices.items[to->vertices.count++] = from->vertices.items[face.corners[i]];
            self->vertices_made++;
        }
        face.corners[i] = copy->index;
    }
    return APPEND(memory, to->triangles, face);
}

bool submesh_sort(submesh_sorter *self, const islet_world *world, const submesh *from,
                  submesh_chooser *choose, void *context) {
    allocator *memory = &world->engine->memory;
    self->vertices_made = 0;
    if (!LIST_RESERVE(memory, self->copies, from->vertices.count))
        return false;
    memset(self->copies.items, 0, from->vertices.count * sizeof(vertex_copy));
    for (size_t i = 0; i < from->triangles.count; i++) {
        submesh *to = choose(context, triangle_entry(&world->palette, from, i));
        if (to && !copy_triangle(self, memory, from, from->triangles.items[i], to))
            return false;
    }
    return true;
}

void submesh_sorter_free(submesh_sorter *self) {
    memory_free(self->copies.items);
}
