#include "viewer/rig.h"

static const float IDLE_TURN = 0.06f;    /* radians a second */
static const float TURN_PER_DRAG = 3.2f; /* radians for each window height */
static const float STEEPEST = 1.55f;
static const float HEADROOM = 1.5f, LONGEST_DROP = 24;
static const float WALKING_FOV = 1.5f; /* times the usual */

rig rig_start(const islet_world *world, const islet_camera *camera) {
    islet_camera framing = camera_framing(world, 16.0f / 9, camera->fov);
    orbit_pose pose = camera_pose(camera);
    return (rig){.pose = pose,
                 .fov = camera->fov,
                 .wanted_distance = pose.distance,
                 .home = camera_pose(&framing)};
}

/* The share of the way that something with this half-life goes in this time. */
static float eased(float seconds, float half_life) {
    return 1 - exp2f(-seconds / half_life);
}

/* The highest of the sea and the columns within a voxel of a point. */
static float ground_near(const islet_world *world, vec3s point) {
    int top = world->sea_level;
    region columns =
        region_grow(region_of_cell(CELL(floor_to_int(point.x), 0, floor_to_int(point.z))), 1);
    columns.min.y = 0, columns.max.y = 1;
    FOR_EACH_CELL (at, columns)
        top = max_int(top, world_column_top(world, at.x, at.z));
    return (float)top;
}

/* ---- Orbiting ---- */

static void turn(rig *self, drag hand, float seconds) {
    float yaw = -hand.x * TURN_PER_DRAG, pitch = hand.y * TURN_PER_DRAG;
    if (hand.held || yaw != 0 || pitch != 0) {
        float recent = eased(seconds, 0.03f), per_second = 1 / max_float(seconds, 1e-3f);
        self->yaw_rate = mix(self->yaw_rate, clamp(yaw * per_second, -6, 6), recent);
        self->pitch_rate = mix(self->pitch_rate, clamp(pitch * per_second, -2, 2), recent);
    } else {
        yaw = (self->touched ? self->yaw_rate : IDLE_TURN) * seconds;
        pitch = self->pitch_rate * seconds;
        self->yaw_rate *= 1 - eased(seconds, 0.25f);
        self->pitch_rate *= 1 - eased(seconds, 0.1f);
    }
    self->pose.yaw = remainderf(self->pose.yaw + yaw, 2 * PI);
    if (pitch != 0)
        self->pose.pitch =
            clamp(self->pose.pitch + pitch, min_float(self->pose.pitch, 0.02f), STEEPEST);
}

/* The ground follows the hand. */
static void pan(rig *self, const islet_world *world, drag hand) {
    if (hand.x == 0 && hand.y == 0)
        return;
    orbit_pose *pose = &self->pose;
    float reach = 2 * pose->distance * tanf(glm_rad(self->fov) / 2);
    float across = -hand.x * reach, along = -hand.y * reach / max_float(sinf(pose->pitch), 0.4f);
    float sine = sinf(pose->yaw), cosine = cosf(pose->yaw);
    pose->target.x =
        clamp(pose->target.x + across * cosine + along * sine, 0, (float)world->size.x);
    pose->target.z =
        clamp(pose->target.z - across * sine + along * cosine, 0, (float)world->size.z);
    self->follows_ground = true;
}

static void zoom(rig *self, const islet_world *world, float wheel, float seconds) {
    orbit_pose *pose = &self->pose;
    if (wheel != 0) {
        self->wanted_distance =
            clamp(self->wanted_distance * powf(0.85f, wheel), 4, 4 * self->home.distance);
        self->follows_ground = true;
    }
    pose->distance = mix(pose->distance, self->wanted_distance, eased(seconds, 0.05f));
    if (self->follows_ground && world->sea_level > 0) {
        float far = min_float(pose->distance / self->home.distance, 1);
        float height = mix(ground_near(world, pose->target), self->home.target.y, far);
        pose->target.y = mix(pose->target.y, height, eased(seconds, 0.15f));
    }
}

/* Rises at once and sinks gently, so that trees do not shake the camera. */
static void clear_ground(rig *self, const islet_world *world, float seconds) {
    vec3s eye = vec3_from(camera_at(self->pose, self->fov).eye);
    float needed = max_float(ground_near(world, eye) + HEADROOM - eye.y, 0);
    self->lift = max_float(needed, mix(self->lift, needed, eased(seconds, 0.3f)));
}

/* ---- Flying and walking ---- */

static float axis_of(unsigned moves, unsigned positive, unsigned negative) {
    return (float)((moves & positive) != 0) - (float)((moves & negative) != 0);
}

