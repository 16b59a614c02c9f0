/* Packing and unpacking a chunk's voxels: dictionary coding of its columns. Cubes lie by layers and
 * the dictionary by columns, so both ways go through a transpose of 16 x 16 bytes. Each then takes
 * a few microseconds, which lets a generator pack every chunk, and an edit unpack any. */
#include "world/chunk_cells.h"

#include <string.h>

enum { LAYER_BYTES = CHUNK_SIDE * CHUNK_SIDE, MAX_LAYERS = 2 * CHUNK_SIDE };

/* ---- Tiles of 16 x 16 bytes ---- */

enum { TILE = 16, MAX_TILES = MAX_LAYERS / TILE /* up a column */ };

typedef uint8_t tile_row __attribute__((vector_size(TILE)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (tile_row){__VA_ARGS__})
#endif

/* A perfect shuffle rotates the bits of each byte's position by one, so four swap row with column.
 */
ALWAYS_INLINE void transpose(tile_row rows[TILE]) {
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        tile_row mixed[TILE];
#pragma GCC unroll 8
        for (int i = 0; i < TILE / 2; i++) {
            tile_row a = rows[i], b = rows[i + TILE / 2];
            mixed[2 * i] = SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            mixed[2 * i + 1] =
                SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
#pragma GCC unroll 16
        for (int i = 0; i < TILE; i++)
            rows[i] = mixed[i];
    }
}

/* ---- Unpacking ---- */

chunk_cells *cells_create(allocator *memory, bool is_wide) {
    uint32_t byte_count = (is_wide ? 2 : 1) * (uint32_t)sizeof(byte_cube);
    chunk_cells *cells = memory_alloc(memory, 1, sizeof *cells + byte_count);
    if (!cells)
        return NULL;
    for (int z = 0; z < CHUNK_SIDE; z++) {
        cells->pages[z] = (uint16_t)(z * CHUNK_SIDE);
        for (int x = 0; x < CHUNK_SIDE; x++)
            cells->numbers[z][x] = (uint8_t)x;
    }
    for (int layer = 0; layer < MAX_LAYERS; layer++)
        cells->layers[layer] = (uint16_t)(layer * LAYER_BYTES);
    cells->column_stride = 1;
    cells->byte_count = byte_count;
    cells->is_wide = is_wide;
    cells->is_packed = false;
    return cells;
}

/* Writes TILE bytes of every column, from byte `first` on, to a layer each. */
static void expand_tiles(const chunk_cells *cells, int first, uint8_t *const layers[TILE]) {
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x += TILE) {
            tile_row rows[TILE];
#pragma GCC unroll 16
            for (int i = 0; i < TILE; i++)
                memcpy(&rows[i], cells_column(cells, x + i, z) + first, TILE);
            transpose(rows);
#pragma GCC unroll 16
            for (int i = 0; i < TILE; i++)
                memcpy(layers[i] + z * CHUNK_SIDE + x, &rows[i], TILE);
        }
}

void cells_expand(const chunk_cells *cells, byte_cube *cubes) {
    if (!cells->is_packed) {
        memcpy(cubes, cells->bytes, cells->byte_count);
        return;
    }
    int layer_count = cells_cube_count(cells) * CHUNK_SIDE;
    uint8_t *bytes = (uint8_t *)cubes, unused[LAYER_BYTES], *distinct[MAX_LAYERS];
    for (int i = 0; i < MAX_LAYERS; i++)
        distinct[i] = unused;
    for (int layer = 0; layer < layer_count; layer++)
        distinct[cells->layers[layer]] = bytes + layer * LAYER_BYTES;
    for (int first = 0; first < (int)cells->column_stride; first += TILE)
        expand_tiles(cells, first, distinct + first);
    for (int layer = 0; layer < layer_count; layer++)
        if (distinct[cells->layers[layer]] != bytes + layer * LAYER_BYTES)
            memcpy(bytes + layer * LAYER_BYTES, distinct[cells->layers[layer]], LAYER_BYTES);
}

chunk_cells *cells_unpacked(const chunk_cells *cells, allocator *memory, bool is_wide) {
    assert(is_wide || !cells->is_wide);
    chunk_cells *copy = cells_create(memory, is_wide);
    if (!copy)
        return NULL;
    memcpy(copy->solid, cells->solid, sizeof copy->solid);
    cells_expand(cells, cells_cubes(copy));
    if (is_wide && !cells->is_wide)
        memset(&cells_cubes(copy)[1], 0, sizeof(byte_cube));
    return copy;
}

/* ---- Packing ---- */

enum { PAGE_COLUMNS = 256, SLOT_BITS = 11 };

typedef struct packer {
    const uint8_t *distinct[MAX_LAYERS]; /* the layers that differ from the one below */
    int height;                          /* how many those are */
    uint16_t layers[MAX_LAYERS];
    uint8_t numbers[CHUNK_SIDE][CHUNK_SIDE];
    uint16_t pages[CHUNK_SIDE];
    int count;                                 /* of columns in the dictionary */
    tile_row columns[LAYER_BYTES * MAX_TILES]; /* each padded to whole tiles */
} packer;

static bool all_equal(const uint8_t *bytes, size_t count) {
    return memcmp(bytes, bytes + 1, count - 1) == 0;
}

static void find_distinct_layers(packer *self, const uint8_t *bytes, int layer_count) {
    memset(self->layers, 0, sizeof self->layers);
    self->height = 0;
    for (int layer = 0; layer < layer_count; layer++, bytes += LAYER_BYTES) {
        if (layer == 0 || memcmp(bytes, bytes - LAYER_BYTES, LAYER_BYTES) != 0)
            self->distinct[self->height++] = bytes;
        self->layers[layer] = (uint16_t)(self->height - 1);
    }
    for (int padding = self->height; padding < MAX_LAYERS; padding++)
        self->distinct[padding] = self->distinct[0];
}

