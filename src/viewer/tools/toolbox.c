/* The viewer's calls to its tools, and the two that make no stroke: the shell and the eyedropper.
 */
#include "viewer/modes.h"

static const int RADII[RADIUS_STEPS] = {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32};

toolbox toolbox_start(void) {
    toolbox self = {
        .brushes =
            {[TOOL_SHELL] = BRUSH_SHELL, [TOOL_LAND] = BRUSH_RAISE, [TOOL_PLACE] = BRUSH_MODEL},
        .radii = {5, 3, 2, 3, 8, 1}};
    toolbox_take_voxel(&self, swatch_voxel(0));
    return self;
}

bool toolbox_offers(const toolbox *self, brush kind) {
    return BRUSHES[kind].tools >> self->in_hand & 1;
}

int toolbox_radius_step(const toolbox *self) {
    int step = 0;
    while (step < RADIUS_STEPS - 1 && RADII[step] < self->radii[self->in_hand])
        step++;
    return step;
}

void toolbox_set_radius_step(toolbox *self, int step) {
    self->radii[self->in_hand] = RADII[clamp_int(step, 0, RADIUS_STEPS - 1)];
}

/* ---- Gestures ---- */

/* From a little below and to the right of the eye, so that its arc shows. */
static vec3s muzzle(const islet_sim *sim, const pinhole *view, vec3s mark) {
    vec3s way = vec3_muladd(vec3_muladd(view->forward, view->right, 0.5f * view->spread_x),
                            view->up, -0.9f * view->spread_y);
    islet_hit hit = {.distance = 0.1f * glms_vec3_distance(view->eye, mark)};
    bool blocked = islet_sim_cast(sim, view->eye.raw, way.raw, hit.distance, &hit, NULL);
    return vec3_muladd(view->eye, way, blocked ? 0 : hit.distance);
}

/* A double click is for the camera, so it calls back the shell of its first click. */
static bool use_shell(viewer *app, gesture made) {
    toolbox *self = &app->tools;
    aim_target face;
    if (made == GESTURE_DOUBLE_CLICK)
        islet_sim_recall(app->sim, self->last_shell);
    if (made != GESTURE_CLICK)
        return false;
    self->last_shell++;
    if (growth_is_awaited(&self->growth) || !aim_at(app, viewer_aim(app), &face))
        return false;
    pinhole view = viewer_pinhole(app);
    vec3s mark = centre_of_cell(face.voxel);
    islet_shell fired = islet_shell_aimed(muzzle(app->sim, &view, mark).raw, mark.raw,
                                          (float)self->radii[TOOL_SHELL]);
    fired.tag = self->last_shell;
    islet_error error;
    if (!islet_sim_fire(app->sim, &fired, &error))
        viewer_notify(app, "%s", error.message);
    return true;
}

static bool use_eyedropper(viewer *app, gesture made) {
    islet_hit hit;
    if ((made != GESTURE_CLICK && made != GESTURE_DOUBLE_CLICK) || !viewer_pick(app, &hit))
        return false;
    toolbox_pick(&app->tools, app->shown.world, &hit);
    app->tools.is_picking = false;
    hud_end_notice(&app->hud);
    return true;
}

/* Strokes are held while the world grows. One that has begun goes on while a scene is prepared,
 * which its own first glow or glass may have called for. */
static bool tools_can_work(const viewer *app) {
    return viewer_takes_strokes(app) || growth_is_awaited(&app->tools.growth) ||
           (app->mode == MODE_PREPARING && app->tools.draft.stage != DRAFT_IDLE);
}

bool tools_take_gesture(viewer *app, gesture made) {
    if (!tools_can_work(app))
        return false;
    if (app->tools.is_picking)
        return use_eyedropper(app, made);
    return app->tools.in_hand == TOOL_SHELL ? use_shell(app, made) : draft_take_gesture(app, made);
}

bool tools_take_file(viewer *app, const char *path) {
    bool is_placing = app->tools.in_hand == TOOL_PLACE && hud_shows(app, PLACE_TOOL_BAR);
    if (is_placing)
        models_open(app, path);
    return is_placing;
}

bool tools_cancel(viewer *app) {
    bool was_picking = app->tools.is_picking;
    app->tools.is_picking = false;
    if (!draft_cancel(app) && !was_picking)
        return false;
    hud_end_notice(&app->hud);
    return true;
}

/* ---- Each frame ---- */

/* A model stays in view while the mouse is on the buttons that turn it. */
static bool has_cursor(const viewer *app) {
    const viewer_input *hands = &app->input;
    ui_place panel = app->hud.panel;
    if (panel != PLACE_NONE && !panel_stays_open(panel))
        return false;
    return hands->is_grabbed || hands->aims_at_centre ||
           (hands->has_cursor &&
            (app->tools.in_hand == TOOL_PLACE || !interface_has_pointer(app->hud.interface)));
}

void tools_update(viewer *app) {
    growth_update(app);
    models_update(app);
    if (tools_can_work(app) && hud_shows(app, PLACE_TOOL_BAR))
        draft_follow(app, has_cursor(app));
    else
        app->tools.draft = (draft){0};
    ghost_update(app);
}

void tools_forget_world(viewer *app) {
    app->tools.draft = (draft){0};
    growth_free(&app->tools.growth);
}

void tools_free(viewer *app) {
    growth_free(&app->tools.growth);
    ghost_free(&app->tools.ghost);
    models_free(&app->tools.models);
}
