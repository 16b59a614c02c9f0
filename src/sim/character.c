/* A kinematic character controller: it moves along one axis at a time, steps up a block, and swims.
 */
#include "base/error.h"
#include "sim/liquids.h"
#include "sim/pose.h"

/* In voxels and seconds. At the fastest fall, a step is under half a voxel. */
static const float GRAVITY = 32, FASTEST_FALL = 55, LONGEST_STEP = 1.0f / 120;
static const float SKIN = 0.002f; /* more than a float's rounding in the largest world */

/* As shares of their height: where the eye is, and how deep a swimmer's feet hang. */
static const float EYE_LEVEL = 0.9f, DRAUGHT = 0.64f;

static void place_eye(islet_character *self) {
    for (int i = 0; i < 3; i++)
        self->eye[i] = self->feet[i] + (i == 1 ? EYE_LEVEL * self->height - self->eye_lag : 0);
}

islet_character islet_character_at(const float feet[3]) {
    islet_character made = {.feet = {feet[0], feet[1], feet[2]},
                            .width = 0.6f,
                            .height = 1.8f,
                            .pace = 6,
                            .leap = 10.5f};
    place_eye(&made);
    return made;
}

/* Whether their box overlaps any ground. Below the world is a floor. */
static bool is_blocked(const islet_character *self, const islet_world *world, vec3s feet) {
    float half = self->width / 2;
    region box = {cell_holding(glms_vec3_sub(feet, VEC3(half, 0, half))),
                  cell_holding(glms_vec3_add(feet, VEC3(half, self->height, half)))};
    box.max = cell_add(box.max, CELL(1, 1, 1));
    FOR_EACH_CELL (at, box)
        if (at.y < 0 || is_ground_at(world, at))
            return true;
    return false;
}

/* Of the sea, or of the lake that their feet are in; 0 for neither. */
static float water_round(const islet_character *self, const islet_world *world) {
    return (float)water_level(world, cell_holding(vec3_from(self->feet)), 0);
}

static bool is_swimming(const islet_character *self, const islet_world *world) {
    return self->feet[1] < water_round(self, world) - 0.8f * DRAUGHT * self->height;
}

static void rise_to(islet_character *self, float height) {
    self->eye_lag = min_float(self->eye_lag + height - self->feet[1], 1.2f);
    self->feet[1] = height;
}

/* Up one block on foot, and from the water onto a bank one block high. */
static bool step_up(islet_character *self, const islet_world *world, vec3s ahead) {
    float highest = is_swimming(self, world) ? water_round(self, world) + 1
                    : self->is_grounded      ? self->feet[1] + 1
                                             : 0;
    for (int level = floor_to_int(self->feet[1]) + 1; (float)level <= highest + SKIN; level++) {
        ahead.y = (float)level;
        if (is_blocked(self, world, VEC3(self->feet[0], ahead.y, self->feet[2])))
            return false;
        if (!is_blocked(self, world, ahead)) {
            rise_to(self, ahead.y);
            return true;
        }
    }
    return false;
}

static void move_level(islet_character *self, const islet_world *world, int axis, float seconds) {
    vec3s ahead = vec3_from(self->feet);
    ahead.raw[axis] += self->velocity[axis] * seconds;
    if (!is_blocked(self, world, ahead) || step_up(self, world, ahead))
        self->feet[axis] = ahead.raw[axis];
    else
        self->velocity[axis] = 0;
}

static void move_upright(islet_character *self, const islet_world *world, float seconds) {
    vec3s ahead = vec3_muladd(vec3_from(self->feet), VEC3(0, self->velocity[1], 0), seconds);
    bool blocked = is_blocked(self, world, ahead);
    self->is_grounded = blocked && self->velocity[1] < 0;
    if (self->is_grounded)
        self->feet[1] = floorf(self->feet[1]);
    if (blocked)
        self->velocity[1] = 0;
    else
        self->feet[1] = ahead.y;
}

static void accelerate(islet_character *self, const islet_world *world, islet_stride wish,
                       float seconds) {
    bool swimming = is_swimming(self, world);
    float pace = self->pace * (wish.running ? 2.0f : 1.0f) * (swimming ? 0.6f : 1.0f);
    float grip = (self->is_grounded ? 14.0f : 4.0f) * seconds;
    vec3s way = vec3_limited(VEC3(wish.east, 0, wish.south), 1);
    float *velocity = self->velocity;
    velocity[0] = mix(velocity[0], way.x * pace, grip);
    velocity[2] = mix(velocity[2], way.z * pace, grip);
    float depth = water_round(self, world) - DRAUGHT * self->height - self->feet[1];
    if (swimming)
        velocity[1] = mix(velocity[1], min_float(6 * depth, 6), 40 * seconds);
    else
        velocity[1] -= GRAVITY * seconds;
    if (wish.jumping && (self->is_grounded || (swimming && depth < 0.1f)))
        velocity[1] = self->leap;
    for (int i = 0; i < 3; i++)
        velocity[i] = clamp(velocity[i], -FASTEST_FALL, FASTEST_FALL);
}

static bool is_between(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool check_move(const islet_character *self, islet_stride stride, float seconds,
                       islet_error *error) {
    if (!is_in_range(self->feet) || !is_in_range(self->velocity) ||
        !is_in_range((float[]){stride.east, stride.south, self->eye_lag}))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a character's feet, velocity and stride must be within +/-%d", LARGEST_PART);
    if (!is_between(self->width, 0.1f, 32) || !is_between(self->height, 0.1f, 32) ||
        !is_between(self->pace, 0, 25) || !is_between(self->leap, 0, 50))
        return fail(error, ISLET_ERROR_LIMIT,
                    "a character's width and height are from 0.1 to 32, its pace from 0 to 25, and "
                    "its leap from 0 to 50");
    return is_between(seconds, 0, 60) ||
           fail(error, ISLET_ERROR_ARGUMENT, "a move of %g seconds is outside 0 to 60",
                (double)seconds);
}

bool islet_character_move(islet_character *character, const islet_world *world, islet_stride stride,
                          float seconds, islet_error *error) {
    if (!check_move(character, stride, seconds, error))
        return false;
    character->feet[1] = max_float(character->feet[1], 0);
    while (is_blocked(character, world, vec3_from(character->feet))) /* built on, or buried */
        rise_to(character, floorf(character->feet[1]) + 1);
    int steps = (int)ceilf(seconds / LONGEST_STEP);
    for (int i = 0; i < steps; i++) {
        float step = seconds / (float)steps;
        accelerate(character, world, stride, step);
        move_level(character, world, 0, step);
        move_level(character, world, 2, step);
        move_upright(character, world, step);
        character->eye_lag *= 1 - 14 * step;
    }
    place_eye(character);
    return true;
}
