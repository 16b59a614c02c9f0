/* The one window, on GLFW or in a page. Use it from the main thread. */
#pragma once

#include "base/memory.h"
#include "platform/event.h"

#include <islet/islet.h>

typedef struct window window;

typedef struct window_state {
    int width, height; /* of the framebuffer, in pixels */
    float density;     /* pixels for each unit that the desktop sizes its text by */
    double refresh_seconds;
    int units_wide, units_high; /* its size in the units of pointer events */
    bool visible, focused, closing;
    bool is_captured; /* the mouse is hidden, and its position has no bounds */
    bool by_touch;    /* there are fingers, and no keys */
} window_state;

typedef enum graphics { GRAPHICS_CORE, GRAPHICS_OLD, GRAPHICS_NONE } graphics;

/* With the best OpenGL there is, current on this thread: 3.3 core, an older one, or none. */
window *window_open(allocator *memory, int width, int height, const char *title,
                    islet_error *error);
void window_close(window *self);

graphics window_graphics(const window *self);
const islet_error *window_why_not_core(const window *self);

/* Waits up to `seconds` for something to happen. Take all the events before the next call. */
event_queue *window_poll(window *self, double seconds);
window_state window_get_state(const window *self);

islet_gl_loader window_loader(void);

/* GLFW's, for the rest of this folder. */
void *window_handle(const window *self);

void window_swap(window *self);
void window_set_vsync(window *self, bool on);

void window_stay_open(window *self);
void window_set_title(window *self, const char *title);
void window_toggle_full_screen(window *self);
void window_capture(window *self, bool on);
void window_copy(window *self, const char *text);

/* Valid until the next call. Empty if the clipboard holds no text. */
const char *window_paste(window *self);
