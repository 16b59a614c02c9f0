/* platform/window.h in a page, which tells us of its size and its events as they come. */
#include "platform/window.h"

#include "base/maths.h"
#include "base/path.h"
#include "platform/web/page.h"
#include "platform/web/webgl.h"

struct window {
    window_state state;
    event_queue events;
    path_buffer dropped;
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

event_queue *window_poll(window *self, double seconds) {
    (void)seconds;
    return &self->events;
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

void window_toggle_full_screen(window *self) {
    (void)self;
    page_toggle_full_screen();
}

/* The browser answers later. If it refuses, the page calls app_free_mouse(). */
void window_capture(window *self, bool on) {
    self->state.is_captured = on;
    page_capture_mouse(on);
}

void window_copy(window *self, const char *text) {
    (void)self;
    page_copy(text);
}

/* ---- Events ---- */

void on_screen(int width, int height, int units_wide, int units_high, float density, double refresh,
               bool by_touch) {
    window_state *state = &page.state;
    if (width != state->width || height != state->height)
        event_queue_push(&page.events, (event){.kind = EVENT_WINDOW_CHANGE});
    state->units_wide = units_wide;
    state->units_high = units_high;
    state->width = width;
    state->height = height;
    state->visible = width > 0 && height > 0;
    state->density = density;
    state->refresh_seconds = refresh;
    state->by_touch = by_touch;
}

void on_key(int kind, int key, int position, bool control, bool shift, bool repeat) {
    key_event press = {key, position, control, shift, .repeat = repeat};
    event_queue_push(&page.events, (event){(event_kind)kind, .key = press});
}

void on_pointer(int kind, int id, int button, bool is_touch, float x, float y) {
    pointer_event pointer = {id, button, is_touch, x, y};
    event_queue_push(&page.events, (event){(event_kind)kind, .pointer = pointer});
}

void on_wheel(float notches) {
    event_queue_push(&page.events, (event){EVENT_WHEEL, .notches = notches});
}

void on_drop(const char *path) {
    page.dropped = path_copy(path);
    event_queue_push(&page.events, (event){EVENT_DROP, .path = page.dropped.path});
}

void on_focus_lost(void) {
    event_queue_push(&page.events, (event){.kind = EVENT_FOCUS_LOST});
}

void on_expose(void) {
    event_queue_push(&page.events, (event){.kind = EVENT_EXPOSE});
}
