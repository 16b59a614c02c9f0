/* Heightmaps that are bare samples: SRTM's .hgt tiles, and .r8, .r16, .r32 or .raw files. */
#include "io/heightmap/readers.h"

#include "base/path.h"
#include "io/heightmap/raw_layout.h"

static void convert(const uint8_t *from, const raw_layout *layout, double *to, int count) {
    islet_byte_order order = layout->order;
    islet_raw_type type = layout->type;
    for (ptrdiff_t i = 0; i < count; i++)
        to[i] = type == ISLET_RAW_U16   ? raw_u16(from + 2 * i, order)
                : type == ISLET_RAW_I16 ? (int16_t)raw_u16(from + 2 * i, order)
                : type == ISLET_RAW_U8  ? from[i]
                                        : (double)raw_f32(from + 4 * i, order);
}

static bool read_rows(height_file *file, task *work) {
    const raw_layout *layout = file->state;
    const sample_window *window = &file->samples.window;
    item_range rows = height_file_rows(file, work);
    for (int z = rows.first; z < rows.end; z++)
        for (int x = window->x; x < window->x + window->width; x += SAMPLE_RUN) {
            double run[SAMPLE_RUN];
            int count = min_int(SAMPLE_RUN, window->x + window->width - x);
            int64_t at = (z * layout->width + x) * raw_sample_bytes(layout->type);
            convert(file->in.bytes + at, layout, run, count);
            sampler_add(&file->samples, x, z, run, count);
        }
    return true;
}

static bool open_with(height_file *file, raw_layout layout, islet_error *error) {
    file->width = layout.width;
    file->depth = layout.depth;
    file->read = read_rows;
    file->state = memory_copy(file->memory, &layout, sizeof layout);
    return file->state || fail_memory(error, "a heightmap");
}

/* ---- .hgt ---- */

/* -1 unless all of them are digits. */
static int number_at(const char *text, int digits) {
    int number = 0;
    for (int i = 0; i < digits; i++) {
        if (text[i] < '0' || text[i] > '9')
            return -1;
        number = 10 * number + text[i] - '0';
    }
    return number;
}

/* A tile is named for its south-west corner, as N43E007 is, and often for more besides. */
static bool find_south_edge(const char *path, int *latitude) {
    for (const char *at = path_leaf(path); strlen(at) >= strlen("N43E007"); at++) {
        int degrees = number_at(at + 1, 2);
        *latitude = strchr("Nn", at[0]) ? degrees : -degrees;
        if (strchr("NnSs", at[0]) && strchr("EeWw", at[3]) && number_at(at + 4, 3) >= 0 &&
            degrees >= 0 && *latitude >= -90 && *latitude < 90)
            return true;
    }
    return false;
}

/* It spans a degree each way, from the middle of its first sample to that of its last. */
static void place_tile(height_file *file) {
    int latitude;
    double east = 1 / (double)(file->width - 1), south = 1 / (double)(file->depth - 1);
    if (find_south_edge(file->path, &latitude) ||
        (file->member && find_south_edge(file->member->archive_path, &latitude)))
        file->spacing = (sample_spacing){SPACING_DEGREES, east, south, latitude + 1 + south / 2};
    else if (!file->desc->square_samples)
        note_add(file->remarks, "its samples were taken as square: for its true proportions, name "
                                "it for its south-west corner, as in N43E007.hgt");
}

bool hgt_open(height_file *file, islet_error *error) {
    static const int64_t sizes[][2] = {{1201, 1201}, {3601, 3601}, {1801, 3601}, {7201, 7201}};
    file->units = UNITS_METRES;
    file->no_data = INT16_MIN;
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        raw_layout layout = {sizes[i][0], sizes[i][1], ISLET_RAW_I16, ISLET_BYTE_ORDER_BIG};
        if (2 * layout.width * layout.depth != (int64_t)file->in.end)
            continue;
        if (!open_with(file, layout, error))
            return false;
        place_tile(file);
        return true;
    }
    return fail(error, ISLET_ERROR_CORRUPT,
                "%zu bytes are not an SRTM tile of 1201x1201, 3601x3601 or 7201x7201: it may be "
                "cut short",
                file->in.end);
}

/* ---- .r8, .r16, .r32 and .raw ---- */

static const char *const type_names[] = {[ISLET_RAW_U8] = "8-bit",
                                         [ISLET_RAW_U16] = "16-bit",
                                         [ISLET_RAW_I16] = "signed 16-bit",
                                         [ISLET_RAW_F32] = "32-bit float"};

