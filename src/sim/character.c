/* A kinematic character controller: it moves along one axis at a time, steps up a block, and swims.
 */
#include "sim/character.h"

/* In voxels and seconds. At the fastest fall, a step is under half a voxel. */
static const float EYE_HEIGHT = 1.62f, PACE = 6, GRAVITY = 32, LEAP = 10.5f, FASTEST_FALL = 55;
static const float LONGEST_STEP = 1.0f / 120;
static const float DRAUGHT = 1.15f; /* how deep a swimmer's feet hang */
static const float SKIN = 0.002f;   /* more than a float's rounding in the largest world */

/* The voxels that the box overlaps. Below the world is a floor. */
static bool is_blocked(const islet_world *world, vec3s feet) {
    vec3s low = glms_vec3_sub(feet, VEC3(CHARACTER_HALF_WIDTH, 0, CHARACTER_HALF_WIDTH));
    vec3s high =
        glms_vec3_add(feet, VEC3(CHARACTER_HALF_WIDTH, CHARACTER_HEIGHT, CHARACTER_HALF_WIDTH));
    region box;
    for (int i = 0; i < 3; i++) {
        box.min.axis[i] = floor_to_int(low.raw[i]);
        box.max.axis[i] = floor_to_int(high.raw[i]) + 1;
    }
    FOR_EACH_CELL (at, box)
        if (at.y < 0 || world_get(world, at) != AIR)
            return true;
    return false;
}

static bool is_swimming(const character *self, const islet_world *world) {
    return world->sea_level > 0 && self->feet.y < (float)world->sea_level - 0.8f * DRAUGHT;
}

static void rise_to(character *self, float height) {
    self->eye_lag = min_float(self->eye_lag + height - self->feet.y, 1.2f);
    self->feet.y = height;
}

/* Up one block on foot, and from the water onto a bank one block high. */
static bool step_up(character *self, const islet_world *world, vec3s ahead) {
    float highest = is_swimming(self, world) ? (float)world->sea_level + 1
                    : self->grounded         ? self->feet.y + 1
                                             : 0;
    for (int level = floor_to_int(self->feet.y) + 1; (float)level <= highest + SKIN; level++) {
        ahead.y = (float)level;
        if (is_blocked(world, VEC3(self->feet.x, ahead.y, self->feet.z)))
            return false;
        if (!is_blocked(world, ahead)) {
            rise_to(self, ahead.y);
            self->feet = ahead;
            return true;
        }
    }
    return false;
}

static void move_level(character *self, const islet_world *world, int axis, float seconds) {
    vec3s ahead = self->feet;
    ahead.raw[axis] += self->velocity.raw[axis] * seconds;
    if (!is_blocked(world, ahead))
        self->feet = ahead;
    else if (!step_up(self, world, ahead))
        self->velocity.raw[axis] = 0;
}

static void move_upright(character *self, const islet_world *world, float seconds) {
    vec3s ahead = vec3_muladd(self->feet, VEC3(0, self->velocity.y, 0), seconds);
    bool blocked = is_blocked(world, ahead);
    self->grounded = blocked && self->velocity.y < 0;
    if (self->grounded)
        self->feet.y = floorf(self->feet.y);
    if (blocked)
        self->velocity.y = 0;
    else
        self->feet = ahead;
}

static void accelerate(character *self, const islet_world *world, character_input wish,
                       float seconds) {
    bool swimming = is_swimming(self, world);
    float pace = PACE * (wish.running ? 2.0f : 1.0f) * (swimming ? 0.6f : 1.0f);
    float grip = (self->grounded ? 14.0f : 4.0f) * seconds;
    vec3s *velocity = &self->velocity;
    velocity->x = mix(velocity->x, wish.east * pace, grip);
    velocity->z = mix(velocity->z, wish.south * pace, grip);
    float depth = (float)world->sea_level - DRAUGHT - self->feet.y;
    if (swimming)
        velocity->y = mix(velocity->y, min_float(6 * depth, 6), 40 * seconds);
    else
        velocity->y = max_float(velocity->y - GRAVITY * seconds, -FASTEST_FALL);
    if (wish.jumping && (self->grounded || (swimming && depth < 0.1f)))
        velocity->y = LEAP;
}

void character_move(character *self, const islet_world *world, character_input wish,
                    float seconds) {
    while (is_blocked(world, self->feet)) /* built on, or buried */
        rise_to(self, floorf(self->feet.y) + 1);
    int steps = (int)ceilf(seconds / LONGEST_STEP);
    for (int i = 0; i < steps; i++) {
        float step = seconds / (float)steps;
        accelerate(self, world, wish, step);
        move_level(self, world, 0, step);
        move_level(self, world, 2, step);
        move_upright(self, world, step);
        self->eye_lag *= 1 - 14 * step;
    }
}

vec3s character_eye(const character *self) {
    return glms_vec3_add(self->feet, VEC3(0, EYE_HEIGHT - self->eye_lag, 0));
}