/* The columns of row `z`, each of `tiles` pieces. */
ALWAYS_INLINE void read_columns(const packer *self, int z, int tiles, tile_row *columns) {
    for (int x = 0; x < CHUNK_SIDE; x += TILE)
        for (int tile = 0; tile < tiles; tile++) {
            tile_row rows[TILE];
#pragma GCC unroll 16
            for (int i = 0; i < TILE; i++)
                memcpy(&rows[i], self->distinct[tile * TILE + i] + z * CHUNK_SIDE + x, TILE);
            transpose(rows);
#pragma GCC unroll 16
            for (int i = 0; i < TILE; i++)
                columns[(x + i) * tiles + tile] = rows[i];
        }
}

/* Multiplicative hashing, of each eight bytes by a factor of their own. */
ALWAYS_INLINE size_t first_slot(const tile_row *column, int tiles) {
    static const uint64_t factors[2 * MAX_TILES] = {
        0x9e3779b97f4a7c15u, 0xbf58476d1ce4e5b9u, 0x94d049bb133111ebu, 0xd6e8feb86659fd93u,
        0xff51afd7ed558ccdu, 0xc4ceb9fe1a85ec53u, 0xc2b2ae3d27d4eb4fu, 0x2545f4914f6cdd1du};
    uint64_t hash = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 2 * tiles; i++) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)column + i * 8, sizeof word);
        hash += word * factors[i];
    }
    return (size_t)(hash >> (64 - SLOT_BITS));
}

/* `slots` is an open-addressing hash table of one page, with 1 more than each column's number. */
ALWAYS_INLINE int find_or_add(tile_row *page, int *count, uint16_t *slots, const tile_row *column,
                              int tiles) {
    size_t size = (size_t)tiles * TILE, at = first_slot(column, tiles);
    for (; slots[at] != 0; at = (at + 1) % (1 << SLOT_BITS))
        if (memcmp(page + (slots[at] - 1) * tiles, column, size) == 0)
            return slots[at] - 1;
    assert(*count < PAGE_COLUMNS);
    memcpy(page + *count * tiles, column, size);
    slots[at] = (uint16_t)(*count + 1);
    return (*count)++;
}

/* Adds rows from `z` on to a new page, while another is sure to fit. Returns the next row. */
ALWAYS_INLINE int fill_page(packer *self, int z, int tiles) {
    uint16_t slots[1 << SLOT_BITS] = {0};
    tile_row *page = self->columns + self->count * tiles, row[CHUNK_SIDE * MAX_TILES];
    int count = 0;
    for (; z < CHUNK_SIDE && count + CHUNK_SIDE <= PAGE_COLUMNS; z++) {
        read_columns(self, z, tiles, row);
        self->pages[z] = (uint16_t)(self->count * self->height);
        for (int x = 0; x < CHUNK_SIDE; x++)
            self->numbers[z][x] = (uint8_t)find_or_add(page, &count, slots, row + x * tiles, tiles);
    }
    self->count += count;
    return z;
}

/* Returns the tiles in each column. That is a constant in each call, so that its loops unroll. */
static int build_dictionary(packer *self) {
    int tiles = self->height <= TILE ? 1 : self->height <= 2 * TILE ? 2 : MAX_TILES;
    self->count = 0;
    for (int z = 0; z < CHUNK_SIDE;)
        z = tiles == 1   ? fill_page(self, z, 1)
            : tiles == 2 ? fill_page(self, z, 2)
                         : fill_page(self, z, MAX_TILES);
    return tiles;
}

static bool has_high_bytes(const chunk_cells *cells) {
    const uint8_t *high = cells->bytes + sizeof(byte_cube);
    return cells->is_wide && (high[0] != 0 || !all_equal(high, sizeof(byte_cube)));
}

chunk_cells *cells_packed(const chunk_cells *cells, allocator *memory) {
    if (cells->is_packed)
        return memory_copy(memory, cells, cells_size(cells));
    packer work;
    bool is_wide = has_high_bytes(cells);
    find_distinct_layers(&work, cells->bytes, is_wide ? MAX_LAYERS : CHUNK_SIDE);
    int tiles = build_dictionary(&work);

    /* Columns are copied in whole tiles, so the last is followed by its padding. */
    uint32_t byte_count = (uint32_t)((work.count - 1) * work.height + tiles * TILE);
    chunk_cells *packed = memory_alloc(memory, 1, sizeof *packed + byte_count);
    if (!packed)
        return NULL;
    memcpy(packed->solid, cells->solid, sizeof packed->solid);
    memcpy(packed->numbers, work.numbers, sizeof packed->numbers);
    memcpy(packed->pages, work.pages, sizeof packed->pages);
    memcpy(packed->layers, work.layers, sizeof packed->layers);
    packed->column_stride = (uint32_t)work.height;
    packed->byte_count = byte_count;
    packed->is_wide = is_wide;
    packed->is_packed = true;
    for (int i = 0; i < work.count; i++)
        for (int tile = 0; tile < tiles; tile++)
            memcpy(packed->bytes + i * work.height + tile * TILE, &work.columns[i * tiles + tile],
                   TILE);
    return packed;
}

bool cells_are_uniform(const chunk_cells *cells) {
    assert(!cells->is_packed);
    return all_equal(cells->bytes, sizeof(byte_cube)) &&
           (!cells->is_wide || all_equal(cells->bytes + sizeof(byte_cube), sizeof(byte_cube)));
}
