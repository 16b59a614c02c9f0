/* What the mesh and the terrain shader would make of one voxel face, in one word. */
#pragma once

#include "world/world.h"

#include <math.h>

/* The low 24 bits are the colour with its jitter. The high 8 are the occlusion of the corners, two
 * bits each in the order of VERTEX_CORNER. */
typedef uint32_t face_look;

enum { LOOK_LIGHT_SHIFT = 24 };

/* As jitter() in shaders/terrain.frag. It scales linear light, so the shown colour by its root. */
static inline uint32_t jittered(uint32_t plain, cell at) {
    uint32_t hash =
        (uint32_t)at.x * 0x9e3779b1u + (uint32_t)at.y * 0x85ebca6bu + (uint32_t)at.z * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    float scale = sqrtf(1 + (float)((int32_t)hash >> 24) * (0.11f / 128));
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)min_int((int)((float)(plain >> shift & 255) * scale + 0.5f), 255)
                  << shift;
    return colour;
}

face_look face_look_at(const islet_world *world, cell at, int face);
