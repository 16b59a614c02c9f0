/* The backdrop is the picture without its terrain: open sea and sky. It mostly changes slowly, so
 * it is sampled on a coarse grid and interpolated as bytes. Where neighbouring samples differ, or
 * there is foam, every pixel is worked out instead. */
#pragma once

#include "render/cpu/sea.inl"
#include "render/cpu/shade.h"
#include "render/cpu/shadow_lookup.inl"
#include "render/instances/shadow_lookup.inl"

#include <assert.h>

enum {
    BLOCK_PIXELS = 15 * EFFECT_TILE_WIDTH, /* a band is shaded in blocks this wide */
    BLOCK_VECTORS = BLOCK_PIXELS / LANES,
    SAMPLE_SPACING = 4, /* across; down, it is 2 */
    SAMPLE_VECTORS = BLOCK_VECTORS / SAMPLE_SPACING + 1,
    BATCH = 32,     /* vectors that go through each step of a long calculation together */
    NOTICEABLE = 9, /* a difference between samples, of 255 */
};

_Static_assert(MAX_LANES + SAMPLE_SPACING <= SHADOW_MARGIN, "samples lie beyond the picture");

/* A sample is a colour whose alpha is the sea's transmittance; or 0, where there is foam. */
typedef struct sample_row {
    _Alignas(64) uint32_t samples[(SAMPLE_VECTORS + 1) * LANES];
    uint16_t
        rough[SAMPLE_VECTORS]; /* a bit for each sample: no interpolating from it to the next */
} sample_row;

/* A row of a block. */
typedef struct pixel_row {
    vec3s first_ray;
    float sea_depth; /* the same all along, as the camera never rolls; FAR_AWAY for no sea */
    bool is_seaward;
    const uint8_t *tiles; /* from the block's first */
} pixel_row;

ALWAYS_INLINE pixel_row pixel_row_at(const shade_pass *pass, int x, int y) {
    vec3s ray = raster_ray(&pass->camera, (float)x, (float)y);
    return (pixel_row){ray, sea_depth(pass->current, pass->camera.eye.y, splat3(ray))[0],
                       is_seaward(pass->current, splat3(ray))[0],
                       effect_tiles_row(pass->tiles, y) + x / EFFECT_TILE_WIDTH};
}

/* Of the row's vector `n`, whose lanes are `spacing` pixels apart. */
ALWAYS_INLINE wide_vec3 row_rays(const shade_pass *pass, const pixel_row *row, int n, int spacing) {
    floats x = to_floats(lane_numbers() + n * LANES) * (float)spacing;
    return WIDE_VEC3(row->first_ray.x + pass->camera.across.x * x, splat(row->first_ray.y),
                     row->first_ray.z + pass->camera.across.z * x);
}

/* The flags of the tile that holds that vector. */
ALWAYS_INLINE unsigned effects_at(const pixel_row *row, int n, int spacing) {
    return row->tiles[n * LANES * spacing / EFFECT_TILE_WIDTH];
}

/* Tiled land and sea turn into the sky behind them on the way to TILED_REACH, so that they have no
 * end to see. */
ALWAYS_INLINE floats share_faded(view_rays view, floats depth) {
    floats over_ground = depth * vsqrt(view.ray.x * view.ray.x + view.ray.z * view.ray.z);
    return vsmoothstep(0.25f * TILED_REACH, TILED_REACH, over_ground);
}

/* Below the horizon, that sky is all haze. */
ALWAYS_INLINE wide_vec3 fade_out(const light *lighting, view_rays view, floats depth,
                                 wide_vec3 encoded) {
    floats faded = share_faded(view, depth);
    if (!any_lane(faded > 0))
        return encoded;
    wide_vec3 behind =
        view.ray.y[0] < 0 ? haze(lighting, view.direction) : sky_colour(lighting, view.direction);
    return mix3(encoded, encode(behind), faded);
}

/* Where blocks cast a smooth surface's shadows, a lookup stands off far enough to clear them. */
ALWAYS_INLINE floats clearance_of_blocks(const shade_pass *pass, floats depth) {
    const shadow_map *map = pass->shadows;
    if (!pass->is_smooth || !map || map->setup.is_exact)
        return splat(0);
    return zero_unless(shadow_texel(map, depth) >= SMOOTH_TEXEL, splat(0.5f));
}

static __attribute__((noinline)) void
instances_shade_sea(const instance_shadows *map, const sea_patch *patches, int count, floats *lit) {
    clip_sample samples[BATCH];
    int near[BATCH], near_count = 0;
    for (int i = 0; i < count; i++) {
        wide_vec3 place = clip_place(map, patches[i].position);
        if (!clip_is_near(map, place))
            continue;
        clip_locate(&samples[i], map, place, NULL);
        near[near_count++] = i;
    }
    clip_look_up(samples, near, near_count, map, lit);
}

