/* Growing a world. It gains whole chunks, and as many on one side as on the other, so chunks are
 * copied as they are, and the two sizes alone tell where the old world lies in the new. */
#pragma once

#include "world/world.h"

static inline bool is_grown_size(cell old_size, cell size) {
    cell gain = cell_sub(size, old_size);
    return gain.x >= 0 && gain.y >= 0 && gain.z >= 0 && gain.x % (2 * CHUNK_SIDE) == 0 &&
           gain.z % (2 * CHUNK_SIDE) == 0;
}

/* How far each voxel moves. */
static inline cell growth_shift(cell old_size, cell size) {
    assert(is_grown_size(old_size, size));
    return CELL((size.x - old_size.x) / 2, 0, (size.z - old_size.z) / 2);
}

/* The index in `grown` of one of the world's chunks. */
static inline int grown_chunk_index(const islet_world *world, const islet_world *grown, int index) {
    cell shift = chunk_holding(growth_shift(world->size, grown->size));
    return world_chunk_index(grown, cell_add(world_chunk_position(world, index), shift));
}
