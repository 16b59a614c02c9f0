/* The four tools: using one, the bar that chooses one, and the outline of what it would hit. */
#include "viewer/tools.h"

#include "sim/rows.h"
#include "viewer/modes.h"

#include <stdio.h>

static const int RADII[] = {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32};

/* Each is a material, or else a plain colour. */
static const struct {
    islet_material kind;
    uint32_t rgb;
} SWATCHES[] = {{.rgb = 0xe8503a},
                {.rgb = 0xf59a32},
                {.rgb = 0xf7d548},
                {.kind = ISLET_MATERIAL_GRASS},
                {.kind = ISLET_MATERIAL_PINE},
                {.rgb = 0x38b6c8},
                {.rgb = 0x3f6fd8},
                {.rgb = 0x9a5fd0},
                {.kind = ISLET_MATERIAL_BLOSSOM},
                {.kind = ISLET_MATERIAL_SNOW},
                {.kind = ISLET_MATERIAL_STONE},
                {.rgb = 0x3a3f4a},
                {.kind = ISLET_MATERIAL_WOOD},
                {.kind = ISLET_MATERIAL_WATER},
                {.kind = ISLET_MATERIAL_LAVA},
                {.kind = ISLET_MATERIAL_SAND}};

static const uint32_t OUTLINE = 0xffffffff, OUTLINE_EDGE = 0xa0101828, RING = 0x70ffffff;

static islet_voxel swatch(int number) {
    return SWATCHES[number].kind != ISLET_MATERIAL_NONE
               ? islet_voxel_of(SWATCHES[number].kind)
               : (islet_voxel){.colour = 0xff000000 | SWATCHES[number].rgb};
}

toolbox toolbox_start(void) {
    return (toolbox){TOOL_SHELL, {5, 3, 2, 3}, swatch(0)};
}

void toolbox_resize(toolbox *self, int step) {
    int *radius = &self->radii[self->in_hand], at = 0;
    while (RADII[at] != *radius)
        at++;
    *radius = RADII[clamp_int(at + step, 0, COUNT_OF(RADII) - 1)];
}

void toolbox_next_colour(toolbox *self, int step) {
    int count = COUNT_OF(SWATCHES), at = count - 1;
    while (at > 0 && swatch(at).colour != self->what.colour)
        at--;
    self->what = swatch((at + step + count) % count);
}

