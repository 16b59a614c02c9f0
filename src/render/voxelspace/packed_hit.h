/* What marching leaves for each ray: the face that it hit, and that face's colour, in 64 bits. */
#pragma once

#include "scene/baked_face.h"

/* The low word is from entry_look(). The high word holds x, z and the low byte of y. A ray has
 * missed if the low word is 0. */
typedef uint64_t entry;

enum { ENTRY_Z_SHIFT = 12, ENTRY_Y_SHIFT = 24 };

_Static_assert(ISLET_MAX_SIZE <= 1 << ENTRY_Z_SHIFT, "x and z have 12 bits each");
_Static_assert(ISLET_MAX_HEIGHT <= 1 << 10, "y has 8 bits here and 2 in the low word");

static inline entry entry_column(int x, int z) {
    return (entry)(x | z << ENTRY_Z_SHIFT) << 32;
}

static inline entry entry_at(entry column, int y, uint32_t look) {
    return column | (entry)y << (32 + ENTRY_Y_SHIFT) | look;
}
