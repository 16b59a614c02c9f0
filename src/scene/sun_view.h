/* Light space: how a shadow map sees a world, orthographically from the key light. The camera plays
 * no part, so shadows cannot crawl as it turns. */
#pragma once

#include "scene/camera.h"

/* A point p lands at dot(axes[i], p) + offset[i]: two map coordinates and a depth, all 0 to 1. */
typedef struct sun_view {
    vec3s direction;
    vec3s axes[3];
    vec3s offset;
    float texel; /* the longer side of one, in voxels */
} sun_view;

sun_view sun_view_for(const islet_world *world, vec3s direction, int map_side);

/* The texels that a box of voxels may cover, as a region with z from 0 to 1. */
region sun_view_texels(const sun_view *view, int map_side, region box);

/* Whether the light, now at `direction`, has moved enough to redraw. Where that is cheap, shadows
 * glide; software OpenGL moves them in steps of a quarter of a degree. */
bool sun_view_is_stale(const sun_view *view, vec3s direction, bool is_cheap);

/* Normal offset shadows: a lookup moves this many texels along the normal, which is as far as
 * filtering reaches. No face then shades itself, however low the light, and no depth bias lets
 * light under a wall. */
#define SHADOW_NORMAL_OFFSET 1.5f
