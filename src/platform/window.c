/* platform/window.h on GLFW. */
#include "platform/window.h"

#include "base/os/system.h"
#include "base/path.h"
#include "platform/wayland.h"

#include <ctype.h>
#include <stdio.h>

/* Each question about the window is a round trip to the display server. So they are asked after an
 * event, and now and then for what has none, such as a move to another desktop. */
static const double SECONDS_BETWEEN_MEASURING = 0.2;

typedef struct window_box {
    int x, y, width, height;
} window_box;

struct window {
    GLFWwindow *handle;
    graphics graphics;
    islet_error why_not_core;
    event_queue events;
    pointer_event mouse; /* where it last was */
    path_buffer dropped;
    double refresh_seconds;
    bool ever_focused;
    window_state measured;
    double next_measuring;
    wayland_pacer wayland;
    bool has_vsync;
    window_box windowed; /* to return to from full screen */
};

/* ---- Events ---- */

/* What a US keyboard has at one of GLFW's positions. */
static int us_key(int position) {
    static const int named[][2] = {{GLFW_KEY_ESCAPE, KEY_ESCAPE},
                                   {GLFW_KEY_TAB, KEY_TAB},
                                   {GLFW_KEY_UP, KEY_UP},
                                   {GLFW_KEY_DOWN, KEY_DOWN},
                                   {GLFW_KEY_LEFT, KEY_LEFT},
                                   {GLFW_KEY_RIGHT, KEY_RIGHT},
                                   {GLFW_KEY_LEFT_SHIFT, KEY_SHIFT},
                                   {GLFW_KEY_RIGHT_SHIFT, KEY_SHIFT},
                                   {GLFW_KEY_LEFT_CONTROL, KEY_CONTROL},
                                   {GLFW_KEY_RIGHT_CONTROL, KEY_CONTROL},
                                   {GLFW_KEY_ENTER, KEY_ENTER},
                                   {GLFW_KEY_KP_ENTER, KEY_ENTER},
                                   {GLFW_KEY_BACKSPACE, KEY_BACKSPACE},
                                   {GLFW_KEY_DELETE, KEY_DELETE},
                                   {GLFW_KEY_HOME, KEY_HOME},
                                   {GLFW_KEY_END, KEY_END},
                                   {GLFW_KEY_PAGE_UP, KEY_PAGE_UP},
                                   {GLFW_KEY_PAGE_DOWN, KEY_PAGE_DOWN},
                                   {GLFW_KEY_KP_SUBTRACT, '-'},
                                   {GLFW_KEY_KP_ADD, '='}};
    for (int i = 0; i < COUNT_OF(named); i++)
        if (named[i][0] == position)
            return named[i][1];
    if (position >= GLFW_KEY_F1 && position <= GLFW_KEY_F12)
        return KEY_F1 + position - GLFW_KEY_F1;
    return position > 0 && position < 128 ? tolower(position) : 0;
}

/* The layout decides letters, brackets and signs. Where it prints nothing that we use, as on a
 * Cyrillic keyboard or for a German one's brackets, the key is what it would be on a US keyboard.
 */
static int typed_key(int position, int scancode) {
    const char *name = glfwGetKeyName(position, scancode);
    int printed = name && name[0] > 0 && !name[1] ? tolower(name[0]) : 0;
    bool on_digit = position >= GLFW_KEY_0 && position <= GLFW_KEY_9 && !isalpha(printed);
    bool on_letter = position >= GLFW_KEY_A && position <= GLFW_KEY_Z;
    if (printed == '+')
        return '=';
    if (printed && (on_letter || isalpha(printed) || strchr("[]-", printed)) && !on_digit)
        return printed;
    return us_key(position);
}

static window *owner(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void push(GLFWwindow *handle, event next) {
    event_queue_push(&owner(handle)->events, next);
}

static void on_key(GLFWwindow *handle, int position, int scancode, int action, int modifiers) {
    key_event key = {.key = typed_key(position, scancode),
                     .position = us_key(position),
                     .control = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER),
                     .shift = modifiers & GLFW_MOD_SHIFT,
                     .alt = modifiers & GLFW_MOD_ALT,
                     .repeat = action == GLFW_REPEAT};
    push(handle, (event){action == GLFW_RELEASE ? EVENT_KEY_RELEASE : EVENT_KEY_PRESS, .key = key});
}

static void on_text(GLFWwindow *handle, unsigned character) {
    push(handle, (event){EVENT_TEXT, .character = character});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    pointer_event mouse = owner(handle)->mouse;
    mouse.button = button;
    push(handle, (event){action == GLFW_PRESS ? EVENT_POINTER_PRESS : EVENT_POINTER_RELEASE,
                         .pointer = mouse});
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    owner(handle)->mouse = (pointer_event){.x = (float)x, .y = (float)y};
    push(handle, (event){EVENT_POINTER_MOVE, .pointer = owner(handle)->mouse});
}

static void on_enter(GLFWwindow *handle, int entered) {
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    if (entered)
        on_cursor(handle, x, y);
    else
        push(handle, (event){.kind = EVENT_POINTER_LEAVE});
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
    (void)x;
    push(handle, (event){EVENT_WHEEL, .notches = (float)y});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    if (count == 0)
        return;
    snprintf(owner(handle)->dropped.path, PATH_BYTES, "%s", paths[0]);
    push(handle, (event){EVENT_DROP, .path = owner(handle)->dropped.path});
}

