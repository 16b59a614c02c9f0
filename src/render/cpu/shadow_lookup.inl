/* Looking up the CPU's shadow maps with 2 x 2 percentage-closer filtering (PCF), as OpenGL filters
 * its own. A lookup is four steps: project, locate, fetch and filter. A caller runs each in a loop
 * of its own, so that the processor can work on several lookups at once. */
#pragma once

#include "render/cpu/local_light.inl"
#include "render/cpu/shadow_map.h"

/* Normal offset shadows: a lookup moves this many texels along the normal, which is as far as
 * filtering reaches. No face then shades itself, however low the light, and no depth bias lets
 * light under a wall. From so far off that a pixel is wider than any texel, it moves by pixels. */
#define SHADOW_NORMAL_OFFSET 1.5f

typedef struct shadow_sample {
    floats fineness;   /* its cascade's texel over cascade 0's, times 2 */
    floats across, up; /* in pages of cascade 0; once located, the way toward the next texel */
    floats height;     /* scaled as the texels are */
    ints texel;
    words pairs[2];
} shadow_sample;

/* `depth` is the point's, from the eye. A float whose exponent is even and whose fraction is 0 is
 * twice a power of four, so one mask finds the cascade. */
ALWAYS_INLINE floats shadow_fineness(const shadow_map *map, floats depth) {
    return vclamp((floats)((ints)(depth * map->view.by_depth) & 0x7f000000), map->view.finest, 2);
}

/* In voxels. */
ALWAYS_INLINE floats shadow_texel(const shadow_map *map, floats depth) {
    return shadow_fineness(map, depth) * (map->texel / 2);
}

ALWAYS_INLINE void shadow_project(shadow_sample *at, const shadow_map *map, wide_vec3 point,
                                  wide_vec3 normal, floats depth) {
    const shadow_view *view = &map->view;
    at->fineness = shadow_fineness(map, depth);
    floats blur = vmax(shadow_texel(map, depth), depth * view->camera.pixel_angle);
    point = muladd3(point, normal, SHADOW_NORMAL_OFFSET * blur);
    at->across = point.x * view->to_pages[0].x + point.z * view->to_pages[0].z;
    at->up = dot3(point, splat3(view->to_pages[1]));
    at->height = point.y * map->height_scale;
}

/* Turns a place into how far it is toward the next texel. Returns its texel within its page. */
ALWAYS_INLINE floats split_place(floats *place, int page_side, ints *page) {
    floats number = vfloor(*place), within = (*place - number) * ((float)page_side * 0.999999f);
    floats texel = vfloor(within);
    *page = to_ints(number);
    *place = within - texel;
    return texel;
}

ALWAYS_INLINE void shadow_locate(shadow_sample *at, const shadow_map *map) {
    const shadow_view *view = &map->view;
    ints cascade = (ints)splat(2) - (ints)at->fineness, page[2]; /* in its top byte */
    floats scale = (floats)((ints)splat(1) + cascade);
    at->across = vclamp(at->across, view->low[0], view->high[0]) * scale;
    at->up = vclamp(at->up, view->low[1], view->high[1]) * scale;
    floats line = split_place(&at->across, PAGE_LINES - 1, &page[0]),
           ray = split_place(&at->up, PAGE_RAYS - 1, &page[1]);
    ints slot = (page[0] & (PAGES_ACROSS - 1)) * PAGES_UP + (page[1] & (PAGES_UP - 1));
    at->texel = (ints)((words)cascade / ((1 << 24) / (CASCADE_PAGES * PAGE_TEXELS))) +
                slot * PAGE_TEXELS + to_ints(ray * (float)PAGE_LINES + line);
}

ALWAYS_INLINE void shadow_fetch(shadow_sample *at, const shadow_map *map) {
    at->pairs[0] = gather(map->heights, at->texel, sizeof *map->heights);
    at->pairs[1] = gather(map->heights + PAGE_LINES, at->texel, sizeof *map->heights);
}

/* The share of the key light that arrives. Each ray of light is tested where it is as far from the
 * light as the point is. */
ALWAYS_INLINE floats shadow_filter(const shadow_sample *at, const shadow_map *map) {
    floats rise = at->fineness * (map->texel * map->up.y * map->height_scale / 2);
    floats lower = at->height - at->up * rise;
    return vmix(lit_between(at->pairs[0], lower, at->across),
                lit_between(at->pairs[1], lower + rise, at->across), at->up);
}

/* For samples that have been projected. */
ALWAYS_INLINE void shadows_look_up(shadow_sample *samples, int count, const shadow_map *map,
                                   floats *lit) {
    for (int i = 0; i < count; i++)
        shadow_locate(&samples[i], map);
    for (int i = 0; i < count; i++)
        shadow_fetch(&samples[i], map);
    for (int i = 0; i < count; i++)
        lit[i] = shadow_filter(&samples[i], map);
}
