/* An offscreen framebuffer with colour and depth. */
#pragma once

#include "render/gl/device.h"

typedef struct gl_target_shape {
    int width, height;
    int samples; /* 0 for no multisampling */
    GLenum format;
} gl_target_shape;

typedef struct gl_target {
    GLuint framebuffer, colour, depth;
    gl_target_shape shape;
} gl_target;

/* Binds a zeroed or used target, making its storage afresh only if the shape is new. */
bool gl_target_bind(gl_api gl, gl_target *target, gl_target_shape shape, islet_error *error);
void gl_target_free(gl_api gl, gl_target *target);

/* Copies the colour over a whole framebuffer of the given size, and leaves that one bound. */
void gl_target_copy(gl_api gl, const gl_target *from, GLuint to, int width, int height);

/* Reads four bytes a pixel, top row first. */
void gl_target_read(gl_api gl, const gl_target *target, GLenum format, GLenum type, void *pixels);
