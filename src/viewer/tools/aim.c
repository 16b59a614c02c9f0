/* Casts the cursor's ray at the voxels, and at the planes that stand in for them. */
#include "viewer/tools/aim.h"

#include "viewer/modes.h"

enum {
    SHALLOWS = 3,     /* sea no deeper than this counts as land */
    BEYOND_EDGE = 48, /* how far outside the world one can aim */
    FARTHEST = 20000, /* along a ray, so that what it meets is within the limit of a stroke */
};

typedef struct sight {
    vec3s eye, way;
} sight;

static sight sight_at(const viewer *app, screen_point at) {
    pinhole view = viewer_pinhole(app);
    return (sight){view.eye, glms_vec3_normalize(pinhole_ray(&view, at.x, at.y))};
}

/* How far along the ray a plane is; INFINITY if it is not ahead. */
static float distance_to_plane(sight ray, vec3s point, vec3s normal) {
    float distance =
        glms_vec3_dot(glms_vec3_sub(point, ray.eye), normal) / glms_vec3_dot(ray.way, normal);
    return distance > 0 && distance < FARTHEST ? distance : INFINITY;
}

static cell cell_along_sight(sight ray, float distance) {
    vec3s at = vec3_muladd(ray.eye, ray.way, distance);
    return cell_holding(at);
}

static bool cast(const viewer *app, sight ray, islet_hit *hit) {
    tool in_hand = app->tools.in_hand;
    if (app->tools.draft.stage == DRAFT_DRAGGING)
        return islet_sim_cast_under(app->sim, ray.eye.raw, ray.way.raw, INFINITY, hit);
    if (in_hand == TOOL_SHELL || in_hand == TOOL_DIG)
        return islet_sim_cast(app->sim, ray.eye.raw, ray.way.raw, INFINITY, hit, NULL);
    return islet_world_cast(app->shown.world, ray.eye.raw, ray.way.raw, INFINITY, hit);
}

/* What is built on the sea starts in its top layer, and so just clears the waves. */
static bool aim_at_sea_or_floor(const islet_world *world, sight ray, aim_target *found) {
    float level = max_float(sea_surface(world), 0);
    float distance = distance_to_plane(ray, VEC3(0, level, 0), VEC3(0, 1, 0));
    if (ray.eye.y <= level || isinf(distance))
        return false;
    cell at = cell_along_sight(ray, distance);
    at.y = 0;
    if (!region_holds(region_grow(world_region(world), BEYOND_EDGE), at))
        return false;
    *found = (aim_target){CELL(at.x, max_int(world->sea_level - 2, -1), at.z), CELL(0, 1, 0),
                          world->sea_level == 0 && region_holds(world_region(world), at)};
    return true;
}

bool aim_at(const viewer *app, screen_point at, aim_target *found) {
    const islet_world *world = app->shown.world;
    tool in_hand = app->tools.in_hand;
    sight ray = sight_at(app, at);
    islet_hit hit;
    bool has_hit = cast(app, ray, &hit);
    if (has_hit)
        *found = (aim_target){cell_from(hit.voxel), cell_from(hit.normal),
                              hit.voxel[1] + 1 >= world->sea_level - SHALLOWS};
    bool builds = !app->tools.is_picking && (in_hand == TOOL_BUILD || in_hand >= TOOL_LAND);
    if (!builds || (has_hit && found->is_land))
        return has_hit;
    return aim_at_sea_or_floor(world, ray, found) || has_hit;
}

bool aim_in_plane(const viewer *app, screen_point at, aim_target face, cell *found) {
    sight ray = sight_at(app, at);
    vec3s normal = cell_to_vec3(face.normal);
    vec3s on_face = vec3_muladd(centre_of_cell(face.voxel), normal, 0.5f);
    float distance = distance_to_plane(ray, on_face, normal);
    if (isinf(distance))
        return false;
    *found = cell_along_sight(ray, distance);
    found->axis[target_axis(face)] = face.voxel.axis[target_axis(face)];
    return true;
}

bool aim_upright(const viewer *app, screen_point at, cell through, cell *found) {
    sight ray = sight_at(app, at);
    vec3s middle = centre_of_cell(through);
    float distance =
        distance_to_plane(ray, middle, VEC3(middle.x - ray.eye.x, 0, middle.z - ray.eye.z));
    if (!isinf(distance))
        *found = cell_along_sight(ray, distance);
    return !isinf(distance);
}

ui_point pixel_of_aim(const viewer *app, screen_point at) {
    return (ui_point){(1 + at.x) / 2 * (float)app->frame.width,
                      (1 - at.y) / 2 * (float)app->frame.height};
}

vec3s pixel_of_point(const viewer *app, const pinhole *view, vec3s point) {
    vec3s offset = glms_vec3_sub(point, view->eye);
    float depth = glms_vec3_dot(offset, view->forward);
    screen_point at = {glms_vec3_dot(offset, view->right) / (depth * view->spread_x),
                       glms_vec3_dot(offset, view->up) / (depth * view->spread_y)};
    ui_point pixel = pixel_of_aim(app, at);
    return VEC3(pixel.x, pixel.y, depth);
}
