/* The sea and the background, for both CPU renderers: the twin of shaders/sea.frag. The sea is a
 * plane whose normal is tilted by four trains of waves, and it reflects the sky by a Fresnel term.
 */
#pragma once

#include "render/cpu/local_light.inl"

typedef struct sea_patch {
    wide_vec3 position, reflected;
    floats fresnel; /* the share of the sky's light that it reflects */
    /* The land's reflection is calmer and stronger than real water's, so that it reads. */
    wide_vec3 toward_land;
    floats land_fresnel;
    floats wave[4];
    floats distance;
} sea_patch;

/* The depth at which each ray meets the sea; FAR_AWAY where it does not come down on it. */
ALWAYS_INLINE floats sea_depth(const frame_data *current, float eye_height, wide_vec3 ray) {
    float above = eye_height - current->light.sea_height;
    if (current->scene->world->sea_level == 0 || above <= 0)
        return splat(FAR_AWAY);
    return vselect(ray.y < 0, above / vmax(-ray.y, splat(1e-5f)), splat(FAR_AWAY));
}

ALWAYS_INLINE sea_patch sea_patch_at(const light *lighting, const raster_camera *camera,
                                     const view_rays *view, floats depth) {
    sea_patch sea = {.position = muladd3(splat3(camera->eye), view->ray, depth),
                     .distance = depth * view->length};
    floats x = sea.position.x * lighting->wave_scale, z = sea.position.z * lighting->wave_scale,
           *wave = sea.wave;
    const float *east = lighting->waves_east, *south = lighting->waves_south;
    wave[0] = fast_sine(lighting->wave_phases[0] + east[0] * x + south[0] * z);
    wave[1] = fast_sine(lighting->wave_phases[1] + east[1] * x + south[1] * z + 0.23f * wave[0]);
    wave[2] = fast_sine(lighting->wave_phases[2] + east[2] * x + south[2] * z + 0.27f * wave[1]);
    wave[3] = fast_sine(lighting->wave_phases[3] + east[3] * x + south[3] * z - 0.4f * wave[0] +
                        0.31f * wave[2]);
    floats steepness = -view->direction.y;
    floats calm =
        steepness * approx_reciprocal(steepness + 1.2f * camera->pixel_angle *
                                                      lighting->wave_scale * sea.distance);
    wide_vec3 normal;
    normal.x = calm * (0.008f * wave[0] - 0.016f * wave[1] + 0.026f * wave[2] - 0.009f * wave[3]);
    normal.z = calm * (0.012f * (wave[0] + wave[2]) + 0.02f * wave[1] + 0.03f * wave[3]);
    normal.y = 1 - 0.5f * (normal.x * normal.x + normal.z * normal.z);
    floats facing = vmax(-dot3(view->direction, normal), splat(0));
    floats grazing = (1 - facing) * (1 - facing);
    sea.reflected = muladd3(view->direction, normal, 2 * facing);
    sea.fresnel = 0.02f + 0.55f * grazing * grazing * grazing;
    wide_vec3 level = WIDE_VEC3(view->direction.x, steepness, view->direction.z);
    sea.toward_land = mix3(level, sea.reflected, splat(0.2f));
    sea.land_fresnel = 0.1f + 0.7f * grazing * (1 - facing);
    return sea;
}

/* The two columns that a place lies between, and how far between. */
ALWAYS_INLINE floats tiled_pair(floats place, int side, ints pair[2]) {
    place = vclamp(within_tile(place - 0.5f, side), 0, (float)side - 0.001f);
    pair[0] = to_ints(place);
    pair[1] = (pair[0] + 1) & (pair[0] + 1 < side);
    return vfract(place);
}

