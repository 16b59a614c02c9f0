/* Light and shade that come from nearby: lamps, point lights, glow and metal, and the shadows of
 * clouds and boxes. It is the twin of the last part of shaders/light.glsl. Positions may
 * be anything, NaN too, in lanes that show nothing. */
#pragma once

#include "render/cpu/shading.inl"
#include "render/renderer.h"

/* ---- Filtering ---- */

typedef uint16_t wide_channels __attribute__((vector_size(4 * LANES)));

/* Between the two bytes at the bottom of each word. */
ALWAYS_INLINE floats mix_bytes(words pair, floats amount) {
    return vmix(to_floats((ints)(pair & 255)), to_floats((ints)(pair >> 8 & 255)), amount);
}

/* Each of four bytes. Two at a time have 16 bits each to be mixed in. */
ALWAYS_INLINE words mix_pixels(words from, words to, floats amount) {
    words share = (words)to_ints(amount * 256);
    wide_channels weight = (wide_channels)(share | share << 16), rest = 256 - weight;
    wide_channels even = ((wide_channels)from & 255) * rest + ((wide_channels)to & 255) * weight,
                  odd = ((wide_channels)from >> 8) * rest + ((wide_channels)to >> 8) * weight;
    return (words)(even >> 8 | (odd & 0xff00));
}

/* The share of two neighbouring texels of a shadow map whose light gets down to a height. */
ALWAYS_INLINE floats lit_between(words pair, floats height, floats amount) {
    ints level = to_ints(vclamp(height, 0, UINT16_MAX));
    return zero_unless(~((ints)(pair & 0xffff) > level), 1 - amount) +
           zero_unless(~((ints)(pair >> 16) > level), amount);
}

/* ---- Moving shadows. Each gives the share of the key light that gets by. ---- */

ALWAYS_INLINE floats on_axis(map_axis axis, wide_vec3 position) {
    return dot3(position, splat3(axis.scale)) + axis.offset;
}

ALWAYS_INLINE floats clouds_let_by(const frame_data *current, wide_vec3 position) {
    const cloud_map *map = &current->cloud_shadows;
    if (!map->is_used)
        return splat(1);
    floats x = vclamp(on_axis(map->axes[0], position), 0, MOVING_MAP_SIDE - 1),
           z = vclamp(on_axis(map->axes[1], position), 0, MOVING_MAP_SIDE - 1);
    ints texel = to_ints(z) * MOVING_MAP_SIDE + to_ints(x);
    words north = gather(map->cover, texel, 1);
    if (all_lanes((north & 0xffff) == 0)) /* then the row to the south is all but clear too */
        return splat(1);
    words south = gather(map->cover + 1, texel, 1);
    return 1 -
           vmix(mix_bytes(north, vfract(x)), mix_bytes(south, vfract(x)), vfract(z)) * (1.0f / 255);
}

ALWAYS_INLINE floats boxes_let_by(const frame_data *current, wide_vec3 position, wide_vec3 normal) {
    const box_map *map = &current->box_shadows;
    if (map->width == 0)
        return splat(1);
    position = muladd3(position, normal, splat(1.5f * map->texel));
    floats x = on_axis(map->axes[0], position), y = on_axis(map->axes[1], position);
    ints is_inside = (x > 0) & (y > 0) & (x < (float)map->width - 1) & (y < (float)map->height - 1);
    if (!any_lane(is_inside))
        return splat(1);
    x = zero_unless(is_inside, x);
    y = zero_unless(is_inside, y);
    ints texel = to_ints(y) * map->width + to_ints(x);
    floats nearness = on_axis(map->axes[2], position) + 2, rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = lit_between(gather(map->nearness + i * map->width, texel, sizeof *map->nearness),
                              nearness, vfract(x));
    return vmix(rows[0], rows[1], vfract(y));
}

/* ---- Light ---- */

/* Of the light volume, just off a surface: trilinear, within the brick that holds each point. For
 * voxels that are only a pixel or two wide, the nearest sample will do. */
