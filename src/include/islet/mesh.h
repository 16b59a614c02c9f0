/* Triangle meshes of a world. */
#pragma once

#include <islet/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum islet_surface {
    ISLET_SURFACE_BLOCKS,
    ISLET_SURFACE_MARCHING_CUBES,
    ISLET_SURFACE_DUAL_CONTOURING,
} islet_surface;

typedef enum islet_up { ISLET_UP_USUAL, ISLET_UP_Y, ISLET_UP_Z } islet_up;

/* The point of the world that an export has at 0, 0, 0. */
typedef enum islet_origin {
    ISLET_ORIGIN_USUAL,  /* the centre for .vox, and the corner for a mesh */
    ISLET_ORIGIN_CORNER, /* of the world's box, so that no coordinate is negative */
    ISLET_ORIGIN_CENTRE, /* the middle of the underside of the box round its voxels */
    ISLET_ORIGIN_FILE,   /* that of the .vox file that it came from, or else the usual one */
} islet_origin;

/* For a mesh in memory or in a file. */
typedef struct islet_export_desc {
    islet_surface surface;
    float scale;          /* units for a voxel */
    islet_up up;          /* the usual is Z for STL, and Y for the rest */
    bool merge;           /* joins the faces of blocks where it can */
    bool bake_ao;         /* darkens the colours by ambient occlusion */
    bool sea;             /* adds the water, which is translucent, last */
    const char *colormap; /* only for a heightmap: a .png to write beside it, or NULL */
    islet_progress progress;
    islet_origin origin;
    int tile; /* only for .glb: the side of each node, from 8 to 4096 voxels; 0 for one node */
    islet_note *note; /* of a file, unless it is NULL: what the format could not hold */
    uint64_t reserved[9];
} islet_export_desc;

/* [any] */
islet_export_desc islet_export_defaults(void);

typedef struct islet_vertex {
    float position[3], normal[3];
    uint32_t colour;
} islet_vertex;

/* It owns both arrays, and needs the world no more. Glass has an alpha, and follows what is opaque.
 */
typedef struct islet_mesh {
    islet_vertex *vertices;
    size_t vertex_count;
    uint32_t *indices; /* three for each triangle, anticlockwise from outside */
    size_t index_count;
} islet_mesh;

/* [reads] `desc` may be NULL, for the defaults. */
islet_mesh *islet_mesh_create(const islet_world *world, const islet_export_desc *desc,
                              islet_error *error);

/* [last] */
void islet_mesh_destroy(islet_mesh *mesh);

/* ---- A chunk at a time, for a renderer of your own: see docs/other-engines.md ---- */

/* A cube of (ISLET_CHUNK_SIDE << level) voxels a side, whose lowest corner is `position` times
 * that. Level 0 shows every voxel, and each level after it is half as fine. */
typedef struct islet_chunk {
    int position[3];
    int level;
} islet_chunk;

/* [reads] Rises with every change. It is never 0. */
uint64_t islet_world_revision(const islet_world *world);

/* [reads] Returns how many chunks of a level may have another mesh than at the revision `since`,
 * and puts up to `capacity` of them in your `chunks`. Since 0, that is all of them. The cost
 * follows their number. A level outside 0 to ISLET_MAX_LEVEL has none. */
int islet_world_changes(const islet_world *world, uint64_t since, int level, islet_chunk *chunks,
                        int capacity);

/* Room to work in, and the coarser copies of a world. It follows edits by itself. */
typedef struct islet_mesher islet_mesher;

/* [reads] It borrows the world for as long as it lives. `desc` may be NULL. It takes no `sea`, and
 * reports no progress. */
islet_mesher *islet_mesher_create(const islet_world *world, const islet_export_desc *desc,
                                  islet_error *error);

/* [last] */
void islet_mesher_destroy(islet_mesher *mesher);

/* [reads] One thread at a time for each mesher. The mesh lies where islet_mesh_create() would put
 * it, and may be empty. The levels end with the first at which one chunk holds the whole world.
 * Above level 0, bits 0 to 5 of `skirts` add a wall on the chunk's -X, +X, -Y, +Y, -Z and +Z side,
 * which closes the gap to a neighbour of another level. */
islet_mesh *islet_mesher_run(islet_mesher *mesher, islet_chunk part, unsigned skirts,
                             islet_error *error);

#ifdef __cplusplus
}
#endif
