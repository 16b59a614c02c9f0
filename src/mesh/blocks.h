/* The block mesher: one chunk's exposed faces as merged quads with ambient occlusion. */
#pragma once

#include "world/world.h"

/* Eight bytes. Positions are the world's own, so the terrain needs no per-chunk state to draw. */
typedef uint64_t block_vertex;

/* Where each field starts. shaders/terrain.vert unpacks the same layout. */
enum {
    VERTEX_X = 0,       /* 13 bits */
    VERTEX_FACE = 13,   /* 3 bits */
    VERTEX_Y = 16,      /* 11 bits */
    VERTEX_CORNER = 28, /* 2 bits: set at the far end of the face's U axis, and of its V axis */
    VERTEX_AO = 30,     /* 2 bits: 0 is darkest, 3 is open */
    VERTEX_Z = 32,      /* 13 bits */
    VERTEX_COLOUR = 48, /* 16 bits: the palette entry */
};

/* Anticlockwise from outside; the triangles are 0-1-2 and 0-2-3. */
typedef struct block_quad {
    block_vertex corners[4];
} block_quad;

/* A checkerboard. */
enum { MAX_CHUNK_QUADS = CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE * 3 };

/* The two axes that a face lies along. */
static inline int face_u_axis(int face) {
    return face / 2 == 0 ? 2 : 0;
}

static inline int face_v_axis(int face) {
    return face / 2 == 1 ? 2 : 1;
}

static inline int vertex_field(block_vertex vertex, int start, int bits) {
    return (int)(vertex >> start & bit_run(0, bits));
}

static inline cell vertex_position(block_vertex vertex) {
    return CELL(vertex_field(vertex, VERTEX_X, 13), vertex_field(vertex, VERTEX_Y, 11),
                vertex_field(vertex, VERTEX_Z, 13));
}

/* Writes up to MAX_CHUNK_QUADS quads, grouped by face: face f's run from first[f] to
 * first[f + 1]. */
typedef void block_mesher(const islet_world *world, cell position, block_quad *quads,
                          uint32_t first[FACE_COUNT + 1]);
DECLARE_KERNEL(block_mesher, mesh_blocks);
