/* The viewer's camera: it orbits or it flies. */
#pragma once

#include "platform/input.h"
#include "render/camera.h"

typedef enum rig_mode { RIG_ORBIT, RIG_FLY } rig_mode;

typedef struct rig {
    rig_mode mode;
    orbit_pose pose;
    float fov;
    bool touched;               /* until then it turns by itself */
    float yaw_rate, pitch_rate; /* radians a second, left over from a drag */
    float wanted_distance;      /* the wheel sets it, and the camera eases there */
    bool follows_ground;        /* once zoomed or panned, the target settles toward the ground */
    orbit_pose home;            /* the world's default framing */
    float lift;                 /* how far the eye is raised to clear the ground */
} rig;

rig rig_start(const islet_world *world, const islet_camera *camera);
void rig_update(rig *self, const islet_world *world, const input *in, float seconds);

/* Keeps the picture as it is. */
void rig_switch_mode(rig *self);

islet_camera rig_camera(const rig *self);
