/* Finds the liquid voxels of a row, and the surface of a lake. */
#include "sim/liquids.h"

/* A row has few palette entries, so it takes all the voxels of one at a time. */
uint32_t liquid_row(const islet_world *world, row_mask row) {
    const chunk *part = world_chunk(world, row_mask_chunk(row));
    int y = row.y & CHUNK_MASK, z = row.z & CHUNK_MASK;
    uint32_t found = 0;
    for (uint32_t left = chunk_row(part, y, z); left != 0;) {
        voxel value = chunk_get(part, lowest_bit(left), y, z);
        uint32_t alike = chunk_row_of(part, y, z, value);
        found |= is_liquid(world, value) ? alike : 0;
        left &= ~alike;
    }
    return found;
}

int water_level(const islet_world *world, cell at, int depth) {
    if (!world->palette.has_liquid)
        return world->sea_level;
    for (; depth > 0 && world_get(world, at) == AIR; depth--)
        at.y--;
    if (!is_liquid(world, world_get(world, at)))
        return world->sea_level;
    while (is_liquid(world, world_get(world, at)))
        at.y++;
    return max_int(at.y, world->sea_level);
}

bool liquid_set(islet_world *world, cell at, voxel value) {
    world_mark_dirty(world, region_of_cell(at));
    return world_set(world, at, value);
}
