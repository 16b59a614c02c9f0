/* What the sea reflects: the terrain above it, drawn small and coarse from an eye beneath. */
#pragma once

#include "render/gl/terrain.h"
#include "render/gl/view_block.h"

/* How much nearer than in the picture each level of detail starts. */
#define MIRROR_COARSENING 5.0f

/* A zeroed one is ready for use. */
typedef struct gl_mirror {
    lod_selection selection; /* free it when the mesh cache changes */
    GLuint framebuffer, texture, depth;
    int width, height;
} gl_mirror;

void gl_mirror_free(gl_api gl, gl_mirror *mirror);

/* Selects and stages the terrain, and aims `block` from under the sea. */
bool gl_mirror_prepare(gl_api gl, gl_mirror *mirror, gl_terrain *terrain, const frame_data *current,
                       view_block *block, islet_error *error);

/* With the program in use, and that block uploaded. Changes the bound framebuffer, and leaves the
 * texture bound. */
void gl_mirror_draw(gl_api gl, const gl_mirror *mirror, const gl_terrain *terrain,
                    render_stats *stats);
