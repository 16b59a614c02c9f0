/* A whole world's smooth mesh, by marching cubes or dual contouring, kept chunk by chunk. */
#pragma once

#include "world/dirty_list.h"

/* Chunks that meet give their shared vertices the very same bits. Dual contouring repeats a
 * position with another normal where the surface is sharp. */
typedef struct smooth_vertex {
    float position[3]; /* the world's own, in whole 256ths */
    int8_t normal[3];  /* NORMAL_UNIT long */
    uint8_t openness;  /* ambient occlusion: 0 is darkest, 255 open */
    uint32_t entry;    /* of the palette; or in a coarse mesh, its level << 24 | 0xRRGGBB */
} smooth_vertex;

/* Anticlockwise from outside, into the chunk's own vertices. */
typedef struct triangle {
    uint32_t corners[3];
} triangle;

typedef struct smooth_chunk {
    smooth_vertex *vertices;
    triangle *triangles;
    uint32_t vertex_count, triangle_count;
    uint32_t floor_count; /* the last of the triangles lie on the world's floor, facing down */
} smooth_chunk;

/* False if the chunk is sure to have no share of the mesh. */
bool may_have_surface(const islet_world *world, cell position);

/* Meshes one chunk at a time, on one thread. */
typedef struct smooth_mesher smooth_mesher;

/* `surface` is not blocks. NULL when out of memory. */
smooth_mesher *smooth_mesher_create(const islet_world *world, islet_surface surface);
void smooth_mesher_destroy(smooth_mesher *self);

/* From now on it meshes this world. */
void smooth_mesher_set_world(smooth_mesher *self, const islet_world *world);

/* The mesh is closed over the whole world. A chunk's share lies within two voxels of the chunk, and
 * its arrays last until the next call. False when out of memory. */
bool smooth_mesher_run(smooth_mesher *self, cell position, smooth_chunk *out);

typedef struct smooth_mesh {
    dirty_list changes;
    islet_surface surface;
    smooth_chunk *chunks; /* one for each chunk */
    atomic_size_t triangle_count;
    bool counts_only; /* set before the first step, it keeps no chunk's arrays */
    smooth_mesher *meshers[ISLET_MAX_THREADS]; /* each worker's, when it first needs one */
} smooth_mesh;

/* Starts empty: smooth_mesh_step() fills it. Both fail only for want of memory. */
smooth_mesh *smooth_mesh_create(const islet_world *world, islet_surface surface);
bool smooth_mesh_step(smooth_mesh *mesh, int limit);
void smooth_mesh_destroy(smooth_mesh *mesh);
