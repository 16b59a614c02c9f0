#include "plain_dda.h"

#include "bench.h"

plain_grid plain_grid_from(const islet_world *world) {
    plain_grid grid = {take((size_t)region_volume(world_region(world)), 1), world->size};
    uint8_t *next = grid.solid;
    FOR_EACH_CELL (at, world_region(world))
        *next++ = world_get(world, at) != AIR;
    return grid;
}

static float walk(const plain_grid *grid, const float origin[3], const float direction[3]) {
    float time = 0, end = INFINITY, next[3], step[3];
    for (int i = 0; i < 3; i++) {
        float low = -origin[i] / direction[i],
              high = ((float)grid->size.axis[i] - origin[i]) / direction[i];
        time = max_float(min_float(low, high), time);
        end = min_float(max_float(low, high), end);
    }
    if (!(time < end))
        return 0;
    cell at;
    for (int i = 0; i < 3; i++) {
        at.axis[i] =
            clamp_int(floor_to_int(origin[i] + direction[i] * time), 0, grid->size.axis[i] - 1);
        step[i] = fabsf(1 / direction[i]);
        next[i] = fabsf(((float)(at.axis[i] + (direction[i] >= 0)) - origin[i]) / direction[i]);
    }
    while (
        !grid->solid[((size_t)at.y * (size_t)grid->size.z + (size_t)at.z) * (size_t)grid->size.x +
                     (size_t)at.x]) {
        int axis = next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : (next[1] < next[2] ? 1 : 2);
        time = next[axis];
        next[axis] += step[axis];
        at.axis[axis] += direction[axis] < 0 ? -1 : 1;
        if (at.axis[axis] < 0 || at.axis[axis] >= grid->size.axis[axis])
            return 0;
    }
    return time;
}

void plain_trace(const plain_grid *grid, ray_packet *rays) {
    for (int i = 0; i < PACKET_RAYS; i++) {
        const float origin[3] = {rays->origin[0][i], rays->origin[1][i], rays->origin[2][i]};
        const float direction[3] = {rays->direction[0][i], rays->direction[1][i],
                                    rays->direction[2][i]};
        rays->time[i] = walk(grid, origin, direction);
    }
}
