/* Editing the world on show, and keeping the edits. */
#include "base/os/system.h"
#include "viewer/state.h"

static pinhole lens_of(const viewer *self) {
    return pinhole_for(&self->frame.camera, self->frame.width, self->frame.height);
}

bool viewer_pick(const viewer *self, float x, float y, islet_hit *hit) {
    pinhole view = lens_of(self);
    return !self->frame.wrap && pinhole_pick(&view, self->loader.shown.world, x, y, hit);
}

/* As the top of a voxel just under the world. */
static bool pick_floor(const islet_world *world, const pinhole *view, vec3s way, islet_hit *hit) {
    if (view->eye.y <= 0 || way.y > -1e-3f)
        return false;
    vec3s at = vec3_muladd(view->eye, way, -view->eye.y / way.y);
    *hit = (islet_hit){{floor_to_int(at.x), -1, floor_to_int(at.z)}, {0, 1, 0}, 0};
    return region_holds(world_region(world), CELL(hit->voxel[0], 0, hit->voxel[2]));
}

/* One can build on the bare floor too, or an empty world would stay so. */
static bool pick_target(const viewer *self, float x, float y, islet_hit *hit) {
    pinhole view = lens_of(self);
    return viewer_pick(self, x, y, hit) ||
           (self->tools.in_hand == TOOL_BUILD && !self->frame.wrap &&
            pick_floor(self->loader.shown.world, &view, pinhole_ray(&view, x, y), hit));
}

/* A world that is being left has had its last autosave. */
static bool can_edit(const viewer *self) {
    return self->sandbox && !self->loader.loading && !self->switching && !self->export.world &&
           !viewer_is_flying_path(self);
}

bool viewer_start_playing(viewer *self, islet_error *error) {
    const build *shown = &self->loader.shown;
    self->keeper.kept_revision = shown->world->revision;
    self->may_lose_edits = false;
    self->sandbox = sandbox_create(shown->world, !shown->recipe.floating);
    return self->sandbox || fail_memory(error, "editing");
}

void viewer_stop_playing(viewer *self) {
    sandbox_destroy(self->sandbox);
    self->sandbox = NULL;
    keeper_free(&self->keeper);
}

static void take_click(viewer *self, click where) {
    hud layout = hud_begin(self->overlay, self->window);
    pinhole view = lens_of(self);
    islet_hit hit;
    if (!toolbox_press_bar(&self->tools, &layout, where) &&
        pick_target(self, where.x, where.y, &hit))
        toolbox_use(&self->tools, self->sandbox, &view, &hit);
}

void viewer_play(viewer *self, const input *in, double seconds) {
    for (int i = 0; i < in->click_count && can_edit(self); i++)
        take_click(self, in->clicks[i]);
    viewer_follow_export(self, 0);
    if (!can_edit(self))
        return;
    islet_error error = {0};
    if (sandbox_advance(self->sandbox, seconds, &error) && sandbox_is_settled(self->sandbox))
        keeper_tick(&self->keeper, &self->loader, system_seconds(), &error);
    if (error.status != ISLET_OK)
        viewer_notify(self, "%s", error.message);
}

void viewer_show_tools(const viewer *self, const hud *layout) {
    pinhole view = lens_of(self);
    islet_hit hit;
    if (!can_edit(self))
        return;
    if (self->window.has_cursor &&
        pick_target(self, self->window.cursor_x, self->window.cursor_y, &hit))
        toolbox_show_target(&self->tools, layout, &view, &hit);
    if (!self->frame.wrap)
        toolbox_show_bar(&self->tools, layout);
}

bool viewer_settle(viewer *self) {
    islet_error error;
    if (self->sandbox && !sandbox_settle(self->sandbox, &error))
        viewer_notify(self, "%s", error.message);
    return can_edit(self);
}

bool viewer_autosave(viewer *self, islet_error *error) {
    viewer_follow_export(self, INFINITY);
    viewer_settle(self);
    error->status = ISLET_OK;
    return !self->sandbox || keeper_autosave(&self->keeper, &self->loader, error);
}

bool viewer_may_leave(viewer *self) {
    islet_error error;
    bool kept = viewer_autosave(self, &error), warned = self->may_lose_edits;
    if (error.status != ISLET_OK)
        fprintf(stderr, "islet: %s\n", error.message);
    if (error.status != ISLET_OK && (kept || !warned))
        viewer_notify(self, "%s%s", error.message,
                      kept ? "" : ". Do that again to lose your edits");
    self->may_lose_edits = !kept;
    return kept || warned;
}

void viewer_load(viewer *self, const recipe *what) {
    if (viewer_may_leave(self))
        loader_open(&self->loader, what, viewer_needs(self));
}

void viewer_load_file(viewer *self, const char *path) {
    recipe next = recipe_plain(&self->loader.shown.recipe);
    next.path = loader_keep_name(&self->loader, path);
    if (next.path)
        viewer_load(self, &next);
}
