/* Draws a box by intersecting each pixel's ray with it (the slab test), lit as in shaders/box.vert.
 */
#include "render/cpu/sea.inl"
#include "render/cpu/sprites.h"

ALWAYS_INLINE wide_vec3 box_colour(const light *lighting, const scene_box *box, wide_vec3 normal) {
    return shade(lighting, splat3(colour_to_linear(box->colour)),
                 sky_light_on(lighting, normal, splat(1)), splat(1),
                 dot3(normal, splat3(lighting->key_direction)), box->softness);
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
    sea_layer layer = sea_layer_at(current, &sea, shore_proximity(current, &sea), sun, splat_int(0),
                                   (wide_vec3){0});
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
    wide_vec3 colour =
        box_colour(lighting, box, normal_of(along_x, ~along_x & (enters[1] == depth), ray));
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
