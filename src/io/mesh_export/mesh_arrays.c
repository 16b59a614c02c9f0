/* Turns submeshes into the public kind of mesh: a whole world's here, and a chunk's for a mesher.
 */
#include "io/mesh_export/mesh_arrays.h"

#include "base/error.h"
#include "io/mesh_export/submesh_stream.h"

static islet_vertex public_vertex(const srgb_table *srgb, const submesh_vertex *from) {
    vec3s at = from->position, way = from->normal;
    return (islet_vertex){{at.x, at.y, at.z}, {way.x, way.y, way.z}, vertex_srgb(srgb, from)};
}

bool mesh_arrays_append(void *context, const submesh *sub) {
    mesh_arrays *all = context;
    size_t first = all->vertices.count;
    all->failed = first + sub->vertices.count > UINT32_MAX ||
                  !LIST_RESERVE(all->memory, all->vertices, sub->vertices.count) ||
                  !LIST_RESERVE(all->memory, all->indices, 3 * sub->triangles.count);
    if (all->failed)
        return false;
    for (size_t i = 0; i < sub->vertices.count; i++)
        all->vertices.items[all->vertices.count++] =
            public_vertex(all->srgb, &sub->vertices.items[i]);
    for (size_t i = 0; i < 3 * sub->triangles.count; i++)
        all->indices.items[all->indices.count++] =
            (uint32_t)first + sub->triangles.items[i / 3].corners[i % 3];
    return true;
}

islet_mesh *mesh_arrays_finish(mesh_arrays *all, bool whole) {
    islet_mesh *mesh = whole && !all->failed ? NEW(all->memory, islet_mesh) : NULL;
    if (mesh) {
        *mesh = (islet_mesh){all->vertices.items, all->vertices.count, all->indices.items,
                             all->indices.count};
        return mesh;
    }
    memory_free(all->vertices.items);
    memory_free(all->indices.items);
    return NULL;
}

typedef struct whole_meshing {
    const islet_world *world;
    islet_export_desc desc;
    islet_mesh *made;
} whole_meshing;

static bool mesh_world(task *work) {
    whole_meshing *self = work->context;
    srgb_table srgb;
    srgb_table_init(&srgb);
    mesh_arrays all = {.memory = &work->engine->memory, .srgb = &srgb};
    bool whole =
        stream_submeshes(self->world, &self->desc, progress_of(work), mesh_arrays_append, &all);
    self->made = mesh_arrays_finish(&all, whole);
    return self->made || fail_memory(&work->error, "the mesh");
}

islet_mesh *islet_mesh_create(const islet_world *world, const islet_export_desc *desc,
                              islet_error *error) {
    whole_meshing self = {world, desc ? *desc : islet_export_defaults(), NULL};
    if (mesh_options_check(&self.desc, error))
        task_run(world->engine, mesh_world, &self, &self.desc.progress, error);
    return self.made;
}

void islet_mesh_destroy(islet_mesh *mesh) {
    if (!mesh)
        return;
    memory_free(mesh->vertices);
    memory_free(mesh->indices);
    memory_free(mesh);
}
