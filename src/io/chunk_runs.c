#include "io/chunk_runs.h"

#include "base/error.h"
#include "base/simd.h"

/* A run starts with its length, or TO_THE_TOP. Ground that rises by a voxel then changes only the
 * first length of a column, and the rest repeats for zlib to find. */
enum { TO_THE_TOP = 0, WIDE_INDEX = 0x80, COLUMNS = CHUNK_SIDE * CHUNK_SIDE };

static const uint8_t *layer_of(const byte_cube *cube, int y) {
    return (const uint8_t *)cube + y * COLUMNS;
}

/* ---- Encoding ---- */

/* Sets bit y of each column whose voxel at y differs from the one below. */
static void mark_changes(const byte_cube *cube, uint32_t changes[COLUMNS]) {
    for (int y = 1; y < CHUNK_SIDE; y++) {
        const uint8_t *below = layer_of(cube, y - 1), *here = layer_of(cube, y);
        for (int row = 0; row < COLUMNS; row += CHUNK_SIDE) {
            uint8_t differences[CHUNK_SIDE];
            for (int x = 0; x < CHUNK_SIDE; x++)
                differences[x] = below[row + x] ^ here[row + x];
            FOR_EACH_BIT (x, ~bytes_equal_to(differences, 0))
                changes[row + x] |= 1u << y;
        }
    }
}

static uint8_t *put_run(uint8_t *out, const chunk_cells *cells, int column, int y, int length) {
    uint8_t high = cells->high ? layer_of(cells->high, y)[column] : 0;
    *out++ = (uint8_t)(length | (high ? WIDE_INDEX : 0));
    *out++ = layer_of(&cells->low, y)[column];
    if (high)
        *out++ = high;
    return out;
}

static bool is_one_run_repeated(const uint8_t *runs, size_t size) {
    size_t step = runs[0] & WIDE_INDEX ? 3 : 2;
    return size == step * COLUMNS && memcmp(runs, runs + step, size - step) == 0;
}

size_t runs_encode(const chunk_cells *cells, uint8_t runs[MAX_RUNS_BYTES]) {
    uint32_t changes[COLUMNS] = {0};
    mark_changes(&cells->low, changes);
    if (cells->high)
        mark_changes(cells->high, changes);
    uint8_t *out = runs;
    for (int column = 0; column < COLUMNS; column++) {
        int start = 0;
        FOR_EACH_BIT (y, changes[column]) {
            out = put_run(out, cells, column, start, y - start);
            start = y;
        }
        out = put_run(out, cells, column, start, TO_THE_TOP);
    }
    size_t size = (size_t)(out - runs);
    return is_one_run_repeated(runs, size) ? 0 : size;
}

/* ---- Decoding ---- */

bool palette_map_find(const palette_map *map, unsigned index, voxel *entry, islet_error *error) {
    if (index >= map->count)
        return fail(error, ISLET_ERROR_CORRUPT, "it uses colour %u of a palette of %zu", index,
                    map->count - 1);
    *entry = map->entries[index];
    return true;
}

/* Leaves each run's first voxel holding its XOR with the run below, for spread_upward(). */
static bool decode_column(reader *runs, const palette_map *map, allocator *memory,
                          chunk_cells *cells, int column, islet_error *error) {
    voxel below = AIR, entry;
    for (int y = 0; y < CHUNK_SIDE; below = entry) {
        int first = read_u8(runs), length = first & ~WIDE_INDEX;
        unsigned index = first & WIDE_INDEX ? read_u16le(runs) : read_u8(runs);
        if (!palette_map_find(map, index, &entry, error))
            return false;
        if (entry > 0xff && !cells->high && !(cells->high = NEW(memory, byte_cube)))
            return fail_memory(error, "the world");
        ((uint8_t *)&cells->low)[y * COLUMNS + column] = (uint8_t)(entry ^ below);
        if (cells->high)
            ((uint8_t *)cells->high)[y * COLUMNS + column] = (uint8_t)((entry ^ below) >> 8);
        if (length == TO_THE_TOP)
            return true;
        y += length;
    }
    return fail(error, ISLET_ERROR_CORRUPT, "a column is too tall");
}

static void spread_upward(byte_cube *cube) {
    uint8_t *bytes = (uint8_t *)cube;
    for (size_t i = COLUMNS; i < sizeof *cube; i++)
        bytes[i] ^= bytes[i - COLUMNS];
}

static void mark_solid(const byte_cube *cube, chunk_cells *cells) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            cells->solid[y][z] |= ~bytes_equal_to(cube->at[y][z], 0);
}

bool runs_decode(reader runs, const palette_map *map, allocator *memory, chunk *part,
                 islet_error *error) {
    chunk_cells *cells = part->cells = NEW(memory, chunk_cells);
    if (!cells)
        return fail_memory(error, "the world");
    for (int column = 0; column < COLUMNS; column++)
        if (!decode_column(&runs, map, memory, cells, column, error))
            return false;
    if (runs.overrun || reader_remaining(&runs) > 0)
        return fail(error, ISLET_ERROR_CORRUPT, "it has too %s columns",
                    runs.overrun ? "few" : "many");
    spread_upward(&cells->low);
    mark_solid(&cells->low, cells);
    if (cells->high) {
        spread_upward(cells->high);
        mark_solid(cells->high, cells);
    }
    chunk_compact(part);
    return true;
}