static void measure(window *self) {
    window_state *state = &self->measured;
    glfwGetFramebufferSize(self->handle, &state->width, &state->height);
    glfwGetWindowContentScale(self->handle, NULL, &state->density);
    state->width = min_int(state->width, ISLET_MAX_RESOLUTION);
    state->height = min_int(state->height, ISLET_MAX_RESOLUTION);
    glfwGetWindowSize(self->handle, &state->units_wide, &state->units_high);
    state->visible = state->width > 0 && state->height > 0 &&
                     glfwGetWindowAttrib(self->handle, GLFW_VISIBLE) &&
                     !glfwGetWindowAttrib(self->handle, GLFW_ICONIFIED);
    /* With no window manager nothing has the focus, and keys go to the window under the pointer. */
    state->focused = glfwGetWindowAttrib(self->handle, GLFW_FOCUSED) || !self->ever_focused;
    self->next_measuring = system_seconds() + SECONDS_BETWEEN_MEASURING;
}

static void note_change(GLFWwindow *handle, event_kind kind) {
    owner(handle)->next_measuring = 0;
    push(handle, (event){.kind = kind});
}

static void on_iconify(GLFWwindow *handle, int iconified) {
    (void)iconified;
    note_change(handle, EVENT_WINDOW_CHANGE);
}

static void on_focus(GLFWwindow *handle, int focused) {
    owner(handle)->ever_focused |= focused;
    note_change(handle, focused ? EVENT_WINDOW_CHANGE : EVENT_FOCUS_LOST);
}

static void on_size(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    note_change(handle, EVENT_WINDOW_CHANGE);
}

static void on_refresh(GLFWwindow *handle) {
    note_change(handle, EVENT_EXPOSE);
}

static void listen_for_events(window *self) {
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetKeyCallback(self->handle, on_key);
    glfwSetCharCallback(self->handle, on_text);
    glfwSetMouseButtonCallback(self->handle, on_button);
    glfwSetCursorPosCallback(self->handle, on_cursor);
    glfwSetCursorEnterCallback(self->handle, on_enter);
    glfwSetScrollCallback(self->handle, on_wheel);
    glfwSetDropCallback(self->handle, on_drop);
    glfwSetWindowFocusCallback(self->handle, on_focus);
    glfwSetWindowIconifyCallback(self->handle, on_iconify);
    glfwSetFramebufferSizeCallback(self->handle, on_size);
    glfwSetWindowRefreshCallback(self->handle, on_refresh);
    on_enter(self->handle, glfwGetWindowAttrib(self->handle, GLFW_HOVERED));
}

event_queue *window_poll(window *self, double seconds) {
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    if (system_seconds() >= self->next_measuring)
        measure(self);
    return &self->events;
}

/* ---- The window ---- */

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
    if (wanted == GRAPHICS_CORE)
        glfw_ask_for_core();
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "islet");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "islet");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "islet");
#endif
}

/* On Windows, GDI shows a picture at least as well as an old OpenGL does. */
static bool is_worth_having(graphics kind) {
#ifdef _WIN32
    return kind != GRAPHICS_OLD;
#else
    (void)kind;
    return true;
#endif
}

/* Wayland shows nothing without OpenGL, but X11 may be there beside it. */
static bool leave_wayland(void) {
#ifdef GLFW_PLATFORM_WAYLAND
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
        glfwTerminate();
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
        return glfw_start();
    }
#endif
    return true;
}

static bool create(window *self, int width, int height, const char *title, islet_error *error) {
    if (!glfw_start())
        return fail_glfw(error, "cannot open a window ('islet render' needs none)");
    graphics best = system_has_room(CONTEXT_ROOM) ? GRAPHICS_CORE : GRAPHICS_NONE;
    error_set(&self->why_not_core, ISLET_ERROR_MEMORY, "there is not enough memory for OpenGL");
    for (graphics wanted = best; !self->handle && wanted <= GRAPHICS_NONE; wanted++) {
        if (!is_worth_having(wanted))
            continue;
        if (wanted == GRAPHICS_NONE && !leave_wayland())
            return fail(error, ISLET_ERROR_GRAPHICS,
                        "cannot open a window: Wayland needs OpenGL or Xwayland, and %s",
                        self->why_not_core.message);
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
    wayland_pacer_start(&self->wayland, self->handle);
    self->refresh_seconds = refresh_seconds(self);
    listen_for_events(self);
    measure(self);
    return true;
}

window *window_open(allocator *memory, int width, int height, const char *title,
                    islet_error *error) {
    window *self = NEW(memory, window);
    if (!self)
        fail_memory(error, "the window");
    else if (create(self, width, height, title, error))
        return self;
    window_close(self);
    return NULL;
}

void window_close(window *self) {
    if (!self)
        return;
    wayland_pacer_stop(&self->wayland);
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
    window_state state = self->measured;
    state.visible &= !wayland_pacer_is_hidden(&self->wayland);
    state.refresh_seconds = self->refresh_seconds;
    state.is_captured = glfwGetInputMode(self->handle, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
    state.closing = glfwWindowShouldClose(self->handle);
    return state;
}

islet_gl_loader window_loader(void) {
    return glfwGetProcAddress;
}

void *window_handle(const window *self) {
    return self->handle;
}

void window_swap(window *self) {
    wayland_pacer_before_swap(&self->wayland, self->has_vsync);
    glfwSwapBuffers(self->handle);
}

void window_set_vsync(window *self, bool on) {
    self->has_vsync = on;
    if (self->graphics != GRAPHICS_NONE)
        glfwSwapInterval(on && !self->wayland.surface);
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

void window_capture(window *self, bool on) {
    glfwSetInputMode(self->handle, GLFW_CURSOR, on ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
}

void window_copy(window *self, const char *text) {
    glfwSetClipboardString(self->handle, text);
}

const char *window_paste(window *self) {
    const char *text = glfwGetClipboardString(self->handle);
    return text ? text : "";
}
