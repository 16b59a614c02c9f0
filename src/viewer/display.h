/* A window with the renderer that fills it, and the cost of each frame. */
#pragma once

#include "platform/window.h"
#include "render/gl/gl_renderer.h"

typedef struct display {
    window *window;
    islet_renderer *renderer;
} display;

/* In seconds. */
typedef struct frame_cost {
    double cpu;
    double gpu; /* 0 where it cannot be measured */
} frame_cost;

/* A zeroed display may be closed, and so must be one that failed to open. */
bool display_open(display *self, islet_engine *engine, int width, int height, const char *title,
                  islet_error *error);
void display_close(display *self);

/* Draws the frame stretched over the window, then the overlay at full resolution. The cost leaves
 * out any wait for the display. */
bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  window_state state, frame_cost *cost, islet_error *error);
