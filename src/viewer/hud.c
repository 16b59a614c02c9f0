/* Decides which parts of the interface are on show, and what is said in each mode. */
#include "viewer/hud.h"

#include "base/os/system.h"
#include "viewer/controls.h"

#include <stdarg.h>

static const char *const panel_titles[PLACE_COUNT] = {
    [PANEL_MENU] = "Islet",    [PANEL_WORLD] = "World",       [PANEL_RECENT] = "Recent worlds",
    [PANEL_LOOK] = "Look",     [PANEL_SETTINGS] = "Settings", [PANEL_EXPORT] = "Export",
    [PANEL_COLOUR] = "Colour", [PANEL_MODELS] = "Place",      [PANEL_PHOTO] = "Photo",
    [PANEL_CLIP] = "Clip",     [PANEL_REPORT] = "Benchmark",  [PANEL_HELP] = "Help"};

bool hud_init(hud *self, islet_engine *engine, window *owner, islet_error *error) {
    self->overlay = overlay_create(&engine->memory, error);
    if (self->overlay)
        self->interface = interface_create(engine, owner, self->overlay, error);
    return self->interface != NULL;
}

void hud_free(hud *self) {
    interface_destroy(self->interface);
    overlay_destroy(self->overlay);
}

/* ---- Notices ---- */

/* It stays about as long as it takes to read twice. */
void viewer_notify(viewer *app, const char *format, ...) {
    hud *self = &app->hud;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->notice, sizeof self->notice, format, arguments);
    va_end(arguments);
    if (app->options.reword)
        app->options.reword(self->notice, sizeof self->notice);
    self->notice_until = system_seconds() + 2 + 0.1 * (double)strlen(self->notice);
    if (app->options.verbose)
        fprintf(stderr, "notice: %s\n", self->notice);
}

void hud_end_notice(hud *self) {
    *self->notice = '\0';
    self->notice_until = 0;
}

bool hud_is_busy(const hud *self, double now) {
    return now < self->notice_until || interface_is_busy(self->interface, now);
}

/* ---- The form ---- */

/* A panel could change what a dialog is asking about. */
void hud_open(viewer *app, ui_place panel) {
    if (panel != PLACE_NONE)
        question_drop(&app->question);
    if (panel == PANEL_RECENT)
        recent_list(app);
    if (app->options.verbose && panel != app->hud.panel)
        fprintf(stderr, "panel: %s\n",
                panel_titles[panel] ? panel_titles[panel]
                : panel             ? "path"
                                    : "none");
    app->hud.panel = panel;
}

void hud_close(viewer *app, ui_place panel) {
    if (app->hud.panel == panel)
        hud_open(app, PLACE_NONE);
}

bool hud_shows(const viewer *app, ui_place where) {
    bool is_photo = photo_is_on(&app->photo);
    bool has_bars = !is_photo && app->mode != MODE_BENCHMARK && !app->display.state.is_captured;
    switch (where) {
    case PLACE_TITLE:
    case PLACE_CORNER:
        return has_bars;
    case PLACE_TOOL_BAR:
    case PLACE_BRUSH_BAR:
        return !is_photo && app->mode != MODE_BENCHMARK && !app->settings.wrap;
    case PLACE_PHOTO_BAR:
        return is_photo;
    case PLACE_STATISTICS:
        return app->settings.show_statistics && !is_photo;
    case PLACE_PROGRESS:
        return true;
    default:
        return where != PLACE_NONE && where == app->hud.panel;
    }
}

static void add_progress(const viewer *app, form *shown) {
    static const char *const doing[] = {[MODE_LOADING] = "Raising",
                                        [MODE_PREPARING] = "Preparing",
                                        [MODE_SETTLING] = "Letting it all land",
                                        [MODE_SAVING] = "Saving"};
    widget *bar = form_add(shown, WIDGET_PROGRESS,
                           app->mode == MODE_WORKING ? app->job->doing : doing[app->mode]);
    bar->value = app->work ? app->work->progress : islet_sim_progress(app->sim);
    if (app->mode == MODE_LOADING)
        widget_print(bar, "%.32s", source_name(&app->navigation.next_source).path);
    if (viewer_has_world(app) && app->requests.quit_deadline == 0) {
        shown->name = "cancel";
        form_add(shown, WIDGET_BUTTON, "Cancel")->key = key_label_of(KEY_ESCAPE, 0);
    }
}

static void add_refining(const refining *state, form *shown) {
    if (state->stage != REFINING_ON && state->stage != REFINING_FAILED)
        return;
    widget *bar =
        form_add(shown, WIDGET_PROGRESS,
                 state->stage == REFINING_ON ? "Refining" : "Not enough memory to refine");
    bar->value = state->progress;
    widget_print(bar, "%d samples", state->samples_shown);
}

void hud_describe(viewer *app) {
    hud *self = &app->hud;
    form *shown = &self->form;
    shown->count = 0;
    shown->panel = self->panel;
    shown->panel_title =
        self->panel == PANEL_PATH ? app->question.title : panel_titles[self->panel];
    shown->scale = exp2f((float)app->settings.interface_size / 3);
    controls_describe(app, shown);

    shown->place = PLACE_PROGRESS;
    shown->name = "progress";
    if (viewer_shows_progress(app))
        add_progress(app, shown);
    else
        add_refining(&app->display.refining, shown);

    shown->place = PLACE_NOTICE;
    shown->name = "notice";
    shown->notice_opacity = clamp(2 * (float)(self->notice_until - system_seconds()), 0, 1);
    if (shown->notice_opacity > 0)
        form_add(shown, WIDGET_NOTE, self->notice);
    interface_lay_out(self->interface, shown, &app->display.state);
}

/* ---- The overlay ---- */

static void paint_crosshair(overlay *list, const window_state *state, float scale) {
    float x = (float)state->width / 2, y = (float)state->height / 2, arm = 7 * scale;
    for (int pass = 0; pass < 2; pass++) {
        float width = (pass == 0 ? 4.0f : 2.0f) * scale;
        uint32_t colour = pass == 0 ? 0x70101828 : 0xffffffff;
        overlay_line(list, x - arm, y, x + arm, y, width, colour);
        overlay_line(list, x, y - arm, x, y + arm, width, colour);
    }
}

void hud_paint(viewer *app) {
    const hud *self = &app->hud;
    const viewer_input *hands = &app->input;
    float scale = interface_scale(self->interface);
    bool is_covered = self->panel != PLACE_NONE && !panel_stays_open(self->panel);
    overlay_clear(self->overlay);
    if (photo_is_on(&app->photo)) {
        photo_outline(app, self->overlay, scale);
    } else if (hud_shows(app, PLACE_TOOL_BAR) && !is_covered) {
        tools_outline(app, self->overlay, scale);
        if (hands->aims_at_centre || app->camera.mode == CAMERA_WALK)
            paint_crosshair(self->overlay, &app->display.state, scale);
    }
    interface_paint(self->interface, system_seconds());
}

/* A captured mouse has no place on the screen, so the interface gets only keys. */
bool hud_take_event(viewer *app, const event *next) {
    bool is_pointer = next->kind >= EVENT_POINTER_PRESS && next->kind <= EVENT_POINTER_MOVE;
    if (app->display.state.is_captured && is_pointer && next->kind != EVENT_POINTER_RELEASE)
        return false;
    ui_action action;
    bool is_taken = interface_handle(app->hud.interface, next, system_seconds(), &action);
    if (action.name)
        controls_act(app, action);
    if (action.name || is_taken)
        hud_describe(app);
    return is_taken;
}
