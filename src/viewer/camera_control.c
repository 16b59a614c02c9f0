/* Moves the camera from a frame's input. Everything eases by half-lives, so the frame rate does not
 * change how it feels. */
#include "viewer/camera_control.h"

#include "scene/tiling.h"
#include "viewer/vantage.h"

static const float IDLE_TURN = 0.06f;                /* radians a second */
static const float TURN_PER_DRAG = 3.2f;             /* radians for each window height */
static const float KEY_DRAG = 0.4f, KEY_NOTCHES = 8; /* a second, while a key is held */
static const float STEEPEST = 1.55f;
static const float HEADROOM = 1.5f, LONGEST_DROP = 24;
static const float LOOK_AHEAD = 5;     /* seconds */
static const float CEILING = 600;      /* over a tiled world */
static const float WALKING_FOV = 1.5f; /* times the usual */

camera_control camera_control_start(const islet_world *world, const islet_camera *camera) {
    islet_camera framing = camera_framing(world, 16.0f / 9, camera->fov);
    orbit_pose pose = camera_pose(camera);
    return (camera_control){.pose = pose,
                            .fov = camera->fov,
                            .wanted_distance = pose.distance,
                            .home = camera_pose(&framing)};
}

camera_control camera_control_start_wrapped(const islet_world *world, float fov) {
    islet_camera camera = camera_over_tiles(world, fov);
    camera_control self = camera_control_start(world, &camera);
    self.mode = CAMERA_FLY;
    self.wrapped = true;
    return self;
}

static bool moves_by_itself(const camera_control *self) {
    return !self->touched && !self->is_paused;
}

/* The share of the way that something with this half-life goes in this time. */
static float eased(float seconds, float half_life) {
    return 1 - exp2f(-seconds / half_life);
}

/* The highest of the sea and the columns within a voxel of a point. */
static float ground_near(const camera_control *self, const islet_world *world, vec3s point) {
    int top = world->sea_level;
    region columns =
        region_grow(region_of_cell(CELL(floor_to_int(point.x), 0, floor_to_int(point.z))), 1);
    columns.min.y = 0;
    columns.max.y = 1;
    FOR_EACH_CELL (at, columns) {
        cell column = self->wrapped ? tiled_cell(world, at) : at;
        top = max_int(top, islet_world_ground(world, column.x, column.z));
    }
    return (float)top;
}

static float axis_of(unsigned moves, unsigned positive, unsigned negative) {
    return (float)((moves & positive) != 0) - (float)((moves & negative) != 0);
}

/* ---- Orbiting ---- */

