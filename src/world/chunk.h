/* A cube of 32 voxels a side. */
#pragma once

#include "world/chunk_cells.h"
#include "world/crossing.h"

/* Whatever part of a chunk lies outside its world is air. */
typedef struct chunk {
    chunk_cells *cells;     /* NULL when every voxel is `fill` */
    crossing_list *surface; /* NULL for none */
    voxel fill;
    uint64_t revision; /* rises when a voxel in it, or near it, changes */
} chunk;

static inline bool chunk_is_air(const chunk *part) {
    return !part->cells && part->fill == AIR;
}

static inline bool chunk_is_filled(const chunk *part) {
    return !part->cells && part->fill != AIR;
}

static inline bool chunk_is_unpacked(const chunk *part) {
    return part->cells && !part->cells->is_packed;
}

static inline voxel chunk_get(const chunk *part, int x, int y, int z) {
    const chunk_cells *cells = part->cells;
    return cells ? cells_in_column(cells, cells_column(cells, x, z), y) : part->fill;
}

/* Which voxels of a row along X are solid. */
static inline uint32_t chunk_row(const chunk *part, int y, int z) {
    if (part->cells)
        return part->cells->solid[y][z];
    return part->fill == AIR ? 0 : UINT32_MAX;
}

/* Each unpacks the chunk, and is false, with nothing changed, when out of memory. */
bool chunk_set(chunk *part, allocator *memory, int x, int y, int z, voxel value);
bool chunk_set_row(chunk *part, allocator *memory, int y, int z, uint32_t bits, voxel value);

/* Which voxels of a row are `value`. */
uint32_t chunk_row_of(const chunk *part, int y, int z, voxel value);

/* Whether all its solid voxels lie within `room` of its lowest corner. Each side is above 0. */
bool chunk_fits(const chunk *part, cell room);

/* Makes every voxel `value` and frees the cells. */
void chunk_fill(chunk *part, voxel value);

/* Frees all that the chunk holds, leaving air. */
void chunk_clear(chunk *part);

/* Takes a copy, or none of an empty or NULL list. False, with nothing changed, when out of memory.
 */
bool chunk_set_surface(chunk *part, allocator *memory, const crossing_list *surface);

/* `copy` must hold nothing, and comes out compact. False, with it still so, when out of memory. */
bool chunk_copy(chunk *copy, const chunk *part, allocator *memory);

/* Of what it points to. */
size_t chunk_bytes(const chunk *part);

/* Frees unpacked cells if every voxel is the same. */
void chunk_free_if_uniform(chunk *part);

/* That, or else packs them. Out of memory they stay unpacked, which is no error. */
void chunk_compact(chunk *part, allocator *memory);
