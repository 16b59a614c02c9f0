/* Between a frame's pixels and the world: the ray that shows at a place, and where a point shows.
 */
#include "scene/camera.h"

static bool has_view(const islet_frame *frame) {
    return frame->width > 0 && frame->height > 0 &&
           (unsigned)frame->projection <= ISLET_ORTHOGRAPHIC && camera_check(&frame->camera, NULL);
}

/* An orthographic view is as large as the perspective one is at this depth. */
static float target_depth(const islet_frame *frame) {
    return glms_vec3_distance(vec3_from(frame->camera.eye), vec3_from(frame->camera.target));
}

bool islet_frame_ray(const islet_frame *frame, float x, float y, float origin[3],
                     float direction[3]) {
    if (!has_view(frame))
        return false;
    pinhole view = pinhole_for(&frame->camera, frame->width, frame->height);
    vec3s start = view.eye;
    vec3s way =
        pinhole_ray(&view, 2 * x / (float)frame->width - 1, 1 - 2 * y / (float)frame->height);
    if (!isfinite(glms_vec3_norm2(way)))
        return false;
    if (frame->projection == ISLET_ORTHOGRAPHIC) {
        start = vec3_muladd(start, glms_vec3_sub(way, view.forward), target_depth(frame));
        way = view.forward;
    }
    glm_vec3_copy(start.raw, origin);
    glm_vec3_normalize_to(way.raw, direction);
    return true;
}

bool islet_frame_project(const islet_frame *frame, const float point[3], float screen[2]) {
    if (!has_view(frame))
        return false;
    pinhole view = pinhole_for(&frame->camera, frame->width, frame->height);
    vec3s offset = glms_vec3_sub(vec3_from(point), view.eye);
    float depth = glms_vec3_dot(offset, view.forward);
    if (!(depth > 0 && isfinite(depth)))
        return false;
    if (frame->projection == ISLET_ORTHOGRAPHIC)
        depth = target_depth(frame);
    float x = glms_vec3_dot(offset, view.right) / (depth * view.spread_x);
    float y = glms_vec3_dot(offset, view.up) / (depth * view.spread_y);
    screen[0] = (1 + x) / 2 * (float)frame->width;
    screen[1] = (1 - y) / 2 * (float)frame->height;
    return true;
}
