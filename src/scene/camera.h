/* The pinhole camera that every renderer shares. It never rolls, so the horizon is always level. */
#pragma once

#include "base/vec.h"
#include "world/cell_points.h"
#include "world/world.h"

/* The ray through the screen point (x, y), each from -1 to 1 with y up, is
 * forward + right * x * spread_x + up * y * spread_y. */
typedef struct pinhole {
    vec3s eye;
    vec3s forward, right, up; /* unit length */
    float spread_x, spread_y;
} pinhole;

/* How wide a pixel is at a depth of 1, in a picture that is `height` pixels high. */
static inline float pixel_angle_of(const pinhole *view, int height) {
    return 2 * view->spread_y / (float)height;
}

bool camera_check(const islet_camera *camera, islet_error *error);
pinhole pinhole_for(const islet_camera *camera, int width, int height);

/* Not of unit length: its part along `forward` is 1. */
vec3s pinhole_ray(const pinhole *view, float x, float y);

/* The voxel that shows at a screen point. */
bool pinhole_pick(const pinhole *view, const islet_world *world, float x, float y, islet_hit *hit);

/* The screen y of the horizon, held between -2 and 2. */
float pinhole_horizon(const pinhole *view);

/* A camera as an angle on a point. Yaw 0 looks north; a positive pitch looks down. In radians. */
typedef struct orbit_pose {
    vec3s target;
    float yaw, pitch, distance;
} orbit_pose;

islet_camera camera_at(orbit_pose pose, float fov);
orbit_pose camera_pose(const islet_camera *camera);

/* The whole world, well framed. `aspect` is width over height. */
islet_camera camera_framing(const islet_world *world, float aspect, float fov);

/* The whole world, as it fits an orthographic picture from the isometric angle. */
islet_camera camera_isometric(const islet_world *world, float aspect);

/* Low over a tiled world, looking ahead from where the most land shows. */
islet_camera camera_over_tiles(const islet_world *world, float fov);

enum { DEFAULT_FOV = 45 };
