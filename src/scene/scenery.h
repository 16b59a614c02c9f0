/* Clouds, stars and motes: boxes and points placed from the world's seed and the time alone. */
#pragma once

#include "scene/light.h"

enum { CLOUD_COUNT = 72, PUFFS_PER_CLOUD = 5, STAR_COUNT = 2000, MOTE_COUNT = 220 };

#define CLOUD_OPACITY 0.72f /* to the key light */

typedef struct scene_box {
    vec3s centre, half_size;
    uint32_t colour;
    float softness; /* 0 is lit like rock, 1 like cloud */
    /* A bit for each corner that the terrain shades: bit 0 of a corner's number is X. It is a float
     * for the sake of the shader. */
    float shaded_corners;
} scene_box;

typedef enum point_kind {
    POINT_DISC,   /* covers what is behind it */
    POINT_HALO,   /* adds its light */
    POINT_STREAK, /* the same, but lies on the sea, under which is its position */
} point_kind;

typedef struct scene_point {
    vec3s position;
    float w; /* homogeneous: 0 for a star, whose `position` is a direction and `radius` an angle */
    float radius;
    uint32_t colour; /* with its opacity */
    uint32_t kind;   /* a point_kind */
} scene_point;

/* The greatest radius that a disc is drawn with, in pixels, so that a small one which comes close
 * does not fill the screen. */
static inline float widest_disc(float radius) {
    float side = max_float(2 * radius, 1);
    return min_float(24 * side * side * side, 1e5f);
}

static inline float sway(double seconds, float rate, float phase) {
    return (float)sin(seconds * rate + phase);
}

static inline uint32_t with_opacity(uint32_t rgb, float opacity) {
    return (uint32_t)(255 * clamp(opacity, 0, 1)) << 24 | rgb;
}

/* Each writes at most its count (of puffs, for clouds), and returns how many it wrote. */
int scenery_clouds(const islet_world *world, vec3s eye, double seconds, scene_box *boxes);
int scenery_tiled_clouds(const islet_world *world, vec3s eye, double seconds, scene_box *boxes);
int scenery_stars(const islet_world *world, const light *lighting, float hour, double seconds,
                  scene_point *points);
int scenery_motes(const islet_world *world, const light *lighting, double seconds,
                  scene_point *points);

/* Moves a mote to its copy nearest the eye. It fades out before another copy takes over. */
void scenery_tile_mote(const islet_world *world, vec3s eye, scene_point *mote);
