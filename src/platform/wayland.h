/* Pacing frames on Wayland. A driver's swap waits there until the compositor wants a frame, which
 * for a hidden window is never. So we swap without waiting, and ask the compositor ourselves. */
#pragma once

#include "platform/glfw.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is for any other window system, and does nothing. */
typedef struct wayland_pacer {
    void *surface;
    void *callback; /* the request for a frame that has not been answered, or NULL */
    double asked_at;
    const void *callback_interface;
    void *(*request)(void *proxy, uint32_t opcode, const void *kind, ...);
    int (*add_listener)(void *proxy, void (**listener)(void), void *context);
    void (*destroy)(void *proxy);
} wayland_pacer;

/* It must not move afterwards. */
void wayland_pacer_start(wayland_pacer *self, GLFWwindow *handle);
void wayland_pacer_stop(wayland_pacer *self);

/* Call it just before a swap. With `waits`, it first gives the compositor a moment to ask for this
 * frame, and takes any events meanwhile. */
void wayland_pacer_before_swap(wayland_pacer *self, bool waits);

/* Whether the compositor has stopped asking for frames. */
bool wayland_pacer_is_hidden(const wayland_pacer *self);
