/* What each key does. */
#include "io/png.h"
#include "terrain/code.h"
#include "viewer/state.h"

#include <unistd.h>

enum { FEWEST_GOOD_SAMPLES = 8 };

static void roll_new_seed(viewer *self) {
    recipe next = self->loader.shown.recipe;
    next.terrain.seed = seed_at_random();
    loader_open(&self->loader, &next, viewer_needs(self));
}

static void go_back(viewer *self) {
    if (!loader_go_back(&self->loader, viewer_needs(self)))
        viewer_notify(self, "This is the first island");
}

static void copy_code(viewer *self) {
    world_code code = code_format(&self->loader.shown.recipe.terrain);
    window_copy(self->display.window, code.text);
    viewer_notify(self, "Copied %s", code.text);
}

static void paste_code(viewer *self) {
    recipe next = {0};
    islet_error error;
    if (code_parse(window_paste(self->display.window), &next.terrain, &error))
        loader_open(&self->loader, &next, viewer_needs(self));
    else
        viewer_notify(self, "%s", error.message);
}

/* islet-CODE-1.png, or the first number after it that is free. */
static void name_screenshot(const viewer *self, char *name, size_t size) {
    world_code code = code_format(&self->loader.shown.recipe.terrain);
    int number = 1;
    do
        snprintf(name, size, "islet-%s-%d.png", code.text, number++);
    while (access(name, F_OK) == 0);
}

/* A photograph is saved as far as it has come. */
static bool save_picture(viewer *self, image *picture, const char *name, islet_error *error) {
    const islet_frame *frame = &self->frame;
    if (self->display.exposures >= FEWEST_GOOD_SAMPLES)
        return png_save(&self->display.picture, name, error);
    return image_resize(picture, &self->engine->memory, frame->width, frame->height, error) &&
           islet_render(self->display.renderer, self->loader.shown.scene, frame, picture->pixels,
                        error) &&
           png_save(picture, name, error);
}

static void take_screenshot(viewer *self) {
    char name[128];
    name_screenshot(self, name, sizeof name);
    image picture = {0};
    islet_error error;
    if (save_picture(self, &picture, name, &error))
        viewer_notify(self, "Saved %s", name);
    else
        viewer_notify(self, "%s", error.message);
    image_free(&picture);
    governor_discount(&self->governor);
}

static void toggle_full_screen(viewer *self) {
    window_toggle_full_screen(self->display.window);
}

static void toggle_help(viewer *self) {
    self->show_help = !self->show_help;
}

static void toggle_statistics(viewer *self) {
    self->show_statistics = !self->show_statistics;
}

static void toggle_flight(viewer *self) {
    if (viewer_is_flying_path(self))
        viewer_end_flight(self);
    else if (!self->loader.loading)
        viewer_start_flight(self);
}

static void switch_camera(viewer *self) {
    rig_switch_mode(&self->rig);
    viewer_notify(self, self->rig.mode == RIG_FLY
                            ? "Flying: WASD moves, R and F rise and sink, drag looks"
                            : "Orbiting");
}

static void announce_time(viewer *self) {
    int minutes = (int)(self->frame.hour * 60);
    viewer_notify(self, "%02d:%02d%s", minutes / 60, minutes % 60,
                  self->time_paused ? ", paused" : "");
}

static void pause_time(viewer *self) {
    self->time_paused = !self->time_paused;
    announce_time(self);
}

static void scrub(viewer *self, float hours) {
    self->frame.hour = fmodf(self->frame.hour + 24 + hours, 24);
    announce_time(self);
}

static void scrub_back(viewer *self) {
    scrub(self, -0.25f);
}

static void scrub_forward(viewer *self) {
    scrub(self, 0.25f);
}

static void toggle_clouds(viewer *self) {
    self->frame.clouds = !self->frame.clouds;
    viewer_notify(self, "Clouds %s", self->frame.clouds ? "on" : "off");
}

static void lock_governor(viewer *self) {
    self->governor.locked = !self->governor.locked;
    governor_discount(&self->governor);
    viewer_notify(self,
                  self->governor.locked ? "Quality locked" : "Quality follows the frame rate");
}

/* The governor starts afresh with each, and no longer picks one. */
static void next_renderer(viewer *self) {
    renderer_kind kind = self->display.kind;
    do
        kind = kind + 1 < RENDERER_KINDS ? kind + 1 : RENDERER_GL;
    while (!display_use(&self->display, kind, NULL));
    self->governor.fallback = FALLBACK_NONE;
    if (!self->governor.locked)
        self->governor = governor_start(self->governor.budget);
    viewer_notify(self, "Renderer: %s%s", renderer_names[kind],
                  kind == RENDERER_RAYTRACE ? ". Let go, and it refines" : "");
}

static void quit(viewer *self) {
    self->quitting = true;
}

enum { CONTROL = 1, REPEATS = 2 };

static const struct {
    int key;
    unsigned flags;
    void (*action)(viewer *);
} bindings[] = {
    {'n', 0, roll_new_seed},       {'b', 0, go_back},
    {'c', CONTROL, copy_code},     {'v', CONTROL, paste_code},
    {'t', 0, pause_time},          {'[', REPEATS, scrub_back},
    {']', REPEATS, scrub_forward}, {'c', 0, toggle_clouds},
    {'v', 0, next_renderer},       {'g', 0, lock_governor},
    {KEY_TAB, 0, switch_camera},   {KEY_F1, 0, toggle_help},
    {KEY_F2, 0, take_screenshot},  {KEY_F3, 0, toggle_statistics},
    {KEY_F4, 0, toggle_flight},    {KEY_F11, 0, toggle_full_screen},
    {KEY_ESCAPE, 0, quit},
};

void viewer_press(viewer *self, key_press press) {
    if (self->rig.mode == RIG_FLY && press.move && !press.control)
        return;
    if (!press.repeat)
        self->result.text[0] = '\0';
    for (int i = 0; i < COUNT_OF(bindings); i++)
        if (bindings[i].key == press.key && (bindings[i].flags & CONTROL) == press.control &&
            (!press.repeat || bindings[i].flags & REPEATS))
            bindings[i].action(self);
}