static void shade_sea(const shade_pass *pass, const pixel_row *row, const int *list, int count,
                      int spacing, uint32_t *samples) {
    const frame_data *current = pass->current;
    const floats depth = splat(row->sea_depth);
    sea_patch patches[BATCH];
    shadow_sample shadows[BATCH];
    floats proximity[BATCH], lit[BATCH];
    assert(count <= BATCH);
    for (int i = 0; i < count; i++) {
        view_rays view = view_rays_along(row_rays(pass, row, list[i], spacing));
        patches[i] = sea_patch_at(&current->light, &pass->camera, &view, depth);
    }
    wide_vec3 lift = {.y = 2 * clearance_of_blocks(pass, depth)};
    for (int i = 0; pass->shadows && i < count; i++)
        shadow_project(&shadows[i], pass->shadows, add3(patches[i].position, lift), (wide_vec3){0},
                       depth);
    if (pass->shadows)
        shadows_look_up(shadows, count, pass->shadows, lit);
    if (pass->shadows && current->instance_shadows.is_used)
        instances_shade_sea(&current->instance_shadows, patches, count, lit);
    for (int i = 0; i < count; i++)
        proximity[i] = shore_proximity(current, &patches[i]);
    for (int i = 0; i < count; i++) {
        unsigned effects = effects_at(row, list[i], spacing);
        floats sun = pass->shadows ? lit[i] : splat(1);
        mirror_sample land = {0};
        if (effects & TILE_SEA_CLOUDS)
            sun *= clouds_let_by(current, patches[i].position);
        if (effects & TILE_MIRROR)
            land = look_in_mirror(&pass->mirror, patches[i].toward_land);
        sea_layer sea = sea_layer_at(current, &patches[i], proximity[i], sun, land);
        if (current->frame.wrap) {
            view_rays view = view_rays_along(row_rays(pass, row, list[i], spacing));
            sea.colour = fade_out(&current->light, view, depth, sea.colour);
            sea.transmittance *= 1 - share_faded(view, depth);
        }
        words alpha = to_byte(vmax(sea.transmittance, splat(1.0f / 255)));
        if (spacing > 1)
            alpha &= (words)(proximity[i] == 0);
        store_words(samples + list[i] * LANES, alpha << 24 | pack_colour(sea.colour));
    }
}

/* Works out the vectors in `list`, whose lanes are `spacing` pixels apart. */
static void shade_backdrop(const shade_pass *pass, const pixel_row *row, const int *list, int count,
                           int spacing, uint32_t *samples) {
    if (row->sea_depth < FAR_AWAY) {
        for (int i = 0; i < count; i += BATCH)
            shade_sea(pass, row, list + i, min_int(count - i, BATCH), spacing, samples);
        return;
    }
    for (int i = 0; i < count; i++) {
        view_rays view = view_rays_along(row_rays(pass, row, list[i], spacing));
        store_words(samples + list[i] * LANES, pack_opaque(background(pass->current, &view)));
    }
}

/* ---- The coarse grid ---- */

typedef uint8_t channels __attribute__((vector_size(4 * LANES)));

ALWAYS_INLINE ints look_different(words a, words b) {
    channels one = (channels)a, other = (channels)b;
    return (words)((channels)(one - other + NOTICEABLE) > 2 * NOTICEABLE) != 0;
}

static void sample_backdrop(const shade_pass *pass, const pixel_row *row, const int *list,
                            int count, sample_row *out) {
    shade_backdrop(pass, row, list, count, SAMPLE_SPACING, out->samples);
    for (const int *n = list; n < list + count; n++) {
        words here = load_words(out->samples + *n * LANES),
              next = load_words(out->samples + *n * LANES + 1);
        out->rough[*n] =
            (uint16_t)lane_bits(look_different(here, next) | (here >> 24 == 0) | (next >> 24 == 0));
    }
}

/* Makes the middle one of three rows from the other two. */
static void interpolate_row(sample_row rows[3], const int *list, int count) {
    for (const int *n = list; n < list + count; n++) {
        words above = load_words(rows[0].samples + *n * LANES),
              below = load_words(rows[2].samples + *n * LANES);
        store_words(rows[1].samples + *n * LANES,
                    (above | below) - ((above ^ below) >> 1 & 0x7f7f7f7f));
        ints next_differs = look_different(load_words(rows[0].samples + *n * LANES + 1),
                                           load_words(rows[2].samples + *n * LANES + 1));
        rows[1].rough[*n] = (uint16_t)(rows[0].rough[*n] | rows[2].rough[*n] |
                                       lane_bits(look_different(above, below) | next_differs));
    }
}

ALWAYS_INLINE bool is_rough(const sample_row *row, int n) {
    const int samples = LANES / SAMPLE_SPACING;
    return row->rough[n / SAMPLE_SPACING] & bit_run(n % SAMPLE_SPACING * samples, samples);
}

/* The pixels of vector `n`. Two channels at a time have 16 bits each to be mixed in. */
ALWAYS_INLINE words between_samples(const sample_row *row, int n) {
    const uint32_t *first = row->samples + n * (LANES / SAMPLE_SPACING);
    words from = pick_words(first, lane_numbers() / SAMPLE_SPACING),
          to = pick_words(first + 1, lane_numbers() / SAMPLE_SPACING), mixed = {0};
    wide_channels weight = (wide_channels)(lane_numbers() % SAMPLE_SPACING * 0x10001);
    for (int shift = 0; shift <= 8; shift += 8) {
        wide_channels sum = (wide_channels)(from >> shift & 0xff00ff) * (SAMPLE_SPACING - weight) +
                            (wide_channels)(to >> shift & 0xff00ff) * weight;
        mixed |= (words)((sum + SAMPLE_SPACING / 2) / SAMPLE_SPACING) << shift;
    }
    return mixed;
}
