#include "world/ray.h"

static int empty_side_in_world(const void *world, cell at) {
    const chunk *part = world_chunk(world, chunk_holding(at));
    if (chunk_is_air(part))
        return CHUNK_SIDE;
    return !(chunk_row(part, at.y & CHUNK_MASK, at.z & CHUNK_MASK) >> (at.x & CHUNK_MASK) & 1);
}

bool islet_world_cast(const islet_world *world, const float origin[3], const float direction[3],
                      float reach, islet_hit *hit) {
    for (int i = 0; i < 3; i++)
        if (!(fabsf(origin[i]) <= 1e6f && fabsf(direction[i]) < RAY_NEVER))
            return false;
    ray line = ray_from(origin, direction);
    ray_hit found;
    if (!ray_walk(&line, world->size, reach, empty_side_in_world, world, &found))
        return false;
    for (int i = 0; i < 3; i++) {
        hit->voxel[i] = found.at.axis[i];
        hit->normal[i] = i != found.axis ? 0 : line.inverse[i] < 0 ? 1 : -1;
    }
    hit->distance = found.time;
    return true;
}
