/* Occlusion culling by horizon. The land round the eye is cut into sectors and rings, and each
 * place keeps the steepest slope up to which nearer ground blocks the view. A box that stays below
 * that slope is hidden. It never hides what could be seen, so it changes no pixel. */
#pragma once

#include "base/vec.h"
#include "scene/ground_map.h"

enum { SKYLINE_SECTORS = 512, SKYLINE_RINGS = 96 };

typedef struct skyline {
    const ground_map *ground; /* NULL where it hides nothing */
    vec3s eye;
    /* Ring n lies `first_radius + ring_scale * n * n` from the eye, measured on the level. */
    float first_radius, ring_scale;
    int ring_count;
    bool is_traced[SKYLINE_SECTORS]; /* a sector is traced when a box first needs it */
    float slopes[SKYLINE_SECTORS][SKYLINE_RINGS];
} skyline;

/* Starts afresh. It borrows the ground, and holds until that changes. An eye within `margin` of a
 * voxel may see into it, and then nothing is hidden. */
void skyline_begin(skyline *self, const ground_map *ground, vec3s eye, float margin);

/* Whether a box lies behind the ground, and whether it lies inside it. */
bool skyline_hides(skyline *self, region box);
bool skyline_buries(const skyline *self, region box);
