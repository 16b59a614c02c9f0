/* A voxel face's colour and ambient occlusion in one word: for the CPU renderers, what the mesh and
 * the terrain shader give OpenGL. */
#pragma once

#include "world/world.h"

#include <math.h>

/* The low 24 bits are the colour with its jitter. The high 8 are the occlusion of the corners, two
 * bits each in the order of VERTEX_CORNER. */
typedef uint32_t baked_face;

enum { BAKED_AO_SHIFT = 24 };

/* As jitter() in shaders/terrain.frag. That scales linear colour, so this scales the encoded colour
 * by the square root. */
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

baked_face bake_face(const islet_world *world, cell at, int face);

enum { BAKED_TAG_BITS = 0x010103 };

/* Trades four of the colour's least significant bits for the face's axis plus one (bits 0 and 1)
 * and the top two bits of the voxel's y (bits 8 and 16). The result is never 0. Columns store their
 * faces like this, so that Voxel Space can fit a whole hit in 64 bits. */
static inline uint32_t tag_baked_face(baked_face baked, int axis, int y) {
    return (baked & ~(uint32_t)BAKED_TAG_BITS) | (uint32_t)(axis + 1) | (uint32_t)(y & 256) |
           (uint32_t)(y & 512) << 7;
}