ALWAYS_INLINE words lamp_samples(const frame_data *current, wide_vec3 position, wide_vec3 normal,
                                 bool takes_nearest) {
    const lamp_volume *volume = current->scene->lamps;
    if (!volume)
        return (words){0};
    wide_vec3 point = muladd3(position, normal, splat(0.4f));
    cell size = current->scene->world->size;
    ints at[3], is_inside = splat_int(-1);
    for (int i = 0; i < 3; i++) {
        if (current->frame.wrap && i != 1)
            point.axis[i] = within_tile(point.axis[i], size.axis[i]);
        floats held = vclamp(point.axis[i], 0, (float)size.axis[i] - 0.01f);
        is_inside &= vabs(held - point.axis[i]) < 1;
        at[i] = to_ints(held);
        point.axis[i] = held - to_floats(at[i]);
    }
    ints brick =
        ((at[1] >> LIGHT_SHIFT) * volume->grid.z + (at[2] >> LIGHT_SHIFT)) * volume->grid.x +
        (at[0] >> LIGHT_SHIFT);
    ints slot = (ints)gather(volume->slots, brick, sizeof *volume->slots) & 0xffff & is_inside;
    if (all_lanes(slot == 0))
        return (words){0};
    const int mask = LIGHT_BRICK_SIDE - 1, side = LIGHT_SAMPLES;
    ints first = ((slot * side + (at[1] & mask)) * side + (at[2] & mask)) * side + (at[0] & mask);
    if (takes_nearest) {
        first += ((point.y > 0.5f) & side * side) + ((point.z > 0.5f) & side) - (point.x > 0.5f);
        return gather(volume->bricks, first, sizeof(uint32_t));
    }
    _Alignas(floats) int32_t index[LANES];
    store_words(index, (words)first);
    words rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        words pair[2];
        gather_pairs(volume->bricks->samples[i / 2][i % 2], index, sizeof(uint32_t), pair);
        rows[i] = mix_pixels(pair[0], pair[1], point.x);
    }
    return mix_pixels(mix_pixels(rows[0], rows[1], point.z), mix_pixels(rows[2], rows[3], point.z),
                      point.y);
}

/* What arrives at a surface. Corners get less of it. */
ALWAYS_INLINE wide_vec3 lamplight(const light *lighting, words samples, floats ao) {
    wide_vec3 root = bytes_of(samples);
    return scale3(mul3(root, root), (1 + ao) * (lighting->exposure * lighting->lamp_level *
                                                BRIGHTEST_LAMPLIGHT / (2 * 255 * 255)));
}

typedef struct surface_point {
    wide_vec3 position, normal, albedo;
    floats ao, facing; /* as for shade() */
    words finish;      /* a voxel_finish */
} surface_point;

/* `share` is the square of a distance over that of the light's reach, up to 1. */
ALWAYS_INLINE floats point_light_fade(floats share) {
    return (1 - share) * (1 - share) / (1 + 8 * share);
}

/* Some of it wraps round to faces that are turned away, in place of the bounce. */
ALWAYS_INLINE wide_vec3 point_lights(const frame_data *current, const surface_point *at) {
    wide_vec3 sum = {0};
    for (int i = 0; i < current->light_count; i++) {
        const point_light *each = &current->lights[i];
        wide_vec3 toward = sub3(splat3(each->position), at->position);
        floats squared = dot3(toward, toward) + 1e-6f,
               share = squared * each->inverse_reach_squared;
        if (!any_lane(share < 1))
            continue;
        floats facing =
            vmax(0.15f + 0.85f * dot3(toward, at->normal) * approx_rsqrt(squared), splat(0));
        floats fade = point_light_fade(share);
        sum = muladd3(sum, splat3(each->colour), zero_unless(share < 1, facing * fade));
    }
    return sum;
}

ALWAYS_INLINE ints byte_of_finish(words finish, size_t offset) {
    return (ints)(finish >> 8 * offset & 255);
}

#define FINISH_OF(finish, field) byte_of_finish(finish, offsetof(voxel_finish, field))

