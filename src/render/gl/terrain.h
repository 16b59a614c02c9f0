/* The terrain on the device: one vertex buffer, in which each chunk owns a range, and one draw. */
#pragma once

#include "render/gl/arena.h"
#include "scene/change_log.h"

typedef struct gl_terrain_ops gl_terrain_ops;

typedef struct gl_terrain {
    const gl_terrain_ops *ops;
    const islet_scene *scene;
    islet_surface surface;
    bool on_gpu;
    GLuint vertex_array;
    gl_arena vertices, indices;
    uint32_t capacity;    /* of `vertices`, as the indices were last made for */
    uint32_t index_count; /* of the whole mesh, for a device with no multi-draw */
    uint64_t revision;    /* of the world, when last uploaded */
    uint64_t *revisions;  /* of each chunk's mesh, likewise */
    change_log log;       /* of the chunks uploaded since the load */

    GLsizei runs; /* the arguments of one multi-draw; a run is a range of indices */
    GLsizei *run_counts;
    GLint *run_bases;
    const void **run_offsets;
} gl_terrain;

/* What a pass can see, for culling. `viewer` is homogeneous: with w = 1 it looks from that point,
 * with w = 0 from that direction. */
typedef struct gl_culling {
    mat4s transform;
    vec4s viewer;
    bool (*wants)(const void *context, region voxels); /* may be set, to leave out more chunks */
    const void *context;
} gl_culling;

/* Uploads all of a scene's mesh. The scene is borrowed until the next load, and must be up to date
 * for that surface in this and every call below. */
bool gl_terrain_load(gl_api gl, gl_terrain *terrain, const islet_scene *scene,
                     islet_surface surface, islet_error *error);
void gl_terrain_free(gl_api gl, gl_terrain *terrain);

/* Uploads the chunks that have been meshed again. */
bool gl_terrain_update(gl_api gl, gl_terrain *terrain, islet_error *error);

/* Draws with the program in use, leaving out chunks out of sight and faces turned away. */
void gl_terrain_draw(gl_api gl, gl_terrain *terrain, const gl_culling *culling,
                     render_stats *stats);
