/* Chunks keep a word for each row along X. Spans are found along Y, so each chunk's bits go through
 * a recursive bit-matrix transpose, which turns 32 rows into 32 columns in five steps. */
#include "scene/column_bits.h"

#include "scene/tiling.h"

#include <assert.h>
#include <string.h>

typedef struct bit_cube {
    uint32_t at[CHUNK_SIDE][CHUNK_SIDE];
} bit_cube;

static void swap_blocks(uint32_t *restrict low, uint32_t *restrict high, int size, uint32_t mask) {
    for (int z = 0; z < CHUNK_SIDE; z++) {
        uint32_t differing = (low[z] >> size ^ high[z]) & mask;
        low[z] ^= differing << size;
        high[z] ^= differing;
    }
}

/* From [y][z], bit x, to [x][z], bit y: swaps the two off-diagonal quarters of each square of bits,
 * then of each quarter, and so on. */
static void transpose(bit_cube *cube) {
    uint32_t mask = 0xffff;
    for (int size = CHUNK_SIDE / 2; size > 0; size /= 2) {
        for (int y = 0; y < CHUNK_SIDE; y++)
            if (!(y & size))
                swap_blocks(cube->at[y], cube->at[y + size], size, mask);
        mask ^= mask << size / 2;
    }
}

/* Along one axis, the columns that come from the chunk at an offset of -1, 0 or 1. */
static int first_column(int offset) {
    return offset < 0 ? -1 : offset * CHUNK_SIDE;
}

static int end_column(int offset) {
    return min_int((offset + 1) * CHUNK_SIDE, CHUNK_SIDE + 1);
}

/* `offset.y` is the layer. */
static void read_chunk(const column_bits *bits, const chunk *part, cell offset) {
    bit_cube cube;
    if (part->cells) {
        memcpy(cube.at, part->cells->solid, sizeof cube.at);
        transpose(&cube);
    }
    const column_bits to = *bits; /* a copy, which no store can alias */
    uint32_t uniform = chunk_row(part, 0, 0);
    for (int z = first_column(offset.z); z < end_column(offset.z); z++)
        for (int x = first_column(offset.x); x < end_column(offset.x); x++)
            column_bits_at(&to, x, z)[offset.y] =
                part->cells ? cube.at[x & CHUNK_MASK][z & CHUNK_MASK] : uniform;
}

static int count_layers(const islet_world *world, cell position) {
    position.y = world->grid.y - 1;
    while (position.y > 0 && chunk_is_air(world_chunk(world, position)))
        position.y--;
    return position.y + 1;
}

void column_bits_read(column_bits *bits, const islet_world *world, cell position) {
    assert(position.y == 0);
    bits->layers = count_layers(world, position);
    bits->first_open = bits->layers;
    bits->east = bits->layers + 2;
    bits->south = bits->east * COLUMN_BITS_SIDE;
    memset(bits->words, 0, (size_t)bits->south * COLUMN_BITS_SIDE * sizeof *bits->words);
    region around = {CELL(-1, 0, -1), CELL(2, bits->layers + 1, 2)};
    FOR_EACH_CELL (offset, around) {
        const chunk *part = world_chunk(world, cell_add(position, offset));
        if (!chunk_is_air(part))
            read_chunk(bits, part, offset);
        if (!chunk_is_filled(part))
            bits->first_open = min_int(bits->first_open, offset.y);
    }
}

static uint32_t column_word(const islet_world *world, cell at, int layer) {
    const chunk *part = world_chunk(world, CELL(at.x >> CHUNK_SHIFT, layer, at.z >> CHUNK_SHIFT));
    uint32_t word = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        word |= (chunk_row(part, y, at.z & CHUNK_MASK) >> (at.x & CHUNK_MASK) & 1) << y;
    return word;
}

void column_bits_wrap(const column_bits *bits, const islet_world *world, cell position) {
    region own = world_columns_of(world, position.x, position.z);
    region around = region_grow(own, 1);
    around.min.y = 0;
    around.max.y = 1;
    FOR_EACH_CELL (at, around) {
        if (region_holds(world_region(world), at))
            continue;
        uint32_t *column = column_bits_at(bits, at.x - own.min.x, at.z - own.min.z);
        for (int layer = 0; layer <= bits->layers; layer++)
            column[layer] = column_word(world, tiled_cell(world, at), layer);
    }
}
