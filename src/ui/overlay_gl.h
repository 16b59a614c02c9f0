/* Drawing the overlay with OpenGL, in one draw. */
#pragma once

#include "render/gl/gl_renderer.h"
#include "ui/overlay.h"

typedef struct gl_overlay gl_overlay;

/* It uses the renderer's context and adds to its statistics. Destroy it first. */
gl_overlay *gl_overlay_create(gl_renderer *renderer, islet_error *error);
void gl_overlay_destroy(gl_overlay *pass);

/* Into the bound framebuffer, which is width x height. */
void gl_overlay_draw(gl_overlay *pass, const overlay *list, int width, int height);
