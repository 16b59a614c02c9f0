/* The overlay in one draw. */
#pragma once

#include "render/gl/device.h"
#include "render/overlay.h"

typedef struct overlay_vertex {
    float x, y; /* in clip space */
    float u, v; /* in the font's pixels */
    uint32_t colour;
} overlay_vertex;

typedef struct gl_overlay {
    gl_stream stream;
    GLuint font; /* 0 until the first draw */
    overlay_vertex vertices[OVERLAY_CAPACITY * 6];
} gl_overlay;

bool gl_overlay_init(gl_api gl, gl_overlay *pass, islet_error *error);
void gl_overlay_free(gl_api gl, gl_overlay *pass);
void gl_overlay_draw(gl_api gl, gl_overlay *pass, const overlay *list, int width, int height,
                     render_stats *stats);
