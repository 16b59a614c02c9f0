/* A packed hit has room for the columns of one square of the largest world's size. A tiled world is
 * marched through such a square, laid over the tiles where it is needed, whose columns wrap into
 * the one real tile. */
#pragma once

#include "scene/camera.h"
#include "scene/tiling.h"

#include <assert.h>

enum { WRAP_AREA_SIDE = ISLET_MAX_SIZE };

typedef struct wrap_area {
    vec3s corner;          /* in the world, at height 0 */
    int first[2], side[2]; /* along X and Z: the tile's column at the corner, and its size */
    uint64_t inverse[2];   /* 2^32 / side, rounded up */
} wrap_area;

static inline wrap_area wrap_area_at(const islet_world *world, int x, int z) {
    wrap_area area = {.corner = cell_to_vec3(CELL(x, 0, z)),
                      .first = {wrap_int(x, world->size.x), wrap_int(z, world->size.z)},
                      .side = {world->size.x, world->size.z}};
    for (int i = 0; i < 2; i++)
        area.inverse[i] = ((uint64_t)1 << 32) / (uint32_t)area.side[i] + 1;
    return area;
}

/* The tile's column for one of the area's: a modulo, by multiplying with the reciprocal. */
ALWAYS_INLINE int wrap_column(const wrap_area *area, int i, int place) {
    assert(place >= 0 && place < WRAP_AREA_SIDE);
    int from_tile = place + area->first[i];
    return from_tile - area->side[i] * (int)((uint64_t)from_tile * area->inverse[i] >> 32);
}