static __attribute__((noinline, unused)) floats tiled_shore_proximity(const frame_data *current,
                                                                      const sea_patch *sea) {
    cell size = current->scene->world->size;
    const uint8_t *map = current->scene->shore->proximity;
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

ALWAYS_INLINE floats shore_proximity(const frame_data *current, const sea_patch *sea) {
    if (current->frame.wrap)
        return tiled_shore_proximity(current, sea);
    cell size = current->scene->world->size;
    floats x = sea->position.x, z = sea->position.z;
    ints on_map = (x > 0) & (z > 0) & (x < (float)size.x) & (z < (float)size.z);
    if (!any_lane(on_map))
        return splat(0);
    x = vclamp(x - 0.5f, 0, (float)size.x - 1);
    z = vclamp(z - 0.5f, 0, (float)size.z - 1);
    ints column = to_ints(z) * size.x + to_ints(x);
    const uint8_t *map = current->scene->shore->proximity;
    words north = gather(map, column, 1);
    if (all_lanes((north & 0xffff) == 0)) /* then the row to the south is too far out for foam */
        return splat(0);
    floats across = vfract(x);
    floats proximity = vmix(mix_bytes(north, across),
                            mix_bytes(gather(map + size.x, column, 1), across), vfract(z)) *
                       (1.0f / 255);
    return zero_unless(on_map, proximity);
}

ALWAYS_INLINE floats foam(const light *lighting, const sea_patch *sea, floats proximity) {
    floats rim = vclamp((proximity + 0.04f * sea->wave[2] - 0.72f) * 12, 0, 1);
    floats ripple = vclamp(
        fast_sine(proximity * 2.2f - lighting->foam_phase + 0.2f * sea->wave[1]) * 4 - 2.8f, 0, 1);
    return vmax(0.85f * rim, ripple * proximity * (0.6f + 0.3f * sea->wave[3]));
}

/* Of the key light, on the waves. */
ALWAYS_INLINE floats sea_glint(const light *lighting, const sea_patch *sea) {
    return (0.25f + lighting->darkness + 3 * sea->fresnel) *
           lobe(dot3(sea->reflected, splat3(lighting->key_direction)), 220);
}

/* The share of the water's own colour that a shadow takes. A low sun puts little light into it. */
ALWAYS_INLINE float sea_shadow_share(const light *lighting) {
    return 0.45f * min_float(lighting->key_direction.y, 0.7f);
}

/* `colour` is encoded, and is that of the open sea: with only deep water beneath. */
typedef struct sea_layer {
    wide_vec3 colour;
    floats transmittance;
} sea_layer;

/* A pixel of sea with something else beneath. All three colours are encoded. */
ALWAYS_INLINE wide_vec3 seen_through(const frame_data *current, wide_vec3 open_sea,
                                     floats transmittance, wide_vec3 beneath) {
    return muladd3(open_sea, sub3(beneath, splat3(current->encoded_deep_water)), transmittance);
}

/* The land as a place on the sea sees it. */
typedef struct mirror_sample {
    wide_vec3 colour; /* linear, and times the cover */
    floats cover;
} mirror_sample;

/* Bilinear, and clamped at the picture's edges. */
ALWAYS_INLINE mirror_sample look_in_mirror(const sea_mirror *mirror, wide_vec3 direction) {
    const raster_camera *camera = &mirror->camera;
    if (!mirror->pixels)
        return (mirror_sample){0};
    floats by_depth =
        approx_reciprocal(vmax(dot3(direction, splat3(camera->forward)), splat(1e-3f)) *
                          (camera->pixel_angle * camera->pixel_angle));
    floats x = dot3(direction, splat3(camera->across)) * by_depth + ((float)camera->width - 1) / 2,
           y = dot3(direction, splat3(camera->down)) * by_depth + ((float)camera->height - 1) / 2;
    x = vclamp(x, 0, (float)camera->width - 1.001f);
    y = vclamp(y, 0, (float)camera->height - 1.001f);
    _Alignas(floats) int32_t index[LANES];
    store_words(index, (words)(to_ints(y) * camera->width + to_ints(x)));
    words above[2], below[2];
    gather_pairs(mirror->pixels, index, sizeof(uint32_t), above);
    gather_pairs(mirror->pixels + camera->width, index, sizeof(uint32_t), below);
    if (all_lanes((above[0] | above[1] | below[0] | below[1]) == 0))
        return (mirror_sample){0};
    words mixed = mix_pixels(mix_pixels(above[0], above[1], vfract(x)),
                             mix_pixels(below[0], below[1], vfract(x)), vfract(y));
    floats cover = to_floats((ints)(mixed >> 24)) * (1.0f / 255);
    wide_vec3 encoded = unpack_colour(mixed);
    return (mirror_sample){scale3(mul3(encoded, encoded), approx_reciprocal(cover + 1e-4f)), cover};
}

/* `proximity` is from shore_proximity(), and `sun` is the share of the key light that the terrain
 * and the clouds let by. */
ALWAYS_INLINE sea_layer sea_layer_at(const frame_data *current, const sea_patch *sea,
                                     floats proximity, floats sun, mirror_sample land) {
    const light *lighting = &current->light;
    sun *= boxes_let_by(current, sea->position, splat3(VEC3(0, 1, 0)));
    wide_vec3 air = haze(lighting, sea->reflected), key = splat3(lighting->key_colour);
    float shadow = sea_shadow_share(lighting);
    floats through =
        (1 - vmix(sea->fresnel, sea->land_fresnel, land.cover)) * (1 - shadow + shadow * sun);
    floats glint = sun * (1 - land.cover) * sea_glint(lighting, sea);
    /* Far waves show the eye their near slopes, which see the sky higher up. */
    wide_vec3 raised = {.y = vabs(sea->reflected.y) + 0.1f};
    wide_vec3 sky = with_aurora(lighting, sea->reflected, sky_gradient(lighting, raised, air));
    wide_vec3 colour = scale3(sky, sea->fresnel * (1 - land.cover));
    colour = muladd3(colour, land.colour, sea->land_fresnel);
    colour = muladd3(muladd3(colour, splat3(lighting->deep_water), through), key, glint);

    if (any_lane(proximity > 0)) {
        wide_vec3 white = muladd3(splat3(glms_vec3_scale(lighting->sky_light, 1.4f)), key,
                                  sun * (0.2f + lighting->key_direction.y));
        floats foam_cover = foam(lighting, sea, proximity);
        colour = mix3(colour, white, foam_cover);
        through *= 1 - foam_cover;
    }
    floats clear = clearness(lighting, vmin(sea->distance, splat(lighting->sea_reach)));
    return (sea_layer){encode(mix3(air, colour, clear)), through * clear};
}

/* Where a ray that meets no terrain goes down into deep water, and not to the sky. */
ALWAYS_INLINE ints is_seaward(const frame_data *current, wide_vec3 ray) {
    return current->scene->world->sea_level > 0 ? ray.y < 0 : splat_int(0);
}

/* The encoded colour of a ray that meets no terrain, before the sea's surface is blended over it.
 */
ALWAYS_INLINE wide_vec3 background(const frame_data *current, const view_rays *view) {
    ints seaward = is_seaward(current, view->ray);
    if (all_lanes(seaward))
        return splat3(current->encoded_deep_water);
    return select3(seaward, splat3(current->encoded_deep_water),
                   encode(sky_colour(&current->light, view->direction)));
}

ALWAYS_INLINE words finished_pixels(const frame_data *current, wide_vec3 ray, ints hit,
                                    wide_vec3 encoded) {
    words pixels = pack_opaque(encoded);
    return current->frame.transparent ? pixels & (words)(hit | is_seaward(current, ray)) : pixels;
}
