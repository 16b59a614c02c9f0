/* The terrain on the device: one vertex buffer, in which each chunk owns a range, and one draw. */
#pragma once

#include "render/change_log.h"
#include "render/gl/device.h"

/* In quads. Whatever part of a range is not in use holds zeros, which draw nothing. */
typedef struct chunk_range {
    uint32_t start, count, capacity;
    uint32_t revision;
} chunk_range;

typedef struct gl_terrain {
    GLuint layout, vertices, indices;
    bool on_gpu;
    world_mesh *mesh;
    uint32_t revision; /* of the world, when last uploaded */
    chunk_range *ranges;
    change_log log;          /* of the chunks uploaded since the load */
    uint32_t used, capacity; /* in quads */
    uint64_t uploaded_quads; /* ever */
    GLsizei *run_counts;     /* the arguments of one multi-draw */
    GLint *run_bases;
    const void **run_offsets; /* all zero */
} gl_terrain;

/* What a pass can see. With `viewer.w` 1 it looks from that point, with 0 from that direction. */
typedef struct gl_sight {
    mat4s transform;
    vec4s viewer;
    bool (*wants)(const void *context, region voxels); /* may be set, to leave out more chunks */
    const void *context;
} gl_sight;

void gl_terrain_init(gl_api gl, gl_terrain *terrain);
void gl_terrain_free(gl_api gl, gl_terrain *terrain);

/* Uploads all of a mesh, which is borrowed until the next load. */
bool gl_terrain_load(gl_api gl, gl_terrain *terrain, world_mesh *mesh, islet_error *error);

/* Uploads the chunks that have been meshed again. */
bool gl_terrain_update(gl_api gl, gl_terrain *terrain, islet_error *error);

/* Draws with the program in use, leaving out chunks out of sight and faces turned away. */
void gl_terrain_draw(gl_api gl, gl_terrain *terrain, const gl_sight *sight, render_stats *stats);
