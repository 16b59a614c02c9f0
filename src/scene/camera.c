/* The pinhole's basis, orbit poses, and automatic framing. A world is framed by moving the eye back
 * along a fixed direction until every point of interest is inside the frustum. */
#include "scene/camera.h"

#include "base/error.h"
#include "scene/frustum.h"
#include "scene/tiling.h"
#include "terrain/terrain.h"

#include <limits.h>

static const float CAMERA_RANGE = 1e6f;

bool camera_check(const islet_camera *camera, islet_error *error) {
    for (int i = 0; i < 3; i++)
        if (!(fabsf(camera->eye[i]) <= CAMERA_RANGE && fabsf(camera->target[i]) <= CAMERA_RANGE))
            return fail(error, ISLET_ERROR_LIMIT,
                        "the camera must be within a million voxels of the origin");
    if (glms_vec3_distance(vec3_from(camera->eye), vec3_from(camera->target)) < 1e-4f)
        return fail(error, ISLET_ERROR_ARGUMENT, "the camera's eye and target are the same point");
    if (!(camera->fov >= 1 && camera->fov <= 170))
        return fail(error, ISLET_ERROR_LIMIT, "the field of view must be from 1 to 170 degrees");
    return true;
}

bool islet_world_view(const islet_world *world, islet_camera *camera, float *hour) {
    if (!world->view.is_kept || !camera_check(&world->view.camera, NULL))
        return false;
    *camera = world->view.camera;
    *hour = world->view.hour;
    return true;
}

bool islet_world_set_view(islet_world *world, const islet_camera *camera, float hour,
                          islet_error *error) {
    if (!(hour >= 0 && hour <= 24))
        return fail(error, ISLET_ERROR_LIMIT, "the hour must be from 0 to 24");
    if (!camera_check(camera, error))
        return false;
    world->view = (saved_view){true, *camera, hour};
    return true;
}

pinhole pinhole_for(const islet_camera *camera, int width, int height) {
    pinhole view = {.eye = vec3_from(camera->eye), .spread_y = tanf(glm_rad(camera->fov) / 2)};
    view.spread_x = view.spread_y * (float)width / (float)height;
    view.forward = glms_vec3_normalize(glms_vec3_sub(vec3_from(camera->target), view.eye));
    float level = hypotf(view.forward.x, view.forward.z);
    /* Looking straight down, north is at the top. */
    view.right =
        level > 1e-6f ? VEC3(-view.forward.z / level, 0, view.forward.x / level) : VEC3(1, 0, 0);
    view.up = glms_vec3_cross(view.right, view.forward);
    return view;
}

vec3s pinhole_ray(const pinhole *view, float x, float y) {
    return vec3_muladd(vec3_muladd(view->forward, view->right, x * view->spread_x), view->up,
                       y * view->spread_y);
}

bool pinhole_pick(const pinhole *view, const islet_world *world, float x, float y, islet_hit *hit) {
    vec3s direction = glms_vec3_normalize(pinhole_ray(view, x, y));
    return islet_world_cast(world, view->eye.raw, direction.raw, INFINITY, hit);
}

float pinhole_horizon(const pinhole *view) {
    return clamp(-view->forward.y / max_float(view->up.y * view->spread_y, 1e-9f), -2, 2);
}

islet_camera camera_at(orbit_pose pose, float fov) {
    float level = cosf(pose.pitch);
    vec3s back = VEC3(level * sinf(pose.yaw), sinf(pose.pitch), level * cosf(pose.yaw));
    vec3s eye = vec3_muladd(pose.target, back, pose.distance);
    return (islet_camera){
        {eye.x, eye.y, eye.z}, {pose.target.x, pose.target.y, pose.target.z}, fov};
}

orbit_pose camera_pose(const islet_camera *camera) {
    vec3s target = vec3_from(camera->target);
    vec3s back = glms_vec3_sub(vec3_from(camera->eye), target);
    return (orbit_pose){target, atan2f(back.x, back.z), atan2f(back.y, hypotf(back.x, back.z)),
                        glms_vec3_norm(back)};
}

/* Moves the pose back until `point` is in the picture. */
static void back_off_to_show(orbit_pose *pose, const pinhole *view, vec3s point) {
    vec3s offset = glms_vec3_sub(point, pose->target);
    float across = fabsf(glms_vec3_dot(offset, view->right)) / view->spread_x;
    float upward = fabsf(glms_vec3_dot(offset, view->up)) / view->spread_y;
    float depth = max_float(across, upward) / 0.94f;
    pose->distance =
        clamp(depth - glms_vec3_dot(offset, view->forward), pose->distance, CAMERA_RANGE / 2);
}

