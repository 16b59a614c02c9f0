/* What marching leaves for each ray: the face that it hit, and that face's colour, in 64 bits. */
#pragma once

#include "scene/baked_face.h"

/* The low word is from tag_baked_face(). The high word holds x, z and the low byte of y. A ray has
 * missed if the low word is 0. */
typedef uint64_t packed_hit;

enum { HIT_Z_SHIFT = 12, HIT_Y_SHIFT = 24 };

_Static_assert(ISLET_MAX_SIZE <= 1 << HIT_Z_SHIFT, "x and z have 12 bits each");
_Static_assert(ISLET_MAX_HEIGHT <= 1 << 10, "y has 8 bits here and 2 in the low word");

static inline packed_hit pack_column(int x, int z) {
    return (packed_hit)(x | z << HIT_Z_SHIFT) << 32;
}

static inline packed_hit pack_hit(packed_hit column, int y, uint32_t baked) {
    return column | (packed_hit)y << (32 + HIT_Y_SHIFT) | baked;
}
