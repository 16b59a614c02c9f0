/* What moves in a biome: boats, gulls, smoke, the beacons' beams, and what falls from the sky. As
 * with the clouds, each is boxes or points placed by a formula of the time, so that it costs no
 * draw of its own and any frame can be drawn alone. */
#pragma once

#include "scene/camera.h"
#include "scene/climate.h"
#include "scene/life/survey.h"
#include "scene/scenery.h"

enum {
    BOAT_COUNT = 3,
    BOXES_PER_BOAT = 80, /* at most */
    WAKE_POINTS = 48,
    GULL_COUNT = 16,
    BOXES_PER_GULL = 9,
    PUFFS_PER_CHIMNEY = 9,
    PLUME_PUFFS = 90,
    EMBER_COUNT = 70,
    POINTS_PER_BEAM = 56,
    MAX_LIFE_BOXES = BOAT_COUNT * BOXES_PER_BOAT + GULL_COUNT * BOXES_PER_GULL +
                     MAX_CHIMNEYS * PUFFS_PER_CHIMNEY + PLUME_PUFFS,
    MAX_LIFE_POINTS = BOAT_COUNT * (WAKE_POINTS + 2) + EMBER_COUNT + 1 +
                      MAX_BEACONS * 2 * POINTS_PER_BEAM + MAX_FLAKES,
};

/* One moment, and the lists that its things are added to. */
typedef struct life_frame {
    const islet_world *world;
    const land_survey *survey;
    const climate *weather;
    const light *lighting;
    const pinhole *camera;
    double seconds;
    scene_box *boxes;
    scene_point *points;
    int box_count, point_count;
} life_frame;

void life_add_boats(life_frame *life);
void life_add_gulls(life_frame *life);
void life_add_chimney_smoke(life_frame *life);
void life_add_plume(life_frame *life);
void life_add_beams(life_frame *life);
void life_add_flakes(life_frame *life);

/* ---- For those functions ---- */

/* They follow those of scenery.c. */
enum { SALT_BOAT = 1100, SALT_GULL, SALT_SMOKE, SALT_PLUME, SALT_EMBER, SALT_FLAKE };

/* Things are larger round a large island, or they would be lost in its default view. */
static inline float life_scale(const islet_world *world) {
    return powf(world_span(world) / 128, 0.4f);
}

static inline void life_add_box(life_frame *life, vec3s centre, vec3s half_size, uint32_t rgb,
                                float softness) {
    if (glms_vec3_min(half_size) > 0.01f)
        life->boxes[life->box_count++] =
            (scene_box){centre, half_size, 0xff000000u | rgb, softness, 0};
}

static inline void life_add_point(life_frame *life, vec3s position, float radius, uint32_t rgb,
                                  float opacity, point_kind kind) {
    if (opacity >= 1.0f / 255)
        life->points[life->point_count++] =
            (scene_point){position, 1, radius, with_opacity(rgb, opacity), kind};
}

/* How far through its cycle a thing is, from 0 to 1. */
static inline float life_age(const life_frame *life, float period, float start) {
    return phase_of(life->seconds + (double)(start * period), period);
}

/* Points are not lit, so this gives the colour of one that is, from all round. */
static inline uint32_t life_lit_colour(const life_frame *life, uint32_t rgb) {
    vec3s around = vec3_muladd(glms_vec3_scale(life->lighting->sky_light, 1.3f),
                               life->lighting->key_colour, 0.55f);
    vec3s lit = colour_encode(glms_vec3_mul(colour_to_linear(rgb), around));
    return (uint32_t)(255 * lit.x) << 16 | (uint32_t)(255 * lit.y) << 8 | (uint32_t)(255 * lit.z);
}
