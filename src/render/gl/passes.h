/* The draws that make up a picture. */
#pragma once

#include "render/gl/shadow.h"
#include "render/gl/textures.h"

/* Shader variants: without and with shadows, or a transparent sky. Software OpenGL runs both sides
 * of a branch, so they are separate programs. */
enum { VARIANTS = 2 };

typedef struct terrain_programs {
    GLuint shaded[VARIANTS], depth, shadow;
} terrain_programs;

typedef struct gl_passes {
    gl_terrain terrain;
    gl_shadow shadow;
    gl_textures textures;
    uint64_t scene_id;
    GLuint light_block, view_block, empty_vertex_array;
    terrain_programs for_blocks, for_smooth; /* the second are built on first use */
    GLuint sea_programs[VARIANTS], sky_programs[VARIANTS];
    gl_stream boxes, points;
} gl_passes;

/* `passes` must be zeroed, and is freed even if this fails. */
bool gl_passes_init(gl_api gl, gl_passes *passes, islet_error *error);
void gl_passes_free(gl_api gl, gl_passes *passes);

/* Uploads what has changed and redraws a stale shadow map. Changes the bound framebuffer. */
bool gl_passes_prepare(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats,
                       islet_error *error);

mat4s gl_world_to_clip(const frame_data *current);

/* Each follows gl_passes_prepare(), and fills the bound framebuffer. */
void gl_passes_draw(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats);
void gl_passes_draw_depth(gl_api gl, gl_passes *passes, const frame_data *current,
                          render_stats *stats);