static pinhole pinhole_at(orbit_pose pose, float aspect, float fov) {
    islet_camera camera = camera_at(pose, fov);
    pinhole view = pinhole_for(&camera, 1, 1);
    view.spread_x *= aspect;
    return view;
}

/* The same for every island of a size, so that a new seed needs no new camera. The target is above
 * the water, which leaves room for the sky. */
static orbit_pose frame_island(const islet_world *world, float aspect, float fov) {
    vec3s size = cell_to_vec3(world->size);
    float sea = (float)world->sea_level, radius = 0.44f * max_float(size.x, size.z);
    float lift = max_float(0.33f * (size.y - sea), 0.22f * radius);
    orbit_pose pose = {VEC3(size.x / 2, sea + lift, size.z / 2), glm_rad(-8), glm_rad(16), 1};
    pinhole view = pinhole_at(pose, aspect, fov);
    for (int i = 0; i < 24; i++) {
        float angle = (float)i * PI / 12;
        vec3s shore =
            VEC3(size.x / 2 + radius * sinf(angle), sea, size.z / 2 + radius * cosf(angle));
        back_off_to_show(&pose, &view, shore);
    }
    back_off_to_show(&pose, &view, VEC3(size.x / 2, size.y * 1.1f, size.z / 2));
    return pose;
}

enum { MAX_COLUMNS = 256 }; /* sampled along each side of a model */

static region column_grid(region box, int step) {
    return (region){.max = CELL(divide_up(box.max.x - box.min.x, step), 1,
                                divide_up(box.max.z - box.min.z, step))};
}

/* The part of a sampled column that is above the sea, or awash as a beach is. */
static region dry_column(const islet_world *world, region box, int step, cell nth) {
    int x = box.min.x + step * nth.x, z = box.min.z + step * nth.z;
    return (region){CELL(x, max_int(box.min.y, world->sea_level - 1), z),
                    CELL(x + step, world_column_top(world, x, z), z + step)};
}

static int column_step(region box) {
    cell sides = region_sides(box);
    return max_int(divide_up(max_int(sides.x, sides.z), MAX_COLUMNS), 1);
}

static orbit_pose frame_model(const islet_world *world, float aspect, float fov) {
    region box = world_solid_bounds(world), dry = {0};
    int step = column_step(box);
    region columns = column_grid(box, step);
    FOR_EACH_CELL (nth, columns)
        dry = region_union(dry, dry_column(world, box, step, nth));
    if (world->sea_level == 0)
        dry = box;
    if (region_is_empty(dry))
        return frame_island(world, aspect, fov);
    orbit_pose pose = {region_centre(dry), glm_rad(-22), glm_rad(24), 1};
    pinhole view = pinhole_at(pose, aspect, fov);
    if (step > 1 && world->sea_level == 0) /* a lone voxel may lie between the sampled columns */
        for (int i = 0; i < 8; i++)
            back_off_to_show(&pose, &view, cell_to_vec3(region_corner(box, i)));
    FOR_EACH_CELL (nth, columns) {
        region column = dry_column(world, box, step, nth);
        for (int i = 0; i < 8 && !region_is_empty(column); i++)
            back_off_to_show(&pose, &view, cell_to_vec3(region_corner(column, i)));
    }
    return pose;
}

/* ---- A biome fills the picture, from its best side ---- */

enum { TOPS_SIDE = 40 };

/* The tops of a grid of columns, of those that are dry. */
typedef struct column_tops {
    vec3s items[TOPS_SIDE * TOPS_SIDE];
    int count;
} column_tops;

static void sample_tops(const islet_world *world, column_tops *tops) {
    tops->count = 0;
    region grid = {.max = CELL(TOPS_SIDE, 1, TOPS_SIDE)};
    FOR_EACH_CELL (nth, grid) {
        cell at = CELL((2 * nth.x + 1) * world->size.x / (2 * TOPS_SIDE), 0,
                       (2 * nth.z + 1) * world->size.z / (2 * TOPS_SIDE));
        at.y = world_column_top(world, at.x, at.z);
        if (at.y > world->sea_level)
            tops->items[tops->count++] = cell_to_vec3(at);
    }
}

/* It is no part of a tree, and has air somewhere beneath it. */
static bool is_roof(const islet_world *world, cell top) {
    material kind = world_material(world, cell_beneath(top));
    if (kind != MATERIAL_STONE && kind != MATERIAL_WOOD)
        return false;
    for (cell at = cell_step(top, 1, -2); at.y > max_int(world->sea_level, top.y - 9); at.y--)
        if (world_get(world, at) == AIR)
            return true;
    return false;
}

