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

/* For a mesh in memory or in a file. */
typedef struct islet_export_desc {
    islet_surface surface;
    float scale;          /* units for a voxel */
    islet_up up;          /* the usual is Z for STL, and Y for the rest */
    bool merge;           /* joins the faces of blocks where it can */
    bool bake_ao;         /* darkens the colours by ambient occlusion */
    bool sea;             /* adds the water, which is translucent, last */
    const char *colormap; /* only for a heightmap: a .png to write beside it, or NULL */
    uint64_t reserved[13];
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

#ifdef __cplusplus
}
#endif
