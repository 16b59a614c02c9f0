/* The mesh of one node: a cube of 32 cells a side, of any level. At level 0 that is a chunk. */
#pragma once

#include "mesh/blocks.h"
#include "mesh/smooth_mesh.h"

/* A mesh is sorted into groups, so that a viewer can leave out those that it cannot see. The first
 * six are by face, and look exactly that way. */
enum {
    GROUP_TILTED = FACE_COUNT,
    GROUP_FLOOR,  /* the underside of the world */
    GROUP_SKIRTS, /* by face: walls on the node's sides, which close the gap to another level */
    MESH_GROUPS = GROUP_SKIRTS + FACE_COUNT,
};

/* A face between any two cells, or on the node's sides. */
enum { MAX_NODE_QUADS = 3 * (CHUNK_SIDE + 1) * CHUNK_SIDE * CHUNK_SIDE };

/* Blocks of any level, in twelve bytes. Each has a colour. In place of a palette entry, a coarse
 * vertex has four bits for the exposed area that looks each way. shaders/terrain.vert unpacks it.
 */
typedef struct lod_vertex {
    uint32_t low, high; /* of a block_vertex: the level at VERTEX_LEVEL, and the first four areas */
    uint32_t colour;    /* the last two areas, then 0xRRGGBB */
} lod_vertex;

/* VERTEX_UNMERGED marks a quad that shares all its corners with its neighbours. It meets them
 * exactly, so a renderer must not grow it: a tilted one would come away. */
enum { VERTEX_UNMERGED = 27, VERTEX_LEVEL = 45, AREA_BITS = 4 };

/* Where a smooth_vertex has its level. */
enum { ENTRY_LEVEL = 24 };

typedef struct node_mesh {
    /* Group g runs from first[g] to first[g + 1], in triangles or, for blocks, in quads. */
    uint32_t first[MESH_GROUPS + 1];
    uint32_t vertex_count;
    const void *vertices;      /* block_vertex or lod_vertex, four to a quad; or smooth_vertex */
    const triangle *triangles; /* NULL for blocks */
} node_mesh;

static inline size_t vertex_size(islet_surface surface, bool with_levels) {
    if (surface != ISLET_SURFACE_BLOCKS)
        return sizeof(smooth_vertex);
    return with_levels ? sizeof(lod_vertex) : sizeof(block_vertex);
}
