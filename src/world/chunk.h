/* A cube of 32 voxels a side. */
#pragma once

#include "world/crossing.h"

enum { CHUNK_SHIFT = 5, CHUNK_SIDE = 1 << CHUNK_SHIFT, CHUNK_MASK = CHUNK_SIDE - 1 };

/* An index into the world's palette. */
typedef uint16_t voxel;
enum { AIR = 0 };

/* One byte of each voxel, as [y][z][x]. */
typedef struct byte_cube {
    uint8_t at[CHUNK_SIDE][CHUNK_SIDE][CHUNK_SIDE];
} byte_cube;

typedef struct chunk_cells {
    uint32_t solid[CHUNK_SIDE][CHUNK_SIDE]; /* [y][z], bit x */
    byte_cube low;
    byte_cube *high; /* NULL while every index fits a byte */
} chunk_cells;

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

static inline voxel chunk_get(const chunk *part, int x, int y, int z) {
    const chunk_cells *cells = part->cells;
    if (!cells)
        return part->fill;
    return (voxel)(cells->low.at[y][z][x] | (cells->high ? cells->high->at[y][z][x] << 8 : 0));
}

/* Which voxels of a row along X are solid. */
static inline uint32_t chunk_row(const chunk *part, int y, int z) {
    if (part->cells)
        return part->cells->solid[y][z];
    return part->fill == AIR ? 0 : UINT32_MAX;
}

/* Each is false, with nothing changed, when out of memory. */
bool chunk_set(chunk *part, allocator *memory, int x, int y, int z, voxel value);
bool chunk_set_row(chunk *part, allocator *memory, int y, int z, uint32_t bits, voxel value);

/* Which voxels of a row are `value`. */
uint32_t chunk_row_of(const chunk *part, int y, int z, voxel value);

/* Makes every voxel `value` and frees the arrays. */
void chunk_fill(chunk *part, voxel value);

/* Frees all that the chunk holds, leaving air. */
void chunk_clear(chunk *part);

/* Takes a copy, or none of an empty or NULL list. False, with nothing changed, when out of memory.
 */
bool chunk_set_surface(chunk *part, allocator *memory, const crossing_list *surface);

/* `copy` must hold nothing. False, with it still so, when out of memory. */
bool chunk_copy(chunk *copy, const chunk *part, allocator *memory);

/* Of what it points to. */
size_t chunk_bytes(const chunk *part);

/* Frees the arrays if every voxel is the same. */
void chunk_compact(chunk *part);
