/* platform/window.h in a page, which tells us of its size and its events as they come. */
#include "platform/window.h"

#include "base/maths.h"
#include "platform/web/page.h"
#include "platform/web/webgl.h"

struct window {
    window_state state;
    input pending;
};

static window page = {.state = {.focused = true}};

window *window_open(allocator *memory, int width, int height, const char *title,
                    islet_error *error) {
    (void)memory, (void)width, (void)height, (void)title, (void)error;
    webgl_open();
    return &page;
}

void window_close(window *self) {
    (void)self;
}

graphics window_graphics(const window *self) {
    (void)self;
    return webgl_is_usable() ? GRAPHICS_CORE : GRAPHICS_NONE;
}

const islet_error *window_why_not_core(const window *self) {
    static const islet_error why = {ISLET_ERROR_GRAPHICS, "this browser offers no WebGL 2"};
    (void)self;
    return &why;
}

input window_poll(window *self, double seconds) {
    (void)seconds;
    input all = self->pending;
    self->pending =
        (input){.moves = all.moves, .left.held = all.left.held, .right.held = all.right.held};
    return all;
}

window_state window_get_state(const window *self) {
    return self->state;
}

islet_gl_loader window_loader(void) {
    return webgl_find;
}

void window_swap(window *self) {
    (void)self;
    page_show_webgl();
}

void window_set_vsync(window *self, bool on) {
    (void)self, (void)on;
}

void window_stay_open(window *self) {
    (void)self;
}

void window_set_title(window *self, const char *title) {
    (void)self;
    page_set_title(title);
}

/* ---- Events ---- */

void on_screen(int width, int height, float density, double refresh, bool by_touch) {
    window_state *state = &page.state;
    page.pending.disturbed |= width != state->width || height != state->height;
    state->width = width;
    state->height = height;
    state->visible = width > 0 && height > 0;
    state->density = density;
    state->refresh_seconds = refresh;
    state->by_touch = by_touch;
}

void on_key(int key, unsigned move, bool control, bool shift, bool repeat) {
    input *in = &page.pending;
    if (in->press_count < MAX_PRESSES)
        in->presses[in->press_count++] = (key_press){key, move, control, shift, repeat};
}

void on_moves(unsigned moves) {
    page.pending.moves = moves;
}

void on_drag(bool pans, bool held, float x, float y) {
    drag *hand = pans ? &page.pending.right : &page.pending.left;
    *hand = (drag){held, hand->x + x, hand->y + y};
}

void on_wheel(float notches) {
    page.pending.wheel += notches;
}

void on_click(float x, float y) {
    input *in = &page.pending;
    if (in->click_count < MAX_PRESSES)
        in->clicks[in->click_count++] = (click){x, y};
}

void on_cursor(bool present, float x, float y) {
    page.state.has_cursor = present;
    page.state.cursor_x = x;
    page.state.cursor_y = y;
}
