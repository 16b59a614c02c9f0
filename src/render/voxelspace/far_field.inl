/* The far field: where columns are too small on screen to walk one by one, the height map is
 * sampled at even steps along the line, a vector at a time. */
#pragma once

#include "base/simd.h"
#include "render/voxelspace/march.h"

#include <assert.h>
#include <math.h>

enum { FAR_BATCH = 64 };

/* For each sample, the words of the packed hits for its side and its top, and the rays up to which
 * each shows. */
typedef struct far_samples {
    uint32_t columns[FAR_BATCH], sides[FAR_BATCH], tops[FAR_BATCH];
    int side_ends[FAR_BATCH], top_ends[FAR_BATCH];
    uint32_t has_gap[FAR_BATCH];
    float entered[FAR_BATCH];
    int heights[FAR_BATCH + 1]; /* from that of the column before the first */
} far_samples;

/* As ray_above(). */
ALWAYS_INLINE ints rays_above(const ray_fan *fan, floats height, floats distance) {
    floats over =
        fan->over.constant + fan->over.by_height * height + fan->over.by_distance * distance;
    floats under =
        fan->under.constant + fan->under.by_height * height + fan->under.by_distance * distance;
    return fan->first + to_ints(vclamp(over / vmax(under, splat(1e-12f)) + 0.999f, 0,
                                       (float)(fan->last - fan->first)));
}

/* Along one axis: the column at each distance, and how far back the line came into it. */
ALWAYS_INLINE ints column_along(float start, float step, int side, floats distance, floats *since) {
    floats place = vclamp(start + step * distance, 0, (float)side - 0.001f);
    ints column = to_ints(place);
    *since = vabs(place - to_floats(column + (step < 0))) * (1 / max_float(fabsf(step), 1e-7f));
    return column;
}

/* As wrap_column(). */
ALWAYS_INLINE ints wrap_columns(const wrap_area *area, int i, ints place) {
    ints from_tile = place + area->first[i];
    float per_side = 1 / (float)area->side[i];
    return from_tile - area->side[i] * to_ints((to_floats(from_tile) + 0.5f) * per_side);
}

/* Separate loops, so that the loads from the map, which often miss the cache, all overlap. Returns
 * a ray that no sample shows above. */
ALWAYS_INLINE int sample_far(far_samples *out, const column_map *map, const ray_fan *fan,
                             const wrap_area *area, float from, float step, int count) {
    assert(count > 0 && count <= FAR_BATCH);
    cell size = march_bounds(map, area);
    uint32_t indices[FAR_BATCH] = {0};
    for (int i = 0; i < count; i += LANES) {
        floats distance = from + (to_floats(lane_numbers() + i) + 0.5f) * step, since_x, since_z;
        ints x = column_along(fan->x, fan->step_x, size.x, distance, &since_x);
        ints z = column_along(fan->z, fan->step_z, size.z, distance, &since_z);
        ints index = area ? wrap_columns(area, 1, z) * map->stride + wrap_columns(area, 0, x)
                          : z * map->stride + x;
        store_words(indices + i, (words)index);
        store_words(out->columns + i, (words)(x | z << HIT_Z_SHIFT));
        store_words(out->side_ends + i, (words)(since_x < since_z));
        store_floats(out->entered + i, distance - vmin(since_x, since_z));
    }
    const far_column *far = map->far;
    for (int i = 0; i < divide_up(count, LANES) * LANES; i++) {
        far_column found = far[indices[i]];
        out->tops[i] = found.baked_top;
        out->sides[i] = found.side;
    }
    for (int i = 0; i < count; i += LANES)
        store_words(out->heights + i + 1, load_words(out->sides + i) >> FAR_HEIGHT_SHIFT);
    floats highest = {0};
    for (int i = 0; i < count; i += LANES) {
        words side = load_words(out->sides + i), top = load_words(out->tops + i);
        ints height = load_ints(out->heights + i + 1), across_x = load_ints(out->side_ends + i);
        words colour = (side << 3 & 0xfe0000) | (side << 2 & 0xfe00) | (side << 1 & 0xfc);
        ints side_end = rays_above(fan, to_floats(height), load_floats(out->entered + i));
        ints top_end =
            rays_above(fan, to_floats(height), from + to_floats(lane_numbers() + i + 1) * step);
        side_end &= height > load_ints(out->heights + i);
        store_words(out->has_gap + i, side & FAR_HAS_GAP);
        store_words(out->sides + i,
                    (top & 0x010100) | colour | 0xff000000 | (words)(3 + 2 * across_x));
        store_words(out->columns + i, load_words(out->columns + i) | (words)(height - 1)
                                                                         << HIT_Y_SHIFT);
        store_words(out->side_ends + i, (words)side_end);
        store_words(out->top_ends + i, (words)top_end);
        highest = vmax(highest, vmax(to_floats(side_end), to_floats(top_end)));
    }
    return (int)-least_lane(-highest);
}
