/* The controls of the picture: the time, the weather, the renderer and its quality. */
#include "viewer/controls.h"

/* ---- Time and weather ---- */

static void show_time(const viewer *self, widget *shown) {
    static const uint32_t sky[] = {0xff1b2450, 0xff3a3f78, 0xff9fd0f0, 0xff7fc4ff,
                                   0xffffc47a, 0xff4a3a78, 0xff1b2450};
    int minutes = clock_minutes(self->settings.hour);
    widget_print(shown, "%02d:%02d", minutes / 60, minutes % 60);
    memcpy(shown->stops, sky, sizeof sky);
}

static void announce_time(viewer *self) {
    widget clock = {0};
    show_time(self, &clock);
    viewer_notify(self, "%s%s", clock.text, self->settings.time_paused ? ", paused" : "");
}

/* A sun that the command line placed would not follow the clock. */
static void set_time(viewer *self, float hour) {
    self->settings.hour = hour;
    self->settings.has_sun = self->frame.sun_is_placed = false;
}

static void pause_time(viewer *self) {
    self->settings.time_paused = !self->settings.time_paused;
    announce_time(self);
}

static void shift_time(viewer *self, float hours) {
    set_time(self, fmodf(self->settings.hour + 24 + hours, 24));
    announce_time(self);
}

static void earlier(viewer *self) {
    shift_time(self, -0.25f);
}

static void later(viewer *self) {
    shift_time(self, 0.25f);
}

static void set_day(viewer *self, float pace) {
    self->settings.time_paused &= (day_pace)pace == DAY_STILL;
}

static void show_fog(const viewer *self, widget *shown) {
    widget_print(shown, self->settings.fog > 0 ? "%.1f" : "None", self->settings.fog);
}

static void announce_clouds(viewer *self, float on) {
    if (self->hud.panel != PANEL_LOOK)
        viewer_notify(self, "Clouds %s", on != 0 ? "on" : "off");
}

/* ---- Renderers ---- */

static bool may_change_drawing(viewer *self) {
    if (self->settings.wrap) {
        viewer_notify(self, "Only Voxel Space draws a wrapped world");
        self->settings.renderer = RENDERER_VOXELSPACE;
        self->settings.surface = ISLET_SURFACE_BLOCKS;
    }
    return !self->settings.wrap;
}

static void set_renderer(viewer *self, float kind) {
    islet_error error;
    if (!may_change_drawing(self))
        return;
    if ((renderer_kind)kind == RENDERER_AUTO ||
        display_make(&self->display, (renderer_kind)kind, &error)) {
        viewer_prepare(self, PREPARE_FOR_USER);
    } else {
        self->settings.renderer = RENDERER_AUTO;
        viewer_notify(self, "%s", error.message);
    }
}

static void next_renderer(viewer *self) {
    if (!may_change_drawing(self))
        return;
    renderer_kind kind = display_wanted(&self->display, &self->settings);
    do
        kind = kind + 1 < RENDERER_KINDS ? kind + 1 : RENDERER_GL;
    while (!display_make(&self->display, kind, NULL));
    self->settings.renderer = kind;
    viewer_prepare(self, PREPARE_FOR_USER);
}

static void show_renderer(const viewer *self, widget *shown) {
    if (shown->kind == WIDGET_CHOICE && self->settings.renderer == RENDERER_AUTO)
        shown->text = control_named("renderer")->options[self->display.kind].label;
    shown->is_disabled = shown->kind == WIDGET_OPTION && shown->option == RENDERER_GL &&
                         window_graphics(self->display.window) != GRAPHICS_CORE;
}

void viewer_change_surface(viewer *self, float surface) {
    (void)surface;
    if (may_change_drawing(self))
        viewer_prepare(self, PREPARE_FOR_USER);
}

/* ---- Quality ---- */

static void set_quality(viewer *self, float level) {
    if (level >= QUALITY_HIGH)
        self->governor.level = (int)level;
}

static void lock_quality(viewer *self) {
    bool locks = self->settings.quality == QUALITY_AUTO;
    self->settings.quality = locks ? self->governor.level : QUALITY_AUTO;
    viewer_notify(self, locks ? "Quality locked" : "Quality follows the frame rate");
}

static void show_quality(const viewer *self, widget *shown) {
    quality now = quality_at(viewer_quality(self));
    if (shown->kind == WIDGET_CHOICE)
        widget_print(shown, "%.0f%% scale, %s", 100 * now.scale,
                     now.shadows ? "shadows" : "no shadows");
    else
        shown->key = (key_label){""};
}

/* ---- The table ---- */

static const control_option paces[] = {
    {"still", .label = "Still"}, {"slow", .label = "Slow"}, {"quick", .label = "Quick"}, {0}};

static const control_option renderers[] = {{"auto", .label = "Auto"},
                                           {"gl", .label = "OpenGL"},
                                           {"voxelspace", .label = "Voxel Space"},
                                           {"raytrace", .label = "Ray tracer"},
                                           {0}};

/* The governor's levels, from the best. */
static const control_option qualities[] = {{"auto", .label = "Auto"}, {"high", .label = "6"},
                                           {"medium", .label = "5"},  {"fair", .label = "4"},
                                           {"modest", .label = "3"},  {"low", .label = "2"},
                                           {"lowest", .label = "1"},  {0}};

#define SUN                                                                                \
    "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 " \
    "1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4"

/* clang-format off */
const control look_controls[] = {
    {"look", "Look", PANEL_MENU, .icon = SUN, .style = STYLE_NEW_GROUP, .key = 'l', .opens = PANEL_LOOK},
    {"time", "Time of day", PANEL_LOOK, WIDGET_SLIDER, .flags = CONTROL_REMEMBERED,
     .setting = SETTING(hour), .set = set_time, .high = 24 - 1.0f / 12, .step = 1.0f / 12,
     .show = show_time},
    {"day", "The day goes by", PANEL_LOOK, WIDGET_CHOICE, .flags = CONTROL_REMEMBERED,
     .setting = SETTING(day), .set = set_day, .options = paces},
    {"earlier", "Earlier", .key = '[', .flags = CONTROL_REPEATS, .run = earlier},
    {"later", "Later", .key = ']', .flags = CONTROL_REPEATS, .run = later},
    {"pause", "Pause all motion", .key = 't', .run = pause_time},
    {"fog", "Fog", PANEL_LOOK, WIDGET_SLIDER, .flags = CONTROL_REMEMBERED, .setting = SETTING(fog),
     .high = 10, .step = 0.1f, .show = show_fog},
    {"clouds", "Clouds", PANEL_LOOK, WIDGET_TOGGLE, .key = 'c', .flags = CONTROL_REMEMBERED,
     .setting = SETTING(clouds), .set = announce_clouds},
    {"renderer", "Renderer", PANEL_LOOK, WIDGET_CHOICE, .style = STYLE_NEW_GROUP, .key = 'v',
     .flags = CONTROL_REMEMBERED, .modes = WHEN_FREE,
     .run = next_renderer, .setting = SETTING(renderer), .set = set_renderer, .options = renderers,
     .columns = 2, .show = show_renderer},
    {"quality", "Quality", PANEL_LOOK, WIDGET_CHOICE, .flags = CONTROL_REMEMBERED,
     .setting = SETTING(quality), .set = set_quality, .low = QUALITY_AUTO, .options = qualities,
     .show = show_quality},
    {"lock-quality", "Lock the quality", .key = 'g', .run = lock_quality},
    {0},
};
/* clang-format on */
