/* Culling boxes against what a camera can see. */
#pragma once

#include "scene/camera.h"

/* A pyramid with no far plane. */
typedef struct frustum {
    vec3s eye, forward;
    vec3s sides[4]; /* their normals, which point inward */
    float corner;   /* the distance along the ray through a corner, for each unit of depth */
} frustum;

/* `widening` is 1 for the camera's own. `corner` depends on the lens alone, to the last bit: shadow
 * maps are sized by it, and would be drawn afresh if turning the camera changed its rounding. */
static inline frustum frustum_of(const pinhole *camera, float widening) {
    vec3s to_corner = VEC3(widening * camera->spread_x, widening * camera->spread_y, 1);
    frustum made = {camera->eye, camera->forward, .corner = glms_vec3_norm(to_corner)};
    for (int i = 0; i < 4; i++) {
        float spread = widening * (i < 2 ? camera->spread_x : camera->spread_y);
        made.sides[i] = vec3_muladd(glms_vec3_scale(camera->forward, spread),
                                    i < 2 ? camera->right : camera->up, i % 2 ? 1 : -1);
    }
    return made;
}

/* The most that dot(direction, p - from) comes to for any point p of a box. */
static inline float region_reach(region box, vec3s from, vec3s direction) {
    float reach = 0;
    for (int i = 0; i < 3; i++) {
        int farthest = direction.raw[i] > 0 ? box.max.axis[i] : box.min.axis[i];
        reach += direction.raw[i] * ((float)farthest - from.raw[i]);
    }
    return reach;
}

/* Whether a box that moves by `sweep` may come into view, at `least_depth` or deeper. */
static inline bool frustum_meets(const frustum *view, region box, vec3s sweep, float least_depth) {
    for (int i = 0; i < 5; i++) {
        vec3s inward = i < 4 ? view->sides[i] : view->forward;
        float reach =
            region_reach(box, view->eye, inward) + max_float(glms_vec3_dot(sweep, inward), 0);
        if (reach < (i < 4 ? 0 : least_depth))
            return false;
    }
    return true;
}
