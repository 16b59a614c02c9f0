/* Writing to chunks. One that is uniform or packed is unpacked when first changed, and gets a
 * second byte for each voxel when first given a palette index over 255. */
#include "world/chunk.h"

#include "base/simd.h"

#include <assert.h>
#include <string.h>

static chunk_cells *cells_filled_with(voxel fill, allocator *memory, bool is_wide) {
    chunk_cells *cells = cells_create(memory, is_wide);
    if (!cells)
        return NULL;
    memset(cells->solid, fill == AIR ? 0 : 0xff, sizeof cells->solid);
    for (int i = 0; i < cells_cube_count(cells); i++)
        memset(&cells_cubes(cells)[i], fill >> 8 * i & 0xff, sizeof(byte_cube));
    return cells;
}

/* Out of line, so that the usual write saves no registers for it. */
__attribute__((noinline)) static bool unpack(chunk *part, allocator *memory, voxel value) {
    bool is_wide = value > 0xff || (part->cells ? part->cells->is_wide : part->fill > 0xff);
    chunk_cells *cells = part->cells ? cells_unpacked(part->cells, memory, is_wide)
                                     : cells_filled_with(part->fill, memory, is_wide);
    if (!cells)
        return false;
    memory_free(part->cells);
    part->cells = cells;
    return true;
}

ALWAYS_INLINE bool make_room_for(chunk *part, allocator *memory, voxel value) {
    return (chunk_is_unpacked(part) && (value <= 0xff || part->cells->is_wide)) ||
           unpack(part, memory, value);
}

bool chunk_set(chunk *part, allocator *memory, int x, int y, int z, voxel value) {
    assert((unsigned)(x | y | z) < CHUNK_SIDE);
    if (!part->cells && value == part->fill)
        return true;
    if (!make_room_for(part, memory, value))
        return false;
    chunk_cells *cells = part->cells;
    byte_cube *cubes = cells_cubes(cells);
    cubes[0].at[y][z][x] = (uint8_t)value;
    if (cells->is_wide)
        cubes[1].at[y][z][x] = (uint8_t)(value >> 8);
    cells->solid[y][z] = (cells->solid[y][z] & ~(1u << x)) | (uint32_t)(value != AIR) << x;
    return true;
}

bool chunk_set_row(chunk *part, allocator *memory, int y, int z, uint32_t bits, voxel value) {
    assert((unsigned)(y | z) < CHUNK_SIDE);
    if (!make_room_for(part, memory, value))
        return false;
    chunk_cells *cells = part->cells;
    byte_cube *cubes = cells_cubes(cells);
    cells->solid[y][z] = value == AIR ? cells->solid[y][z] & ~bits : cells->solid[y][z] | bits;
    while (bits) {
        int x = lowest_bit(bits), length = lowest_bit_or_32(~(bits >> x));
        memset(&cubes[0].at[y][z][x], value & 0xff, (size_t)length);
        if (cells->is_wide)
            memset(&cubes[1].at[y][z][x], value >> 8, (size_t)length);
        bits &= ~bit_run(x, length);
    }
    return true;
}

/* Looks at one voxel of each distinct column. */
static uint32_t packed_row_of(const chunk_cells *cells, int y, int z, voxel value) {
    if (value == AIR)
        return ~cells->solid[y][z];
    uint32_t found = 0;
    for (uint32_t left = cells->solid[y][z]; left != 0;) {
        int x = lowest_bit(left);
        uint32_t alike = bytes_equal_to(cells->numbers[z], cells->numbers[z][x]);
        found |= cells_in_column(cells, cells_column(cells, x, z), y) == value ? alike : 0;
        left &= ~alike;
    }
    return found;
}

uint32_t chunk_row_of(const chunk *part, int y, int z, voxel value) {
    if (!part->cells)
        return part->fill == value ? UINT32_MAX : 0;
    if (part->cells->is_packed)
        return packed_row_of(part->cells, y, z, value);
    const byte_cube *cubes = cells_cubes(part->cells);
    uint32_t low = bytes_equal_to(cubes[0].at[y][z], (uint8_t)value);
    if (part->cells->is_wide)
        return low & bytes_equal_to(cubes[1].at[y][z], (uint8_t)(value >> 8));
    return value > 0xff ? 0 : low;
}

bool chunk_fits(const chunk *part, cell room) {
    if (chunk_is_air(part) || min_int(room.x, min_int(room.y, room.z)) >= CHUNK_SIDE)
        return true;
    uint32_t within = bit_run(0, min_int(room.x, CHUNK_SIDE));
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            if (chunk_row(part, y, z) & ~(y < room.y && z < room.z ? within : 0))
                return false;
    return true;
}

void chunk_fill(chunk *part, voxel value) {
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

static bool is_unpacked_and_uniform(const chunk *part) {
    return chunk_is_unpacked(part) && cells_are_uniform(part->cells);
}

bool chunk_copy(chunk *copy, const chunk *part, allocator *memory) {
    bool is_mixed = part->cells && !is_unpacked_and_uniform(part);
    *copy = (chunk){.cells = is_mixed ? cells_packed(part->cells, memory) : NULL,
                    .fill = chunk_get(part, 0, 0, 0)};
    if ((!is_mixed || copy->cells) && chunk_set_surface(copy, memory, part->surface))
        return true;
    chunk_clear(copy);
    return false;
}

size_t chunk_bytes(const chunk *part) {
    return (part->cells ? cells_size(part->cells) : 0) +
           (part->surface ? crossing_list_bytes(part->surface->count) : 0);
}

void chunk_free_if_uniform(chunk *part) {
    if (is_unpacked_and_uniform(part))
        chunk_fill(part, chunk_get(part, 0, 0, 0));
}

void chunk_compact(chunk *part, allocator *memory) {
    chunk_free_if_uniform(part);
    chunk_cells *packed = chunk_is_unpacked(part) ? cells_packed(part->cells, memory) : NULL;
    if (!packed)
        return;
    memory_free(part->cells);
    part->cells = packed;
}
