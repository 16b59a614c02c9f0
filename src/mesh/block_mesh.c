/* Keeps each chunk's quads, and meshes again only the chunks that have changed. */
#include "mesh/block_mesh.h"

#include <assert.h>
#include <string.h>

block_mesh *block_mesh_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    block_mesh *mesh = NEW(memory, block_mesh);
    if (!mesh)
        return NULL;
    quad_patterns_init(&mesh->patterns);
    size_t workers = (size_t)jobs_thread_count(world->engine->jobs);
    mesh->chunks = NEW_ARRAY(memory, chunk_mesh, world_chunk_count(world));
    mesh->scratch = memory_alloc(memory, workers * MAX_CHUNK_QUADS, sizeof(block_quad));
    if (dirty_list_init(&mesh->changes, world, DIRTY_CHUNKS) && mesh->chunks && mesh->scratch)
        return mesh;
    block_mesh_destroy(mesh);
    return NULL;
}

void block_mesh_destroy(block_mesh *mesh) {
    if (!mesh)
        return;
    for (int i = 0; mesh->chunks && i < mesh->changes.count; i++)
        memory_free(mesh->chunks[i].quads);
    dirty_list_free(&mesh->changes);
    memory_free(mesh->scratch);
    memory_free(mesh->chunks);
    memory_free(mesh);
}

bool may_have_faces(const islet_world *world, cell position) {
    const chunk *part = world_chunk(world, position);
    if (!chunk_is_filled(part))
        return !chunk_is_air(part);
    for (int face = 0; face < FACE_COUNT; face++)
        if (!chunk_is_filled(world_chunk(world, cell_add(position, face_normal(face)))))
            return true;
    return false;
}

static bool mesh_chunk(void *context, cell position, int worker) {
    block_mesh *mesh = context;
    const islet_world *world = mesh->changes.world;
    assert(worker < jobs_thread_count(world->engine->jobs));
    block_quad *scratch = mesh->scratch + (size_t)worker * MAX_CHUNK_QUADS;
    chunk_mesh *cached = &mesh->chunks[world_chunk_index(world, position)];
    chunk_mesh fresh = {.quads = cached->quads};
    block_mesher *mesher = KERNEL_FOR(world->engine->cpu, mesh_blocks);
    if (may_have_faces(world, position))
        mesher(world, position, &mesh->patterns, scratch, fresh.first);
    size_t count = chunk_quad_count(&fresh);
    if (count > 0 && !mesh->counts_only) {
        size_t room = cached->quads ? round_up_capacity(count) : count;
        fresh.quads = memory_grow(&world->engine->memory, cached->quads, room, sizeof *scratch);
        if (!fresh.quads)
            return false;
        memcpy(fresh.quads, scratch, count * sizeof *scratch);
    }
    mesh->quad_count += count - chunk_quad_count(cached);
    *cached = fresh;
    return true;
}

bool block_mesh_step(block_mesh *mesh, int limit) {
    return dirty_list_rebuild(&mesh->changes, limit, mesh_chunk, mesh);
}
