/* Photo mode's bar and panel, and the screenshot. */
#include "viewer/controls.h"

#include "viewer/file_names.h"

#include <stdlib.h>

/* ---- The mode ---- */

static void toggle_photo_mode(viewer *self) {
    if (photo_leave(self))
        return;
    photo_enter(self);
    if (!self->settings.wrap)
        viewer_notify(self, "Drag to frame the picture  ·  %s to focus",
                      self->display.state.by_touch ? "Tap" : "Click");
}

/* That key is the window's, which has other things to close first. */
static void show_escape(const viewer *self, widget *shown) {
    (void)self;
    shown->key = key_label_of(KEY_ESCAPE, 0);
}

static void take_photo(viewer *self) {
    photo_enter(self);
    photo_take(self, "");
}

static void ask_to_take_photo(viewer *self) {
    viewer_ask_file(self, (file_question){"Save the photo", ".png", photo_take,
                                          .path = stem_for(&self->shown)});
}

static void copy_command(viewer *self) {
    photo_enter(self);
    photo_copy_command(self);
}

/* ---- The size ---- */

enum { PRESET_CUSTOM = 5 };

static const control_option presets[] = {{"window", .label = "Window"},
                                         {"hd", .label = "HD"},
                                         {"4k", .label = "4K"},
                                         {"phone", .label = "Phone"},
                                         {"square", .label = "Square"},
                                         [PRESET_CUSTOM] = {"custom", .label = "Other…"},
                                         {0}};

static const picture_size PRESET_SIZES[PRESET_CUSTOM] = {
    {0, 0}, {1920, 1080}, {3840, 2160}, {1290, 2796}, {2048, 2048}};

static float preset_chosen(const viewer *self) {
    return (float)self->photo.preset;
}

static void choose_preset(viewer *self, float option) {
    int preset = self->photo.preset = (int)option;
    self->photo.size = preset == PRESET_CUSTOM ? photo_size(self) : PRESET_SIZES[preset];
}

static void show_size(const viewer *self, widget *shown) {
    picture_size size = photo_size(self);
    if (shown->kind != WIDGET_OPTION)
        widget_print(shown, "%d × %d", size.width, size.height);
}

static void show_sides(const viewer *self, widget *shown) {
    picture_size size = photo_size(self);
    shown->is_hidden = self->photo.preset != PRESET_CUSTOM;
    widget_print(shown, "%dx%d", size.width, size.height);
}

static void enter_sides(viewer *self, const char *text) {
    char *rest;
    long width = strtol(text, &rest, 10), height = strtol(rest + strspn(rest, " xX×*,"), &rest, 10);
    if (rest[strspn(rest, " ")] || width < 1 || height < 1 || width > ISLET_MAX_RESOLUTION ||
        height > ISLET_MAX_RESOLUTION) {
        viewer_notify(self, "Type a width and a height from 1 to %d, such as 3440x1440",
                      ISLET_MAX_RESOLUTION);
        return;
    }
    self->photo.preset = PRESET_CUSTOM;
    self->photo.size = (picture_size){(int)width, (int)height};
}

/* ---- Path tracing ---- */

static float is_traced(const viewer *self) {
    return photo_is_traced(self);
}

static void set_traced(viewer *self, float on) {
    photo_enter(self);
    photo_set_traced(self, on != 0);
}

/* Only Voxel Space draws a wrapped world. */
static void show_if_traceable(const viewer *self, widget *shown) {
    shown->is_hidden = self->settings.wrap;
}

/* The slider is of their logarithm. */
static float samples_chosen(const viewer *self) {
    return log2f((float)self->photo.samples);
}

static void choose_samples(viewer *self, float power) {
    self->photo.samples = 1 << (int)power;
}

static void show_samples(const viewer *self, widget *shown) {
    shown->is_hidden = !photo_is_traced(self);
    widget_print(shown, "%d samples", self->photo.samples);
}

static float blur_now(const viewer *self) {
    return photo_is_traced(self) ? self->photo.blur : 0;
}

static void set_blur(viewer *self, float blur) {
    self->photo.blur = blur;
    if (blur > 0)
        set_traced(self, 1);
}

static void show_blur(const viewer *self, widget *shown) {
    show_if_traceable(self, shown);
    widget_print(shown, shown->value > 0 ? "%.0f%% blur" : "All sharp", 100 * shown->value);
}

/* ---- Light and lens ---- */

static void show_time(const viewer *self, widget *shown) {
    const control *clock = control_named("time");
    shown->high = clock->high;
    shown->step = clock->step;
    clock->show(self, shown);
}

static void show_exposure(const viewer *self, widget *shown) {
    widget_print(shown, "%+.1f", self->settings.exposure);
}

