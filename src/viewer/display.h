/* A window with the renderers that can fill it, and the cost of each frame. */
#pragma once

#include "platform/presenter.h"
#include "ui/overlay_gl.h"
#include "viewer/refining.h"
#include "viewer/settings.h"

/* `kind` is not auto. OpenGL needs `loader`, for a current context. */
islet_renderer *renderer_create(islet_engine *engine, renderer_kind kind, islet_gl_loader loader,
                                islet_error *error);

/* What auto means, given the current context's loader; or NULL, and why there is no context. It
 * says on stderr why it passes OpenGL over. */
renderer_kind renderer_choose(islet_gl_loader loader, const islet_error *why_not);

/* The `supersample` that antialiases a still. OpenGL needs none, as it multisamples. */
int renderer_still_supersample(const islet_renderer *renderer);

typedef struct display {
    islet_engine *engine;
    window *window;
    window_state state; /* as of this frame */
    presenter *presenter;
    islet_renderer *made[RENDERER_KINDS]; /* each when first wanted */
    gl_overlay *gl_overlay;               /* made with the OpenGL renderer */
    renderer_kind automatic;              /* what auto means here */
    renderer_kind kind;                   /* in use */
    islet_renderer *renderer;             /* the one of that kind */
    image picture;     /* a CPU renderer's, where it cannot draw straight on the canvas */
    refining refining; /* of the ray tracer's last picture */
    bool has_vsync;
    stage_clock clock; /* display_draw() enters the stages from the scene on */
} display;

/* In seconds. */
typedef struct frame_cost {
    double cpu;
    double gpu;  /* 0 where it cannot be measured, or there is none */
    double work; /* without any wait for the display; 0 if that cannot be told */
} frame_cost;

/* With `may_give_way`, a renderer that cannot run is replaced by the best that can. */
bool display_open(display *self, islet_engine *engine, const settings *wanted, const char *title,
                  bool may_give_way, islet_error *error);

/* A zeroed display may be closed, and so must be one that failed to open. */
void display_close(display *self);

/* It is on at first. */
void display_set_vsync(display *self, bool is_on);

/* Fills in made[kind]. */
bool display_make(display *self, renderer_kind kind, islet_error *error);

/* The renderer that the settings ask for, or the one in use if that cannot be had. It is made, so
 * made[kind] is set. */
renderer_kind display_wanted(display *self, const settings *wanted);

/* On failure the renderer stays as it was. */
bool display_use(display *self, renderer_kind kind, islet_error *error);

/* Destroys a renderer that is not in use. */
void display_forget(display *self, renderer_kind kind);

/* Draws the frame stretched over the window, then the overlay at full resolution. If the frame has
 * `samples`, the ray tracer's last picture, which must be of the same view, is refined a little. */
bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  frame_cost *cost, islet_error *error);
