/* Raster space for the CPU renderers: the camera as rays through pixels, and the bands of rows that
 * they draw into. */
#pragma once

#include "scene/camera.h"

/* The ray through the middle of pixel (x, y) is corner + across * x + down * y. Its part along
 * `forward` is 1, so a time along it is a depth. */
typedef struct raster_camera {
    vec3s eye, forward;
    vec3s corner, across, down;
    float pixel_angle; /* the length of `across` and of `down` */
    int width, height;
} raster_camera;

static inline raster_camera raster_camera_for(const pinhole *view, int width, int height) {
    float pixel_angle = pixel_angle_of(view, height);
    return (raster_camera){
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

static inline vec3s raster_ray(const raster_camera *camera, float x, float y) {
    return vec3_muladd(vec3_muladd(camera->corner, camera->down, y), camera->across, x);
}

/* Homogeneous: a point's pixel coordinates times its depth, then its depth. */
static inline vec3s raster_project(const raster_camera *camera, vec3s offset_from_eye) {
    float depth = glms_vec3_dot(offset_from_eye, camera->forward);
    vec3s from_corner = vec3_muladd(offset_from_eye, camera->corner, -depth);
    float scale = 1 / (camera->pixel_angle * camera->pixel_angle);
    return VEC3(glms_vec3_dot(from_corner, camera->across) * scale,
                glms_vec3_dot(from_corner, camera->down) * scale, depth);
}

/* In pixels, without `right` and `bottom`. */
typedef struct pixel_rectangle {
    int left, top, right, bottom;
} pixel_rectangle;

static inline bool rectangle_is_empty(pixel_rectangle bounds) {
    return bounds.left >= bounds.right || bounds.top >= bounds.bottom;
}

static inline pixel_rectangle rectangle_in_rows(pixel_rectangle bounds, int top, int bottom) {
    return (pixel_rectangle){bounds.left, max_int(bounds.top, top), bounds.right,
                             min_int(bounds.bottom, bottom)};
}

static inline pixel_rectangle rectangle_union(pixel_rectangle a, pixel_rectangle b) {
    if (rectangle_is_empty(a) || rectangle_is_empty(b))
        return rectangle_is_empty(a) ? b : a;
    return (pixel_rectangle){min_int(a.left, b.left), min_int(a.top, b.top),
                             max_int(a.right, b.right), max_int(a.bottom, b.bottom)};
}

/* The land that the sea reflects, as an eye beneath it sees it. */
typedef struct sea_mirror {
    const uint32_t *pixels; /* with premultiplied alpha; NULL for no reflection */
    raster_camera camera;
} sea_mirror;

/* Rows `top` up to `bottom` of the picture; the pointers are to row `top`. */
typedef struct pixel_band {
    uint32_t *pixels; /* with premultiplied alpha */
    float *depths;    /* of the terrain, even under water; FAR_AWAY for none */
    int top, bottom;
    int depth_stride; /* that of the pixels is the picture's width */
} pixel_band;

#define FAR_AWAY 1e20f