/* How much shows from one side of what is worth seeing: the roofs, and after them the lowland. */
static float sights_seen(const islet_world *world, const column_tops *tops, float middle,
                         float yaw) {
    vec3s toward_eye = VEC3(sinf(yaw), 0.25f, cosf(yaw));
    float sum = 0;
    for (int i = 0; i < tops->count; i++) {
        vec3s top = tops->items[i], over = glms_vec3_add(top, VEC3(0.5f, 0.5f, 0.5f));
        float worth = is_roof(world, CELL((int)top.x, (int)top.y, (int)top.z)) ? 40.0f
                      : top.y < middle                                         ? 1.0f
                                                                               : 0.0f;
        islet_hit blocker;
        over = vec3_muladd(over, toward_eye, 8); /* clear of its own house */
        vec3s from_middle = glms_vec3_sub(top, region_centre(world_region(world)));
        float nearness = 1 + 2.5f * glms_vec3_dot(from_middle, toward_eye) / (float)world->size.x;
        if (worth > 0 && !islet_world_cast(world, over.raw, toward_eye.raw, INFINITY, &blocker))
            sum += worth * nearness;
    }
    return sum;
}

/* Among southern sides, as the villages face south. One with the afternoon sun on it is favoured.
 */
static float best_yaw(const islet_world *world, const column_tops *tops, float middle) {
    float best = 0, most = 0;
    for (int degrees = -50; degrees <= 25; degrees += 15) {
        float yaw = glm_rad((float)degrees);
        float worth = sights_seen(world, tops, middle, yaw) * (1 - 0.2f * fabsf(yaw + glm_rad(25)));
        best = worth > most ? yaw : best;
        most = max_float(worth, most);
    }
    return best;
}

/* The least and greatest screen y of the island, and its greatest x either way. */
static vec3s extent_on_screen(const column_tops *tops, float sea, const pinhole *view) {
    vec3s extent = VEC3(INFINITY, -INFINITY, 0);
    for (int i = 0; i < 2 * tops->count; i++) {
        vec3s point = tops->items[i / 2];
        vec3s offset = glms_vec3_sub(VEC3(point.x, i % 2 ? point.y : sea, point.z), view->eye);
        float depth = max_float(glms_vec3_dot(offset, view->forward), 1e-3f);
        float y = glms_vec3_dot(offset, view->up) / (depth * view->spread_y);
        float x = fabsf(glms_vec3_dot(offset, view->right)) / (depth * view->spread_x);
        extent = VEC3(min_float(extent.x, y), max_float(extent.y, y), max_float(extent.z, x));
    }
    return extent;
}

/* It closes in from afar, and leaves room below for a tool bar. */
static orbit_pose frame_biome(const islet_world *world, float aspect, float fov) {
    static const float bottom = -0.76f, top = 0.8f, side = 0.9f;
    column_tops tops;
    sample_tops(world, &tops);
    orbit_pose pose = frame_island(world, aspect, fov);
    if (tops.count < TOPS_SIDE)
        return pose;
    vec3s middle = {{0}};
    for (int i = 0; i < tops.count; i++)
        middle = vec3_muladd(middle, tops.items[i], 1 / (float)tops.count);
    float sea = (float)world->sea_level, nearest = 0.6f * (float)world->size.x;
    pose.target = glms_vec3_center(middle, pose.target);
    pose.yaw = best_yaw(world, &tops, middle.y);
    float tallness = (middle.y - sea) / (float)world->size.y;
    /* A flat island is seen from higher up. */
    pose.pitch = glm_rad(28 - 11.5f * smoothstep(0.04f, 0.13f, tallness));
    for (int round = 0; round < 24; round++) {
        pinhole view = pinhole_at(pose, aspect, fov);
        vec3s extent = extent_on_screen(&tops, sea, &view);
        float excess = max_float((extent.y - extent.x) / (top - bottom), extent.z / side);
        pose.target.y +=
            0.15f * (extent.x + extent.y - top - bottom) * view.spread_y * pose.distance;
        pose.distance = clamp(pose.distance * powf(excess, 0.25f), nearest, CAMERA_RANGE / 2);
    }
    return pose;
}

islet_camera camera_framing(const islet_world *world, float aspect, float fov) {
    if (world->sea_level > 0 && terrain_is_biome(terrain_kind_of(world)))
        return camera_at(frame_biome(world, aspect, fov), fov);
    bool is_island = world->sea_level > 0 && world->code[0];
    orbit_pose pose =
        is_island ? frame_island(world, aspect, fov) : frame_model(world, aspect, fov);
    return camera_at(pose, fov);
}

/* ---- Isometric ---- */

/* Along the camera's right, up and forward. */
typedef struct view_bounds {
    vec3s low, high;
} view_bounds;

