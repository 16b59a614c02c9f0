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

/* The worst case, which is a checkerboard. */
enum { MAX_CHUNK_QUADS = CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE * 3 };

/* The two axes that a face lies along. */
static inline int face_u_axis(int face) {
    return face / 2 == 0 ? 2 : 0;
}

static inline int face_v_axis(int face) {
    return face / 2 == 1 ? 2 : 1;
}

/* The VERTEX_CORNER of a face's nth corner, anticlockwise from outside. */
static inline int wound_corner(int face, int nth) {
    static const int windings[2][4] = {{0, 2, 3, 1}, {0, 1, 3, 2}};
    return windings[face == FACE_WEST || face == FACE_DOWN || face == FACE_SOUTH][nth];
}

static inline block_vertex vertex_step(int axis, int length) {
    return (block_vertex)length << (axis == 0 ? VERTEX_X : axis == 1 ? VERTEX_Y : VERTEX_Z);
}

static inline block_vertex vertex_at(cell at) {
    return vertex_step(0, at.x) + vertex_step(1, at.y) + vertex_step(2, at.z);
}

static inline int vertex_field(block_vertex vertex, int start, int bits) {
    return (int)(vertex >> start & bit_run(0, bits));
}

static inline cell vertex_position(block_vertex vertex) {
    return CELL(vertex_field(vertex, VERTEX_X, 13), vertex_field(vertex, VERTEX_Y, 11),
                vertex_field(vertex, VERTEX_Z, 13));
}

static inline int quad_face(const block_quad *quad) {
    return vertex_field(quad->corners[0], VERTEX_FACE, 3);
}

/* The lowest corners of the voxel faces that a quad covers. */
static inline region quad_region(const block_quad *quad) {
    region box = region_union(region_of_cell(vertex_position(quad->corners[0])),
                              region_of_cell(vertex_position(quad->corners[2])));
    box.max.axis[face_u_axis(quad_face(quad))]--;
    box.max.axis[face_v_axis(quad_face(quad))]--;
    return box;
}

/* ---- Ambient occlusion (AO) ----
 * The three by three voxels in front of a face, its ring, decide its occlusion. A ring has one bit
 * for each, row by row along U. */

typedef struct quad_patterns {
    uint8_t ao[1 << 9];                   /* ring_ao() of each ring */
    block_quad quads[FACE_COUNT][1 << 8]; /* for each AO, a face of the voxel at the origin */
} quad_patterns;

/* The AO of a face's four corners, in two bits each. */
uint8_t ring_ao(int ring);
void quad_patterns_init(quad_patterns *patterns);

/* ---- The mesher ---- */

/* Writes up to MAX_CHUNK_QUADS quads, grouped by face: face f's run from first[f] to
 * first[f + 1]. */
typedef void block_mesher(const islet_world *world, cell position, const quad_patterns *patterns,
                          block_quad *quads, uint32_t first[FACE_COUNT + 1]);
DECLARE_KERNEL(block_mesher, mesh_blocks);
