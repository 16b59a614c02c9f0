/* Writing to chunks. A uniform chunk gets its arrays when first changed, and a second byte for each
 * voxel when first given a palette index over 255. */
#include "world/chunk.h"

#include "base/simd.h"

#include <assert.h>
#include <string.h>

static bool add_high_bytes(chunk_cells *cells, allocator *memory, int value) {
    cells->high = memory_alloc(memory, 1, sizeof *cells->high);
    if (cells->high)
        memset(cells->high, value, sizeof *cells->high);
    return cells->high != NULL;
}

/* Gives a uniform chunk its arrays. */
static bool expand(chunk *part, allocator *memory) {
    chunk_cells *cells = memory_alloc(memory, 1, sizeof *cells);
    if (!cells)
        return false;
    memset(cells->solid, part->fill == AIR ? 0 : 0xff, sizeof cells->solid);
    memset(&cells->low, part->fill & 0xff, sizeof cells->low);
    cells->high = NULL;
    if (part->fill > 0xff && !add_high_bytes(cells, memory, part->fill >> 8)) {
        memory_free(cells);
        return false;
    }
    part->cells = cells;
    return true;
}

static bool make_room_for(chunk *part, allocator *memory, voxel value) {
    return (part->cells || expand(part, memory)) &&
           (value <= 0xff || part->cells->high || add_high_bytes(part->cells, memory, 0));
}

bool chunk_set(chunk *part, allocator *memory, int x, int y, int z, voxel value) {
    assert((unsigned)(x | y | z) < CHUNK_SIDE);
    if (!part->cells && value == part->fill)
        return true;
    if (!make_room_for(part, memory, value))
        return false;
    chunk_cells *cells = part->cells;
    cells->low.at[y][z][x] = (uint8_t)value;
    if (cells->high)
        cells->high->at[y][z][x] = (uint8_t)(value >> 8);
    cells->solid[y][z] = (cells->solid[y][z] & ~(1u << x)) | (uint32_t)(value != AIR) << x;
    return true;
}

bool chunk_set_row(chunk *part, allocator *memory, int y, int z, uint32_t bits, voxel value) {
    assert((unsigned)(y | z) < CHUNK_SIDE);
    if (!make_room_for(part, memory, value))
        return false;
    chunk_cells *cells = part->cells;
    cells->solid[y][z] = value == AIR ? cells->solid[y][z] & ~bits : cells->solid[y][z] | bits;
    while (bits) {
        int x = lowest_bit(bits), length = lowest_bit_or_32(~(bits >> x));
        memset(&cells->low.at[y][z][x], value & 0xff, (size_t)length);
        if (cells->high)
            memset(&cells->high->at[y][z][x], value >> 8, (size_t)length);
        bits &= ~bit_run(x, length);
    }
    return true;
}

uint32_t chunk_row_of(const chunk *part, int y, int z, voxel value) {
    const chunk_cells *cells = part->cells;
    if (!cells)
        return part->fill == value ? UINT32_MAX : 0;
    uint32_t high = cells->high    ? bytes_equal_to(cells->high->at[y][z], (uint8_t)(value >> 8))
                    : value > 0xff ? 0
                                   : UINT32_MAX;
    return high & bytes_equal_to(cells->low.at[y][z], (uint8_t)value);
}

void chunk_fill(chunk *part, voxel value) {
    if (part->cells)
        memory_free(part->cells->high);
    memory_free(part->cells);
    part->cells = NULL;
    part->fill = value;
}

void chunk_clear(chunk *part) {
    chunk_fill(part, AIR);
    memory_free(part->surface);
    part->surface = NULL;
}

bool chunk_set_surface(chunk *part, allocator *memory, const crossing_list *surface) {
    crossing_list *copy = NULL;
    if (surface && surface->count > 0) {
        assert(surface->count <= MAX_CROSSINGS);
        copy = memory_copy(memory, surface, crossing_list_bytes(surface->count));
        if (!copy)
            return false;
    }
    memory_free(part->surface);
    part->surface = copy;
    return true;
}

static bool copy_cells(chunk *copy, const chunk_cells *cells, allocator *memory) {
    copy->cells = memory_copy(memory, cells, sizeof *cells);
    if (!copy->cells || !cells->high)
        return copy->cells != NULL;
    copy->cells->high = memory_copy(memory, cells->high, sizeof(byte_cube));
    return copy->cells->high != NULL;
}

bool chunk_copy(chunk *copy, const chunk *part, allocator *memory) {
    *copy = (chunk){.fill = part->fill};
    if ((!part->cells || copy_cells(copy, part->cells, memory)) &&
        chunk_set_surface(copy, memory, part->surface))
        return true;
    chunk_clear(copy);
    return false;
}

size_t chunk_bytes(const chunk *part) {
    size_t cells =
        part->cells ? sizeof(chunk_cells) + (part->cells->high ? sizeof(byte_cube) : 0) : 0;
    return cells + (part->surface ? crossing_list_bytes(part->surface->count) : 0);
}

static bool is_uniform(const byte_cube *bytes) {
    const uint8_t *first = (const uint8_t *)bytes;
    return memcmp(first, first + 1, sizeof *bytes - 1) == 0;
}

void chunk_compact(chunk *part) {
    const chunk_cells *cells = part->cells;
    if (cells && is_uniform(&cells->low) && (!cells->high || is_uniform(cells->high)))
        chunk_fill(part, chunk_get(part, 0, 0, 0));
}
