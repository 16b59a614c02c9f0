/* The shadows that instances cast. They move in every frame, so they have a map of their own, which
 * is drawn on the CPU for every renderer. It is a clipmap: square levels round one middle, near
 * where the light passes the eye, each twice as wide as the last. A place's level depends only on
 * how far it is from that middle, so most instances are drawn once. */
#pragma once

#include "render/cpu/visibility.h"
#include "render/instances/instances.h"
#include "scene/moving_shadows.h"

/* shaders/light.glsl has these too. A row is an odd number of cache lines. */
enum { CLIP_LEVELS = 8, CLIP_SIDE = 992, CLIP_BANDS = CLIP_SIDE / BAND_ROWS };

/* A level serves this many of its texels each way from the middle. The rest is for a lookup's
 * offset and filter, and for a rim that stays clear. */
enum { CLIP_RIM = 4, CLIP_REACH = CLIP_SIDE / 2 - CLIP_RIM - 4 };

typedef struct clip_level {
    instance_sprites casters;
    pixel_rectangle drawn[CLIP_BANDS]; /* outside these it is clear */
} clip_level;

/* A zeroed one has no shadows. */
typedef struct instance_shadows {
    bool is_used;
    float texel;    /* of level 0, in voxels */
    vec3s basis[3]; /* across, up and toward the light, each of unit length */
    /* The first two give texels of level 0 from the middle, and the third a nearness. */
    map_axis axes[3];
    vec3s low, high;    /* along those axes, round all that lookups may find */
    uint16_t *nearness; /* [level][y][x], as a box_map's */
    clip_level levels[CLIP_LEVELS];
} instance_shadows;

/* Of the instances whose shadows the camera may see. False when out of memory. */
bool instance_shadows_draw(instance_shadows *map, islet_engine *engine, const instance_set *set,
                           vec3s toward_light, const pinhole *camera, int height);
void instance_shadows_free(instance_shadows *map);

/* In the world, of a place along the map's axes. */
static inline vec3s clip_position(const instance_shadows *map, vec3s place) {
    vec3s position = {0};
    for (int i = 0; i < 3; i++)
        position =
            vec3_muladd(position, map->axes[i].scale,
                        (place.raw[i] - map->axes[i].offset) / glms_vec3_norm2(map->axes[i].scale));
    return position;
}

static inline uint16_t *clip_row(const instance_shadows *map, int level, int y) {
    return map->nearness + (size_t)(level * CLIP_SIDE + y) * CLIP_SIDE;
}
