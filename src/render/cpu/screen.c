#include "render/cpu/screen.h"

screen screen_for(const pinhole *view, int width, int height) {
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

vec3s screen_project(const screen *view, vec3s offset_from_eye) {
    float depth = glms_vec3_dot(offset_from_eye, view->forward);
    vec3s from_corner = vec3_muladd(offset_from_eye, view->corner, -depth);
    float scale = 1 / (view->pixel_angle * view->pixel_angle);
    return VEC3(glms_vec3_dot(from_corner, view->across) * scale,
                glms_vec3_dot(from_corner, view->down) * scale, depth);
}
