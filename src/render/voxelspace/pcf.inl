/* Looking up the CPU's shadow map with 2 x 2 percentage-closer filtering (PCF), as OpenGL filters
 * its own. */
#pragma once

#include "render/cpu/wide_vec3.inl"
#include "render/voxelspace/shadows.h"

/* From the world to a line, a ray and a stored depth. With no `depths`, all is lit. */
typedef struct shadow_lookup {
    const uint16_t *depths;
    int side, stride;
    vec3s axes[3], offset;
    float normal_offset;
    cell tile;
} shadow_lookup;

static inline shadow_lookup shadow_lookup_for(const shadow_map *map) {
    if (!map)
        return (shadow_lookup){0};
    shadow_lookup lookup = {map->depths, map->side, map->stride,
                            .normal_offset = SHADOW_NORMAL_OFFSET * map->view.texel,
                            .tile = map->tile};
    for (int i = 0; i < 3; i++) {
        float scale = i < 2 ? (float)map->side : SHADOW_DEPTH_SCALE;
        lookup.axes[i] = glms_vec3_scale(map->view.axes[i], scale);
        lookup.offset.raw[i] = map->view.offset.raw[i] * scale - (i < 2 ? 0.5f : 0);
    }
    return lookup;
}

ALWAYS_INLINE floats map_coordinate(const shadow_lookup *map, int axis, wide_vec3 point,
                                    float most) {
    vec3s by = map->axes[axis];
    return vclamp(map->offset.raw[axis] + by.x * point.x + by.y * point.y + by.z * point.z, 0,
                  most);
}

/* The share of two neighbouring texels that a depth is not behind. */
ALWAYS_INLINE floats lit_between(words pair, ints depth, floats amount) {
    return zero_unless((ints)(pair & 0xffff) >= depth, 1 - amount) +
           zero_unless((ints)(pair >> 16) >= depth, amount);
}

/* A lookup is three steps, which a caller may run in separate loops so that the loads overlap:
 * project, fetch and filter. */
typedef struct pcf_sample {
    ints texel, depth;
    floats across, up;
    words pairs[2];
} pcf_sample;

ALWAYS_INLINE void pcf_project(pcf_sample *at, const shadow_lookup *map, wide_vec3 point) {
    floats across = map_coordinate(map, 0, point, (float)map->side - 2),
           up = map_coordinate(map, 1, point, (float)map->side - 2);
    at->depth = to_ints(map_coordinate(map, 2, point, SHADOW_DEPTH_SCALE));
    at->texel = to_ints(across) * map->stride + to_ints(up);
    at->across = vfract(across);
    at->up = vfract(up);
}

/* The same, but a tiled world's point is first wrapped into the map's tile. */
ALWAYS_INLINE void pcf_project_wrapped(pcf_sample *at, const shadow_lookup *map, wide_vec3 point) {
    if (map->tile.x) {
        point.x = within_tile(point.x, map->tile.x);
        point.z = within_tile(point.z, map->tile.z);
    }
    pcf_project(at, map, point);
}

ALWAYS_INLINE void pcf_fetch(pcf_sample *at, const shadow_lookup *map) {
    const uint16_t *first = map->depths, *second = first + map->stride;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t texel;
        memcpy(&texel, (const char *)&at->texel + 4 * lane, 4);
        memcpy((char *)&at->pairs[0] + 4 * lane, first + texel, 4);
        memcpy((char *)&at->pairs[1] + 4 * lane, second + texel, 4);
    }
}

ALWAYS_INLINE floats pcf_filter(const pcf_sample *at) {
    return vmix(lit_between(at->pairs[0], at->depth, at->up),
                lit_between(at->pairs[1], at->depth, at->up), at->across);
}
