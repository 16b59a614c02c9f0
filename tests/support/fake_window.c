#include "fake_window.h"

#include "base/os/system.h"
#include "ui/drawn/layout.h"

fake_window fake;

static allocator *canvas_memory;

/* ---- platform/window.h ---- */

window *window_open(allocator *memory, int width, int height, const char *title,
                    islet_error *error) {
    fake = (fake_window){
        .state = {width, height, 1, 1.0 / 60, width, height, true, true, .closing = false}};
    canvas_memory = memory;
    return (window *)&fake;
}

void window_close(window *self) {
}

graphics window_graphics(const window *self) {
    return GRAPHICS_NONE;
}

const islet_error *window_why_not_core(const window *self) {
    static const islet_error why = {ISLET_ERROR_GRAPHICS, "this is a test"};
    return &why;
}

event_queue *window_poll(window *self, double seconds) {
    fake.waited += seconds;
    return &fake.events;
}

window_state window_get_state(const window *self) {
    return fake.state;
}

islet_gl_loader window_loader(void) {
    return NULL;
}

void window_swap(window *self) {
}

void window_set_vsync(window *self, bool on) {
}

void window_stay_open(window *self) {
    fake.state.closing = false;
}

void window_set_title(window *self, const char *title) {
    snprintf(fake.title, sizeof fake.title, "%s", title);
}

void window_toggle_full_screen(window *self) {
}

void window_capture(window *self, bool on) {
    fake.state.is_captured = on;
}

void window_copy(window *self, const char *text) {
    snprintf(fake.clipboard, sizeof fake.clipboard, "%s", text);
}

const char *window_paste(window *self) {
    return fake.clipboard;
}

/* ---- platform/presenter.h ---- */

presenter *presenter_create(allocator *memory, window *target, bool prefer_gl, islet_error *error) {
    return (presenter *)&fake;
}

void presenter_destroy(presenter *self) {
    image_free(&fake.canvas);
}

const image *presenter_canvas(presenter *self, int width, int height, islet_error *error) {
    return image_resize(&fake.canvas, canvas_memory, width, height, error) ? &fake.canvas : NULL;
}

void presenter_show(presenter *self) {
    fake.shown++;
}

const char *presenter_method(const presenter *self) {
    return "a fake";
}

bool presenter_waits_for_vsync(const presenter *self) {
    return false;
}

/* ---- platform/dialogs.h ---- */

dialog *dialog_open(allocator *memory, const char *title, const char *suggestion) {
    return fake.has_dialog ? (dialog *)&fake : NULL;
}

dialog_state dialog_poll(dialog *self, path_buffer *answer) {
    *answer = path_copy(fake.answer ? fake.answer : "");
    return fake.answer ? DIALOG_ANSWERED : DIALOG_CANCELLED;
}

void dialog_close(dialog *self) {
}

void dialog_deliver(const char *path) {
}

const char *file_name_shown(const char *path) {
    return path;
}

/* ---- The user ---- */

static viewer *open_with(islet_engine *engine, const char *world, settings wanted,
                         const preferences *kept) {
    world_source source = {.terrain = islet_terrain_defaults(), .loading = islet_load_defaults()};
    if (!islet_terrain_parse(world, &source.terrain, NULL))
        source.file = path_copy(world);
    wanted.renderer = RENDERER_VOXELSPACE;
    wanted.time_paused = true;
    if (kept)
        preferences_apply(kept, &wanted, NULL, NULL);
    islet_error error;
    viewer *app =
        viewer_open(engine, &source, &wanted, &(viewer_options){.preferences = kept}, &error);
    assert_ok(app, error);
    run_until_idle(app);
    return app;
}

viewer *open_viewer(islet_engine *engine, const char *world) {
    return open_with(engine, world, settings_defaults(160, 100), NULL);
}

viewer *open_desktop(islet_engine *engine, const char *world) {
    static preferences kept;
    settings wanted = settings_defaults(960, 720);
    wanted.quality = QUALITY_FLOOR;
    preferences_read(&kept, &engine->memory);
    return open_with(engine, world, wanted, &kept);
}

void close_viewer(viewer *app) {
    islet_error error;
    assert_ok(viewer_close(app, &error), error);
}

void send_key(int key, bool with_control) {
    key_event press = {.key = key, .position = key, .control = with_control};
    event_queue_push(&fake.events, (event){EVENT_KEY_PRESS, .key = press});
    event_queue_push(&fake.events, (event){EVENT_KEY_RELEASE, .key = press});
}

void send_pointer(event_kind kind, int id, int button, float x, float y) {
    event_queue_push(&fake.events, (event){kind, .pointer = {id, button, id > 0, x, y}});
}

void send_click(float x, float y) {
    send_pointer(EVENT_POINTER_MOVE, 0, 0, x, y);
    send_pointer(EVENT_POINTER_PRESS, 0, 0, x, y);
    send_pointer(EVENT_POINTER_RELEASE, 0, 0, x, y);
}

void send_text(const char *text) {
    for (; *text; text++) {
        key_event press = {.key = *text, .position = *text};
        event_queue_push(&fake.events, (event){EVENT_KEY_PRESS, .key = press});
        event_queue_push(&fake.events, (event){EVENT_TEXT, .character = *text});
        event_queue_push(&fake.events, (event){EVENT_KEY_RELEASE, .key = press});
    }
}

/* It lays the form out again, unscrolled. Of several that share a name, it gives the uppermost. */
ui_box find_widget(viewer *app, const char *name, int option) {
    static layout places;
    static pen measurer;
    const form *shown = &app->hud.form;
    measurer = (pen){.scale = interface_scale(app->hud.interface),
                     .faces = typefaces_create(&app->engine->memory)};
    layout_form(&places, &measurer, shown, (float)fake.state.width / measurer.scale,
                (float)fake.state.height / measurer.scale);
    pen_free(&measurer);
    int found = -1;
    for (int i = 0; i < shown->count; i++) {
        const widget *each = &shown->widgets[i];
        if (strcmp(each->name, name) == 0 && each->option == option &&
            each->kind != WIDGET_CHOICE && (found < 0 || each->place > shown->widgets[found].place))
            found = i;
    }
    if (found < 0)
        give_up(name, "it is not on show");
    return pen_pixels(&measurer, places.boxes[found]);
}

void click_widget(viewer *app, const char *name, int option) {
    ui_box box = find_widget(app, name, option);
    send_click(box.x + box.width / 2, box.y + box.height / 2);
    run_frame(app);
}

void run_frame(viewer *app) {
    islet_error error;
    assert_ok(viewer_frame(app, &error), error);
}

void run_until_idle(viewer *app) {
    double deadline = system_seconds() + 300;
    do {
        assert_true(system_seconds() < deadline);
        system_sleep(1.0 / 60);
        run_frame(app);
    } while (app->mode != MODE_PLAYING || !viewer_has_landed(app));
}
