/* A window with the renderers that can fill it, and the cost of each frame. */
#pragma once

#include "platform/presenter.h"
#include "ui/overlay_gl.h"
#include "viewer/renderers.h"

typedef struct display {
    islet_engine *engine;
    window *window;
    presenter *presenter;
    islet_renderer *made[RENDERER_KINDS]; /* each when first wanted */
    gl_overlay *gl_overlay;               /* made with the OpenGL renderer */
    renderer_kind kind;
    islet_renderer *renderer; /* the one of that kind */
    image picture;            /* a CPU renderer's, where it cannot draw straight on the canvas */
    int exposures;            /* samples in the photograph that `picture` holds */
} display;

/* In seconds. */
typedef struct frame_cost {
    double cpu;
    double gpu;  /* 0 where it cannot be measured, or there is none */
    double work; /* without any wait for the display; 0 if that cannot be told */
} frame_cost;

/* A zeroed display may be closed, and so must be one that failed to open. */
bool display_open(display *self, islet_engine *engine, renderer_kind wanted, islet_surface drawn,
                  int width, int height, const char *title, islet_error *error);
void display_close(display *self);

/* Fills in made[kind]. */
bool display_make(display *self, renderer_kind kind, islet_error *error);

/* On failure the renderer stays as it was. */
bool display_use(display *self, renderer_kind kind, islet_error *error);

/* Destroys a renderer that is not in use. */
void display_forget(display *self, renderer_kind kind);

/* Draws the frame stretched over the window, then the overlay at full resolution. If the frame has
 * `samples`, the ray tracer adds one more to its last picture, until there are that many. */
bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  window_state state, frame_cost *cost, islet_error *error);
