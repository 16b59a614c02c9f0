/* ESRI's ASCII grid (.asc): keys with their values, and then the samples, north row first. Line
 * ends mean nothing, as writers wrap rows where they like. */
#include "io/heightmap/readers.h"

#include "base/path.h"
#include "io/heightmap/projection.h"
#include "io/tokens.h"

/* ---- Tokens, across lines ---- */

typedef struct cursor {
    span line, rest;
    int line_number;
} cursor;

static span next_token(cursor *at) {
    span token = take_token(&at->line);
    while (token.start == token.end && at->rest.start < at->rest.end) {
        at->line = take_line(&at->rest);
        at->line_number++;
        token = take_token(&at->line);
    }
    return token;
}

static cursor cursor_of(const void *text, size_t size) {
    const char *start = text;
    return (cursor){{start, start}, {start, start + size}, 0};
}

typedef struct grid_state {
    cursor first, next; /* sample */
    bool has_commas;
    char utf8[]; /* the text, if the file is in UTF-16 */
} grid_state;

static bool is_void(span token) {
    static const char *const words[] = {"nan",     "-nan",    "-nan(ind)", "na",  "null", "*",
                                        "1.#qnan", "-1.#ind", "-1.#inf",   "inf", "-inf"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (token_is(token, words[i]))
            return true;
    return false;
}

/* ArcGIS writes decimal commas where the system's language has them. */
static bool read_number(height_file *file, span token, double *value) {
    grid_state *state = file->state;
    char copy[64];
    if (token_to_number(token, value))
        return true;
    *value = NAN;
    const char *comma = memchr(token.start, ',', (size_t)span_length(token));
    if (!comma || comma == token.end - 1 || span_length(token) > (int)sizeof copy)
        return is_void(token);
    memcpy(copy, token.start, (size_t)span_length(token));
    copy[comma - token.start] = '.';
    if (!token_to_number((span){copy, copy + span_length(token)}, value))
        return false;
    if (!state->has_commas)
        note_add(file->remarks, "took the commas in numbers such as %.*s for decimal points",
                 SPAN_ARGUMENTS(token));
    state->has_commas = true;
    return true;
}

/* ---- The samples ---- */

static bool read_row(height_file *file, int z, islet_error *error) {
    cursor *at = &((grid_state *)file->state)->next;
    bool is_wanted = z >= file->samples.window.z;
    double run[SAMPLE_RUN];
    for (int x = 0; x < file->width; x++) {
        span token = next_token(at);
        if (token.start == token.end)
            return fail(error, ISLET_ERROR_CORRUPT,
                        "it is cut short at line %d, after %lld of its %dx%d samples",
                        at->line_number, (long long)(z * file->width + x), (int)file->width,
                        (int)file->depth);
        if (!is_wanted)
            continue;
        if (!read_number(file, token, &run[x % SAMPLE_RUN]))
            return fail(error, ISLET_ERROR_CORRUPT,
                        "line %d: expected a height, with spaces between, but found '%.*s'",
                        at->line_number, SPAN_ARGUMENTS(token));
        if (x % SAMPLE_RUN == SAMPLE_RUN - 1 || x == file->width - 1)
            sampler_add(&file->samples, x - x % SAMPLE_RUN, z, run, x % SAMPLE_RUN + 1);
    }
    return true;
}

/* Text cannot be entered in the middle, so it starts at row 0 whatever the window. */
static bool read_rows(height_file *file, task *work) {
    enum { COST_OF_TEXT = 16 };
    grid_state *state = file->state;
    const sample_window *window = &file->samples.window;
    item_range rows =
        raster_next_batch(work, window->z + window->depth, COST_OF_TEXT * (size_t)file->width);
    if (rows.first == 0)
        state->next = state->first;
    for (int z = rows.first; z < rows.end; z++)
        if (!read_row(file, z, &work->error))
            return false;
    if (rows.end < file->depth)
        return true;
    span extra = next_token(&state->next);
    return extra.start == extra.end ||
           fail(&work->error, ISLET_ERROR_CORRUPT,
                "line %d: '%.*s' is past the %dx%d samples that ncols and nrows give",
                state->next.line_number, SPAN_ARGUMENTS(extra), (int)file->width, (int)file->depth);
}

/* ---- The header ---- */

typedef enum grid_key {
    NCOLS,
    NROWS,
    XLLCORNER,
    XLLCENTER,
    YLLCORNER,
    YLLCENTER,
    CELLSIZE,
    DX,
    DY,
    NODATA_VALUE,
    KEY_COUNT
} grid_key;

/* KEY_COUNT if it is none. */
static grid_key key_of(span token) {
    static const struct {
        const char *name;
        grid_key key;
    } keys[] = {
        {"ncols", NCOLS},
        {"nrows", NROWS},
        {"xllcorner", XLLCORNER},
        {"xllcenter", XLLCENTER},
        {"xllcentre", XLLCENTER},
        {"yllcorner", YLLCORNER},
        {"yllcenter", YLLCENTER},
        {"yllcentre", YLLCENTER},
        {"cellsize", CELLSIZE},
        {"dx", DX},
        {"dy", DY},
        {"nodata_value", NODATA_VALUE},
        {"nodata", NODATA_VALUE},
    };
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (token_is(token, keys[i].name))
            return keys[i].key;
    return KEY_COUNT;
}

bool esri_grid_recognises(reader in) {
    cursor at = cursor_of(in.bytes, in.end < 64 ? in.end : 64);
    grid_key key = key_of(next_token(&at));
    return key != KEY_COUNT && key != DX && key != DY;
}

/* A key that is not there is NaN. It leaves the state at the first sample. */
static bool read_header(height_file *file, double values[KEY_COUNT], islet_error *error) {
    grid_state *state = file->state;
    for (int i = 0; i < KEY_COUNT; i++)
        values[i] = NAN;
    for (cursor at = state->first;; state->first = at) {
        span name = next_token(&at);
        grid_key key = key_of(name);
        double sample;
        if (key == KEY_COUNT)
            return name.start == name.end || read_number(file, name, &sample) ||
                   fail(error, ISLET_ERROR_CORRUPT,
                        "line %d: expected a height or a key of an ESRI grid, such as ncols, but "
                        "found '%.*s'",
                        at.line_number, SPAN_ARGUMENTS(name));
        if (!isnan(values[key]))
            return fail(error, ISLET_ERROR_CORRUPT, "line %d: %.*s is given twice", at.line_number,
                        SPAN_ARGUMENTS(name));
        span value = take_token(&at.line);
        if (!read_number(file, value, &values[key]))
            return fail(error, ISLET_ERROR_CORRUPT,
                        "line %d: expected a number after %.*s, but found '%.*s'", at.line_number,
                        SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(value));
    }
}

static bool read_side(double value, const char *key, int64_t *side, islet_error *error) {
    if (isnan(value))
        return fail(error, ISLET_ERROR_CORRUPT, "its header has no %s, as an ESRI grid's does",
                    key);
    if (value < 1 || value > MAX_MAP_SIDE || value != floor(value))
        return fail(error, ISLET_ERROR_CORRUPT, "%s %g is not a whole number from 1 to %d", key,
                    value, MAX_MAP_SIDE);
    *side = (int64_t)value;
    return true;
}

/* ---- Its place on the ground ---- */

static projection read_sidecar(const height_file *file, const char *extension) {
    path_buffer name;
    int stem = path_stem_length(file->path);
    snprintf(name.path, sizeof name.path, "%.*s%s", stem, file->path, extension);
    void *block;
    span text;
    bool is_there = text_file_read(file->memory, name.path, &block, &text, NULL);
    projection units = is_there ? projection_parse(text) : (projection){0};
    memory_free(block);
    return units;
}

static projection read_projection(const height_file *file) {
    if (file->member) {
        const char *text = file->member->projection;
        return projection_parse((span){text, text + strlen(text)});
    }
    if (!file->is_on_disk)
        return (projection){0};
    projection units = read_sidecar(file, ".prj");
    return units.ground != SPACING_UNKNOWN ? units : read_sidecar(file, ".PRJ");
}

static void convert_heights(height_file *file, projection units) {
    file->scale = units.height_unit > 0 ? units.height_unit : 1;
    if (file->scale != 1)
        note_add(file->remarks, "its heights were converted to metres from units of %.4g m",
                 file->scale);
    else if (units.height_unit == 0 && units.ground_unit > 0 && units.ground_unit != 1)
        note_add(file->remarks, "its ground is not in metres, but its .prj file gives no unit for "
                                "its heights, so they were taken for metres");
}

/* A survey's local grid also has small numbers, but starts at 0, 0 with cells of some size. */
static bool looks_like_degrees(const height_file *file, double west, double south,
                               const sample_spacing *cell) {
    bool is_on_globe = west >= -181 && west + (double)file->width * cell->east <= 361 &&
                       south >= -91 && cell->north_edge <= 91;
    return is_on_globe && cell->south < (west == 0 && south == 0 ? 0.05 : 1);
}

static double first_given(double one, double other) {
    return isnan(one) ? other : one;
}

static bool place_grid(height_file *file, const double values[KEY_COUNT], islet_error *error) {
    sample_spacing cell = {.east = first_given(values[DX], values[CELLSIZE]),
                           .south = first_given(values[DY], values[CELLSIZE])};
    if (isnan(cell.east) || isnan(cell.south))
        return true;
    if (cell.east <= 0 || cell.south <= 0)
        return fail(error, ISLET_ERROR_CORRUPT, "its cells are %g by %g, but must be larger than 0",
                    cell.east, cell.south);
    double west = first_given(values[XLLCORNER], values[XLLCENTER] - cell.east / 2);
    double south = first_given(values[YLLCORNER], values[YLLCENTER] - cell.south / 2);
    cell.north_edge = first_given(south, 0) + (double)file->depth * cell.south;

    projection units = read_projection(file);
    if (units.ground == SPACING_UNKNOWN) {
        bool is_degrees = looks_like_degrees(file, west, south, &cell);
        units = (projection){.ground = is_degrees ? SPACING_DEGREES : SPACING_METRES};
        note_add(file->remarks,
                 "took its cell size of %g for %s (a .prj file beside it overrides that)",
                 cell.south, is_degrees ? "degrees" : "metres");
    }
    double unit = units.ground_unit > 0 ? units.ground_unit : 1;
    file->spacing =
        (sample_spacing){units.ground, cell.east * unit, cell.south * unit, cell.north_edge * unit};
    convert_heights(file, units);
    return true;
}

/* ---- Opening ---- */

static bool create_state(height_file *file, islet_error *error) {
    reader in = file->in;
    bool is_utf16 = reader_starts_with(in, "\xff\xfe") || reader_starts_with(in, "\xfe\xff");
    grid_state *state = memory_alloc(file->memory, 1, sizeof *state + (is_utf16 ? 2 * in.end : 0));
    if (!state)
        return fail_memory(error, "the file");
    file->state = state;
    *state = (grid_state){.first = cursor_of(in.bytes, in.end)};
    if (!is_utf16)
        return true;
    ptrdiff_t length = text_from_utf16(in.bytes, in.end - in.end % 2, state->utf8);
    if (length < 0 || length > INT32_MAX)
        return fail(error, ISLET_ERROR_CORRUPT, "cannot convert it from UTF-16");
    state->first = cursor_of(state->utf8, (size_t)length);
    return true;
}

bool esri_grid_open(height_file *file, islet_error *error) {
    double values[KEY_COUNT];
    if (!create_state(file, error) || !read_header(file, values, error) ||
        !read_side(values[NCOLS], "ncols", &file->width, error) ||
        !read_side(values[NROWS], "nrows", &file->depth, error))
        return false;
    if (2 * file->width * file->depth > (int64_t)file->in.end)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "it is cut short: %zu bytes cannot hold %dx%d samples", file->in.end,
                    (int)file->width, (int)file->depth);
    file->read = read_rows;
    file->units = UNITS_METRES;
    file->no_data = values[NODATA_VALUE];
    return place_grid(file, values, error);
}
