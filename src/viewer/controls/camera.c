/* The controls of the camera, and capturing the mouse for it. */
#include "viewer/controls.h"

static float camera_mode_now(const viewer *self) {
    return (float)self->camera.mode;
}

static void set_camera_mode(viewer *self, float mode) {
    static const char *const hints[] = {
        [CAMERA_ORBIT] = "Orbiting",
        [CAMERA_FLY] = "Flying: WASD or the wheel moves, R and F rise and sink, drag looks",
        [CAMERA_WALK] = "Walking: WASD or the wheel moves, Space jumps, drag looks"};
    while (self->camera.mode != (camera_mode)mode)
        camera_control_switch_mode(&self->camera, self->shown.world);
    self->input.capture_is_off = false;
    if (self->display.state.by_touch && self->camera.mode != CAMERA_ORBIT)
        viewer_notify(self, "Spread two fingers to go forward, and drag to look");
    else
        viewer_notify(self, "%s", hints[self->camera.mode]);
}

void viewer_approach(viewer *self) {
    pinhole view = viewer_pinhole(self);
    screen_point at = viewer_aim(self);
    vec3s way = pinhole_ray(&view, at.x, at.y);
    float sea = (float)self->shown.world->sea_level;
    vec3s on_sea = vec3_muladd(view.eye, way, way.y < 0 ? (sea - view.eye.y) / way.y : 0);
    cell column =
        CELL(floor_to_int(clamp(on_sea.x, -1, 1e6f)), 0, floor_to_int(clamp(on_sea.z, -1, 1e6f)));
    islet_hit hit;
    if (self->camera.mode != CAMERA_ORBIT)
        return;
    if (viewer_pick(self, &hit))
        camera_control_approach(&self->camera, VEC3((float)hit.voxel[0] + 0.5f,
                                                    max_float((float)hit.voxel[1] + 0.5f, sea),
                                                    (float)hit.voxel[2] + 0.5f));
    else if (way.y < 0 && region_holds(world_region(self->shown.world), column))
        camera_control_approach(&self->camera, on_sea);
}

/* ---- Capturing the mouse ---- */

static bool wants_mouse(const viewer *self) {
    return self->settings.captures_mouse && self->camera.mode != CAMERA_ORBIT &&
           self->hud.panel == PLACE_NONE && !photo_is_on(&self->photo) &&
           self->display.state.focused;
}

void viewer_follow_capture(viewer *self) {
    bool is_wanted = wants_mouse(self) && !self->input.capture_is_off;
    if (is_wanted == self->display.state.is_captured)
        return;
    window_capture(self->display.window, is_wanted);
    self->input.aims_at_centre = is_wanted;
    self->input.has_captured_at = false;
}

bool viewer_recapture_mouse(viewer *self) {
    bool was_off = wants_mouse(self) && self->input.capture_is_off;
    self->input.capture_is_off = false;
    return was_off;
}

/* ---- The table ---- */

static void show_capture(const viewer *self, widget *shown) {
    shown->is_hidden = self->display.state.by_touch;
}

static const control_option modes[] = {
    {"orbit", .label = "Orbit"}, {"fly", .label = "Fly"}, {"walk", .label = "Walk"}, {0}};

#ifdef ISLET_WEB /* where Tab goes to the next button */
#define CAMERA_KEY 'x'
#else
#define CAMERA_KEY KEY_TAB
#endif

/* clang-format off */
const control camera_controls[] = {
    {"orbit", "Orbit", .gesture = "Drag, arrows"},
    {"pan", "Pan, as do Shift+arrows", .gesture = "Right-drag"},
    {"zoom", "Zoom, as do PgUp, PgDn", .gesture = "Wheel"},
    {"approach", "Move there", .gesture = "Double click"},
    {"orbit", "Orbit", .gesture = "Drag", .flags = CONTROL_BY_TOUCH},
    {"pan", "Pan, zoom and turn", .gesture = "Two fingers", .flags = CONTROL_BY_TOUCH},
    {"approach", "Move there", .gesture = "Double tap", .flags = CONTROL_BY_TOUCH},
    {"reset-view", "Reset the view", PLACE_CORNER, .icon = "M4 11l8-7 8 7M6 9.5V20h12V9.5M10 20v-5h4v5",
     .key = 'h', .run = viewer_reset_view},
    {"reset-view", .key = KEY_HOME, .run = viewer_reset_view},
    {"camera", "Orbit, fly or walk", PANEL_LOOK, WIDGET_CHOICE, .style = STYLE_NEW_GROUP, .key = CAMERA_KEY,
     .get = camera_mode_now, .set = set_camera_mode, .options = modes},
    {"camera", .kind = WIDGET_CHOICE, .key = 'x',
     .get = camera_mode_now, .set = set_camera_mode, .options = modes},
    {"mouse-capture", "Capture the mouse to fly and walk", PANEL_SETTINGS, WIDGET_TOGGLE,
     .flags = CONTROL_REMEMBERED, .setting = SETTING(captures_mouse), .show = show_capture},
    {0},
};
/* clang-format on */
