/* Aiming: from a point of the screen to a place in the world, and back. */
#pragma once

#include "scene/camera.h"
#include "ui/overlay.h"
#include "viewer/input.h"
#include "viewer/viewer.h"

/* The face of a voxel. Tools that build also aim at the sea's surface and at the bare floor, as the
 * top of a voxel that is not there, and a little way beyond the world's edge. */
typedef struct aim_target {
    cell voxel, normal;
    bool is_land; /* and not the open sea, or outside the world */
} aim_target;

bool aim_at(const viewer *app, screen_point at, aim_target *found);

/* The axis that a face looks along. */
static inline int target_axis(aim_target face) {
    return face.normal.x != 0 ? 0 : face.normal.z != 0 ? 2 : 1;
}

/* The voxel under a point of the screen, in the plane of a target's face and on its solid side. */
bool aim_in_plane(const viewer *app, screen_point at, aim_target face, cell *found);

/* The same in the upright plane through a voxel that faces the eye. */
bool aim_upright(const viewer *app, screen_point at, cell through, cell *found);

/* In the frame's pixels; then the depth, which is above 0 in front of the eye. */
vec3s pixel_of_point(const viewer *app, const pinhole *view, vec3s point);
ui_point pixel_of_aim(const viewer *app, screen_point at);
