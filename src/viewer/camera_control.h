/* The viewer's camera controller: it orbits, flies or walks. */
#pragma once

#include "scene/camera.h"
#include "viewer/input.h"

typedef enum camera_mode { CAMERA_ORBIT, CAMERA_FLY, CAMERA_WALK } camera_mode;

typedef struct camera_control {
    camera_mode mode;
    orbit_pose pose;
    float fov;
    bool touched;               /* until then it turns, or cruises, by itself */
    bool is_paused;             /* which stops that for the time being */
    float yaw_rate, pitch_rate; /* radians a second, left over from a drag */
    float wanted_distance;      /* the wheel sets it, and the camera eases there */
    vec3s glide;                /* how far the target has still to go, toward the cursor */
    bool is_approaching;        /* after a double click, which eases more slowly than the wheel */
    bool follows_ground;        /* once panned, the target settles toward the ground */
    orbit_pose home;            /* the world's default framing */
    float lift;                 /* how far the eye is raised to clear the ground */
    bool wrapped;               /* over a tiled world */
    float climb;                /* voxels a second, while cruising */
    float thrust;               /* seconds of going forward that the wheel has asked for */
    islet_character walker;
} camera_control;

camera_control camera_control_start(const islet_world *world, const islet_camera *camera);

/* Flying over a tiled world. It cruises ahead until steered, and stays above the ground. */
camera_control camera_control_start_wrapped(const islet_world *world, float fov);

void camera_control_update(camera_control *self, const islet_world *world, const camera_input *in,
                           float seconds);

/* Takes the next mode. Flying keeps the picture as it is. Walking starts from the eye if that is
 * near the ground, else from the place looked at. */
void camera_control_switch_mode(camera_control *self, const islet_world *world);

/* While orbiting, closes in on a point and makes it the middle of the picture. */
void camera_control_approach(camera_control *self, vec3s point);

islet_camera camera_control_view(const camera_control *self);
