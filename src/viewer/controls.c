/* What each key does. */
#include "io/png.h"
#include "terrain/code.h"
#include "viewer/state.h"

enum { FEWEST_GOOD_SAMPLES = 8 };

static void roll_new_seed(viewer *self) {
    const recipe *shown = &self->loader.shown.recipe;
    recipe next = recipe_plain(shown);
    next.edits = shown->path ? next.edits : shown->edits;
    next.terrain.seed = seed_at_random();
    viewer_load(self, &next);
}

static void go_back(viewer *self) {
    if (viewer_may_leave(self) &&
        !loader_go_back(&self->loader, self->loader.shown.recipe.surface, viewer_needs(self)))
        viewer_notify(self, "This is the first island");
}

static void copy_code(viewer *self) {
    const char *code = self->loader.shown.world->code;
    if (!*code) {
        viewer_notify(self, "This world came from a file, and has no code");
        return;
    }
    window_copy(self->display.window, code);
    viewer_notify(self, "Copied %s", code);
}

static void paste_code(viewer *self) {
    recipe next = recipe_plain(&self->loader.shown.recipe);
    islet_error error;
    if (code_parse(window_paste(self->display.window), &next.terrain, &error))
        viewer_load(self, &next);
    else
        viewer_notify(self, "%s", error.message);
}

static void save_world(viewer *self) {
    islet_error error;
    if (!viewer_settle(self))
        return;
    if (keeper_save(&self->keeper, &self->loader, &error))
        viewer_notify(self, "Saved %s", self->loader.shown.recipe.home);
    else
        viewer_notify(self, "%s", error.message);
}

static void undo(viewer *self) {
    if (viewer_settle(self))
        viewer_notify(self, history_undo(self->sandbox->history) ? "Undone" : "Nothing to undo");
}

static void redo(viewer *self) {
    if (viewer_settle(self))
        viewer_notify(self, history_redo(self->sandbox->history) ? "Redone" : "Nothing to redo");
}

static void shrink_tool(viewer *self) {
    toolbox_resize(&self->tools, -1);
}

static void grow_tool(viewer *self) {
    toolbox_resize(&self->tools, 1);
}

static void last_colour(viewer *self) {
    toolbox_next_colour(&self->tools, -1);
}

static void next_colour(viewer *self) {
    toolbox_next_colour(&self->tools, 1);
}

static void pick_colour(viewer *self) {
    islet_hit hit;
    if (viewer_pick(self, self->window.cursor_x, self->window.cursor_y, &hit))
        self->tools.colour =
            islet_world_colour(self->loader.shown.world, hit.voxel[0], hit.voxel[1], hit.voxel[2]);
}

/* A photograph is saved as far as it has come. */
static bool save_picture(viewer *self, image *picture, const char *name, islet_error *error) {
    islet_frame frame = self->frame;
    if (self->sandbox)
        sandbox_show(self->sandbox, &frame);
    if (self->display.exposures >= FEWEST_GOOD_SAMPLES)
        return png_save(&self->display.picture, name, error);
    return image_resize(picture, &self->engine->memory, frame.width, frame.height, error) &&
           islet_render(self->display.renderer, self->loader.shown.scene, &frame, picture->pixels,
                        error) &&
           png_save(picture, name, error);
}

static void take_screenshot(viewer *self) {
    file_name name = keeper_free_name(self->loader.shown.world, ".png");
    image picture = {0};
    islet_error error;
    if (save_picture(self, &picture, name.path, &error))
        viewer_notify(self, "Saved %s", name.path);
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
    static const char *const hints[] = {
        [RIG_ORBIT] = "Orbiting",
        [RIG_FLY] = "Flying: WASD moves, R and F rise and sink, drag looks",
        [RIG_WALK] = "Walking: WASD moves, Space jumps, drag looks"};
    rig_switch_mode(&self->rig, self->loader.shown.world);
    viewer_notify(self, "%s", hints[self->rig.mode]);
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

static void quit(viewer *self) {
    self->quitting = true;
}

enum { CONTROL = 1, REPEATS = 2 };

static const struct {
    int key;
    unsigned flags;
    void (*action)(viewer *);
} bindings[] = {
    {'n', 0, roll_new_seed},
    {'b', 0, go_back},
    {'c', CONTROL, copy_code},
    {'v', CONTROL, paste_code},
    {'t', 0, pause_time},
    {'[', REPEATS, scrub_back},
    {']', REPEATS, scrub_forward},
    {'c', 0, toggle_clouds},
    {'v', 0, viewer_next_renderer},
    {'m', 0, viewer_next_surface},
    {'g', 0, lock_governor},
    {KEY_TAB, 0, switch_camera},
    {KEY_F1, 0, toggle_help},
    {KEY_F2, 0, take_screenshot},
    {KEY_F3, 0, toggle_statistics},
    {KEY_F4, 0, toggle_flight},
    {KEY_F11, 0, toggle_full_screen},
    {KEY_ESCAPE, 0, quit},
    {'s', CONTROL, save_world},
    {'e', CONTROL, viewer_offer_exports},
    {'z', CONTROL | REPEATS, undo},
    {'y', CONTROL | REPEATS, redo},
    {'-', REPEATS, shrink_tool},
    {'=', REPEATS, grow_tool},
    {',', REPEATS, last_colour},
    {'.', REPEATS, next_colour},
    {'p', 0, pick_colour},
};

void viewer_press(viewer *self, key_press press) {
    if (self->choosing_export) {
        if (!press.repeat)
            viewer_choose_export(self, press.key);
        return;
    }
    if (self->rig.mode != RIG_ORBIT && press.move && !press.control)
        return;
    if (!press.repeat)
        self->panel[0] = '\0';
    if (press.key >= '1' && press.key < '1' + TOOL_COUNT)
        self->tools.in_hand = (tool)(press.key - '1');
    if (press.key == 'z' && press.shift)
        press.key = 'y';
    for (int i = 0; i < COUNT_OF(bindings); i++)
        if (bindings[i].key == press.key && (bindings[i].flags & CONTROL) == press.control &&
            (!press.repeat || bindings[i].flags & REPEATS))
            bindings[i].action(self);
}