void toolbox_pick(toolbox *self, const islet_world *world, const islet_hit *target) {
    self->what = islet_world_get(world, target->voxel[0], target->voxel[1], target->voxel[2]);
    self->what.flags = islet_voxel_of(self->what.material).flags;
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
static bool toolbox_aim(const toolbox *self, const islet_world *world, const islet_sim *sim,
                        const pinhole *view, screen_point at, islet_hit *target) {
    vec3s way = pinhole_ray(view, at.x, at.y);
    if (self->in_hand == TOOL_SHELL || self->in_hand == TOOL_DIG)
        return islet_sim_cast(sim, view->eye.raw, way.raw, INFINITY, target, NULL);
    return islet_world_cast(world, view->eye.raw, way.raw, INFINITY, target) ||
           (self->in_hand == TOOL_BUILD && pick_floor(world, view, way, target));
}

/* Building starts in the air before the face, so that radius 1 adds one voxel. */
static sphere reach_of(const toolbox *self, const islet_hit *target) {
    sphere where = {.radius = (float)self->radii[self->in_hand]};
    for (int i = 0; i < 3; i++)
        where.centre[i] =
            (float)(target->voxel[i] + (self->in_hand == TOOL_BUILD ? target->normal[i] : 0)) +
            0.5f;
    return where;
}

/* From a little below and to the right of the eye, so that its arc shows. */
static vec3s muzzle(const islet_sim *sim, const pinhole *view, vec3s target) {
    vec3s way = vec3_muladd(vec3_muladd(view->forward, view->right, 0.5f * view->spread_x),
                            view->up, -0.9f * view->spread_y);
    islet_hit hit = {.distance = 0.1f * glms_vec3_distance(view->eye, target)};
    bool blocked = islet_sim_cast(sim, view->eye.raw, way.raw, hit.distance, &hit, NULL);
    return vec3_muladd(view->eye, way, blocked ? 0 : hit.distance);
}

static bool toolbox_use(const toolbox *self, islet_sim *sim, const pinhole *view,
                        const islet_hit *target, islet_error *error) {
    static const islet_edit_mode modes[] = {
        [TOOL_DIG] = ISLET_CARVE, [TOOL_BUILD] = ISLET_ADD, [TOOL_PAINT] = ISLET_PAINT};
    sphere where = reach_of(self, target);
    if (self->in_hand != TOOL_SHELL)
        return islet_sim_brush(sim, modes[self->in_hand], where.centre, where.radius, self->what,
                               error);
    vec3s from = muzzle(sim, view, vec3_from(where.centre));
    islet_shell fired = islet_shell_aimed(from.raw, where.centre, where.radius);
    return islet_sim_fire(sim, &fired, error);
}

bool tools_take_gesture(viewer *app, gesture made) {
    pinhole view = viewer_pinhole(app);
    islet_hit hit;
    islet_error error;
    if ((made != GESTURE_CLICK && made != GESTURE_DOUBLE_CLICK) || !viewer_takes_strokes(app) ||
        !toolbox_aim(&app->tools, app->shown.world, app->sim, &view, viewer_aim(app), &hit))
        return false;
    if (!toolbox_use(&app->tools, app->sim, &view, &hit, &error))
        viewer_notify(app, "%s", error.message);
    return true;
}

bool tools_take_file(viewer *app, const char *path) {
    (void)app, (void)path;
    return false;
}

bool tools_cancel(viewer *app) {
    (void)app;
    return false;
}

void tools_update(viewer *app) {
    (void)app;
}

void tools_add_to_frame(viewer *app, islet_frame *frame) {
    (void)app, (void)frame;
}

void tools_forget_world(viewer *app) {
    (void)app;
}

void tools_free(viewer *app) {
    (void)app;
}

typedef struct ui_layout {
    overlay *list;
    int width, height;
    float scale;
} ui_layout;

/* ---- The target ---- */

/* In pixels; then the depth. */
static vec3s on_screen(const ui_layout *layout, const pinhole *view, vec3s point) {
    vec3s offset = glms_vec3_sub(point, view->eye);
    float depth = glms_vec3_dot(offset, view->forward);
    float x = glms_vec3_dot(offset, view->right) / (depth * view->spread_x);
    float y = glms_vec3_dot(offset, view->up) / (depth * view->spread_y);
    return VEC3((1 + x) / 2 * (float)layout->width, (1 - y) / 2 * (float)layout->height, depth);
}

static void join(const ui_layout *layout, const pinhole *view, vec3s from, vec3s to, float width,
                 uint32_t colour) {
    vec3s a = on_screen(layout, view, from), b = on_screen(layout, view, to);
    if (a.z > 0.01f && b.z > 0.01f)
        overlay_line(layout->list, a.x, a.y, b.x, b.y, width * (float)layout->scale, colour);
}

/* An edge shows if either of its faces is turned toward the eye. */
static void outline(const ui_layout *layout, const pinhole *view, region box, float width,
                    uint32_t colour) {
    bool faces_eye[3][2];
    for (int i = 0; i < 3; i++) {
        faces_eye[i][0] = view->eye.raw[i] < (float)box.min.axis[i];
        faces_eye[i][1] = view->eye.raw[i] > (float)box.max.axis[i];
    }
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            if (!(corner >> axis & 1) &&
                (faces_eye[u][corner >> u & 1] || faces_eye[v][corner >> v & 1]))
                join(layout, view, cell_to_vec3(region_corner(box, corner)),
                     cell_to_vec3(region_corner(box, corner | 1 << axis)), width, colour);
        }
}

static vec3s round_ring(sphere where, int part, int parts) {
    float angle = 2 * PI * (float)part / (float)parts;
    return vec3_muladd(vec3_from(where.centre), VEC3(cosf(angle), 0, sinf(angle)), where.radius);
}

static void toolbox_show_target(const toolbox *self, const ui_layout *layout, const pinhole *view,
                                const islet_hit *target) {
    enum { PARTS = 48 };
    sphere where = reach_of(self, target);
    for (int i = 0; where.radius > 1 && i < PARTS; i += 2)
        join(layout, view, round_ring(where, i, PARTS), round_ring(where, i + 1, PARTS), 1, RING);
    region box = region_of_cell(CELL(target->voxel[0], target->voxel[1], target->voxel[2]));
    outline(layout, view, box, 1.5f, OUTLINE_EDGE);
    outline(layout, view, box, 0.6f, OUTLINE);
}

void tools_outline(const viewer *app, overlay *list, float scale) {
    ui_layout layout = {list, app->frame.width, app->frame.height, 2 * scale};
    pinhole view = viewer_pinhole(app);
    islet_hit hit;
    if (toolbox_aim(&app->tools, app->shown.world, app->sim, &view, viewer_aim(app), &hit))
        toolbox_show_target(&app->tools, &layout, &view, &hit);
}
