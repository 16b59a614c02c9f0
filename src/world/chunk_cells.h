/* The voxels of a chunk that is not uniform, packed or unpacked. Readers use one formula for both.
 *
 * Terrain repeats itself: of a chunk's 1024 columns some 40 differ, and most of its layers equal
 * the one below. Packed cells are a dictionary of the distinct columns, each with a byte for each
 * distinct layer. Unpacked cells have a byte for every voxel, as [y][z][x], and can be written. */
#pragma once

#include "base/memory.h"

#include <assert.h>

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

    /* A column's number counts from the start of its row's page of the dictionary. A page has at
     * most 256 columns, so a number is a byte. Nearly every packed chunk has one page. */
    uint8_t numbers[CHUNK_SIDE][CHUNK_SIDE]; /* [z][x] */
    uint16_t pages[CHUNK_SIDE];              /* [z]: an offset in `bytes` */

    /* From a column's start to the low byte of its voxel at y, and CHUNK_SIDE on, to the high. */
    uint16_t layers[2 * CHUNK_SIDE];
    uint32_t column_stride, byte_count;
    bool is_wide; /* it has high bytes, for palette indices over 255 */
    bool is_packed;
    _Alignas(64) uint8_t bytes[];
} chunk_cells;

static inline const uint8_t *cells_column(const chunk_cells *cells, int x, int z) {
    return cells->bytes + cells->pages[z] + cells->numbers[z][x] * (size_t)cells->column_stride;
}

/* `column` is from cells_column(). */
static inline voxel cells_in_column(const chunk_cells *cells, const uint8_t *column, int y) {
    return (voxel)(column[cells->layers[y]] |
                   (cells->is_wide ? column[cells->layers[CHUNK_SIDE + y]] << 8 : 0));
}

/* True only of a column that equals the one to its west, though not of all such. */
static inline bool cells_column_repeats(const chunk_cells *cells, int x, int z) {
    return x > 0 && cells->numbers[z][x] == cells->numbers[z][x - 1];
}

static inline int cells_cube_count(const chunk_cells *cells) {
    return cells->is_wide ? 2 : 1;
}

/* Of unpacked cells: the low bytes, then the high bytes if they are wide. */
static inline byte_cube *cells_cubes(chunk_cells *cells) {
    assert(!cells->is_packed);
    return (byte_cube *)cells->bytes;
}

static inline size_t cells_size(const chunk_cells *cells) {
    return sizeof *cells + cells->byte_count;
}

/* Each of these gives a block for memory_free(), or NULL when out of memory. */

/* Unpacked. The caller fills in `solid` and the cubes. */
chunk_cells *cells_create(allocator *memory, bool is_wide);

/* Copies, from cells of either kind. `is_wide` must be true if they are. */
chunk_cells *cells_unpacked(const chunk_cells *cells, allocator *memory, bool is_wide);
chunk_cells *cells_packed(const chunk_cells *cells, allocator *memory);

/* Writes out cells_cube_count() cubes, from cells of either kind. */
void cells_expand(const chunk_cells *cells, byte_cube *cubes);

/* Whether every voxel of unpacked cells is the same. */
bool cells_are_uniform(const chunk_cells *cells);
