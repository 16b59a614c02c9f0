/* GLFW's events, turned into an `input`. */
#include "platform/window_glfw.h"

#include "base/maths.h"

#include <ctype.h>
#include <math.h>

enum { CLICK_SLACK = 4 }; /* how far a hand may slip, in the desktop's units */

static const struct {
    int position;
    unsigned move;
} move_keys[] = {
    {GLFW_KEY_W, MOVE_FORWARD},
    {GLFW_KEY_UP, MOVE_FORWARD},
    {GLFW_KEY_S, MOVE_BACK},
    {GLFW_KEY_DOWN, MOVE_BACK},
    {GLFW_KEY_A, MOVE_LEFT},
    {GLFW_KEY_LEFT, MOVE_LEFT},
    {GLFW_KEY_D, MOVE_RIGHT},
    {GLFW_KEY_RIGHT, MOVE_RIGHT},
    {GLFW_KEY_R, MOVE_UP},
    {GLFW_KEY_F, MOVE_DOWN},
    {GLFW_KEY_LEFT_SHIFT, MOVE_FAST},
    {GLFW_KEY_RIGHT_SHIFT, MOVE_FAST},
    {GLFW_KEY_SPACE, MOVE_JUMP},
};

static unsigned move_at(int position) {
    for (int i = 0; i < COUNT_OF(move_keys); i++)
        if (move_keys[i].position == position)
            return move_keys[i].move;
    return 0;
}

/* The layout decides letters and brackets. Where it prints nothing that we use, as on a Cyrillic
 * keyboard or for a German one's brackets, the key is what it would be on a US keyboard. */
static int typed_key(int position, int scancode) {
    const char *name = glfwGetKeyName(position, scancode);
    int printed = name && name[0] > 0 && !name[1] ? tolower(name[0]) : 0;
    bool on_letter = position >= GLFW_KEY_A && position <= GLFW_KEY_Z;
    if (printed && (on_letter || isalpha(printed) || printed == '[' || printed == ']'))
        return printed;
    return position > 0 && position < 128 ? tolower(position) : 0;
}

static int key_at(int position, int scancode) {
    static const int named[][2] = {
        {GLFW_KEY_ESCAPE, KEY_ESCAPE}, {GLFW_KEY_TAB, KEY_TAB},     {GLFW_KEY_F1, KEY_F1},
        {GLFW_KEY_F2, KEY_F2},         {GLFW_KEY_F3, KEY_F3},       {GLFW_KEY_F4, KEY_F4},
        {GLFW_KEY_F11, KEY_F11},       {GLFW_KEY_KP_SUBTRACT, '-'}, {GLFW_KEY_KP_ADD, '='}};
    for (int i = 0; i < COUNT_OF(named); i++)
        if (named[i][0] == position)
            return named[i][1];
    return typed_key(position, scancode);
}

static input *pending(GLFWwindow *handle) {
    return &((window *)glfwGetWindowUserPointer(handle))->pending;
}

static void on_key(GLFWwindow *handle, int position, int scancode, int action, int modifiers) {
    input *in = pending(handle);
    if (action == GLFW_RELEASE || in->press_count == MAX_PRESSES || modifiers & GLFW_MOD_ALT)
        return;
    in->presses[in->press_count++] = (key_press){
        .key = key_at(position, scancode),
        .move = move_at(position),
        .control = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER),
        .shift = modifiers & GLFW_MOD_SHIFT,
        .repeat = action == GLFW_REPEAT,
    };
}

click window_cursor(const window *self) {
    int width, height;
    glfwGetWindowSize(self->handle, &width, &height);
    return (click){(float)(2 * self->cursor_x / max_int(width, 1) - 1),
                   (float)(1 - 2 * self->cursor_y / max_int(height, 1))};
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    window *self = glfwGetWindowUserPointer(handle);
    input *in = &self->pending;
    bool left = button == GLFW_MOUSE_BUTTON_LEFT, down = action == GLFW_PRESS;
    (left ? &in->left : &in->right)->held = down;
    if (left && !down && self->may_click && in->click_count < MAX_PRESSES)
        in->clicks[in->click_count++] = window_cursor(self);
    self->may_click = left && down;
    self->press_x = self->cursor_x;
    self->press_y = self->cursor_y;
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    window *self = glfwGetWindowUserPointer(handle);
    drag *active = self->pending.right.held ? &self->pending.right : &self->pending.left;
    int height;
    glfwGetWindowSize(handle, NULL, &height);
    if (self->may_click && hypot(x - self->press_x, y - self->press_y) <= CLICK_SLACK)
        return;
    self->may_click = false;
    if (active->held && height > 0) {
        active->x += (float)((x - self->cursor_x) / height);
        active->y += (float)((y - self->cursor_y) / height);
    }
    self->cursor_x = x;
    self->cursor_y = y;
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
    (void)x;
    pending(handle)->wheel += (float)y;
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    window *self = glfwGetWindowUserPointer(handle);
    if (count == 0)
        return;
    snprintf(self->dropped.path, PATH_BYTES, "%s", paths[0]);
    self->pending.dropped = self->dropped.path;
}

static void on_state(GLFWwindow *handle, int state) {
    (void)state;
    pending(handle)->disturbed = true;
}

static void on_focus(GLFWwindow *handle, int focused) {
    window *self = glfwGetWindowUserPointer(handle);
    self->ever_focused |= focused;
    on_state(handle, focused);
}

static void on_size(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    pending(handle)->disturbed = true;
}

void input_listen(window *self) {
    glfwSetWindowUserPointer(self->handle, self);
    glfwGetCursorPos(self->handle, &self->cursor_x, &self->cursor_y);
    glfwSetKeyCallback(self->handle, on_key);
    glfwSetMouseButtonCallback(self->handle, on_button);
    glfwSetCursorPosCallback(self->handle, on_cursor);
    glfwSetScrollCallback(self->handle, on_wheel);
    glfwSetDropCallback(self->handle, on_drop);
    glfwSetWindowFocusCallback(self->handle, on_focus);
    glfwSetWindowIconifyCallback(self->handle, on_state);
    glfwSetFramebufferSizeCallback(self->handle, on_size);
}

static bool is_control_held(const window *self) {
    return glfwGetKey(self->handle, GLFW_KEY_LEFT_CONTROL) == GLFW_PRESS ||
           glfwGetKey(self->handle, GLFW_KEY_RIGHT_CONTROL) == GLFW_PRESS;
}

input window_poll(window *self, double seconds) {
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    input all = self->pending;
    for (int i = 0; i < COUNT_OF(move_keys) && !is_control_held(self); i++)
        if (glfwGetKey(self->handle, move_keys[i].position) == GLFW_PRESS)
            all.moves |= move_keys[i].move;
    self->pending = (input){.left.held = all.left.held, .right.held = all.right.held};
    return all;
}
