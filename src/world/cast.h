/* islet_world_cast(), for any source of chunks. */
#pragma once

#include "world/chunk.h"
#include "world/ray.h"

#include <islet/islet.h>

/* What an empty_side_at gives for a voxel of this chunk. */
static inline int chunk_empty_side(const chunk *part, cell at) {
    if (chunk_is_air(part))
        return CHUNK_SIDE;
    return !(chunk_row(part, at.y & CHUNK_MASK, at.z & CHUNK_MASK) >> (at.x & CHUNK_MASK) & 1);
}

ALWAYS_INLINE bool ray_cast(cell size, empty_side_at *empty_side, const void *context,
                            const float origin[3], const float direction[3], float reach,
                            islet_hit *hit) {
    for (int i = 0; i < 3; i++)
        if (!(fabsf(origin[i]) <= 1e6f && fabsf(direction[i]) < RAY_NEVER))
            return false;
    ray line = ray_from(origin, direction);
    ray_hit found;
    if (!ray_walk(&line, size, reach, empty_side, context, &found))
        return false;
    for (int i = 0; i < 3; i++) {
        hit->voxel[i] = found.at.axis[i];
        hit->normal[i] = i != found.axis ? 0 : line.inverse[i] < 0 ? 1 : -1;
    }
    hit->distance = found.time;
    return true;
}
