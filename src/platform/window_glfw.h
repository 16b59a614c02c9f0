/* The window's insides, for this folder alone. */
#pragma once

#include "base/os/file.h"
#include "platform/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct window_box {
    int x, y, width, height;
} window_box;

struct window {
    GLFWwindow *handle;
    graphics graphics;
    islet_error why_not_core;
    input pending;
    double cursor_x, cursor_y;
    bool may_click; /* the left button is down, and has hardly moved from here: */
    double press_x, press_y;
    path_buffer dropped;
    double refresh_seconds;
    bool ever_focused;
    window_box windowed; /* to return to from full screen */
};

click window_cursor(const window *self);

/* Makes GLFW's events gather in self->pending. */
void input_listen(window *self);
