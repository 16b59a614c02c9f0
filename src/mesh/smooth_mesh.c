#include "mesh/smooth_mesh.h"

#include <string.h>

smooth_mesh *smooth_mesh_create(const islet_world *world, islet_surface surface) {
    smooth_mesh *mesh = NEW(&world->engine->memory, smooth_mesh);
    if (!mesh)
        return NULL;
    mesh->surface = surface;
    mesh->chunks = NEW_ARRAY(&world->engine->memory, smooth_chunk, world_chunk_count(world));
    if (dirty_list_init(&mesh->changes, world, DIRTY_CHUNKS) && mesh->chunks)
        return mesh;
    smooth_mesh_destroy(mesh);
    return NULL;
}

void smooth_mesh_destroy(smooth_mesh *mesh) {
    if (!mesh)
        return;
    for (int i = 0; mesh->chunks && i < mesh->changes.count; i++)
        memory_free(mesh->chunks[i].vertices);
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        smooth_mesher_destroy(mesh->meshers[i]);
    dirty_list_free(&mesh->changes);
    memory_free(mesh->chunks);
    memory_free(mesh);
}

static size_t vertex_bytes(const smooth_chunk *part) {
    return part->vertex_count * sizeof(smooth_vertex);
}

static size_t triangle_bytes(const smooth_chunk *part) {
    return part->triangle_count * sizeof(triangle);
}

static bool is_same(const smooth_chunk *a, const smooth_chunk *b) {
    return a->vertex_count == b->vertex_count && a->triangle_count == b->triangle_count &&
           (a->triangle_count == 0 || (memcmp(a->vertices, b->vertices, vertex_bytes(a)) == 0 &&
                                       memcmp(a->triangles, b->triangles, triangle_bytes(a)) == 0));
}

/* Its triangles follow its vertices in one block. */
static bool make_lasting(smooth_chunk *part, allocator *memory) {
    smooth_chunk borrowed = *part;
    part->vertices = NULL;
    part->triangles = NULL;
    if (part->triangle_count == 0)
        return true;
    part->vertices = memory_alloc(memory, 1, vertex_bytes(part) + triangle_bytes(part));
    if (!part->vertices)
        return false;
    memcpy(part->vertices, borrowed.vertices, vertex_bytes(part));
    part->triangles =
        memcpy(part->vertices + part->vertex_count, borrowed.triangles, triangle_bytes(part));
    return true;
}

static bool mesh_chunk(void *context, cell position, int worker) {
    smooth_mesh *mesh = context;
    const islet_world *world = mesh->changes.world;
    smooth_mesher **mesher = &mesh->meshers[worker];
    smooth_chunk *part = &mesh->chunks[world_chunk_index(world, position)], fresh;
    if ((!*mesher && !(*mesher = smooth_mesher_create(world, mesh->surface))) ||
        !smooth_mesher_run(*mesher, position, &fresh))
        return false;
    if (is_same(part, &fresh))
        return true;
    if (!make_lasting(&fresh, &world->engine->memory))
        return false;
    mesh->vertex_count += (size_t)fresh.vertex_count - part->vertex_count;
    mesh->triangle_count += (size_t)fresh.triangle_count - part->triangle_count;
    memory_free(part->vertices);
    *part = fresh;
    return true;
}

bool smooth_mesh_step(smooth_mesh *mesh, int limit) {
    return dirty_list_rebuild(&mesh->changes, limit, mesh_chunk, mesh);
}
