#include "mesh/mesh.h"

#include <string.h>

world_mesh *mesh_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    world_mesh *mesh = NEW(memory, world_mesh);
    if (!mesh)
        return NULL;
    quad_patterns_init(&mesh->patterns);
    size_t workers = (size_t)pool_size(world->engine->pool);
    mesh->parts = NEW_ARRAY(memory, chunk_mesh, world_chunk_count(world));
    mesh->scratch = memory_take(memory, workers * MAX_CHUNK_QUADS, sizeof(block_quad));
    if (follower_init(&mesh->changes, world, FOLLOW_CHUNKS) && mesh->parts && mesh->scratch)
        return mesh;
    mesh_destroy(mesh);
    return NULL;
}

void mesh_destroy(world_mesh *mesh) {
    if (!mesh)
        return;
    mesh_shed(mesh);
    follower_free(&mesh->changes);
    memory_free(mesh->scratch);
    memory_free(mesh->parts);
    memory_free(mesh);
}

static bool may_have_faces(const islet_world *world, cell position) {
    const chunk *part = world_chunk(world, position);
    if (!chunk_is_filled(part))
        return !chunk_is_air(part);
    for (int face = 0; face < FACE_COUNT; face++)
        if (!chunk_is_filled(world_chunk(world, cell_add(position, face_normal(face)))))
            return true;
    return false;
}

static bool is_unchanged(const chunk_mesh *part, const block_quad *quads, size_t count) {
    return count == chunk_quad_count(part) &&
           (count == 0 || (part->quads && memcmp(part->quads, quads, count * sizeof *quads) == 0));
}

static bool mesh_chunk(void *context, cell position, int worker) {
    world_mesh *mesh = context;
    const islet_world *world = mesh->changes.world;
    block_quad *scratch = mesh->scratch + (size_t)worker * MAX_CHUNK_QUADS;
    chunk_mesh *part = &mesh->parts[world_chunk_index(world, position)];
    chunk_mesh fresh = {.quads = part->quads, .revision = world_chunk(world, position)->revision};
    block_mesher *mesher = KERNEL_FOR(world->engine->cpu, mesh_blocks);
    if (may_have_faces(world, position))
        mesher(world, position, &mesh->patterns, scratch, fresh.first);
    size_t count = chunk_quad_count(&fresh);
    if (is_unchanged(part, scratch, count))
        return true;
    if (count > 0) {
        size_t room = part->quads ? with_room_to_grow(count) : count;
        fresh.quads = memory_grow(&world->engine->memory, part->quads, room, sizeof *scratch);
        if (!fresh.quads)
            return false;
        memcpy(fresh.quads, scratch, count * sizeof *scratch);
    }
    mesh->quad_count += count - chunk_quad_count(part);
    *part = fresh;
    return true;
}

bool mesh_step(world_mesh *mesh, int limit) {
    return follower_step(&mesh->changes, limit, mesh_chunk, mesh);
}

void mesh_shed(world_mesh *mesh) {
    for (int i = 0; mesh->parts && i < mesh->changes.count; i++) {
        memory_free(mesh->parts[i].quads);
        mesh->parts[i].quads = NULL;
    }
    mesh->is_shed = true;
}

bool mesh_restore(world_mesh *mesh) {
    if (!mesh->is_shed)
        return true;
    mesh->changes.revision = 0;
    mesh->is_shed = !mesh_step(mesh, mesh->changes.count);
    return !mesh->is_shed;
}
