/* A set of a world's voxels, as bits. It takes memory only for the chunks that it has voxels in. */
#pragma once

#include "world/row_mask.h"

typedef struct voxel_set_chunk {
    int index;
    uint32_t rows[CHUNK_SIDE][CHUNK_SIDE];
} voxel_set_chunk;

typedef struct voxel_set {
    const islet_world *world;
    LIST(voxel_set_chunk) chunks;
    int *numbers; /* for each of the world's chunks, 1 more than its place in that list; or 0 */
} voxel_set;

/* False when out of memory. Free it either way. */
bool voxel_set_init(voxel_set *set, const islet_world *world);
void voxel_set_free(voxel_set *set);
void voxel_set_clear(voxel_set *set);

/* Rows must be inside the world. False when out of memory. */
bool voxel_set_add(voxel_set *set, row_mask row);

/* Those of the mask's voxels that are in the set. */
static inline uint32_t voxel_set_among(const voxel_set *set, row_mask row) {
    int number = set->numbers[world_chunk_index(set->world, row_mask_chunk(row))];
    if (number == 0)
        return 0;
    return row.bits & set->chunks.items[number - 1].rows[row.y & CHUNK_MASK][row.z & CHUNK_MASK];
}
