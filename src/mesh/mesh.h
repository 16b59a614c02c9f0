/* A whole world's block mesh, kept chunk by chunk. */
#pragma once

#include "mesh/blocks.h"
#include "world/follower.h"

typedef struct chunk_mesh {
    block_quad *quads;
    uint32_t first[FACE_COUNT + 1]; /* as mesh_blocks gives it; the last is the count */
    uint32_t revision;              /* of the chunk when its quads last changed */
} chunk_mesh;

typedef struct world_mesh {
    follower changes;
    chunk_mesh *parts;   /* one for each chunk */
    block_quad *scratch; /* MAX_CHUNK_QUADS for each worker */
    atomic_size_t quad_count;
    bool is_shed;
    quad_patterns patterns;
} world_mesh;

/* Starts empty: mesh_step() fills it. NULL when out of memory. */
world_mesh *mesh_create(const islet_world *world);
void mesh_destroy(world_mesh *mesh);

/* Meshes up to `limit` of the chunks that have changed. False when out of memory. */
bool mesh_step(world_mesh *mesh, int limit);

/* Frees the quads once they are safe elsewhere, and keeps the counts. Restoring meshes them again.
 */
void mesh_shed(world_mesh *mesh);
bool mesh_restore(world_mesh *mesh);

static inline uint32_t chunk_quad_count(const chunk_mesh *part) {
    return part->first[FACE_COUNT];
}
