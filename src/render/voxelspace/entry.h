/* What marching leaves for each ray: which face it hit, and how that face looks.
 *
 * The low word is a face_look that has given up four of its colour's lowest bits: two for the
 * face's axis plus one, and two for the top of the voxel's y. The high word holds x, z and the rest
 * of y. All zeros is a miss. */
#pragma once

#include "render/cpu/face_look.h"

typedef uint64_t entry;

enum { ENTRY_Z_SHIFT = 12, ENTRY_Y_SHIFT = 24, ENTRY_BORROWED = 0x010103 };

/* The low word, which is the same from any viewpoint and so is stored. */
static inline uint32_t entry_look(face_look look, int axis, int y) {
    return (look & ~(uint32_t)ENTRY_BORROWED) | (uint32_t)(axis + 1) | (uint32_t)(y & 256) |
           (uint32_t)(y & 512) << 7;
}

static inline entry entry_column(int x, int z) {
    return (entry)(x | z << ENTRY_Z_SHIFT) << 32;
}

static inline entry entry_at(entry column, int y, uint32_t look) {
    return column | (entry)y << (32 + ENTRY_Y_SHIFT) | look;
}
