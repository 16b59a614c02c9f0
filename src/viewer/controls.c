/* What each key does, on the desktop and in a browser alike. */
#include "terrain/code.h"
#include "viewer/state.h"

static void roll_new_seed(viewer *self) {
    const recipe *shown = &self->loader.shown.recipe;
    recipe next = recipe_plain(shown);
    next.edits = shown->path ? next.edits : shown->edits;
    next.terrain.seed = seed_at_random();
    viewer_load(self, &next);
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

static void toggle_help(viewer *self) {
    self->show_help = !self->show_help;
}

static void toggle_statistics(viewer *self) {
    self->show_statistics = !self->show_statistics;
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

static const binding bindings[] = {
    {'n', 0, roll_new_seed},
    {'t', 0, pause_time},
    {'[', REPEATS, scrub_back},
    {']', REPEATS, scrub_forward},
    {'c', 0, toggle_clouds},
    {'v', 0, viewer_next_renderer},
    {'m', 0, viewer_next_surface},
    {'g', 0, lock_governor},
    {KEY_TAB, 0, switch_camera},
    {KEY_F1, 0, toggle_help},
    {KEY_F3, 0, toggle_statistics},
    {'z', CONTROL | REPEATS, undo},
    {'y', CONTROL | REPEATS, redo},
    {'-', REPEATS, shrink_tool},
    {'=', REPEATS, grow_tool},
    {',', REPEATS, last_colour},
    {'.', REPEATS, next_colour},
    {'p', 0, pick_colour},
    {0},
};

static void obey(viewer *self, const binding *table, key_press press) {
    for (const binding *row = table; row->action; row++)
        if (row->key == press.key && (row->flags & CONTROL) == press.control &&
            (!press.repeat || row->flags & REPEATS))
            row->action(self);
}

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
    obey(self, bindings, press);
    obey(self, host_bindings, press);
}
