/* The shadows of what moves in every frame: clouds and boxes. They would spoil the terrain's cached
 * shadow maps, so each has a small map of its own, which is drawn on the CPU for every renderer. */
#pragma once

#include "scene/scenery.h"

enum { MOVING_MAP_SIDE = 512 };

/* One coordinate of a map, as an affine function of a position. */
typedef struct map_axis {
    vec3s scale;
    float offset;
} map_axis;

static inline float map_axis_at(map_axis axis, vec3s position) {
    return glms_vec3_dot(axis.scale, position) + axis.offset;
}

/* Across, up and toward the light, each of unit length. */
static inline void light_space_basis(vec3s toward, vec3s basis[3]) {
    basis[0] = glms_vec3_normalize(VEC3(toward.z, 0, -toward.x));
    basis[1] = glms_vec3_cross(toward, basis[0]);
    basis[2] = toward;
}

/* How much of the key light the clouds stop, from 0 to 255. Its rim is clear. */
typedef struct cloud_map {
    bool is_used;
    bool shades_land;            /* or else only the sea round the world */
    float texel;                 /* in voxels */
    map_axis axes[2];            /* in texels, whose middles are at whole numbers */
    region shadows[CLOUD_COUNT]; /* the texels of each cloud, along X and Z */
    int shadow_count;
    uint8_t cover[MOVING_MAP_SIDE + 2][MOVING_MAP_SIDE]; /* kernels read past the last row */
} cloud_map;

/* `land` is round all that they may fall on, but for the sea. */
void cloud_map_draw(cloud_map *map, const islet_world *world, region land, const islet_frame *frame,
                    const light *lighting, vec3s eye);

/* How near to the light the nearest box is, from 1 up; 0 where there is none, as on its rim. */
typedef struct box_map {
    int width, height; /* 0 if there are no boxes */
    float texel;       /* in voxels */
    map_axis axes[3];  /* the first two as a cloud_map's, and the third in its own values */
    uint16_t nearness[(MOVING_MAP_SIDE + 2) * MOVING_MAP_SIDE]; /* by rows of `width` */
} box_map;

/* Also finds which corners of each box the terrain shades. A box that is under a pixel wide from
 * `eye` is left out of the map, where it would cost the near ones their sharpness. */
void box_map_draw(box_map *map, const islet_world *world, const light *lighting, vec3s eye,
                  float pixel_angle, scene_box *boxes, int count);
