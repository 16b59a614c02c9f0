#include "platform/window_glfw.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/os/system.h"

static bool fail_glfw(islet_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return fail(error, ISLET_ERROR_GRAPHICS, "%s: %s", what, cause ? cause : "no cause given");
}

/* The monitor under the window's middle. */
static GLFWmonitor *monitor_of(const window *self) {
    window_box at, screen;
    glfwGetWindowPos(self->handle, &at.x, &at.y);
    glfwGetWindowSize(self->handle, &at.width, &at.height);
    int count;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        glfwGetMonitorWorkarea(monitors[i], &screen.x, &screen.y, &screen.width, &screen.height);
        int x = at.x + at.width / 2 - screen.x, y = at.y + at.height / 2 - screen.y;
        if (x >= 0 && x < screen.width && y >= 0 && y < screen.height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

static double refresh_seconds(const window *self) {
    GLFWmonitor *monitor = monitor_of(self);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return 1.0 / (mode && mode->refreshRate > 0 ? mode->refreshRate : 60);
}

static void ask_for(graphics wanted) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, wanted == GRAPHICS_NONE ? GLFW_NO_API : GLFW_OPENGL_API);
    if (wanted == GRAPHICS_CORE) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "islet");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "islet");
}

static bool create(window *self, int width, int height, const char *title, islet_error *error) {
    if (!glfwInit())
        return fail_glfw(error, "cannot open a window ('islet render' needs none)");
    graphics best = system_has_room(CONTEXT_ROOM) ? GRAPHICS_CORE : GRAPHICS_NONE;
    error_set(&self->why_not_core, ISLET_ERROR_MEMORY, "there is not enough memory for OpenGL");
    for (graphics wanted = best; !self->handle && wanted <= GRAPHICS_NONE; wanted++) {
        ask_for(wanted);
        self->graphics = wanted;
        self->handle = glfwCreateWindow(width, height, title, NULL, NULL);
        if (!self->handle && wanted == GRAPHICS_CORE)
            fail_glfw(&self->why_not_core, "there is no OpenGL 3.3");
    }
    if (!self->handle)
        return fail_glfw(error, "cannot open a window");
    if (self->graphics != GRAPHICS_NONE)
        glfwMakeContextCurrent(self->handle);
    self->refresh_seconds = refresh_seconds(self);
    input_listen(self);
    return true;
}

window *window_open(allocator *memory, int width, int height, const char *title,
                    islet_error *error) {
    window *self = NEW(memory, window);
    if (self ? create(self, width, height, title, error) : fail_memory(error, "the window"))
        return self;
    window_close(self);
    return NULL;
}

void window_close(window *self) {
    if (self)
        glfwTerminate();
    memory_free(self);
}

graphics window_graphics(const window *self) {
    return self->graphics;
}

const islet_error *window_why_not_core(const window *self) {
    return &self->why_not_core;
}

window_state window_get_state(const window *self) {
    window_state state = {.refresh_seconds = self->refresh_seconds};
    glfwGetFramebufferSize(self->handle, &state.width, &state.height);
    glfwGetWindowContentScale(self->handle, NULL, &state.density);
    state.width = min_int(state.width, ISLET_MAX_RESOLUTION);
    state.height = min_int(state.height, ISLET_MAX_RESOLUTION);
    click cursor = window_cursor(self);
    state.cursor_x = cursor.x;
    state.cursor_y = cursor.y;
    state.has_cursor = glfwGetWindowAttrib(self->handle, GLFW_HOVERED);
    state.visible = state.width > 0 && state.height > 0 &&
                    glfwGetWindowAttrib(self->handle, GLFW_VISIBLE) &&
                    !glfwGetWindowAttrib(self->handle, GLFW_ICONIFIED);
    /* With no window manager nothing has the focus, and keys go to the window under the pointer. */
    state.focused = glfwGetWindowAttrib(self->handle, GLFW_FOCUSED) || !self->ever_focused;
    state.closing = glfwWindowShouldClose(self->handle);
    return state;
}

islet_gl_loader window_loader(void) {
    return glfwGetProcAddress;
}

void window_swap(window *self) {
    glfwSwapBuffers(self->handle);
}

void window_set_vsync(window *self, bool on) {
    if (self->graphics != GRAPHICS_NONE)
        glfwSwapInterval(on);
}

void window_stay_open(window *self) {
    glfwSetWindowShouldClose(self->handle, GLFW_FALSE);
}

void window_set_title(window *self, const char *title) {
    glfwSetWindowTitle(self->handle, title);
}

void window_toggle_full_screen(window *self) {
    window_box *old = &self->windowed;
    if (glfwGetWindowMonitor(self->handle)) {
        glfwSetWindowMonitor(self->handle, NULL, old->x, old->y, old->width, old->height, 0);
        return;
    }
    GLFWmonitor *monitor = monitor_of(self);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    glfwGetWindowPos(self->handle, &old->x, &old->y);
    glfwGetWindowSize(self->handle, &old->width, &old->height);
    glfwSetWindowMonitor(self->handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    self->refresh_seconds = refresh_seconds(self);
}

void window_copy(window *self, const char *text) {
    glfwSetClipboardString(self->handle, text);
}

const char *window_paste(window *self) {
    const char *text = glfwGetClipboardString(self->handle);
    return text ? text : "";
}
