/* Lamplight and the shadows of clouds change slowly over a surface, so Voxel Space looks them up at
 * every other pixel of a row. A pixel between takes from the neighbour that is nearer to it in
 * depth, which keeps silhouettes sharp. A row's samples also serve the rows below it, while those
 * show nearly the same places. */
#pragma once

#include "render/cpu/backdrop.inl"

/* Each vector of samples serves a pair of vectors of pixels. */
typedef struct soft_light {
    _Alignas(64) uint32_t samples[BLOCK_PIXELS / 2 + LANES]; /* the clouds' cover, then lamplight */
    _Alignas(64) float depths[BLOCK_PIXELS / 2 + LANES];
    float rows[BLOCK_VECTORS / 2]; /* where each vector was taken, within the band */
} soft_light;

/* A row of a block of the visibility buffer. */
typedef struct soft_row {
    const pixel_row *rays;
    float number; /* within the band */
    const float *depths;
    const uint32_t *shapes;
    int width;
} soft_row;

ALWAYS_INLINE wide_vec3 normal_in(words shape) {
    wide_vec3 normal;
    for (int i = 0; i < 3; i++)
        normal.axis[i] = to_floats((ints)(shape << (24 - 8 * i)) >> 24) * (1.0f / NORMAL_SCALE);
    return normal;
}

static void soft_light_begin(soft_light *self) {
    *self = (soft_light){0};
    for (int i = 0; i < COUNT_OF(self->depths); i++)
        self->depths[i] = -FAR_AWAY;
}

/* Every other word of a pair of vectors. Past the row's end there is nothing to read. */
ALWAYS_INLINE words even_words(const void *row, int pair, int width) {
    const uint32_t *first = (const uint32_t *)row + 2 * pair * LANES;
    const uint32_t *second = (2 * pair + 1) * LANES < width ? first + LANES : first;
    ints even = 2 * lane_numbers() & (LANES - 1);
    return (words)vselect_ints(lane_numbers() < LANES / 2, (ints)pick_words(first, even),
                               (ints)pick_words(second, even));
}

/* Whether the pixels have moved more than about `slack` voxels from their samples. The very next
 * row may always keep them, but for a step in depth. */
ALWAYS_INLINE bool are_stale(const soft_light *self, int pair, float row, floats depth,
                             floats pixel, float slack) {
    floats step = vabs(depth - load_floats(self->depths + pair * LANES));
    ints is_stale = (step > 4 * slack + 2 * pixel) | (pixel * (row - self->rows[pair] - 1) > slack);
    return any_lane(is_stale & (depth < FAR_AWAY));
}

/* Readies the samples for the vectors of pixels in `list`, which rises. */
static __attribute__((noinline)) void soft_light_sample(soft_light *self, const shade_pass *pass,
                                                        const soft_row *row, const int *list,
                                                        int count) {
    static const float LAMP_SLACK = 0.25f, COARSE_PIXEL = 0.3f; /* in voxels */
    const frame_data *current = pass->current;
    const float cloud_slack = 0.15f * current->cloud_shadows.texel;
    int stale[BLOCK_VECTORS / 2 + 1], stale_count = 0;
    for (int i = 0, last = -1; i < count; last = list[i++] / 2) {
        int pair = list[i] / 2;
        unsigned effects = effects_at(row->rays, pair, 2) & pass->soft_effects;
        if (pair == last || !effects)
            continue;
        floats depth = (floats)even_words(row->depths, pair, row->width);
        stale[stale_count] = pair;
        stale_count += are_stale(self, pair, row->number, depth, depth * pass->camera.pixel_angle,
                                 effects & TILE_LAMPS ? LAMP_SLACK : cloud_slack);
    }
    for (const int *pair = stale; pair < stale + stale_count; pair++) {
        unsigned effects = effects_at(row->rays, *pair, 2) & pass->soft_effects;
        floats depth = (floats)even_words(row->depths, *pair, row->width);
        wide_vec3 point =
            muladd3(splat3(pass->camera.eye), row_rays(pass, row->rays, *pair, 2), depth);
        words samples = {0};
        if (effects & TILE_LAMPS)
            samples =
                lamp_samples(current, point, normal_in(even_words(row->shapes, *pair, row->width)),
                             all_lanes(depth * pass->camera.pixel_angle > COARSE_PIXEL));
        if (effects & TILE_LAND_CLOUDS)
            samples |= to_byte(1 - clouds_let_by(current, point)) << 24;
        store_words(self->samples + *pair * LANES, samples);
        store_floats(self->depths + *pair * LANES, depth);
        self->rows[*pair] = row->number;
    }
}

/* The samples for a row's vector `n`. */
ALWAYS_INLINE words soft_light_at(const soft_light *self, const float *depths, int n) {
    const float *kept = self->depths + n * (LANES / 2);
    ints left = lane_numbers() / 2, right = (lane_numbers() + 1) / 2;
    floats depth = load_floats(depths + n * LANES);
    ints takes_right = vabs((floats)pick_words(kept, right) - depth) <
                       vabs((floats)pick_words(kept, left) - depth);
    return pick_words(self->samples + n * (LANES / 2), vselect_ints(takes_right, right, left));
}
