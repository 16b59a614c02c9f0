/* The camera as rays through pixels, and the rows that a CPU renderer draws into. */
#pragma once

#include "scene/camera.h"

/* The ray through the middle of pixel (x, y) is corner + across * x + down * y. Its part along
 * `forward` is 1, so a time along it is a depth. */
typedef struct screen {
    vec3s eye, forward;
    vec3s corner, across, down;
    float pixel_angle; /* the length of `across` and of `down` */
    int width, height;
} screen;

static inline screen screen_for(const pinhole *view, int width, int height) {
    float pixel_angle = 2 * view->spread_y / (float)height;
    return (screen){
        .eye = view->eye,
        .forward = view->forward,
        .corner = pinhole_ray(view, 1 / (float)width - 1, 1 - 1 / (float)height),
        .across = glms_vec3_scale(view->right, pixel_angle),
        .down = glms_vec3_scale(view->up, -pixel_angle),
        .pixel_angle = pixel_angle,
        .width = width,
        .height = height,
    };
}

/* A point's pixel coordinates times its depth, then its depth. */
static inline vec3s screen_project(const screen *view, vec3s offset_from_eye) {
    float depth = glms_vec3_dot(offset_from_eye, view->forward);
    vec3s from_corner = vec3_muladd(offset_from_eye, view->corner, -depth);
    float scale = 1 / (view->pixel_angle * view->pixel_angle);
    return VEC3(glms_vec3_dot(from_corner, view->across) * scale,
                glms_vec3_dot(from_corner, view->down) * scale, depth);
}

/* Rows `top` up to `bottom` of the picture; the pointers are to row `top`. */
typedef struct canvas {
    uint32_t *pixels; /* with their opacity multiplied in */
    float *depths;    /* of the terrain, even under water; FAR_AWAY for none */
    int top, bottom;
} canvas;

#define FAR_AWAY 1e20f
