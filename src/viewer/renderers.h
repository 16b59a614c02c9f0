/* Choosing a renderer. */
#pragma once

#include "render/renderer.h"

typedef enum renderer_kind {
    RENDERER_AUTO,
    RENDERER_GL,
    RENDERER_VOXELSPACE,
    RENDERER_RAYTRACE,
    RENDERER_KINDS,
} renderer_kind;

/* In that order, ending in NULL. */
extern const char *const renderer_names[];

/* In the order of islet_surface, likewise. */
extern const char *const surface_names[];

/* `kind` is not auto. OpenGL needs `loader`, for a current context. */
islet_renderer *renderer_create(islet_engine *engine, renderer_kind kind, islet_gl_loader loader,
                                islet_error *error);

/* What auto means, given the current context's loader; or NULL, and why there is no context. It
 * says on stderr why it passes OpenGL over. */
renderer_kind renderer_choose(islet_gl_loader loader, const islet_error *why_not);
