/* A box is drawn by casting each pixel's ray at it, and lit as in shaders/box.vert. */
#include "render/cpu/sea.inl"
#include "render/cpu/sprites.h"

ALWAYS_INLINE triples box_colour(const light *sky, const scene_box *box, triples normal) {
    floats facing = dot3(normal, splat3(sky->key_direction));
    triples around = ambient(sky, normal), key = splat3(sky->key_colour);
    triples rock = step3(around, key, vmax(facing, splat(0)));
    triples cloud = step3(splat3(glms_vec3_scale(sky->horizon, 0.42f)), around, splat(0.7f));
    cloud = step3(cloud, key, 0.2f + 0.2f * facing);
    return times3(splat3(colour_to_linear(box->colour)), mix3(rock, cloud, splat(box->softness)));
}

/* The sea has been drawn already, so its surface is worked out again to lie over the box. */
static void lay_sea_over(const sprites *list, const frame_data *view, const screen *camera,
                         const sight *look, const floats *box_depth, triples *shown) {
    floats depth = sea_depth(view, camera->eye.y, look->ray), sun = splat(1);
    ints sunk = depth < *box_depth;
    if (!any_lane(sunk))
        return;
    sea_patch sea = sea_patch_at(&view->light, camera, look, only(sunk, depth));
    FOR_EACH_BIT (lane, view->frame.shadows ? lane_bits(sunk) : 0)
        sun[lane] = list->sun_at(list->sun_context, VEC3(sea.position.x[lane], sea.position.y[lane],
                                                         sea.position.z[lane]));
    sea_layer layer =
        sea_layer_at(view, &sea, shore_nearness(view, &sea), sun, splat_int(0), (triples){0});
    *shown = pick3(sunk, step3(layer.colour, *shown, layer.clarity), *shown);
}

ALWAYS_INLINE void paint_pixels(const sprites *list, bool is_wet, const scene_box *box,
                                const frame_data *view, const screen *camera, triples ray,
                                uint32_t *pixels, float *depths, int count) {
    const light *sky = &view->light;
    floats enters[3], behind = (floats)load_some(depths, count), leave = behind;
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
    sight look = sight_along(ray);
    triples colour = box_colour(sky, box, normal_of(along_x, ~along_x & (enters[1] == depth), ray));
    colour = as_seen(sky, &look, colour, depth, camera->eye.y + ray.y * depth);
    depth = only(hit, depth);
    if (is_wet)
        lay_sea_over(list, view, camera, &look, &depth, &colour);
    words shown = pack_opaque(colour);
    store_some(pixels, (words)vselect_ints(hit, (ints)shown, (ints)load_some(pixels, count)),
               count);
    store_some(depths, (words)vselect(hit, depth, behind), count);
}

/* Tiny, so that no ray has a component of exactly 0 and no time is NaN. */
static const float NUDGE = 1.0f / 1024;

ALWAYS_INLINE void paint_area(const sprites *list, bool is_wet, const box_sprite *sprite,
                              const frame_data *view, const screen *camera, canvas rows) {
    for (int y = max_int(sprite->area.top, rows.top); y < min_int(sprite->area.bottom, rows.bottom);
         y++)
        for (int x = sprite->area.left; x < sprite->area.right; x += LANES) {
            size_t index = (size_t)(y - rows.top) * (size_t)camera->width + (size_t)x;
            triples ray =
                screen_rays(camera, to_floats(lane_numbers() + x) + NUDGE, splat((float)y + NUDGE));
            paint_pixels(list, is_wet, sprite->box, view, camera, ray, rows.pixels + index,
                         rows.depths + index, camera->width - x);
        }
}

/* Compiled twice, so that a dry box pays nothing for the sea. */
void KERNEL(paint_box)(const sprites *list, const box_sprite *sprite, const frame_data *view,
                       const screen *camera, canvas rows) {
    if (sprite->box->centre.y - sprite->box->half_size.y < view->light.sea_height)
        paint_area(list, true, sprite, view, camera, rows);
    else
        paint_area(list, false, sprite, view, camera, rows);
}
