/* Someone on foot: an upright box that collides with the voxels as they are now. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

#define CHARACTER_HALF_WIDTH 0.3f
#define CHARACTER_HEIGHT 1.8f

typedef struct character {
    vec3s feet, velocity;
    bool grounded;
    float eye_lag; /* how far the eye has still to rise after a step up */
} character;

/* What they are trying to do. */
typedef struct character_input {
    float east, south; /* a direction, no longer than 1 */
    bool running, jumping;
} character_input;

/* Any length of time is taken in short steps, so no wall is too thin. */
void character_move(character *self, const islet_world *world, character_input wish, float seconds);

vec3s character_eye(const character *self);
