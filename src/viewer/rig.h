/* The viewer's camera: it orbits, flies or walks. */
#pragma once

#include "platform/input.h"
#include "scene/camera.h"
#include "sim/character.h"

typedef enum rig_mode { RIG_ORBIT, RIG_FLY, RIG_WALK } rig_mode;

typedef struct rig {
    rig_mode mode;
    orbit_pose pose;
    float fov;
    bool touched;               /* until then it turns, or cruises, by itself */
    float yaw_rate, pitch_rate; /* radians a second, left over from a drag */
    float wanted_distance;      /* the wheel sets it, and the camera eases there */
    bool follows_ground;        /* once zoomed or panned, the target settles toward the ground */
    orbit_pose home;            /* the world's default framing */
    float lift;                 /* how far the eye is raised to clear the ground */
    bool wrapped;               /* over a tiled world */
    float climb;                /* voxels a second, while cruising */
    walker body;
} rig;

rig rig_start(const islet_world *world, const islet_camera *camera);

/* Flying over a tiled world. It cruises ahead until steered, and stays above the ground. */
rig rig_start_wrapped(const islet_world *world, float fov);

void rig_update(rig *self, const islet_world *world, const input *in, float seconds);

/* Takes the next mode. Flying keeps the picture as it is. Walking starts from the eye if that is
 * near the ground, else from the place looked at. */
void rig_switch_mode(rig *self, const islet_world *world);

islet_camera rig_camera(const rig *self);
