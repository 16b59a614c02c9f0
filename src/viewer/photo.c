/* Photo mode's camera: the crop, the focus and the lens, and how the window shows them. */
#include "viewer/photo.h"

#include "viewer/modes.h"

static const float FIRST_BLUR = 0.3f;
static const float MAX_BLUR = 0.08f; /* how wide the horizon spreads, in heights of the picture */
static const float NEAREST_FOCUS = 1, WIDEST_APERTURE = 1000;
static const double SECONDS_MARKED = 1.5, SECONDS_BEFORE_REST = 0.25;

/* ---- Entering and leaving ---- */

bool photo_is_traced(const viewer *app) {
    renderer_kind wanted = app->settings.renderer;
    return (wanted == RENDERER_AUTO ? app->display.automatic : wanted) == RENDERER_RAYTRACE;
}

static void use_renderer(viewer *app, renderer_kind kind) {
    if (kind == app->settings.renderer || app->settings.wrap)
        return;
    app->settings.renderer = kind;
    viewer_prepare(app, PREPARE_FOR_PHOTO);
}

void photo_set_traced(viewer *app, bool is_traced) {
    renderer_kind drawing = app->photo.before.renderer;
    if (drawing == RENDERER_AUTO || drawing == RENDERER_RAYTRACE)
        drawing = app->display.automatic == RENDERER_RAYTRACE ? RENDERER_VOXELSPACE : RENDERER_AUTO;
    if (is_traced != photo_is_traced(app))
        use_renderer(app, is_traced ? RENDERER_RAYTRACE : drawing);
}

void photo_enter(viewer *app) {
    photo_state *self = &app->photo;
    if (self->is_on)
        return;
    tools_cancel(app);
    hud_open(app, PLACE_NONE);
    self->is_on = true;
    self->before = (borrowed_look){app->settings.renderer, app->camera.fov, app->settings.exposure};
    if (self->was_traced)
        photo_set_traced(app, true);
}

bool photo_leave(viewer *app) {
    photo_state *self = &app->photo;
    if (!self->is_on)
        return false;
    hud_close(app, PANEL_PHOTO);
    hud_close(app, PANEL_CLIP);
    self->is_on = false;
    self->was_traced = photo_is_traced(app);
    app->camera.fov = self->before.fov;
    app->settings.exposure = self->before.exposure;
    use_renderer(app, self->before.renderer);
    return true;
}

/* The ray tracer has its own way of coming to rest, which is to refine. */
static void watch_for_rest(viewer *app) {
    photo_state *self = &app->photo;
    picture_state now = app->contents.picture;
    now.quality = self->last_moved.quality;
    if (!pictures_look_alike(&now, &self->last_moved)) {
        self->last_moved = now;
        self->rests_from = app->frames.start + SECONDS_BEFORE_REST;
    }
    self->is_at_rest = self->is_on && app->display.kind != RENDERER_RAYTRACE &&
                       app->frames.start > self->rests_from;
}

/* A job may be tracing the real picture, which should have the cores. */
void photo_update(viewer *app) {
    app->display.refining.is_held = app->mode == MODE_WORKING;
    if (app->mode == MODE_BENCHMARK)
        photo_leave(app);
    watch_for_rest(app);
}

/* ---- The picture ---- */

picture_size photo_size(const viewer *app) {
    if (app->photo.size.width > 0)
        return app->photo.size;
    return (picture_size){max_int(app->frame.width, 1), max_int(app->frame.height, 1)};
}

static float half_spread(float fov) {
    return tanf(glm_rad(fov) / 2);
}

/* A picture that is wider in shape than the window sees less from top to bottom. */
static float cropped_fov(const viewer *app) {
    picture_size size = photo_size(app);
    const islet_frame *whole = &app->frame;
    float share =
        (float)(whole->width * size.height) / (float)(size.width * max_int(whole->height, 1));
    if (share >= 1)
        return whole->camera.fov;
    return max_float(2 * glm_deg(atanf(share * half_spread(whole->camera.fov))), 1);
}

static bool is_blurred(const viewer *app) {
    return app->photo.blur > 0 && app->display.kind == RENDERER_RAYTRACE;
}

/* A point that the camera has passed no longer counts. */
static vec3s point_in_focus(const viewer *app, const pinhole *view) {
    const focus_point *focus = &app->photo.focus;
    bool counts = focus->world_id == app->shown.world->id &&
                  glms_vec3_dot(glms_vec3_sub(focus->at, view->eye), view->forward) > 0;
    return counts ? focus->at : vec3_from(app->frame.camera.target);
}

/* A lens is sharp at the target, so that slides along the line of sight. The aperture grows with
 * the distance, so that the same setting looks alike in a street and over a whole island. */
static void set_lens(const viewer *app, islet_frame *frame) {
    pinhole view = viewer_pinhole(app);
    vec3s offset = glms_vec3_sub(point_in_focus(app, &view), view.eye);
    float distance = max_float(glms_vec3_dot(offset, view.forward), NEAREST_FOCUS);
    vec3s target = vec3_muladd(view.eye, view.forward, distance);
    memcpy(frame->camera.target, target.raw, sizeof frame->camera.target);
    float height_in_focus = 2 * distance * half_spread(cropped_fov(app));
    frame->aperture = min_float(app->photo.blur * MAX_BLUR * height_in_focus, WIDEST_APERTURE);
}

/* The hour is the one that the clock shows, to the minute. */
void photo_adjust_frame(const viewer *app, islet_frame *frame) {
    if (!app->photo.is_on)
        return;
    int minutes = clock_minutes(frame->hour), hours = minutes / 60;
    frame->hour = (float)hours + (float)(minutes % 60) / 60;
    if (is_blurred(app))
        set_lens(app, frame);
}

