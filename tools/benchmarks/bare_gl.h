/* "Bare GL": unmerged faces in one indexed draw, vertex colour, back faces culled, nothing else. */
#pragma once

#include "render/gl/target.h"

typedef struct bare_gl {
    gl_api gl;
    gl_target target;
    GLuint program, layout, buffers[2];
    GLsizei index_count;
    float span;
} bare_gl;

bare_gl bare_gl_create(gl_api gl, const islet_world *world);
void bare_gl_free(bare_gl *peer);

/* Returns when the frame is finished. Pixels with no terrain are 0. */
void bare_gl_draw(bare_gl *peer, const islet_camera *camera);