static void include_box(view_bounds *bounds, const pinhole *view, region box) {
    for (int i = 0; i < 8 && !region_is_empty(box); i++) {
        vec3s corner = cell_to_vec3(region_corner(box, i));
        vec3s seen = VEC3(glms_vec3_dot(corner, view->right), glms_vec3_dot(corner, view->up),
                          glms_vec3_dot(corner, view->forward));
        bounds->low = glms_vec3_minv(bounds->low, seen);
        bounds->high = glms_vec3_maxv(bounds->high, seen);
    }
}

static view_bounds bounds_in_view(const islet_world *world, const pinhole *view) {
    view_bounds bounds = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    region box = world_solid_bounds(world);
    int step = column_step(box);
    include_box(&bounds, view,
                (region){.max = CELL(world->size.x, world->sea_level, world->size.z)});
    if (region_is_empty(box))
        include_box(&bounds, view, world_region(world));
    if (step > 1 && world->sea_level == 0)
        include_box(&bounds, view, box);
    region columns = column_grid(box, step);
    FOR_EACH_CELL (nth, columns)
        include_box(&bounds, view, dry_column(world, box, step, nth));
    return bounds;
}

/* An orthographic picture is as large as a perspective one is at its target, and starts level with
 * the eye. So the field of view only decides how far back that is: here, behind everything. */
islet_camera camera_isometric(const islet_world *world, float aspect) {
    orbit_pose pose = {.yaw = glm_rad(-45), .pitch = atanf(sqrtf(0.5f)), .distance = 1};
    pinhole view = pinhole_at(pose, aspect, DEFAULT_FOV);
    view_bounds bounds = bounds_in_view(world, &view);
    vec3s middle = glms_vec3_center(bounds.low, bounds.high);
    vec3s half = glms_vec3_sub(bounds.high, middle);
    float half_height = max_float(half.x / aspect, half.y) / 0.9f;
    pose.target = vec3_muladd(vec3_muladd(glms_vec3_scale(view.right, middle.x), view.up, middle.y),
                              view.forward, middle.z);
    pose.distance = min_float(2 * half_height + half.z, CAMERA_RANGE / 2);
    return camera_at(pose, clamp(2 * glm_deg(atanf(half_height / pose.distance)), 1, 170));
}

/* ---- Over tiles ---- */

enum { VIEWPOINTS = 12, SIGHT_LINES = 5, SIGHT_STEPS = 24 };

static const float TILES_YAW = -0.14f, TILES_PITCH = 0.13f, TILES_DISTANCE = 128;

/* Scores a viewpoint: how many sample points on the ground ahead are dry and not hidden. */
static int land_in_sight(const islet_world *world, vec3s eye) {
    int seen = 0;
    for (int i = 0; i < SIGHT_LINES; i++) {
        float yaw = TILES_YAW + (float)(2 * i + 1 - SIGHT_LINES) * 0.1f, skyline = -0.5f;
        for (int step = 1; step <= SIGHT_STEPS; step++) {
            float distance = (float)(step * world->size.y) / 6;
            float ground =
                tiled_ground(world, vec3_muladd(eye, VEC3(sinf(yaw), 0, cosf(yaw)), -distance));
            float slope = (ground - eye.y) / distance;
            seen += slope > skyline && ground > (float)world->sea_level;
            if (slope > 0.15f) /* a wall in the way */
                seen -= 2;
            skyline = max_float(skyline, slope);
        }
    }
    return seen;
}

islet_camera camera_over_tiles(const islet_world *world, float fov) {
    vec3s size = cell_to_vec3(world->size), best = {0};
    float sea = (float)world->sea_level, room = 4 + 0.2f * (size.y - sea);
    int most = INT_MIN;
    for (int i = 0; i < VIEWPOINTS * VIEWPOINTS; i++) {
        int across = i % VIEWPOINTS, down = i / VIEWPOINTS;
        vec3s eye = VEC3(size.x * ((float)across + 0.5f) / VIEWPOINTS, mix(sea, size.y, 0.7f) + 4,
                         size.z * ((float)down + 0.5f) / VIEWPOINTS);
        float lift = max_float(tiled_ground(world, eye) + room - eye.y, 0);
        eye.y += lift;
        int score = land_in_sight(world, eye) - (lift > 0) * SIGHT_LINES * SIGHT_STEPS;
        if (score > most) {
            most = score;
            best = eye;
        }
    }
    islet_camera back = camera_at((orbit_pose){best, TILES_YAW, TILES_PITCH, -TILES_DISTANCE}, fov);
    return (islet_camera){{best.x, best.y, best.z}, {back.eye[0], back.eye[1], back.eye[2]}, fov};
}
