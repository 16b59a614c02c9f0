/* The sea and what lies behind the terrain, for both CPU renderers: the twin of shaders/sea.frag.
 */
#pragma once

#include "render/cpu/shading.inl"
#include "render/renderer.h"

typedef struct sea_patch {
    triples position, mirrored;
    floats mirror; /* the share of light that it reflects */
    floats wave[4];
    floats distance;
} sea_patch;

/* FAR_AWAY where a ray does not come down on it. */
ALWAYS_INLINE floats sea_depth(const frame_data *view, float eye_height, triples ray) {
    float above = eye_height - view->light.sea_height;
    if (view->scene->world->sea_level == 0 || above <= 0)
        return splat(FAR_AWAY);
    return vselect(ray.y < 0, above / vmax(-ray.y, splat(1e-5f)), splat(FAR_AWAY));
}

ALWAYS_INLINE floats swell(floats phase) {
    floats t = vfraction(phase) * 2 - 1;
    return t * (4 - 4 * vabs(t));
}

ALWAYS_INLINE sea_patch sea_patch_at(const light *sky, const screen *view, const sight *look,
                                     floats depth) {
    sea_patch sea = {.position = step3(splat3(view->eye), look->ray, depth),
                     .distance = depth * look->length};
    floats x = sea.position.x * sky->wave_scale, z = sea.position.z * sky->wave_scale,
           *wave = sea.wave;
    const float *east = sky->waves_east, *south = sky->waves_south;
    wave[0] = swell(sky->wave_phases[0] + east[0] * x + south[0] * z);
    wave[1] = swell(sky->wave_phases[1] + east[1] * x + south[1] * z + 0.23f * wave[0]);
    wave[2] = swell(sky->wave_phases[2] + east[2] * x + south[2] * z + 0.27f * wave[1]);
    wave[3] =
        swell(sky->wave_phases[3] + east[3] * x + south[3] * z - 0.4f * wave[0] + 0.31f * wave[2]);
    floats steepness = -look->direction.y;
    floats calm = steepness * rough_inverse(steepness + 1.2f * view->pixel_angle * sky->wave_scale *
                                                            sea.distance);
    triples normal;
    normal.x = calm * (0.008f * wave[0] - 0.016f * wave[1] + 0.026f * wave[2] - 0.009f * wave[3]);
    normal.z = calm * (0.012f * (wave[0] + wave[2]) + 0.02f * wave[1] + 0.03f * wave[3]);
    normal.y = 1 - 0.5f * (normal.x * normal.x + normal.z * normal.z);
    floats facing = vmax(-dot3(look->direction, normal), splat(0));
    floats grazing = (1 - facing) * (1 - facing);
    sea.mirrored = step3(look->direction, normal, 2 * facing);
    sea.mirror = 0.02f + 0.6f * (grazing * grazing) * (grazing * grazing);
    return sea;
}

/* Between the two bytes at the bottom of each word. */
ALWAYS_INLINE floats mix_bytes(words pair, floats amount) {
    return vmix(to_floats((ints)(pair & 255)), to_floats((ints)(pair >> 8 & 255)), amount);
}

/* The two columns that a place lies between, and how far between. */
ALWAYS_INLINE floats tiled_pair(floats place, int side, ints pair[2]) {
    place = vclamp(within_tile(place - 0.5f, side), 0, (float)side - 0.001f);
    pair[0] = to_ints(place);
    pair[1] = (pair[0] + 1) & (pair[0] + 1 < side);
    return vfraction(place);
}

static __attribute__((noinline, unused)) floats tiled_shore_nearness(const frame_data *view,
                                                                     const sea_patch *sea) {
    cell size = view->scene->world->size;
    const uint8_t *map = view->scene->shore->nearness;
    ints x[2], z[2];
    floats across = tiled_pair(sea->position.x, size.x, x),
           down = tiled_pair(sea->position.z, size.z, z), rows[2];
    for (int i = 0; i < 2; i++) {
        words pair = (gather(map, z[i] * size.x + x[0], 1) & 255) |
                     (gather(map, z[i] * size.x + x[1], 1) & 255) << 8;
        if (i == 0 && all_lanes(pair == 0))
            return splat(0);
        rows[i] = mix_bytes(pair, across);
    }
    return vmix(rows[0], rows[1], down) * (1.0f / 255);
}

