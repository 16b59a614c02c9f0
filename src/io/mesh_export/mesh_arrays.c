/* islet_mesh_create(): joins a world's submeshes into one array of vertices and one of indices. */
#include "base/error.h"
#include "io/mesh_export/submesh.h"
#include "io/mesh_export/submesh_stream.h"

typedef struct mesh_arrays {
    allocator *memory;
    srgb_table srgb;
    LIST(islet_vertex) vertices;
    LIST(uint32_t) indices;
    bool failed;
} mesh_arrays;

static islet_vertex public_vertex(const srgb_table *srgb, const submesh_vertex *from) {
    vec3s at = from->position, way = from->normal;
    return (islet_vertex){{at.x, at.y, at.z}, {way.x, way.y, way.z}, vertex_srgb(srgb, from)};
}

static bool append_submesh(void *context, const submesh *sub) {
    mesh_arrays *all = context;
    size_t first = all->vertices.count;
    all->failed = first + sub->vertices.count > UINT32_MAX ||
                  !LIST_RESERVE(all->memory, all->vertices, sub->vertices.count) ||
                  !LIST_RESERVE(all->memory, all->indices, 3 * sub->triangles.count);
    if (all->failed)
        return false;
    for (size_t i = 0; i < sub->vertices.count; i++)
        all->vertices.items[all->vertices.count++] =
            public_vertex(&all->srgb, &sub->vertices.items[i]);
    for (size_t i = 0; i < 3 * sub->triangles.count; i++)
        all->indices.items[all->indices.count++] =
            (uint32_t)first + sub->triangles.items[i / 3].corners[i % 3];
    return true;
}

islet_mesh *islet_mesh_create(const islet_world *world, const islet_export_desc *desc,
                              islet_error *error) {
    islet_export_desc wanted = desc ? *desc : islet_export_defaults();
    if (!mesh_options_check(&wanted, error))
        return NULL;
    mesh_arrays all = {.memory = &world->engine->memory};
    srgb_table_init(&all.srgb);
    bool gathered =
        stream_submeshes(world, &wanted, progress_of(NULL), append_submesh, &all) && !all.failed;
    islet_mesh *mesh = gathered ? NEW(all.memory, islet_mesh) : NULL;
    if (mesh) {
        *mesh = (islet_mesh){all.vertices.items, all.vertices.count, all.indices.items,
                             all.indices.count};
        return mesh;
    }
    memory_free(all.vertices.items);
    memory_free(all.indices.items);
    fail_memory(error, "the mesh");
    return NULL;
}

void islet_mesh_destroy(islet_mesh *mesh) {
    if (!mesh)
        return;
    memory_free(mesh->vertices);
    memory_free(mesh->indices);
    memory_free(mesh);
}
