/* Someone on foot: an upright box that collides with the voxels as they are now. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

#define WALKER_HALF_WIDTH 0.3f
#define WALKER_HEIGHT 1.8f

typedef struct walker {
    vec3s feet, velocity;
    bool grounded;
    float eye_lag; /* how far the eye has still to rise after a step up */
} walker;

/* What they are trying to do. */
typedef struct stride {
    float east, south; /* a direction, no longer than 1 */
    bool running, jumping;
} stride;

/* Any length of time is taken in short steps, so no wall is too thin. */
void walker_move(walker *self, const islet_world *world, stride wish, float seconds);

vec3s walker_eye(const walker *self);
