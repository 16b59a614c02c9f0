/* A sparse set of voxels: a list of chunks' bits, and an index from the world's chunks into it. */
#include "world/voxel_set.h"

bool voxel_set_init(voxel_set *set, const islet_world *world) {
    *set = (voxel_set){.world = world};
    set->numbers = NEW_ARRAY(&world->engine->memory, int, world_chunk_count(world));
    return set->numbers != NULL;
}

void voxel_set_free(voxel_set *set) {
    memory_free(set->chunks.items);
    memory_free(set->numbers);
}

void voxel_set_clear(voxel_set *set) {
    for (size_t i = 0; i < set->chunks.count; i++)
        set->numbers[set->chunks.items[i].index] = 0;
    set->chunks.count = 0;
}

bool voxel_set_add(voxel_set *set, row_mask row) {
    int index = world_chunk_index(set->world, row_mask_chunk(row));
    if (set->numbers[index] == 0) {
        if (!APPEND(&set->world->engine->memory, set->chunks, (voxel_set_chunk){.index = index}))
            return false;
        set->numbers[index] = (int)set->chunks.count;
    }
    voxel_set_chunk *part = &set->chunks.items[set->numbers[index] - 1];
    part->rows[row.y & CHUNK_MASK][row.z & CHUNK_MASK] |= row.bits;
    return true;
}
