/* Sends wl_surface.frame through the libwayland that GLFW has loaded, and so needs no headers. */
#include "platform/wayland.h"

#include "base/os/system.h"

#include <string.h>

enum { WL_SURFACE_FRAME = 3 }; /* its opcode */

static const double HIDDEN_AFTER = 0.25; /* seconds with no answer */

#ifdef __linux__

#include <dlfcn.h>

static void *symbol(void *pointer, void *library, const char *name) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address;
}

/* From glfw3native.h. Weak, because a GLFW built for X11 alone lacks it. */
__attribute__((weak)) void *glfwGetWaylandWindow(GLFWwindow *handle);

void wayland_pacer_start(wayland_pacer *self, GLFWwindow *handle) {
    void *surface = glfwGetWaylandWindow ? glfwGetWaylandWindow(handle) : NULL;
    void *library = surface ? dlopen("libwayland-client.so.0", RTLD_LAZY) : NULL;
    if (library && symbol(&self->callback_interface, library, "wl_callback_interface") &&
        symbol(&self->request, library, "wl_proxy_marshal_constructor") &&
        symbol(&self->add_listener, library, "wl_proxy_add_listener") &&
        symbol(&self->destroy, library, "wl_proxy_destroy"))
        self->surface = surface;
}

#else

void wayland_pacer_start(wayland_pacer *self, GLFWwindow *handle) {
    (void)self, (void)handle;
}

#endif

void wayland_pacer_stop(wayland_pacer *self) {
    if (self->callback)
        self->destroy(self->callback);
    self->callback = NULL;
}

static void on_done(void *self, void *callback, uint32_t milliseconds) {
    (void)callback, (void)milliseconds;
    wayland_pacer_stop(self);
}

bool wayland_pacer_is_hidden(const wayland_pacer *self) {
    return self->callback && system_seconds() > self->asked_at + HIDDEN_AFTER;
}

void wayland_pacer_before_swap(wayland_pacer *self, bool waits) {
    static void (*listener[])(void) = {(void (*)(void))on_done};
    if (!self->surface)
        return;
    while (waits && self->callback && !wayland_pacer_is_hidden(self))
        glfwWaitEventsTimeout(HIDDEN_AFTER / 8);
    if (self->callback)
        return;
    self->callback = self->request(self->surface, WL_SURFACE_FRAME, self->callback_interface, NULL);
    self->asked_at = system_seconds();
    if (self->callback)
        self->add_listener(self->callback, listener, self);
}
