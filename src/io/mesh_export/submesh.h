/* A submesh: one piece of the coloured, indexed mesh that is exported, in the file's axes and
 * scale. */
#pragma once

#include "base/vec.h"
#include "io/mesh_export/greedy_slice.h"
#include "mesh/node_mesh.h"

/* ---- From the world's axes to a file's ---- */

typedef struct file_space {
    vec3s origin; /* in the world */
    float scale;
    bool z_up; /* north is then +Y */
} file_space;

/* To find the centre, it reads the whole world. */
file_space file_space_of(const islet_world *world, const islet_export_desc *desc, islet_up usual);

/* Z up is a quarter turn about X. Swapping two axes would mirror the model. */
static inline vec3s file_direction(const file_space *to, vec3s way) {
    return to->z_up ? VEC3(way.x, 0 - way.z, way.y) : way;
}

static inline vec3s file_point(const file_space *to, vec3s at) {
    return glms_vec3_scale(file_direction(to, glms_vec3_sub(at, to->origin)), to->scale);
}

/* ---- Submeshes ---- */

enum { FULLY_OPEN = 255 };

typedef struct submesh_vertex {
    vec3s position, normal; /* the normal is a unit long */
    uint32_t colour;        /* 0xAARRGGBB, before occlusion: see vertex_srgb() */
    voxel entry;            /* of the palette; AIR for coarse meshes; for the sea, its depth */
    uint8_t openness;       /* FULLY_OPEN unless occlusion is baked */
} submesh_vertex;

/* Blocks and water are quads, each four vertices in a row. `half` is 0 or 1. */
static inline triangle quad_triangle(uint32_t first, uint32_t half) {
    return (triangle){{first, first + 1 + half, first + 2 + half}};
}

/* The second is land with glow, glass or metal. */
typedef enum submesh_kind { SUBMESH_MATT, SUBMESH_FINISHED, SUBMESH_SEA } submesh_kind;

typedef struct submesh {
    LIST(submesh_vertex) vertices;
    LIST(triangle) triangles; /* into the submesh's own vertices */
    submesh_kind kind;
    int tile; /* which one it lies in; 0 for a mesh that is not tiled */
} submesh;

typedef struct submesh_style {
    const islet_world *world;
    file_space space;
    bool merge, bake_ao;
    region area; /* blocks outside it are cut off */
} submesh_style;

static inline submesh_style submesh_style_for(const islet_world *world,
                                              const islet_export_desc *desc) {
    return (submesh_style){world, file_space_of(world, desc, ISLET_UP_Y), desc->merge,
                           desc->bake_ao, world_region(world)};
}

/* Each appends the output of one mesher, and is false when out of memory. */
bool submesh_add_rectangles(submesh *sub, const submesh_style *style, const greedy_slice *slice);
bool submesh_add_quads(submesh *sub, const submesh_style *style, const block_quad *quads,
                       uint32_t count);
bool submesh_add_smooth(submesh *sub, const submesh_style *style, const smooth_chunk *mesh);

/* The same, to an empty submesh, for a node above level 0: with the groups that have their bit in
 * `groups`. */
bool submesh_add_coarse(submesh *sub, const submesh_style *style, const node_mesh *mesh,
                        unsigned groups);

/* The same for the triangles of a chunk whose middles are in the style's area. One that lies
 * outside `home`, the chunk's own voxels, goes with the nearest of them. `places` is room for a
 * number for each vertex. */
bool submesh_add_smooth_part(submesh *sub, const submesh_style *style, const smooth_chunk *mesh,
                             region home, uint32_t *places);

/* It keeps its memory. */
static inline void submesh_empty(submesh *sub) {
    sub->vertices.count = sub->triangles.count = 0;
}

void submesh_free(submesh *sub);

/* ---- Colours: by the true sRGB curve, with occlusion baked in linear light ---- */

/* For formats that have only alpha. The clearest glass keeps a tenth, so that it can be seen. */
static inline uint8_t finish_opacity(voxel_finish finish) {
    return (uint8_t)max_int(255 - finish.glass, 26);
}

typedef struct srgb_table {
    float linear[256]; /* for each sRGB level */
} srgb_table;

void srgb_table_init(srgb_table *table);

/* Between a level and a linear value from 0 to 1. */
float srgb_linear(int level);
uint32_t srgb_level(float linear);

/* 0 to 3 are red, green, blue and alpha. */
static inline uint8_t colour_channel(uint32_t colour, int channel) {
    return (uint8_t)(colour >> (channel == 3 ? 24 : 16 - 8 * channel));
}

/* From 0 to 1, of red, green or blue. Full occlusion leaves a quarter, as it does of the
 * renderers' ambient light. */
static inline float vertex_linear(const srgb_table *table, const submesh_vertex *vertex,
                                  int channel) {
    float unoccluded = 0.25f + 0.75f * ((float)vertex->openness / FULLY_OPEN);
    return table->linear[colour_channel(vertex->colour, channel)] * unoccluded;
}

/* As 0xAARRGGBB. */
uint32_t vertex_srgb(const srgb_table *table, const submesh_vertex *vertex);