void photo_steady(viewer *app) {
    camera_control *camera = &app->camera;
    camera->yaw_rate = camera->pitch_rate = 0;
    camera->wanted_distance = camera->pose.distance;
    camera->glide = VEC3(0, 0, 0);
    camera->follows_ground = false;
}

static void round_off(float *value) {
    *value = (float)(round(1000.0 * *value) / 1000);
}

islet_frame photo_frame(const viewer *app) {
    islet_frame frame = app->frame;
    picture_size size = photo_size(app);
    photo_adjust_frame(app, &frame);
    frame.width = size.width;
    frame.height = size.height;
    frame.camera.fov = cropped_fov(app);
    frame.supersample = renderer_still_supersample(app->display.renderer);
    if (app->display.kind == RENDERER_RAYTRACE) {
        frame.samples = app->photo.samples;
        frame.lod = ISLET_LOD_OFF;
    }

    for (int i = 0; i < 3; i++) {
        round_off(&frame.camera.eye[i]);
        round_off(&frame.camera.target[i]);
    }
    round_off(&frame.camera.fov);
    round_off(&frame.aperture);
    round_off(&frame.fog);
    round_off(&frame.exposure);
    frame.seconds = round(100 * frame.seconds) / 100;
    return frame;
}

/* ---- Tap to focus ---- */

/* The nearer of the land and the sea. False for the sky. */
static bool point_aimed_at(const viewer *app, vec3s *point) {
    const islet_world *world = app->shown.world;
    pinhole view = viewer_pinhole(app);
    screen_point at = viewer_aim(app);
    vec3s way = glms_vec3_normalize(pinhole_ray(&view, at.x, at.y));
    float above_sea = view.eye.y - (float)world->sea_level, distance = INFINITY;
    if (world->sea_level > 0 && above_sea > 0 && way.y < 0)
        distance = above_sea / -way.y;
    islet_hit hit;
    if (viewer_pick(app, &hit))
        distance = min_float(distance, hit.distance);
    *point = vec3_muladd(view.eye, way, distance);
    return distance < 1e5f;
}

/* Only a path-traced picture with some blur shows where its focus is, so a tap makes it one. */
bool photo_take_gesture(viewer *app, gesture made) {
    photo_state *self = &app->photo;
    vec3s point;
    if (made != GESTURE_CLICK || app->settings.wrap || app->mode == MODE_WORKING)
        return false;
    if (!point_aimed_at(app, &point)) {
        viewer_notify(app, "There is nothing there to focus on");
        return true;
    }
    hud_end_notice(&app->hud);
    self->focus = (focus_point){app->shown.world->id, point, app->frames.start + SECONDS_MARKED};
    if (self->blur == 0)
        self->blur = FIRST_BLUR;
    photo_set_traced(app, true);
    return true;
}

/* ---- On the screen ---- */

static ui_box crop_box(const viewer *app) {
    picture_size size = photo_size(app);
    float wide = (float)app->frame.width, high = (float)app->frame.height;
    float height = high * half_spread(cropped_fov(app)) / half_spread(app->frame.camera.fov);
    float width = height * (float)size.width / (float)size.height;
    float x = roundf((wide - width) / 2), y = roundf((high - height) / 2);
    return (ui_box){x, y, wide - 2 * x, high - 2 * y};
}

static void shade_outside(overlay *list, ui_box crop, float wide, float high) {
    static const uint32_t SHADE = 0xc00b1220;
    if (crop.x > 0) {
        overlay_box(list, (ui_box){0, 0, crop.x, high}, 0, SHADE);
        overlay_box(list, (ui_box){wide - crop.x, 0, crop.x, high}, 0, SHADE);
    } else if (crop.y > 0) {
        overlay_box(list, (ui_box){0, 0, wide, crop.y}, 0, SHADE);
        overlay_box(list, (ui_box){0, high - crop.y, wide, crop.y}, 0, SHADE);
    }
}

/* The four corners of a square, each with a dark edge. */
static void paint_brackets(overlay *list, ui_point middle, float half, uint32_t colour,
                           float scale) {
    for (int i = 0; i < 8; i++) {
        float across = i & 1 ? half : -half, down = i & 2 ? half : -half;
        float x = middle.x + across, y = middle.y + down, width = (i < 4 ? 4.0f : 2.0f) * scale;
        uint32_t ink = i < 4 ? 0x70101828 : colour;
        overlay_line(list, x, y, x - across / 2, y, width, ink);
        overlay_line(list, x, y, x, y - down / 2, width, ink);
    }
}

static void mark_focus(const viewer *app, overlay *list, float scale) {
    pinhole view = viewer_pinhole(app);
    vec3s at = pixel_of_point(app, &view, point_in_focus(app, &view));
    paint_brackets(list, (ui_point){at.x, at.y}, 20 * scale, 0xffffd66b, scale);
}

void photo_outline(const viewer *app, overlay *list, float scale) {
    const photo_state *self = &app->photo;
    float wide = (float)app->frame.width, high = (float)app->frame.height;
    shade_outside(list, crop_box(app), wide, high);
    if (app->input.aims_at_centre && !app->settings.wrap)
        paint_brackets(list, (ui_point){wide / 2, high / 2}, 8 * scale, 0xffffffff, scale);
    if (self->blur > 0 && photo_is_traced(app) &&
        (app->hud.panel == PANEL_PHOTO || app->frames.start < self->focus.marked_until))
        mark_focus(app, list, scale);
}
