/* Looking up the instances' shadows, with 2 x 2 percentage-closer filtering. A lookup is three
 * steps, each of which may end it: locate, fetch and filter. The twin is in shaders/light.glsl. */
#pragma once

#include "render/cpu/local_light.inl"

typedef struct clip_sample {
    floats across, up, nearness;
    int32_t texels[LANES];
    words pairs[2];
} clip_sample;

/* Along the map's axes. */
ALWAYS_INLINE wide_vec3 clip_place(const instance_shadows *map, wide_vec3 position) {
    return WIDE_VEC3(on_axis(map->axes[0], position), on_axis(map->axes[1], position),
                     on_axis(map->axes[2], position));
}

ALWAYS_INLINE bool clip_is_near(const instance_shadows *map, wide_vec3 place) {
    return any_lane((place.x > map->low.x) & (place.x < map->high.x) & (place.y > map->low.y) &
                    (place.y < map->high.y));
}

/* A place's level is the exponent of its distance from the middle. Only an instance can shade
 * itself, so only its lookups stand off along a `normal`; else that is NULL. */
ALWAYS_INLINE void clip_locate(clip_sample *at, const instance_shadows *map, wide_vec3 place,
                               const wide_vec3 *normal) {
    floats out = vmax(vabs(place.x), vabs(place.y)) * (2.0f / CLIP_REACH);
    ints width = (ints)vclamp(out, 1, 1 << (CLIP_LEVELS - 1)) & 0x7f800000;
    for (int i = 0; normal && i < 3; i++)
        place.axis[i] +=
            dot3(*normal, splat3(map->axes[i].scale)) * ((floats)width * (1.5f * map->texel));
    ints exponent = width - (ints)splat(1);
    floats shrink = (floats)((ints)splat(1) - exponent);
    floats x = vclamp(place.x * shrink + CLIP_SIDE / 2.0f, 0, CLIP_SIDE - 2),
           y = vclamp(place.y * shrink + CLIP_SIDE / 2.0f, 0, CLIP_SIDE - 2);
    floats row = to_floats(exponent >> 23) * CLIP_SIDE + vfloor(y);
    store_words(at->texels, (words)to_ints(row * CLIP_SIDE + vfloor(x)));
    at->across = vfract(x);
    at->up = vfract(y);
    at->nearness = place.z + 2;
}

/* False if no shadow falls on any. Reading twice as much as is wanted is quicker. */
ALWAYS_INLINE bool clip_fetch(clip_sample *at, const instance_shadows *map) {
    words found[2][2];
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++)
        gather_pairs(clip_row(map, 0, row), at->texels, sizeof *map->nearness, found[row]);
    at->pairs[0] = found[0][0];
    at->pairs[1] = found[1][0];
    return any_lane((at->pairs[0] | at->pairs[1]) != 0);
}

/* Scales `light_share` by the share that gets by, for the located samples whose numbers are in
 * `list`. It overwrites that. */
ALWAYS_INLINE void clip_look_up(clip_sample *samples, int *list, int count,
                                const instance_shadows *map, floats *light_share) {
    int shaded = 0;
    for (int i = 0; i < count; i++) {
        int n = list[shaded] = list[i];
        shaded += clip_fetch(&samples[n], map);
    }
    for (int i = 0; i < shaded; i++) {
        const clip_sample *at = &samples[list[i]];
        light_share[list[i]] *= vmix(lit_between(at->pairs[0], at->nearness, at->across),
                                     lit_between(at->pairs[1], at->nearness, at->across), at->up);
    }
}

/* All of that, for one vector of points on anything but an instance. */
ALWAYS_INLINE floats instances_let_by(const instance_shadows *map, wide_vec3 position) {
    floats share = splat(1);
    if (!map->is_used)
        return share;
    clip_sample at;
    clip_locate(&at, map, clip_place(map, position), NULL);
    clip_look_up(&at, (int[]){0}, 1, map, &share);
    return share;
}
