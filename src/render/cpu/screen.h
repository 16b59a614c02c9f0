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

screen screen_for(const pinhole *view, int width, int height);

/* A point's pixel coordinates times its depth, then its depth. */
vec3s screen_project(const screen *view, vec3s offset_from_eye);

/* Rows `top` up to `bottom` of the picture; the pointers are to row `top`. */
typedef struct canvas {
    uint32_t *pixels; /* with their opacity multiplied in */
    float *depths;    /* of the terrain, even under water; FAR_AWAY for none */
    int top, bottom;
} canvas;

#define FAR_AWAY 1e20f
