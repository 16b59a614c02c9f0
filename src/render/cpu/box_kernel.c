/* Draws a box by intersecting each pixel's ray with it (the slab test), lit as in shaders/box.vert.
 */
#include "render/cpu/sea.inl"
#include "render/cpu/sprites.h"
#include "render/instances/shadow_lookup.inl"

/* The share of the key light that the terrain lets by, between that at the box's corners. */
ALWAYS_INLINE floats sun_between_corners(const scene_box *box, wide_vec3 position) {
    int shaded = (int)box->shaded_corners;
    if (shaded == 0 || shaded == 255)
        return splat(shaded == 0 ? 1 : 0);
    floats values[8];
    for (int i = 0; i < 8; i++)
        values[i] = splat((float)(~shaded >> i & 1));
    for (int axis = 0; axis < 3; axis++) {
        floats across = (position.axis[axis] - box->centre.raw[axis]) / box->half_size.raw[axis];
        for (int i = 0; i < 4 >> axis; i++)
            values[i] = vmix(values[2 * i], values[2 * i + 1], vclamp(0.5f + 0.5f * across, 0, 1));
    }
    return values[0];
}

ALWAYS_INLINE wide_vec3 box_colour(const frame_data *current, const scene_box *box,
                                   wide_vec3 position, wide_vec3 normal) {
    const light *lighting = &current->light;
    surface_point at = {position,
                        normal,
                        splat3(colour_to_linear(box->colour)),
                        splat(1),
                        dot3(normal, splat3(lighting->key_direction)),
                        (words){0}};
    bool is_cloud = box->softness > 0;
    if (!is_cloud)
        at.facing *= sun_between_corners(box, position) * clouds_let_by(current, position) *
                     boxes_let_by(current, position, normal) *
                     instances_let_by(&current->instance_shadows, position);
    wide_vec3 colour = shade(lighting, at.albedo, sky_light_on(lighting, normal, at.ao), at.ao,
                             at.facing, box->softness);
    return is_cloud ? colour : with_local_light(current, current->pinhole.eye, &at, colour);
}

/* The sea has been drawn already, so its surface is worked out again to lie over the box. */
static void blend_sea_over(const sprite_list *list, const frame_data *current,
                           const raster_camera *camera, const view_rays *view,
                           const floats *box_depth, wide_vec3 *encoded) {
    floats depth = sea_depth(current, camera->eye.y, view->ray), sun = splat(1);
    ints sunk = depth < *box_depth;
    if (!any_lane(sunk))
        return;
    sea_patch sea = sea_patch_at(&current->light, camera, view, zero_unless(sunk, depth));
    FOR_EACH_BIT (lane, current->frame.shadows ? lane_bits(sunk) : 0)
        sun[lane] = list->sun_at(list->sun_context, VEC3(sea.position.x[lane], sea.position.y[lane],
                                                         sea.position.z[lane]));
    sun *= clouds_let_by(current, sea.position) *
           instances_let_by(&current->instance_shadows, sea.position);
    sea_layer layer = sea_layer_at(current, &sea, shore_proximity(current, &sea), sun,
                                   look_in_mirror(&list->mirror, sea.toward_land));
    *encoded =
        select3(sunk, seen_through(current, layer.colour, layer.transmittance, *encoded), *encoded);
}

ALWAYS_INLINE void paint_pixels(const sprite_list *list, bool is_wet, const scene_box *box,
                                const frame_data *current, const raster_camera *camera,
                                wide_vec3 ray, uint32_t *pixels, float *depths, int count) {
    const light *lighting = &current->light;
    floats enters[3], behind = (floats)load_partial(depths, count), leave = behind;
    for (int i = 0; i < 3; i++) {
        floats inverse = 1 / ray.axis[i];
        floats middle = (box->centre.raw[i] - camera->eye.raw[i]) * inverse;
        floats half = box->half_size.raw[i] * vabs(inverse);
        enters[i] = middle - half;
        leave = vmin(middle + half, leave);
    }
    floats depth = vmax(enters[0], vmax(enters[1], vmax(enters[2], splat(0))));
    ints hit = (depth > 0) & (depth < leave);
    if (!any_lane(hit))
        return;
    ints along_x = enters[0] == depth;
    view_rays view = view_rays_along(ray);
    wide_vec3 colour = box_colour(current, box, muladd3(splat3(camera->eye), ray, depth),
                                  normal_of(along_x, ~along_x & (enters[1] == depth), ray));
    colour = apply_fog(lighting, &view, colour, depth, camera->eye.y + ray.y * depth);
    depth = zero_unless(hit, depth);
    if (is_wet)
        blend_sea_over(list, current, camera, &view, &depth, &colour);
    words encoded = pack_opaque(colour);
    store_partial(
        pixels, (words)vselect_ints(hit, (ints)encoded, (ints)load_partial(pixels, count)), count);
    store_partial(depths, (words)vselect(hit, depth, behind), count);
}

/* Tiny, so that no ray has a component of exactly 0 and no time is NaN. */
static const float NUDGE = 1.0f / 1024;

ALWAYS_INLINE void paint_bounds(const sprite_list *list, bool is_wet, const box_sprite *sprite,
                                const frame_data *current, const raster_camera *camera,
                                pixel_band rows) {
    for (int y = max_int(sprite->bounds.top, rows.top);
         y < min_int(sprite->bounds.bottom, rows.bottom); y++)
        for (int x = sprite->bounds.left; x < sprite->bounds.right; x += LANES) {
            wide_vec3 ray =
                raster_rays(camera, to_floats(lane_numbers() + x) + NUDGE, splat((float)y + NUDGE));
            paint_pixels(list, is_wet, sprite->box, current, camera, ray,
                         rows.pixels + (y - rows.top) * camera->width + x,
                         rows.depths + (y - rows.top) * rows.depth_stride + x, camera->width - x);
        }
}

/* Compiled twice, so that a dry box pays nothing for the sea. */
void KERNEL(paint_box)(const sprite_list *list, const box_sprite *sprite, const frame_data *current,
                       const raster_camera *camera, pixel_band rows) {
    if (sprite->box->centre.y - sprite->box->half_size.y < current->light.sea_height)
        paint_bounds(list, true, sprite, current, camera, rows);
    else
        paint_bounds(list, false, sprite, current, camera, rows);
}
