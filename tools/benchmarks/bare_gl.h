/* "Bare GL": faces in one indexed draw, vertex colour, back faces culled, nothing else. */
#pragma once

#include "faces.h"

#include "render/gl/target.h"

typedef struct bare_gl {
    gl_api gl;
    gl_target target;
    GLuint program, layout, buffers[2];
    GLsizei index_count; /* six for each face */
    float span;
} bare_gl;

/* It frees the faces. */
bare_gl bare_gl_create(gl_api gl, const islet_world *world, face_list faces);

/* It may be zeroed. */
void bare_gl_free(bare_gl *peer);

/* Clears the picture, and sets all the state for a draw. */
void bare_gl_begin(bare_gl *peer, const islet_camera *camera);

/* Returns when the frame is finished. Pixels with no terrain are 0. */
void bare_gl_draw(bare_gl *peer, const islet_camera *camera);
