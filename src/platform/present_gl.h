/* Presenting through the current OpenGL context: a blit in a core one, glDrawPixels in any older.
 */
#pragma once

#include "base/image.h"

#include <glad/gl.h>

typedef struct gl_presenter {
    GladGLContext gl;
    GLuint texture, framebuffer; /* 0 in an old context; they go with the context */
    void (*raster_position)(GLfloat x, GLfloat y);
    void (*pixel_zoom)(GLfloat x, GLfloat y);
    void (*draw_pixels)(GLsizei width, GLsizei height, GLenum format, GLenum type,
                        const void *pixels);
} gl_presenter;

void gl_presenter_init(gl_presenter *self, islet_gl_loader loader);

/* May change the picture. Swapping is left to the caller. */
void gl_presenter_draw(gl_presenter *self, const image *picture);
