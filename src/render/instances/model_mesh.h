/* A model as OpenGL draws it: the block mesher's quads, of the model and of coarser copies. */
#pragma once

#include "mesh/blocks.h"

enum { MODEL_LEVELS = 8 }; /* at level L a cell is 2^L voxels wide */

/* One texel. Models share no palette, so it has its own colour. shaders/terrain.vert unpacks it. */
typedef struct model_vertex {
    block_vertex place;
    uint32_t colour;
    voxel_finish finish;
} model_vertex;

/* Glass and water are opaque in a model, and shine the more the clearer they are. */
static inline voxel_finish finish_in_model(voxel_finish finish) {
    int sheen = finish.glow == 0 ? finish.glass * 2 / 3 : 0;
    return (voxel_finish){.glow = finish.glow, .metal = (uint8_t)max_int(finish.metal, sheen)};
}

typedef struct model_mesher {
    quad_patterns patterns;
    block_quad quads[MAX_CHUNK_QUADS];
} model_mesher;

/* The quads of face f will run from first[f] to first[f + 1]. */
void model_mesh_count(model_mesher *mesher, const islet_world *world,
                      uint32_t first[FACE_COUNT + 1]);

/* Four vertices for each. */
void model_mesh_write(model_mesher *mesher, const islet_world *world,
                      const uint32_t first[FACE_COUNT + 1], model_vertex *vertices);

/* Half as large each way. A voxel is the highest of its eight that is solid, so that nothing thin
 * vanishes and turf stays on top. NULL when out of memory. */
islet_world *model_halved(const islet_world *world);
