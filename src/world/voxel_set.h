/* A set of a world's voxels, as bits. It takes memory only for the chunks that it has voxels in. */
#pragma once

#include "world/row_mask.h"

typedef struct voxel_set_chunk {
    int index;
    uint32_t rows[CHUNK_SIDE][CHUNK_SIDE];
} voxel_set_chunk;

enum { VOXEL_SET_PAGE = 1024 }; /* chunks */

typedef struct voxel_set {
    const islet_world *world;
    LIST(voxel_set_chunk) chunks;
    /* A page table: for each of the world's chunks, 1 more than its place in that list; or 0. A
     * page is NULL until it is needed, so that making a set costs little in any world. */
    int **pages;
} voxel_set;

/* False when out of memory. Free it either way. */
bool voxel_set_init(voxel_set *set, const islet_world *world);
void voxel_set_free(voxel_set *set);
void voxel_set_clear(voxel_set *set);

/* Rows must be inside the world. False when out of memory. */
bool voxel_set_add(voxel_set *set, row_mask row);

/* The set's part of the chunk that a row lies in; NULL if it has none. */
static inline voxel_set_chunk *voxel_set_chunk_of(const voxel_set *set, row_mask row) {
    unsigned index = (unsigned)world_chunk_index(set->world, row_mask_chunk(row));
    const int *page = set->pages[index / VOXEL_SET_PAGE];
    int number = page ? page[index % VOXEL_SET_PAGE] : 0;
    return number ? &set->chunks.items[number - 1] : NULL;
}

/* Those of the mask's voxels that are in the set. */
static inline uint32_t voxel_set_among(const voxel_set *set, row_mask row) {
    const voxel_set_chunk *part = voxel_set_chunk_of(set, row);
    return part ? row.bits & part->rows[row.y & CHUNK_MASK][row.z & CHUNK_MASK] : 0;
}
