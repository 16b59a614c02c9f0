/* An OpenGL context's functions, and the chores that every pass shares. */
#pragma once

#include "render/renderer.h"

#include "base/embedded.h"

#include <cglm/struct/mat4.h>
#include <glad/gl.h>

typedef const GladGLContext *gl_api;

/* Each texture keeps its own unit, and each sampler is named after it. */
enum {
    UNIT_PALETTE,
    UNIT_SHADOW,
    UNIT_SHORE,
    UNIT_ATLAS,
    UNIT_CLOUDS, /* from here on, a host's bindings are put back */
    UNIT_BOXES,
    UNIT_MIRROR,
    UNIT_MODELS,
    UNIT_CLIPMAP,
    UNIT_LAMP_SLOTS,
    UNIT_LAMP_BRICKS,
    UNIT_COUNT,
};

static inline GLenum gl_unit_target(int unit) {
    return unit >= UNIT_LAMP_SLOTS ? GL_TEXTURE_3D : GL_TEXTURE_2D;
}

/* Each name is one of `files`. Both stages get `defines`, light.glsl and surface.glsl in front.
 * Returns 0 on failure. */
GLuint gl_program(gl_api gl, const embedded_file *files, const char *vertex, const char *fragment,
                  const char *defines, islet_error *error);

/* Leaves it bound to its unit, clamped at the edges, with no storage. */
GLuint gl_texture(gl_api gl, int unit, GLint filter);
void gl_bind_texture(gl_api gl, int unit, GLuint texture);

/* Fails if the context has recorded an error. */
bool gl_check(gl_api gl, const char *doing, islet_error *error);

/* Waits for all that has been asked of the device. False in a browser, which may not wait. */
static inline bool gl_wait(gl_api gl) {
    if (gl->Finish)
        gl->Finish();
    return gl->Finish != NULL;
}

/* One input of a vertex shader. Bytes are a colour, 0xAARRGGBB read as (b, g, r, a). */
typedef struct gl_attribute {
    GLint count;
    GLenum type;
    size_t offset;
} gl_attribute;

/* A program with a buffer that is written afresh for each draw. */
typedef struct gl_stream {
    GLuint program, vertex_array, buffer;
} gl_stream;

/* `attributes` ends with a count of 0. With a `divisor` of 1 they advance by instance. */
void gl_stream_init(gl_api gl, gl_stream *stream, const gl_attribute *attributes, size_t stride,
                    GLuint divisor);
void gl_stream_free(gl_api gl, gl_stream *stream);

/* Uploads, and binds all that a draw needs. */
void gl_stream_load(gl_api gl, const gl_stream *stream, const void *data, size_t bytes);

/* A byte offset into a bound buffer, in the form that OpenGL takes it. */
static inline const void *gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}
