/* The OpenGL renderer, and what it can do beyond the common table: draw straight to a window. */
#pragma once

#include "render/gl/passes.h"
#include "render/gl/target.h"
#include "render/gl/timer.h"

/* Clip control came with OpenGL 4.5, so the loader, which is for 3.3, lacks it. */
enum { CLIP_ORIGIN = 0x935c, CLIP_DEPTH_MODE, NEGATIVE_ONE_TO_ONE, ZERO_TO_ONE };
typedef void(GLAD_API_PTR *gl_clip_control)(GLenum origin, GLenum depth_mode);

typedef struct gl_renderer {
    islet_renderer base;
    GladGLContext gl;
    gl_clip_control clip_control; /* NULL where there is none */
    gl_passes passes;
    gl_target plain, multisampled;
    gl_timer timer;
} gl_renderer;

extern const renderer_ops gl_renderer_ops;

/* NULL if the renderer is of another kind. */
static inline gl_renderer *as_gl(islet_renderer *renderer) {
    return renderer->ops == &gl_renderer_ops ? (gl_renderer *)renderer : NULL;
}

/* Draws the frame to the default framebuffer, stretched to width x height. Does not wait, even
 * for meshes: while the renderer's stats say `is_streaming`, the same frame will be finer next
 * time. */
bool gl_draw_to_window(gl_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                       int width, int height, islet_error *error);

/* As islet_render() with no pixels. Afterward the timer, if it works, has this frame's time. */
bool gl_draw_timed(gl_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                   islet_error *error);

/* Of the current context. */
const char *gl_device_name(islet_gl_loader loader);

/* Whether that names a rasteriser that runs on the CPU. */
bool gl_device_is_software(const char *name);