static void turn(camera_control *self, drag hand, float seconds) {
    float yaw = -hand.x * TURN_PER_DRAG, pitch = hand.y * TURN_PER_DRAG;
    if (hand.held || yaw != 0 || pitch != 0) {
        float recent = eased(seconds, 0.03f), per_second = 1 / max_float(seconds, 1e-3f);
        self->yaw_rate = mix(self->yaw_rate, clamp(yaw * per_second, -6, 6), recent);
        self->pitch_rate = mix(self->pitch_rate, clamp(pitch * per_second, -2, 2), recent);
    } else {
        yaw = (moves_by_itself(self) ? IDLE_TURN : self->yaw_rate) * seconds;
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
static void pan(camera_control *self, const islet_world *world, drag hand) {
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

/* What shows at a point of the screen: a voxel, or else the sea or the target's level. */
static bool point_seen(const camera_control *self, const islet_world *world, const camera_input *in,
                       vec3s *point) {
    islet_camera camera = camera_control_view(self);
    pinhole view = pinhole_for(&camera, (int)(1000 * in->aspect), 1000);
    vec3s way = glms_vec3_normalize(pinhole_ray(&view, in->toward.x, in->toward.y));
    float level = world->sea_level > 0 ? (float)world->sea_level : self->pose.target.y;
    float distance = way.y < 0 && view.eye.y > level ? (level - view.eye.y) / way.y : INFINITY;
    islet_hit hit;
    if (islet_world_cast(world, view.eye.raw, way.raw, distance, &hit))
        distance = hit.distance;
    *point = vec3_muladd(view.eye, way, distance);
    return distance < 4 * self->pose.distance;
}

/* Scaling the eye and the target about a point leaves that point still on the screen. Going out
 * drifts back to the middle of the world. */
static void aim_zoom(camera_control *self, const islet_world *world, const camera_input *in,
                     float notches) {
    float before = self->wanted_distance, home = self->home.distance;
    float after = clamp(before * powf(ZOOM_PER_NOTCH, notches), 4, 4 * home);
    vec3s target = glms_vec3_add(self->pose.target, self->glide), point, shift = {0};
    self->wanted_distance = after;
    if (after > before && before < home && after > 0.5f * home)
        shift = glms_vec3_scale(glms_vec3_sub(self->home.target, target),
                                min_float((after - before) / (home - before), 1));
    else if (after < before && point_seen(self, world, in, &point))
        shift = glms_vec3_scale(glms_vec3_sub(point, target), 1 - after / before);
    target = glms_vec3_add(target, shift);
    for (int axis = 0; axis < 3; axis += 2)
        target.raw[axis] = clamp(target.raw[axis], 0, (float)world->size.axis[axis]);
    self->glide = glms_vec3_sub(target, self->pose.target);
    self->follows_ground = false;
}

static void zoom(camera_control *self, const islet_world *world, const camera_input *in,
                 float seconds) {
    orbit_pose *pose = &self->pose;
    float notches = in->zoom + KEY_NOTCHES * seconds * axis_of(in->moves, MOVE_IN, MOVE_OUT);
    if (notches != 0)
        aim_zoom(self, world, in, notches);
    float share = eased(seconds, self->is_approaching ? 0.1f : 0.05f);
    pose->distance = mix(pose->distance, self->wanted_distance, share);
    pose->target = vec3_muladd(pose->target, self->glide, share);
    self->glide = glms_vec3_scale(self->glide, 1 - share);
    self->is_approaching &= notches == 0;
    if (self->follows_ground && world->sea_level > 0) {
        float far = min_float(pose->distance / self->home.distance, 1);
        float height = mix(ground_near(self, world, pose->target), self->home.target.y, far);
        pose->target.y = mix(pose->target.y, height, eased(seconds, 0.15f));
    }
}

void camera_control_approach(camera_control *self, vec3s point) {
    float distance = glms_vec3_distance(vec3_from(camera_control_view(self).eye), point);
    self->wanted_distance = max_float(min_float(distance, self->wanted_distance) / 2.5f, 12);
    self->glide = glms_vec3_sub(point, self->pose.target);
    self->touched = self->is_approaching = true;
    self->follows_ground = false;
}

/* Rises at once and sinks gently, so that trees do not shake the camera. */
static void clear_ground(camera_control *self, const islet_world *world, float seconds) {
    vec3s eye = vec3_from(camera_at(self->pose, self->fov).eye);
    float needed = max_float(ground_near(self, world, eye) + HEADROOM - eye.y, 0);
    self->lift = max_float(needed, mix(self->lift, needed, eased(seconds, 0.3f)));
}

/* Arrows turn it as a drag would, and with Shift they pan. */
static void orbit(camera_control *self, const islet_world *world, camera_input in, float seconds) {
    float right = axis_of(in.moves, MOVE_RIGHT, MOVE_LEFT),
          up = axis_of(in.moves, MOVE_FORWARD, MOVE_BACK);
    drag *hand = in.moves & MOVE_FAST ? &in.pan : &in.turn;
    if (in.moves & MOVE_ARROW) {
        hand->x -= right * KEY_DRAG * seconds;
        hand->y += up * KEY_DRAG * seconds * (hand == &in.pan ? 1 : 0.6f);
    }
    self->touched |= in.moves & (MOVE_ARROW | MOVE_IN | MOVE_OUT);
    self->pose.yaw += in.twist;
    turn(self, in.turn, seconds);
    if (in.moves & MOVE_ARROW) /* a key stops dead, so that one can aim with it */
        self->yaw_rate = self->pitch_rate = 0;
    pan(self, world, in.pan);
    zoom(self, world, &in, seconds);
    clear_ground(self, world, seconds);
}

/* ---- Flying and walking ---- */

/* Puts the eye there, and turns it by any drag. */
static void look_from(camera_control *self, vec3s eye, const camera_input *in) {
    orbit_pose *pose = &self->pose;
    float per_drag = 1.5f * glm_rad(self->fov);
    pose->yaw -= (in->turn.x + in->pan.x) * per_drag;
    pose->pitch = clamp(pose->pitch + (in->turn.y + in->pan.y) * per_drag, -STEEPEST, STEEPEST);
    vec3s turned_eye = vec3_from(camera_at(*pose, self->fov).eye);
    pose->target = glms_vec3_add(pose->target, glms_vec3_sub(eye, turned_eye));
}

/* The height that clears the next few seconds' ground, by less the farther off that is. */
static float cruising_height(const islet_world *world, vec3s eye, vec3s velocity) {
    float relief = (float)(world->size.y - world->sea_level);
    float height = (float)world->sea_level + 0.45f * relief;
    for (int i = 0; i <= 32; i++) {
        float ahead = (float)i / 32;
        float ground = tiled_ground(world, vec3_muladd(eye, velocity, ahead * LOOK_AHEAD));
        height = max_float(height, ground + (6 + 0.2f * relief) * (1 - ahead));
    }
    return height;
}

/* Straight ahead, rising and sinking with the land on a damped spring. */
static vec3s cruise(camera_control *self, const islet_world *world, vec3s eye, float speed,
                    float seconds) {
    vec3s velocity = VEC3(-speed * sinf(self->pose.yaw), 0, -speed * cosf(self->pose.yaw));
    float gap = cruising_height(world, eye, velocity) - eye.y;
    self->climb = mix(self->climb, gap * (gap > 0 ? 0.9f : 0.25f), eased(seconds, 0.3f));
    velocity.y = self->climb;
    return vec3_muladd(eye, velocity, seconds);
}

/* Above the ground, below where the land would be a disc in the haze, and near the origin. */
static vec3s keep_over_tiles(const camera_control *self, const islet_world *world, vec3s eye) {
    eye.y = clamp(eye.y, ground_near(self, world, eye) + HEADROOM, (float)world->size.y + CEILING);
    return glms_vec3_add(eye, tiled_origin_shift(world, eye));
}

static void fly(camera_control *self, const islet_world *world, const camera_input *in,
                float seconds) {
    islet_camera camera = camera_control_view(self);
    pinhole view = pinhole_for(&camera, 1, 1);
    vec3s push = VEC3(0, axis_of(in->moves, MOVE_UP, MOVE_DOWN), 0);
    push = vec3_muladd(push, view.forward, axis_of(in->moves, MOVE_FORWARD, MOVE_BACK));
    push = vec3_muladd(push, view.right, axis_of(in->moves, MOVE_RIGHT, MOVE_LEFT));
    float speed = 2 * sqrtf(self->home.distance) * (in->moves & MOVE_FAST ? 4.0f : 1.0f);
    vec3s eye = vec3_muladd(view.eye, push, speed * seconds);
    self->touched |= self->wrapped && in->moves != 0;
    if (self->wrapped && moves_by_itself(self))
        eye = cruise(self, world, eye, 0.6f * speed, seconds);
    eye = self->wrapped ? keep_over_tiles(self, world, eye) : glms_vec3_clamp(eye, -1e5f, 1e5f);
    if (world->sea_level > 0)
        eye.y = max_float(eye.y, (float)world->sea_level + 0.5f);
    look_from(self, eye, in);
}

static void walk(camera_control *self, const islet_world *world, const camera_input *in,
                 float seconds) {
    float ahead = axis_of(in->moves, MOVE_FORWARD, MOVE_BACK);
    float across = axis_of(in->moves, MOVE_RIGHT, MOVE_LEFT);
    float length = max_float(hypotf(ahead, across), 1);
    float sine = sinf(self->pose.yaw) / length, cosine = cosf(self->pose.yaw) / length;
    islet_stride wish = {across * cosine - ahead * sine, -across * sine - ahead * cosine,
                         in->moves & MOVE_FAST, in->moves & MOVE_JUMP};
    islet_character_move(&self->walker, world, wish, seconds, NULL);
    look_from(self, vec3_from(self->walker.eye), in);
}

/* Just below an eye that is low, and else near what it looks at. Feet that are in the ground rise
 * out of it. */
static vantage place_to_stand(const islet_world *world, const pinhole *view, float yaw) {
    islet_hit hit;
    if (islet_world_cast(world, view->eye.raw, (float[]){0, -1, 0}, LONGEST_DROP, &hit))
        return (vantage){
            vec3_muladd(view->eye, VEC3(0, -1, 0),
                        min_float(hit.distance, islet_character_at(view->eye.raw).height) - 0.01f),
            yaw};
    if (!pinhole_pick(view, world, 0, 0, &hit))
        hit = (islet_hit){.voxel = {world->size.x / 2, 0, world->size.z / 2}};
    int x = hit.voxel[0], z = hit.voxel[2];
    vec3s feet = VEC3((float)x + 0.5f, (float)islet_world_ground(world, x, z), (float)z + 0.5f);
    return vantage_near(world, (vantage){feet, yaw});
}

/* The wheel or a pinch stands in for a key that is held for a moment. */
static unsigned take_thrust(camera_control *self, float notches, float seconds) {
    float thrust = clamp(self->thrust + 0.2f * notches, -1, 1);
    self->thrust = thrust - clamp(thrust, -seconds, seconds);
    return thrust > 0 ? MOVE_FORWARD : thrust < 0 ? MOVE_BACK : 0;
}

void camera_control_update(camera_control *self, const islet_world *world, const camera_input *in,
                           float seconds) {
    self->touched |= in->turn.held || in->pan.held || in->zoom != 0 || in->turn.x != 0 ||
                     in->turn.y != 0 || in->pan.x != 0 || in->pan.y != 0;
    if (self->mode == CAMERA_ORBIT) {
        orbit(self, world, *in, seconds);
        return;
    }
    camera_input pushed = *in;
    pushed.moves |= take_thrust(self, in->zoom, seconds);
    if (self->mode == CAMERA_FLY)
        fly(self, world, &pushed, seconds);
    else
        walk(self, world, &pushed, seconds);
}

/* Only flying crosses the seams, so the other modes start from the same place in the first tile. */
static void return_to_first_tile(camera_control *self, const islet_world *world) {
    islet_camera camera = camera_control_view(self);
    for (int axis = 0; axis < 3; axis += 2) {
        float side = (float)world->size.axis[axis];
        self->pose.target.raw[axis] -= side * floorf(camera.eye[axis] / side);
    }
}

void camera_control_switch_mode(camera_control *self, const islet_world *world) {
    if (self->wrapped && self->mode == CAMERA_FLY)
        return_to_first_tile(self, world);
    islet_camera camera = camera_control_view(self);
    *self = (camera_control){.mode = self->mode == CAMERA_WALK ? CAMERA_ORBIT : self->mode + 1,
                             .pose = camera_pose(&camera),
                             .fov = self->fov,
                             .touched = true,
                             .home = self->home,
                             .wrapped = self->wrapped};
    self->wanted_distance = self->pose.distance;
    if (self->mode == CAMERA_WALK) {
        pinhole view = pinhole_for(&camera, 1, 1);
        vantage start = place_to_stand(world, &view, self->pose.yaw);
        self->walker = islet_character_at(start.feet.raw);
        self->pose.yaw = start.yaw;
        self->pose.distance = LONGEST_DROP;
        self->pose.pitch = clamp(self->pose.pitch, -0.1f, 0);
        look_from(self, vec3_from(self->walker.eye), &(camera_input){0});
    }
    if (self->mode == CAMERA_ORBIT) { /* back away from where the walker stood */
        self->pose = (orbit_pose){vec3_from(camera.eye), self->pose.yaw, self->home.pitch, 4};
        self->wanted_distance = 2 * LONGEST_DROP;
    }
}

islet_camera camera_control_view(const camera_control *self) {
    float fov = self->mode == CAMERA_WALK
                    ? max_float(min_float(WALKING_FOV * self->fov, 90), self->fov)
                    : self->fov;
    islet_camera camera = camera_at(self->pose, fov);
    camera.eye[1] += self->lift;
    return camera;
}
