/* A box is drawn by casting each pixel's ray at it, and lit as in shaders/box.vert. */
#include "render/cpu/shading.h"
#include "render/cpu/sprites.h"

ALWAYS_INLINE triples box_colour(const light *sky, const scene_box *box, triples normal) {
    floats facing = dot3(normal, splat3(sky->key_direction));
    triples around = ambient(sky, normal), key = splat3(sky->key_colour);
    triples rock = step3(around, key, vmax(facing, splat(0)));
    triples cloud = step3(splat3(glms_vec3_scale(sky->horizon, 0.42f)), around, splat(0.7f));
    cloud = step3(cloud, key, 0.2f + 0.2f * facing);
    return times3(splat3(colour_to_linear(box->colour)), mix3(rock, cloud, splat(box->softness)));
}

ALWAYS_INLINE void paint_pixels(const scene_box *box, const light *sky, const screen *camera,
                                triples ray, uint32_t *pixels, float *depths, int count) {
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
    words shown = pack_opaque(as_seen(sky, &look, colour, depth, camera->eye.y + ray.y * depth));
    store_some(pixels, (words)pick_ints(hit, (ints)shown, (ints)load_some(pixels, count)), count);
    store_some(depths, (words)pick(hit, depth, behind), count);
}

/* Tiny, so that no ray has a component of exactly 0 and no time is NaN. */
static const float NUDGE = 1.0f / 1024;

void KERNEL(paint_box)(const box_sprite *sprite, const shot *view, const screen *camera,
                       canvas rows) {
    for (int y = max_int(sprite->area.top, rows.top); y < min_int(sprite->area.bottom, rows.bottom);
         y++)
        for (int x = sprite->area.left; x < sprite->area.right; x += LANES) {
            size_t index = (size_t)(y - rows.top) * (size_t)camera->width + (size_t)x;
            triples ray =
                screen_rays(camera, to_floats(lane_numbers() + x) + NUDGE, splat((float)y + NUDGE));
            paint_pixels(sprite->box, &view->light, camera, ray, rows.pixels + index,
                         rows.depths + index, camera->width - x);
        }
}