/* Puts the eye there, and turns it by any drag. */
static void look_from(rig *self, vec3s eye, const input *in) {
    orbit_pose *pose = &self->pose;
    float per_drag = 1.5f * glm_rad(self->fov);
    pose->yaw -= (in->left.x + in->right.x) * per_drag;
    pose->pitch = clamp(pose->pitch + (in->left.y + in->right.y) * per_drag, -STEEPEST, STEEPEST);
    vec3s turned_eye = vec3_from(camera_at(*pose, self->fov).eye);
    pose->target = glms_vec3_add(pose->target, glms_vec3_sub(eye, turned_eye));
}

static void fly(rig *self, const islet_world *world, const input *in, float seconds) {
    islet_camera camera = rig_camera(self);
    lens view = lens_for(&camera, 1, 1);
    vec3s push = VEC3(0, axis_of(in->moves, MOVE_UP, MOVE_DOWN), 0);
    push = vec3_step(push, view.forward, axis_of(in->moves, MOVE_FORWARD, MOVE_BACK));
    push = vec3_step(push, view.right, axis_of(in->moves, MOVE_RIGHT, MOVE_LEFT));
    float speed = 2 * sqrtf(self->home.distance) * (in->moves & MOVE_FAST ? 4.0f : 1.0f);
    vec3s eye = vec3_step(view.eye, push, speed * seconds);
    eye = glms_vec3_clamp(eye, -1e5f, 1e5f);
    if (world->sea_level > 0)
        eye.y = max_float(eye.y, (float)world->sea_level + 0.5f);
    look_from(self, eye, in);
}

static void walk(rig *self, const islet_world *world, const input *in, float seconds) {
    float ahead = axis_of(in->moves, MOVE_FORWARD, MOVE_BACK);
    float across = axis_of(in->moves, MOVE_RIGHT, MOVE_LEFT);
    float length = max_float(hypotf(ahead, across), 1);
    float sine = sinf(self->pose.yaw) / length, cosine = cosf(self->pose.yaw) / length;
    stride wish = {across * cosine - ahead * sine, -across * sine - ahead * cosine,
                   in->moves & MOVE_FAST, in->moves & MOVE_JUMP};
    walker_move(&self->body, world, wish, seconds);
    look_from(self, walker_eye(&self->body), in);
}

/* Feet that are in the ground rise out of it. */
static vec3s place_to_stand(const islet_world *world, const lens *view) {
    islet_hit hit;
    if (islet_world_cast(world, view->eye.raw, (float[]){0, -1, 0}, LONGEST_DROP, &hit))
        return vec3_step(view->eye, VEC3(0, -1, 0), min_float(hit.distance, WALKER_HEIGHT) - 0.01f);
    if (!lens_pick(view, world, 0, 0, &hit))
        hit.voxel[0] = world->size.x / 2, hit.voxel[2] = world->size.z / 2;
    int x = hit.voxel[0], z = hit.voxel[2];
    return VEC3((float)x + 0.5f, (float)world_column_top(world, x, z), (float)z + 0.5f);
}

void rig_update(rig *self, const islet_world *world, const input *in, float seconds) {
    self->touched |= in->left.held || in->right.held || in->wheel != 0 || in->left.x != 0 ||
                     in->left.y != 0 || in->right.x != 0 || in->right.y != 0;
    if (self->mode != RIG_ORBIT) {
        (self->mode == RIG_FLY ? fly : walk)(self, world, in, seconds);
        return;
    }
    turn(self, in->left, seconds);
    pan(self, world, in->right);
    zoom(self, world, in->wheel, seconds);
    clear_ground(self, world, seconds);
}

void rig_switch_mode(rig *self, const islet_world *world) {
    islet_camera camera = rig_camera(self);
    *self = (rig){.mode = self->mode == RIG_WALK ? RIG_ORBIT : self->mode + 1,
                  .pose = camera_pose(&camera),
                  .fov = self->fov,
                  .touched = true,
                  .home = self->home};
    self->wanted_distance = self->pose.distance;
    if (self->mode == RIG_WALK) {
        lens view = lens_for(&camera, 1, 1);
        self->body.feet = place_to_stand(world, &view);
        self->pose.distance = LONGEST_DROP;
        self->pose.pitch = clamp(self->pose.pitch, -0.1f, 0.1f);
        look_from(self, walker_eye(&self->body), &(input){0});
    }
    if (self->mode == RIG_ORBIT) { /* back away from where the walker stood */
        self->pose = (orbit_pose){vec3_from(camera.eye), self->pose.yaw, self->home.pitch, 4};
        self->wanted_distance = 2 * LONGEST_DROP;
    }
}

islet_camera rig_camera(const rig *self) {
    float fov = self->mode == RIG_WALK
                    ? max_float(min_float(WALKING_FOV * self->fov, 90), self->fov)
                    : self->fov;
    islet_camera camera = camera_at(self->pose, fov);
    camera.eye[1] += self->lift;
    return camera;
}
