/* The terrain on the device: one buffer, which mirrors the pool of a scene's meshes, and one draw.
 */
#pragma once

#include "render/gl/device.h"
#include "render/gl/draw_list.h"

typedef struct gl_terrain {
    const mesh_cache *cache; /* borrowed */
    bool on_gpu;
    bool can_borrow;         /* OpenGL runs in software, and can read the pool where it lies */
    const uint8_t *borrowed; /* the pool's bytes, while the buffer is those and not a copy */
    GLuint vertex_array, buffer;
    uint32_t capacity;  /* of the buffer, in the pool's units */
    uint64_t *versions; /* by the octree's index: of each mesh as the buffer has it */
    uint64_t uploaded;  /* all bytes of meshes ever written */
    gl_draw_list list;
    gl_draw_kind staged; /* what that list is for */
} gl_terrain;

/* Starts afresh with another cache, and uploads nothing yet. */
bool gl_terrain_open(gl_api gl, gl_terrain *terrain, const mesh_cache *cache, islet_error *error);
void gl_terrain_free(gl_api gl, gl_terrain *terrain);

/* Uploads what the device lacks of some nodes, whose meshes must be ready, and makes them what the
 * next draw draws. */
bool gl_terrain_stage(gl_api gl, gl_terrain *terrain, const node_list *nodes, gl_draw_kind kind,
                      islet_error *error);

/* With the program in use. Only software OpenGL, with a long list, takes more than one draw. */
void gl_terrain_draw(gl_api gl, const gl_terrain *terrain, int most_draws, render_stats *stats);