/* The share of its glow that a finish has at this hour. */
ALWAYS_INLINE floats share_alight(const light *lighting, words finish) {
    words kind = finish >> 8 * offsetof(voxel_finish, kind);
    return vselect((kind == MATERIAL_WINDOW) | (kind == MATERIAL_BEACON),
                   splat(lighting->lamp_level), splat(1));
}

/* A window's colour turns to that of dark glass as its light goes out. */
ALWAYS_INLINE wide_vec3 with_window_unlit(const light *lighting, words finish, wide_vec3 colour) {
    vec3s tint = glms_vec3_lerp(UNLIT_WINDOW, VEC3(1, 1, 1), lighting->lamp_level);
    return select3(finish >> 8 * offsetof(voxel_finish, kind) == MATERIAL_WINDOW,
                   mul3(colour, splat3(tint)), colour);
}

/* What a mirror shows: the sky, the ground below the horizon, and the key light's glint. */
ALWAYS_INLINE wide_vec3 mirrored_light(const light *lighting, wide_vec3 reflected, floats polish,
                                       floats ao, floats facing) {
    wide_vec3 around =
        mix3(splat3(glms_vec3_scale(lighting->ground_light, 0.3f)),
             scale3(sky_gradient(lighting, reflected, haze(lighting, reflected)), splat(1.25f)),
             vclamp(0.4f + 9 * reflected.y, 0, 1));
    floats tightness = 4 + 60 * polish * polish;
    floats falloff = approx_reciprocal(
        1 + tightness - tightness * dot3(reflected, splat3(lighting->key_direction)));
    return muladd3(scale3(around, 0.3f + 0.9f * ao), splat3(lighting->key_colour),
                   vclamp(4 * facing, 0, 1) * (0.04f + (1 + 4 * polish) * falloff * falloff));
}

/* `lamps` are from lamp_samples(), and `colour` is from shade(). */
ALWAYS_INLINE wide_vec3 with_sampled_light(const frame_data *current, vec3s eye,
                                           const surface_point *at, words lamps, wide_vec3 colour) {
    wide_vec3 arriving = scale3(point_lights(current, at), 0.5f + 0.5f * at->ao);
    if (current->scene->lamps)
        arriving = add3(arriving, lamplight(&current->light, lamps, at->ao));
    if (all_lanes(at->finish << 8 == 0))
        return add3(colour, mul3(at->albedo, arriving));
    floats glow = to_floats(FINISH_OF(at->finish, glow)) * (1.0f / 255),
           metal = to_floats(FINISH_OF(at->finish, metal)) * (1.0f / 255);
    wide_vec3 albedo = at->albedo;
    if (current->light.lamp_level < 1) {
        glow *= share_alight(&current->light, at->finish);
        albedo = with_window_unlit(&current->light, at->finish, albedo);
        colour = with_window_unlit(&current->light, at->finish, colour);
    }
    /* What glows shows its own colour, and not the light that it sheds. It is a little dimmer in
     * creases and on its sides, or lava would have no shape. */
    floats relief = vmax(0.3f + 0.6f * at->ao + 0.3f * at->normal.y, splat(0.3f));
    floats own = glow * (1.6f + 1.4f * glow) * relief * current->light.exposure;
    arriving = add3(scale3(arriving, vmax(1 - 4 * glow, splat(0))), WIDE_VEC3(own, own, own));
    if (any_lane(metal > 0)) {
        wide_vec3 seen = view_rays_along(sub3(at->position, splat3(eye))).direction;
        wide_vec3 reflected = reflect3(seen, at->normal);
        arriving = muladd3(
            arriving, mirrored_light(&current->light, reflected, metal, at->ao, at->facing), metal);
    }
    return add3(scale3(colour, (1 - 0.85f * metal) * (1 - glow)), mul3(albedo, arriving));
}

ALWAYS_INLINE wide_vec3 with_local_light(const frame_data *current, vec3s eye,
                                         const surface_point *at, wide_vec3 colour) {
    words lamps = lamp_samples(current, at->position, at->normal, false);
    return with_sampled_light(current, eye, at, lamps, colour);
}
