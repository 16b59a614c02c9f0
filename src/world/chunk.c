#include "world/chunk.h"

#include <string.h>

static bool add_high_bytes(chunk_cells *cells, allocator *memory, int value) {
    cells->high = memory_take(memory, 1, sizeof *cells->high);
    if (cells->high)
        memset(cells->high, value, sizeof *cells->high);
    return cells->high != NULL;
}

/* Gives a uniform chunk its arrays. */
static bool expand(chunk *part, allocator *memory) {
    chunk_cells *cells = memory_take(memory, 1, sizeof *cells);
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

bool chunk_set(chunk *part, allocator *memory, int x, int y, int z, voxel value) {
    if (!part->cells && value == part->fill)
        return true;
    if (!part->cells && !expand(part, memory))
        return false;
    chunk_cells *cells = part->cells;
    if (value > 0xff && !cells->high && !add_high_bytes(cells, memory, 0))
        return false;
    cells->low.at[y][z][x] = (uint8_t)value;
    if (cells->high)
        cells->high->at[y][z][x] = (uint8_t)(value >> 8);
    cells->solid[y][z] = (cells->solid[y][z] & ~(1u << x)) | (uint32_t)(value != AIR) << x;
    return true;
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
    if (surface && surface->count > 0 &&
        !(copy = memory_copy(memory, surface, crossing_list_bytes(surface->count))))
        return false;
    memory_free(part->surface);
    part->surface = copy;
    return true;
}

static bool copy_cells(chunk *copy, const chunk_cells *cells, allocator *memory) {
    copy->cells = memory_copy(memory, cells, sizeof *cells);
    return copy->cells && (!cells->high || (copy->cells->high = memory_copy(memory, cells->high,
                                                                            sizeof(byte_cube))));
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
