/* The draws that make up a picture. */
#pragma once

#include "render/gl/instances.h"
#include "render/gl/mirror.h"
#include "render/gl/programs.h"
#include "render/gl/shadow.h"
#include "render/gl/textures.h"

/* What a frame is drawn for. */
typedef enum gl_purpose {
    FOR_PICTURE,
    FOR_DEPTH,
    FOR_HOST,   /* which may draw its own things into the picture */
    OVER_HOST,  /* which has drawn them already, so nothing is cleared */
    FOR_WINDOW, /* where a frame must not stall, so coarser meshes may stand in for a moment */
} gl_purpose;

typedef struct gl_passes {
    uint64_t scene_id, cache_id;
    lod_selection selection;
    gl_terrain terrain;
    gl_instances instances;
    gl_shadow shadow;
    gl_textures textures;
    GLuint light_block, view_block, empty_vertex_array;
    gl_mirror mirror;
    gl_programs programs;
    gl_stream boxes, panes, points; /* their programs are among `programs` */

    /* Of the frame that has been prepared: */
    gl_purpose purpose;
    GLuint chosen[SHADER_KINDS];
    float near_plane;
    int sea_bands;
} gl_passes;

/* `passes` must be zeroed. Call gl_passes_free() even if this fails. */
bool gl_passes_init(gl_api gl, gl_passes *passes, islet_error *error);
void gl_passes_free(gl_api gl, gl_passes *passes);

/* Selects and uploads the terrain, and draws its shadows and its reflection. Changes the bound
 * framebuffer. */
bool gl_passes_prepare(gl_api gl, gl_passes *passes, const frame_data *current, gl_purpose purpose,
                       render_stats *stats, islet_error *error);

/* Each follows gl_passes_prepare(). The draws fill the bound framebuffer. */
mat4s gl_world_to_clip(const gl_passes *passes, const frame_data *current);
void gl_passes_draw(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats);
void gl_passes_draw_depth(gl_api gl, gl_passes *passes, const frame_data *current,
                          render_stats *stats);