ALWAYS_INLINE floats shore_nearness(const frame_data *view, const sea_patch *sea) {
    if (view->frame.wrap)
        return tiled_shore_nearness(view, sea);
    cell size = view->scene->world->size;
    floats x = sea->position.x, z = sea->position.z;
    ints on_map = (x > 0) & (z > 0) & (x < (float)size.x) & (z < (float)size.z);
    if (!any_lane(on_map))
        return splat(0);
    x = vclamp(x - 0.5f, 0, (float)size.x - 1);
    z = vclamp(z - 0.5f, 0, (float)size.z - 1);
    ints column = to_ints(z) * size.x + to_ints(x);
    const uint8_t *map = view->scene->shore->nearness;
    words north = gather(map, column, 1);
    if (all_lanes((north & 0xffff) == 0)) /* then the row to the south is too far out for foam */
        return splat(0);
    floats across = vfraction(x);
    floats near = vmix(mix_bytes(north, across), mix_bytes(gather(map + size.x, column, 1), across),
                       vfraction(z)) *
                  (1.0f / 255);
    return only(on_map, near);
}

ALWAYS_INLINE floats foam(const light *sky, const sea_patch *sea, floats near) {
    floats rim = vclamp((near + 0.04f * sea->wave[2] - 0.72f) * 12, 0, 1);
    floats ripple =
        vclamp(swell(near * 2.2f - sky->foam_phase + 0.2f * sea->wave[1]) * 4 - 2.8f, 0, 1);
    return vmax(0.85f * rim, ripple * near * (0.6f + 0.3f * sea->wave[3]));
}

/* A pixel of sea shows `colour`, plus `clarity` times whatever is shown beneath. */
typedef struct sea_layer {
    triples colour;
    floats clarity;
    floats detail; /* how much of it is foam or glint, which change quickly */
} sea_layer;

/* `near` is shore_nearness(). Where `blocked`, the sea mirrors `blocker` and not the sky. */
ALWAYS_INLINE sea_layer sea_layer_at(const frame_data *view, const sea_patch *sea, floats near,
                                     floats sun, ints blocked, triples blocker) {
    const light *sky = &view->light;
    triples air = haze(sky, sea->mirrored), key = splat3(sky->key_colour);
    floats shown = (1 - sea->mirror) * (0.72f + 0.28f * sun);
    floats glint = sun * (0.25f + 3 * sea->mirror) *
                   lobe(dot3(sea->mirrored, splat3(sky->key_direction)), 220);
    triples colour =
        scale3(pick3(blocked, blocker, sky_gradient(sky, sea->mirrored, air)), sea->mirror);
    colour = step3(step3(colour, splat3(sky->deep_water), shown), key, only(~blocked, glint));

    if (any_lane(near > 0)) {
        triples white = step3(splat3(glms_vec3_scale(sky->sky_light, 1.2f)), key,
                              sun * (0.2f + sky->key_direction.y));
        floats froth = foam(sky, sea, near);
        colour = mix3(colour, white, froth);
        shown *= 1 - froth;
    }
    floats clear = rough_decay(sky->fog_density * sea->distance);
    return (sea_layer){
        step3(encode(mix3(air, colour, clear)), splat3(view->shown_deep_water), -shown * clear),
        shown * clear, near + glint};
}

/* Where a ray that meets no terrain goes down into deep water, and not to the sky. */
ALWAYS_INLINE ints is_seaward(const frame_data *view, triples ray) {
    return view->scene->world->sea_level > 0 ? ray.y < 0 : splat_int(0);
}

/* As shown, for a ray that meets no terrain, before the sea's surface is laid over it. */
ALWAYS_INLINE triples background(const frame_data *view, const sight *look) {
    ints seaward = is_seaward(view, look->ray);
    if (all_lanes(seaward))
        return splat3(view->shown_deep_water);
    return pick3(seaward, splat3(view->shown_deep_water),
                 encode(sky_colour(&view->light, look->direction)));
}

ALWAYS_INLINE words finished_pixels(const frame_data *view, triples ray, ints hit, triples shown) {
    words pixels = pack_opaque(shown);
    return view->frame.transparent ? pixels & (words)(hit | is_seaward(view, ray)) : pixels;
}
