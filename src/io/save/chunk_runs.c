/* Run-length coding of a chunk, up each column. Terrain is layered, so columns have few runs,
 * and often repeat the one before. Decoding writes each run as an XOR with the voxel below, and
 * a prefix XOR then fills whole layers at once. */
#include "io/save/save_format.h"

#include "base/error.h"
#include "base/simd.h"

#include <assert.h>

/* A run starts with its length, or TO_THE_TOP. Ground that rises by a voxel then changes only the
 * first length of a column, and the rest repeats for zlib to find. */
enum { TO_THE_TOP = 0, WIDE_INDEX = 0x80, COLUMNS = CHUNK_SIDE * CHUNK_SIDE };

/* In place of a column, each of these bytes repeats the last one: from once to 64 times. */
enum { FIRST_REPEAT = 0x40, LAST_REPEAT = 0x7f };

static const uint8_t *layer_of(const byte_cube *cube, int y) {
    return (const uint8_t *)cube + y * COLUMNS;
}

/* ---- Encoding ---- */

typedef struct expanded_cells {
    byte_cube cubes[2]; /* the low bytes, and the high */
    bool is_wide;
} expanded_cells;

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

static uint8_t *put_run(uint8_t *out, const expanded_cells *cells, int column, int y, int length) {
    uint8_t high = cells->is_wide ? layer_of(&cells->cubes[1], y)[column] : 0;
    *out++ = (uint8_t)(length | (high ? WIDE_INDEX : 0));
    *out++ = layer_of(&cells->cubes[0], y)[column];
    if (high)
        *out++ = high;
    return out;
}

static uint8_t *put_column(uint8_t *out, const expanded_cells *cells, int column,
                           uint32_t changes) {
    int start = 0;
    FOR_EACH_BIT (y, changes) {
        out = put_run(out, cells, column, start, y - start);
        start = y;
    }
    return put_run(out, cells, column, start, TO_THE_TOP);
}

/* For a column that changes at the same heights as the one before. */
static bool repeats_in(const byte_cube *cube, int column, uint32_t changes) {
    FOR_EACH_BIT (y, changes | 1)
        if (layer_of(cube, y)[column] != layer_of(cube, y)[column - 1])
            return false;
    return true;
}

static bool repeats(const expanded_cells *cells, int column, const uint32_t changes[COLUMNS]) {
    return column > 0 && changes[column] == changes[column - 1] &&
           repeats_in(&cells->cubes[0], column, changes[column]) &&
           (!cells->is_wide || repeats_in(&cells->cubes[1], column, changes[column]));
}

size_t runs_encode(const chunk_cells *cells, uint8_t runs[MAX_RUNS_BYTES]) {
    uint32_t changes[COLUMNS] = {0};
    expanded_cells plain;
    plain.is_wide = cells->is_wide;
    cells_expand(cells, plain.cubes);
    for (int i = 0; i < cells_cube_count(cells); i++)
        mark_changes(&plain.cubes[i], changes);
    uint8_t *out = runs, *last_repeat = NULL;
    int spelled_out = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (!repeats(&plain, column, changes)) {
            out = put_column(out, &plain, column, changes[column]);
            last_repeat = NULL;
            spelled_out++;
        } else if (last_repeat && *last_repeat < LAST_REPEAT) {
            ++*last_repeat;
        } else {
            last_repeat = out++;
            *last_repeat = FIRST_REPEAT;
        }
    }
    assert(out - runs <= MAX_RUNS_BYTES);
    return spelled_out == 1 && changes[0] == 0 ? 0 : (size_t)(out - runs);
}

/* ---- Decoding ---- */

bool palette_map_find(const palette_map *map, unsigned index, voxel *entry, islet_error *error) {
    if (index >= map->count)
        return fail(error, ISLET_ERROR_CORRUPT, "it uses colour %u of a palette of %zu", index,
                    map->count - 1);
    *entry = map->entries[index];
    return true;
}

typedef struct column_runs {
    int count;
    int starts[CHUNK_SIDE];
    voxel deltas[CHUNK_SIDE]; /* each run's voxel XOR the one below */
    bool wide;                /* some voxel needs its high byte */
} column_runs;

static bool read_column(reader *in, const palette_map *map, column_runs *runs, islet_error *error) {
    runs->count = 0;
    voxel below = AIR, entry;
    for (int y = 0; y < CHUNK_SIDE; below = entry) {
        int first = read_u8(in), length = first & ~WIDE_INDEX;
        if (!palette_map_find(map, first & WIDE_INDEX ? read_u16le(in) : read_u8(in), &entry,
                              error))
            return false;
        assert(runs->count < CHUNK_SIDE);
        runs->wide |= entry > 0xff;
        runs->starts[runs->count] = y;
        runs->deltas[runs->count++] = entry ^ below;
        if (length == TO_THE_TOP)
            return true;
        y += length;
    }
    return fail(error, ISLET_ERROR_CORRUPT, "a column is too tall");
}

/* How many more times the column just read comes. */
static int read_repeats(reader *in) {
    int count = 0;
    while (reader_remaining(in) > 0 && *reader_rest(in) >= FIRST_REPEAT &&
           *reader_rest(in) <= LAST_REPEAT)
        count += 1 + read_u8(in) - FIRST_REPEAT;
    return count;
}

/* Writes only the bottom of each run. spread_upward() fills in the rest, a layer at a time. */
static void write_deltas(byte_cube *cube, const column_runs *runs, int shift, int from, int to) {
    for (int column = from; column < to; column++)
        for (int i = 0; i < runs->count; i++)
            ((uint8_t *)cube)[runs->starts[i] * COLUMNS + column] =
                (uint8_t)(runs->deltas[i] >> shift);
}

static bool widen(chunk *part, allocator *memory) {
    chunk_cells *wide = cells_unpacked(part->cells, memory, true);
    if (!wide)
        return false;
    memory_free(part->cells);
    part->cells = wide;
    return true;
}

static bool read_columns(reader *in, const palette_map *map, allocator *memory, chunk *part,
                         islet_error *error) {
    column_runs runs = {0};
    for (int from = 0, to; from < COLUMNS; from = to) {
        if (!read_column(in, map, &runs, error))
            return false;
        to = from + 1 + read_repeats(in);
        if (in->overrun)
            return fail(error, ISLET_ERROR_CORRUPT, "it has too few columns");
        if (to + (reader_remaining(in) > 0) > COLUMNS)
            return fail(error, ISLET_ERROR_CORRUPT, "it has too many columns");
        if (runs.wide && !part->cells->is_wide && !widen(part, memory))
            return fail_memory(error, "the world");
        for (int i = 0; i < cells_cube_count(part->cells); i++)
            write_deltas(&cells_cubes(part->cells)[i], &runs, 8 * i, from, to);
    }
    return true;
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
    assert(chunk_is_air(part));
    part->cells = cells_create(memory, false);
    if (!part->cells)
        return fail_memory(error, "the world");
    memset(part->cells->solid, 0, sizeof part->cells->solid);
    memset(cells_cubes(part->cells), 0, sizeof(byte_cube));
    if (!read_columns(&runs, map, memory, part, error))
        return false;
    for (int i = 0; i < cells_cube_count(part->cells); i++) {
        spread_upward(&cells_cubes(part->cells)[i]);
        mark_solid(&cells_cubes(part->cells)[i], part->cells);
    }
    chunk_compact(part, memory);
    return true;
}
