/* Fits an orthographic projection along the key light to the eight corners of the world's box. */
#include "scene/sun_view.h"

/* An empty rim, so that a lookup clamped to the edge is lit. */
enum { RIM_TEXELS = 2 };

sun_view sun_view_for(const islet_world *world, vec3s direction, int map_side) {
    islet_camera camera = {.eye = {direction.x, direction.y, direction.z}, .fov = DEFAULT_FOV};
    pinhole basis = pinhole_for(&camera, 1, 1);
    sun_view view = {.direction = direction, .axes = {basis.right, basis.up, basis.forward}};
    for (int i = 0; i < 3; i++) {
        float low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            cell at = region_corner(world_region(world), corner);
            low = min_float(low, glms_vec3_dot(view.axes[i], cell_to_vec3(at)));
            high = max_float(high, glms_vec3_dot(view.axes[i], cell_to_vec3(at)));
        }
        float texel = (high - low) / (float)(map_side - 2 * RIM_TEXELS);
        float scale = 1 / (texel * (float)map_side);
        view.axes[i] = glms_vec3_scale(view.axes[i], scale);
        view.offset.raw[i] = (RIM_TEXELS * texel - low) * scale;
        view.texel = i < 2 ? max_float(view.texel, texel) : view.texel;
    }
    return view;
}

region sun_view_texels(const sun_view *view, int map_side, region box) {
    vec3s low = cell_to_vec3(box.min), high = cell_to_vec3(box.max);
    vec3s middle = glms_vec3_center(low, high), half = glms_vec3_sub(high, middle);
    region texels = {.max.z = 1};
    for (int i = 0; i < 2; i++) {
        float at = (glms_vec3_dot(view->axes[i], middle) + view->offset.raw[i]) * (float)map_side;
        float reach = glms_vec3_dot(glms_vec3_abs(view->axes[i]), half) * (float)map_side + 1;
        texels.min.axis[i] = (int)clamp(at - reach, 0, (float)map_side);
        texels.max.axis[i] = (int)clamp(at + reach + 1, 0, (float)map_side);
    }
    return texels;
}

bool sun_view_is_stale(const sun_view *view, vec3s direction, bool is_cheap) {
    return glms_vec3_distance(view->direction, direction) > glm_rad(is_cheap ? 0.03f : 0.25f);
}