/* Sets the sides and the type, and returns whether those take up the whole file. */
static bool fit_type(const height_file *file, islet_raw_type type, raw_layout *layout) {
    int64_t size = (int64_t)file->in.end, bytes = raw_sample_bytes(type);
    int64_t side = (int64_t)sqrt((double)size / (double)bytes);
    const islet_load_desc *desc = file->desc;
    layout->type = type;
    layout->width = desc->raw_width ? desc->raw_width : side;
    layout->depth = desc->raw_width ? desc->raw_depth : side;
    return bytes * layout->width * layout->depth == size;
}

/* By the option or the name. Any type may be called .raw, which is AUTO. */
static islet_raw_type stated_type(const height_file *file) {
    return file->desc->raw_type != ISLET_RAW_AUTO ? file->desc->raw_type
           : path_ends_in(file->path, ".r8")      ? ISLET_RAW_U8
           : path_ends_in(file->path, ".r16")     ? ISLET_RAW_U16
           : path_ends_in(file->path, ".r32")     ? ISLET_RAW_F32
                                                  : ISLET_RAW_AUTO;
}

/* The length alone is not enough: 1024x1024 bytes may also be 512x512 floats, or 1024x512 16-bit
 * samples. */
static islet_raw_type guess_type(const height_file *file) {
    raw_layout layout;
    int bytes = raw_guess_sample_bytes(file->in);
    islet_raw_type type = bytes == 1 ? ISLET_RAW_U8 : bytes == 4 ? ISLET_RAW_F32 : ISLET_RAW_U16;
    return fit_type(file, type, &layout) && !fit_type(file, ISLET_RAW_U16, &layout) ? type
                                                                                    : ISLET_RAW_U16;
}

static bool fail_length(const height_file *file, const raw_layout *layout, islet_error *error) {
    const char *type = type_names[layout->type];
    if (file->desc->raw_width)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "it has %zu bytes, but " RAW_SIZE_FIELDS " %dx%d needs %lld for %s samples "
                    "(`raw_type` picks others)",
                    file->in.end, (int)layout->width, (int)layout->depth,
                    raw_sample_bytes(layout->type) * (long long)(layout->width * layout->depth),
                    type);
    return fail(error, ISLET_ERROR_CORRUPT,
                "%zu bytes are not a square of %s samples: it is cut short, or "
                "needs " RAW_SIZE_FIELDS " or `raw_type`",
                file->in.end, type);
}

static void note_guesses(height_file *file, const raw_layout *layout) {
    bool is_big = layout->order == ISLET_BYTE_ORDER_BIG, has_order = layout->type != ISLET_RAW_U8;
    if ((file->desc->raw_type == ISLET_RAW_AUTO && layout->type != ISLET_RAW_U16) ||
        (file->desc->byte_order == ISLET_BYTE_ORDER_AUTO && is_big))
        note_add(file->remarks, "read as %dx%d %s%s samples (%s that)", (int)layout->width,
                 (int)layout->depth,
                 !has_order ? ""
                 : is_big   ? "big-endian "
                            : "little-endian ",
                 type_names[layout->type],
                 has_order ? "`raw_type` and `byte_order` override" : "`raw_type` overrides");
}

bool raw_open(height_file *file, islet_error *error) {
    const islet_load_desc *desc = file->desc;
    const uint8_t *bytes = file->in.bytes;
    raw_layout layout = {.order = desc->byte_order};
    islet_raw_type type = stated_type(file);
    if (!fit_type(file, type == ISLET_RAW_AUTO ? guess_type(file) : type, &layout))
        return fail_length(file, &layout, error);
    if (desc->byte_order == ISLET_BYTE_ORDER_AUTO)
        layout.order = raw_guess_order(bytes, &layout);
    if (desc->raw_type == ISLET_RAW_AUTO && layout.type == ISLET_RAW_U16 &&
        raw_looks_signed(bytes, &layout))
        layout.type = ISLET_RAW_I16;
    if (desc->raw_type == ISLET_RAW_AUTO && layout.type == ISLET_RAW_F32 &&
        !raw_floats_are_sane(bytes, &layout))
        return fail(error, ISLET_ERROR_CORRUPT,
                    "read as 32-bit floats, its samples are no heights: it needs `raw_type`, and "
                    "perhaps " RAW_SIZE_FIELDS " or `byte_order`");
    note_guesses(file, &layout);

    file->is_16_bit = layout.type == ISLET_RAW_U16;
    file->is_float_32 = file->is_unitless_if_small = layout.type == ISLET_RAW_F32;
    file->units = layout.type == ISLET_RAW_I16 || file->is_float_32 ? UNITS_METRES : UNITS_NONE;
    return open_with(file, layout, error);
}
