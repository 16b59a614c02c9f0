/* A whole world's block mesh, kept chunk by chunk. */
#pragma once

#include "mesh/blocks.h"
#include "world/dirty_list.h"

typedef struct chunk_mesh {
    block_quad *quads;
    uint32_t first[FACE_COUNT + 1]; /* as mesh_blocks gives it; the last is the count */
} chunk_mesh;

typedef struct block_mesh {
    dirty_list changes;
    chunk_mesh *chunks;  /* one for each chunk */
    block_quad *scratch; /* MAX_CHUNK_QUADS for each worker */
    atomic_size_t quad_count;
    bool counts_only; /* set before the first step, it keeps no quads */
    quad_patterns patterns;
} block_mesh;

/* Starts empty: block_mesh_step() fills it. NULL when out of memory. */
block_mesh *block_mesh_create(const islet_world *world);
void block_mesh_destroy(block_mesh *mesh);

/* Meshes up to `limit` of the chunks that have changed. False when out of memory. */
bool block_mesh_step(block_mesh *mesh, int limit);

/* False for a chunk of air, and for a solid one among others. */
bool may_have_faces(const islet_world *world, cell position);

static inline uint32_t chunk_quad_count(const chunk_mesh *mesh) {
    return mesh->first[FACE_COUNT];
}
