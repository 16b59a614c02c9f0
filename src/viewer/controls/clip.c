/* The clip panel, and the job that films what photo mode has framed. */
#include "viewer/controls.h"

#include "viewer/clip.h"
#include "viewer/file_names.h"

enum { MOTION_TURN, MOTION_DAY, MOTION_BOTH };

static const control_option motions[] = {{"turntable", .label = "Turntable"},
                                         {"time-lapse", .label = "A whole day"},
                                         {"both", .label = "Both"},
                                         {0}};

/* Each is named by its extension. */
static const control_option formats[] = {{".webp", .label = "WebP"}, {".gif", .label = "GIF"}, {0}};

static const control_option sizes[] = {{"small", .label = "Small"},
                                       {"medium", .label = "Medium"},
                                       {"large", .label = "Large"},
                                       {"hd", .label = "HD"},
                                       {0}};
static const int LONGER_SIDES[] = {480, 720, 1280, 1920};

/* ---- The job ---- */

/* It has the shape of the photo. */
static picture_size clip_size(const viewer *self) {
    picture_size shape = photo_size(self);
    int longer = max_int(shape.width, shape.height), wanted = LONGER_SIDES[self->photo.clip.size];
    return (picture_size){max_int((shape.width * wanted + longer / 2) / longer, 1),
                          max_int((shape.height * wanted + longer / 2) / longer, 1)};
}

/* A turntable goes round what the camera orbits, wherever the focus was. */
static clip_plan plan_for(const viewer *self) {
    const clip_choices *chosen = &self->photo.clip;
    clip_plan plan = {photo_frame(self), chosen->seconds * CLIP_USUAL_FPS,
                      chosen->motion != MOTION_DAY, chosen->motion != MOTION_TURN, CLIP_USUAL_FPS};
    picture_size size = clip_size(self);
    plan.first.width = size.width;
    plan.first.height = size.height;
    plan.first.sun_is_placed &= !plan.passes_day;
    if (plan.turns)
        memcpy(plan.first.camera.target, self->frame.camera.target,
               sizeof plan.first.camera.target);
    return plan;
}

static task *start_clip(viewer *self, const char *path) {
    clip_plan plan = plan_for(self);
    return clip_task(shot_beside(&self->display, self->shown.scene), &plan, path);
}

static void report_clip(viewer *self, task *work) {
    const char *path = clip_path_of(work);
    viewer_notify(self, "Saved %s, of %.1f MB", path, 1e-6 * (double)file_stamp_of(path).size);
}

static void film_to(viewer *self, const char *path) {
    static const viewer_job job = {"Making the clip", start_clip, report_clip, true};
    viewer_request_job(self, &job, path);
}

/* ---- The panel ---- */

static void open_panel(viewer *self) {
    bool was_open = self->hud.panel == PANEL_CLIP;
    photo_enter(self);
    hud_open(self, was_open ? PLACE_NONE : PANEL_CLIP);
}

static void show_opener(const viewer *self, widget *shown) {
    shown->is_on = self->hud.panel == PANEL_CLIP;
}

static void ask_to_film(viewer *self) {
    viewer_ask_file(self, (file_question){"Save the clip", formats[self->photo.clip.format].name,
                                          film_to, .path = stem_for(&self->shown)});
}

static float motion_chosen(const viewer *self) {
    return (float)self->photo.clip.motion;
}

static void choose_motion(viewer *self, float option) {
    self->photo.clip.motion = (int)option;
}

static float format_chosen(const viewer *self) {
    return (float)self->photo.clip.format;
}

static void choose_format(viewer *self, float option) {
    self->photo.clip.format = (int)option;
}

static void show_format(const viewer *self, widget *shown) {
    static const char *const merits[] = {"Smaller, in full colour", "Plays anywhere"};
    if (shown->kind == WIDGET_CHOICE)
        shown->text = merits[self->photo.clip.format];
}

static float size_chosen(const viewer *self) {
    return (float)self->photo.clip.size;
}

static void choose_size(viewer *self, float option) {
    self->photo.clip.size = (int)option;
}

static void show_size(const viewer *self, widget *shown) {
    picture_size size = clip_size(self);
    if (shown->kind == WIDGET_CHOICE)
        widget_print(shown, "%d × %d", size.width, size.height);
}

static float length_chosen(const viewer *self) {
    return (float)self->photo.clip.seconds;
}

static void choose_length(viewer *self, float seconds) {
    self->photo.clip.seconds = (int)seconds;
}

static void show_length(const viewer *self, widget *shown) {
    int seconds = self->photo.clip.seconds;
    widget_print(shown, "%d s, %d frames", seconds, seconds * CLIP_USUAL_FPS);
}

static void show_warning(const viewer *self, widget *shown) {
    shown->is_hidden = !photo_is_traced(self);
}

#define FILM "M3 5h18v14H3zM7 5v14M17 5v14M3 9.7h4M3 14.3h4M17 9.7h4M17 14.3h4"

/* clang-format off */
const control clip_controls[] = {
    {"clip", "Make a clip", PANEL_MENU, .icon = FILM, .run = open_panel,
     .modes = WHEN_FREE},
    {"clip", "Make a clip", PLACE_PHOTO_BAR, .icon = FILM, .show = show_opener},
    {"clip-motion", "Motion", PANEL_CLIP, WIDGET_CHOICE, .get = motion_chosen, .set = choose_motion,
     .options = motions},
    {"clip-format", "Format", PANEL_CLIP, WIDGET_CHOICE, .get = format_chosen, .set = choose_format,
     .options = formats, .show = show_format},
    {"clip-size", "Size", PANEL_CLIP, WIDGET_CHOICE, .get = size_chosen, .set = choose_size,
     .options = sizes, .show = show_size},
    {"clip-length", "Length", PANEL_CLIP, WIDGET_SLIDER, .get = length_chosen, .set = choose_length,
     .low = 1, .high = 30, .step = 1, .show = show_length},
    {"clip-warning", "Each frame is path-traced, which may take minutes.", PANEL_CLIP, WIDGET_NOTE,
     .style = STYLE_DIM, .show = show_warning},
    {"save-clip", "Save the clip…", PANEL_CLIP, .style = STYLE_NEW_GROUP | STYLE_PRIMARY,
     .run = ask_to_film},
    {0},
};
/* clang-format on */
