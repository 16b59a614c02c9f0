/* A whole world's mesh in two arrays. */
#include "base/error.h"
#include "mesh/export/parts.h"
#include "mesh/export/shading.h"

typedef struct gathering {
    allocator *memory;
    shading colours;
    LIST(islet_vertex) vertices;
    LIST(uint32_t) indices;
    bool failed;
} gathering;

static islet_vertex public_vertex(const shading *colours, const part_vertex *from) {
    vec3s at = from->position, way = from->normal;
    return (islet_vertex){{at.x, at.y, at.z}, {way.x, way.y, way.z}, shade_srgb(colours, from)};
}

static bool gather_part(void *context, const mesh_part *part) {
    gathering *all = context;
    size_t first = all->vertices.count;
    all->failed = first + part->vertices.count > UINT32_MAX ||
                  !LIST_RESERVE(all->memory, all->vertices, part->vertices.count) ||
                  !LIST_RESERVE(all->memory, all->indices, 3 * part->triangles.count);
    if (all->failed)
        return false;
    for (size_t i = 0; i < part->vertices.count; i++)
        all->vertices.items[all->vertices.count++] =
            public_vertex(&all->colours, &part->vertices.items[i]);
    for (size_t i = 0; i < 3 * part->triangles.count; i++)
        all->indices.items[all->indices.count++] =
            (uint32_t)first + part->triangles.items[i / 3].corners[i % 3];
    return true;
}

islet_mesh *islet_mesh_create(const islet_world *world, const islet_export_desc *desc,
                              islet_error *error) {
    islet_export_desc wanted = desc ? *desc : islet_export_defaults();
    if (!parts_check(&wanted, error))
        return NULL;
    gathering all = {.memory = &world->engine->memory};
    shading_init(&all.colours);
    bool gathered = parts_stream(world, &wanted, gather_part, &all) && !all.failed;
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
