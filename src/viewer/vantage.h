/* Where a walk starts: on open ground, facing a view. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

typedef struct vantage {
    vec3s feet;
    float yaw; /* as an orbit_pose's */
} vantage;

/* The best that is near `wanted`, or `wanted` itself if the world has no dry ground. */
vantage vantage_near(const islet_world *world, vantage wanted);
