/* A piece of a coloured, indexed mesh, in a file's space, and how each mesher's work is added. */
#pragma once

#include "mesh/blocks.h"
#include "mesh/export/file_space.h"
#include "mesh/export/sweep.h"
#include "mesh/smooth_mesh.h"

enum { FULLY_OPEN = 255 };

typedef struct part_vertex {
    vec3s position, normal; /* the normal is a unit long */
    uint32_t colour;        /* 0xAARRGGBB, before occlusion: see mesh/export/shading.h */
    voxel entry;            /* of the palette; AIR for water */
    uint8_t openness;       /* FULLY_OPEN unless occlusion is baked */
} part_vertex;

/* Blocks and water are quads, each four vertices in a row. `half` is 0 or 1. */
static inline triangle quad_triangle(uint32_t first, uint32_t half) {
    return (triangle){{first, first + 1 + half, first + 2 + half}};
}

typedef struct mesh_part {
    LIST(part_vertex) vertices;
    LIST(triangle) triangles; /* into the part's own vertices */
    bool is_water;
} mesh_part;

typedef struct part_style {
    const islet_world *world;
    file_space space;
    bool merge, bake_ao;
} part_style;

/* Each is false when out of memory. */
bool part_add_rectangles(mesh_part *part, const part_style *style, const sweep *plane);
bool part_add_quads(mesh_part *part, const part_style *style, const block_quad *quads,
                    uint32_t count);
bool part_add_smooth(mesh_part *part, const part_style *style, const smooth_chunk *mesh);

/* One quad over the whole world. */
bool part_add_water(mesh_part *part, const part_style *style);

void part_free(mesh_part *part);