/* A lens is known by its focal length on a film 24 mm high. The slider is of its logarithm. */
static float focal_length(float fov) {
    return 12 / tanf(glm_rad(fov) / 2);
}

static float lens_now(const viewer *self) {
    return log2f(focal_length(self->camera.fov));
}

static void set_lens(viewer *self, float power) {
    self->camera.fov = 2 * glm_deg(atanf(12 / exp2f(power)));
}

static void show_lens(const viewer *self, widget *shown) {
    widget_print(shown, "%.0f mm", focal_length(camera_control_view(&self->camera).fov));
}

/* ---- The table ---- */

#define CAMERA "M3 8h4l2-3h6l2 3h4v11H3zM8.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"
#define PROMPT "M3 5h18v14H3zM7 9.5l3 2.5-3 2.5M13 15h4"
#define SPARKLE "M11 5l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4"

/* clang-format off */
const control photo_controls[] = {
    {"photo", "Photo mode", PLACE_CORNER, .icon = CAMERA, .key = 'o', .run = toggle_photo_mode,
     .modes = WHEN_FREE | 1 << MODE_WORKING | 1 << MODE_LOADING},
    {"focus", "Focus, in photo mode", .gesture = "Click, Enter"},
    {"focus", "Focus, in photo mode", .gesture = "Tap", .flags = CONTROL_BY_TOUCH},
    {"screenshot", "Screenshot", PANEL_MENU, .style = STYLE_NEW_GROUP, .key = KEY_F2,
     .icon = "M4 8V5h4M16 5h4v3M20 16v3h-4M8 19H4v-3", .run = photo_take_screenshot},

    {"photo", "Leave photo mode", PLACE_PHOTO_BAR, .icon = "M6 6l12 12M18 6L6 18",
     .show = show_escape},
    {"photo-panel", "Size, light and lens", PLACE_PHOTO_BAR, .style = STYLE_NEW_GROUP, .key = 'p',
     .icon = "M7 3v14h14M3 7h14v14", .flags = CONTROL_LOCAL_KEY, .opens = PANEL_PHOTO},
    {"traced", "Path-traced", PLACE_PHOTO_BAR, WIDGET_TOGGLE, SPARKLE, .key = 'v', .flags = CONTROL_LOCAL_KEY,
     .modes = WHEN_FREE, .get = is_traced, .set = set_traced, .show = show_if_traceable},
    {"take-photo", "Take the photo", PLACE_PHOTO_BAR, .icon = CAMERA, .key = KEY_F7,
     .style = STYLE_NEW_GROUP | STYLE_LABELLED, .modes = WHEN_FREE, .run = take_photo},
    {"copy-command", "Copy the command that renders it", PLACE_PHOTO_BAR, .icon = PROMPT, .key = KEY_F8,
     .style = STYLE_NEW_GROUP, .modes = WHEN_FREE, .run = copy_command},

    {"photo-size", "Size", PANEL_PHOTO, WIDGET_CHOICE, .get = preset_chosen, .set = choose_preset,
     .options = presets, .columns = 3, .show = show_size},
    {"photo-sides", "Width and height", PANEL_PHOTO, WIDGET_FIELD, .enter = enter_sides,
     .show = show_sides},
    {"time", "Time of day", PANEL_PHOTO, WIDGET_SLIDER, .style = STYLE_NEW_GROUP,
     .setting = SETTING(hour), .show = show_time},
    {"exposure", "Exposure", PANEL_PHOTO, WIDGET_SLIDER, .setting = SETTING(exposure), .low = -3,
     .high = 3, .step = 0.1f, .show = show_exposure},
    {"lens", "Lens", PANEL_PHOTO, WIDGET_SLIDER, .get = lens_now, .set = set_lens, .low = 3.55f,
     .high = 7.65f, .step = 0.05f, .show = show_lens},
    {"traced", "Path-traced", PANEL_PHOTO, WIDGET_TOGGLE, .style = STYLE_NEW_GROUP, .get = is_traced,
     .show = show_if_traceable},
    {"blur", "Depth of field", PANEL_PHOTO, WIDGET_SLIDER, .modes = WHEN_FREE, .get = blur_now,
     .set = set_blur, .high = 1, .step = 0.05f, .show = show_blur},
    {"samples", "Quality", PANEL_PHOTO, WIDGET_SLIDER, .get = samples_chosen, .set = choose_samples,
     .low = 3, .high = 10, .step = 1, .show = show_samples},
    {"save-photo", "Save as…", PANEL_PHOTO, .style = STYLE_NEW_GROUP, .modes = WHEN_FREE,
     .run = ask_to_take_photo},
    {0},
};
/* clang-format on */
