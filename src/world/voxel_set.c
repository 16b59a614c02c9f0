/* A sparse set of voxels: a list of chunks' bits, and an index from the world's chunks into it. */
#include "world/voxel_set.h"

#include <string.h>

static int page_count(const islet_world *world) {
    return divide_up(world_chunk_count(world), VOXEL_SET_PAGE);
}

bool voxel_set_init(voxel_set *set, const islet_world *world) {
    *set = (voxel_set){.world = world};
    set->pages = NEW_ARRAY(&world->engine->memory, int *, page_count(world));
    return set->pages != NULL;
}

void voxel_set_free(voxel_set *set) {
    memory_free(set->chunks.items);
    for (int i = 0; set->pages && i < page_count(set->world); i++)
        memory_free(set->pages[i]);
    memory_free(set->pages);
}

void voxel_set_clear(voxel_set *set) {
    for (size_t i = 0; i < set->chunks.count; i++) {
        int index = set->chunks.items[i].index;
        set->pages[index / VOXEL_SET_PAGE][index % VOXEL_SET_PAGE] = 0;
    }
    set->chunks.count = 0;
}

/* NULL when out of memory. Out of line, so that the usual addition saves no registers for it. */
__attribute__((noinline)) static voxel_set_chunk *add_chunk(voxel_set *set, int index) {
    allocator *memory = &set->world->engine->memory;
    int **page = &set->pages[index / VOXEL_SET_PAGE];
    if (!*page)
        *page = NEW_ARRAY(memory, int, min_int(VOXEL_SET_PAGE, world_chunk_count(set->world)));
    if (!*page || !LIST_RESERVE(memory, set->chunks, 1))
        return NULL;
    voxel_set_chunk *part = &set->chunks.items[set->chunks.count++];
    (*page)[index % VOXEL_SET_PAGE] = (int)set->chunks.count;
    part->index = index;
    memset(part->rows, 0, sizeof part->rows);
    return part;
}

bool voxel_set_add(voxel_set *set, row_mask row) {
    voxel_set_chunk *part = voxel_set_chunk_of(set, row);
    if (!part)
        part = add_chunk(set, world_chunk_index(set->world, row_mask_chunk(row)));
    if (part)
        part->rows[row.y & CHUNK_MASK][row.z & CHUNK_MASK] |= row.bits;
    return part != NULL;
}
