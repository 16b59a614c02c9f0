/* A number for each row of the world, by which things fall from the lowest up. */
#pragma once

#include "world/row_mask.h"

enum { KEY_Z_SHIFT = 7, KEY_Y_SHIFT = 19 };

_Static_assert(ISLET_MAX_SIZE <= CHUNK_SIDE << KEY_Z_SHIFT, "a chunk's x fits below the z");
_Static_assert(ISLET_MAX_SIZE <= 1 << (KEY_Y_SHIFT - KEY_Z_SHIFT), "the z fits below the y");

/* Orders the world's rows by y, then z, then x. */
static inline uint32_t row_key(row_mask row) {
    return (uint32_t)(row.y << KEY_Y_SHIFT | row.z << KEY_Z_SHIFT | row.chunk_x);
}

/* With none of its voxels. */
static inline row_mask row_with_key(uint32_t key) {
    return (row_mask){(int16_t)(key & bit_run(0, KEY_Z_SHIFT)), (int16_t)(key >> KEY_Y_SHIFT),
                      (int16_t)((key & bit_run(0, KEY_Y_SHIFT)) >> KEY_Z_SHIFT), 0};
}
