/* TIFF and GeoTIFF files of one band, through libtiff. */
#include "io/heightmap/height_file.h"

#include "io/tokens.h"

#include <string.h>
#include <tiffio.h>

enum { LARGEST_BLOCK = 256 << 20 };
enum { TAG_PIXEL_SCALE = 33550, TAG_TRANSFORM = 34264, TAG_GEO_KEYS = 34735, TAG_NO_DATA = 42113 };

/* A block is a tile, or one row of a file in strips. */
typedef struct tiff_state {
    TIFF *tiff;
    reader in;
    char complaint[160]; /* libtiff's latest */
    uint16_t bits, format;
    bool flip_x, flip_z;
    uint32_t block_width, block_depth;
    uint8_t *block;
} tiff_state;

bool geotiff_recognises(reader in) {
    uint64_t start = read_big_endian(&in, 4);
    return start == 0x49492a00 || start == 0x49492b00 || start == 0x4d4d002a || start == 0x4d4d002b;
}

/* ---- libtiff's view of the bytes ---- */

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t wanted) {
    reader *in = handle;
    size_t count = (size_t)wanted < reader_remaining(in) ? (size_t)wanted : reader_remaining(in);
    memcpy(to, reader_rest(in), count);
    reader_skip(in, count);
    return (tmsize_t)count;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    reader *in = handle;
    toff_t to = offset + (whence == SEEK_CUR ? in->at : whence == SEEK_END ? in->end : 0);
    in->at = 0;
    return reader_skip(in, to) ? to : (toff_t)-1;
}

static toff_t on_size(thandle_t handle) {
    return ((reader *)handle)->end;
}

static int on_map(thandle_t handle, void **base, toff_t *size) {
    memcpy((void *)base, (const void *)&((reader *)handle)->bytes, sizeof *base); /* only read */
    *size = on_size(handle);
    return 1;
}

static tmsize_t on_write(thandle_t handle, void *from, tmsize_t size) {
    (void)handle, (void)from, (void)size;
    return -1;
}

static int on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

/* Returning 1 keeps the message from the global handlers, which print. Warnings have no state. */
__attribute__((format(printf, 4, 0))) static int
on_message(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    tiff_state *state = context;
    if (state)
        vsnprintf(state->complaint, sizeof state->complaint, format, arguments);
    return 1;
}

static bool fail_tiff(const tiff_state *state, islet_error *error) {
    return fail(error, ISLET_ERROR_CORRUPT, "the TIFF file is cut short or cannot be read: %s",
                state->complaint[0] ? state->complaint : "its layout is damaged");
}

static bool open_library(tiff_state *state, islet_error *error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return fail_memory(error, "a TIFF file");
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BLOCK);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, state);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    state->tiff = TIFFClientOpenExt("TIFF", "r", &state->in, on_read, on_write, on_seek, on_close,
                                    on_size, on_map, NULL, options);
    TIFFOpenOptionsFree(options);
    return state->tiff || fail_tiff(state, error);
}

/* ---- Tags ---- */

/* The values of a tag that libtiff may or may not know; 0 of them if it is absent. */
static uint32_t find_values(TIFF *tiff, uint32_t tag, TIFFDataType type, void **values) {
    const TIFFField *field = TIFFFindField(tiff, tag, type);
    uint32_t count = 0;
    uint16_t short_count = 0;
    if (!field)
        return 0;
    if (!TIFFFieldPassCount(field))
        return type == TIFF_ASCII && TIFFGetField(tiff, tag, values) ? (uint32_t)strlen(*values)
                                                                     : 0;
    if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        return TIFFGetField(tiff, tag, &count, values) && *values ? count : 0;
    return TIFFGetField(tiff, tag, &short_count, values) && *values ? short_count : 0;
}

static double no_data_of(const tiff_state *state) {
    void *text = NULL;
    uint32_t length = find_values(state->tiff, TAG_NO_DATA, TIFF_ASCII, &text);
    if (length == 0)
        return state->format == SAMPLEFORMAT_INT && state->bits == 16 ? INT16_MIN : (double)NAN;
    span rest = {text, (char *)text + strnlen(text, length)};
    double value;
    if (!token_to_number(take_token(&rest), &value) || fabs(value) > LARGEST_HEIGHT)
        return NAN;
    return state->format == SAMPLEFORMAT_IEEEFP && state->bits == 32 ? (double)(float)value : value;
}

/* Sets which way the rows and columns run. True if the file is placed on the Earth. */
static bool read_placement(tiff_state *state) {
    uint16_t corner = ORIENTATION_TOPLEFT;
    TIFFGetField(state->tiff, TIFFTAG_ORIENTATION, &corner);
    state->flip_x = corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT;
    state->flip_z = corner == ORIENTATION_BOTLEFT || corner == ORIENTATION_BOTRIGHT;
    void *values = NULL;
    if (find_values(state->tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &values) >= 2)
        state->flip_z |= ((double *)values)[1] < 0;
    else if (find_values(state->tiff, TAG_TRANSFORM, TIFF_DOUBLE, &values) == 16)
        state->flip_z |= ((double *)values)[5] > 0;
    else
        return find_values(state->tiff, TAG_GEO_KEYS, TIFF_SHORT, &values) > 0;
    return true;
}

static bool read_sample_type(tiff_state *state, islet_error *error) {
    uint16_t bands = 1, meaning = PHOTOMETRIC_MINISBLACK;
    TIFFGetFieldDefaulted(state->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(state->tiff, TIFFTAG_BITSPERSAMPLE, &state->bits);
    TIFFGetFieldDefaulted(state->tiff, TIFFTAG_SAMPLEFORMAT, &state->format);
    TIFFGetField(state->tiff, TIFFTAG_PHOTOMETRIC, &meaning);
    if (bands != 1)
        return fail(error, ISLET_ERROR_CORRUPT, "the TIFF file has %d bands; a heightmap has one",
                    bands);
    if (meaning == PHOTOMETRIC_PALETTE)
        return fail(error, ISLET_ERROR_CORRUPT, "the TIFF file holds a palette, not heights");
    bool is_whole = state->format == SAMPLEFORMAT_UINT || state->format == SAMPLEFORMAT_INT;
    return (is_whole && (state->bits == 8 || state->bits == 16 || state->bits == 32)) ||
           (state->format == SAMPLEFORMAT_IEEEFP && (state->bits == 32 || state->bits == 64)) ||
           fail(error, ISLET_ERROR_CORRUPT,
                "the TIFF file's %d-bit samples are not 8, 16 or 32-bit integers, or 32 or "
                "64-bit floats",
                state->bits);
}

/* Before any memory is taken for them. */
static bool check_extents(const tiff_state *state, islet_error *error) {
    TIFF *tiff = state->tiff;
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; i < count; i++) {
        reader in = reader_of(state->in.bytes, state->in.end);
        if (i > in.end || !reader_skip(&in, TIFFGetStrileOffset(tiff, i)) ||
            !reader_skip(&in, TIFFGetStrileByteCount(tiff, i)))
            return fail_cut_short(error, "TIFF", in.end);
    }
    return true;
}

static size_t block_bytes(const tiff_state *state) {
    return (size_t)state->block_width * state->block_depth * state->bits / 8;
}

static bool start_blocks(height_file *file, tiff_state *state, islet_error *error) {
    state->block_width = (uint32_t)file->width;
    state->block_depth = 1;
    bool is_tiled = TIFFIsTiled(state->tiff);
    if (is_tiled) {
        TIFFGetField(state->tiff, TIFFTAG_TILEWIDTH, &state->block_width);
        TIFFGetField(state->tiff, TIFFTAG_TILELENGTH, &state->block_depth);
    }
    uint64_t bytes = is_tiled ? TIFFTileSize64(state->tiff) : TIFFScanlineSize64(state->tiff);
    if (bytes == 0 || bytes > LARGEST_BLOCK || bytes != block_bytes(state))
        return fail_tiff(state, error);
    state->block = memory_alloc(file->memory, (size_t)bytes, 1);
    return state->block || fail_memory(error, "a TIFF tile");
}

/* ---- Samples ---- */

static double sample_at(const tiff_state *state, size_t i) {
    const void *block = state->block;
    if (state->format == SAMPLEFORMAT_IEEEFP)
        return state->bits == 32 ? (double)((const float *)block)[i] : ((const double *)block)[i];
    uint32_t bits = state->bits == 8    ? ((const uint8_t *)block)[i]
                    : state->bits == 16 ? ((const uint16_t *)block)[i]
                                        : ((const uint32_t *)block)[i];
    bool is_negative = state->format == SAMPLEFORMAT_INT && bits >> (state->bits - 1);
    return (double)bits - (is_negative ? (double)(1ull << state->bits) : 0);
}

static void place_block(height_file *file, const tiff_state *state, int west, int north,
                        bool is_absent) {
    int east = min_int(west + (int)state->block_width, (int)file->width);
    int south = min_int(north + (int)state->block_depth, (int)file->depth);
    for (int z = north; z < south; z++)
        for (int x = west; x < east; x += SAMPLE_RUN) {
            double run[SAMPLE_RUN];
            int count = min_int(SAMPLE_RUN, east - x);
            size_t first = (size_t)(z - north) * state->block_width + (size_t)(x - west);
            for (int i = 0; i < count; i++)
                run[state->flip_x ? count - 1 - i : i] =
                    is_absent ? (double)NAN : sample_at(state, first + (size_t)i);
            sampler_add(&file->samples, state->flip_x ? (int)file->width - x - count : x,
                        state->flip_z ? (int)file->depth - 1 - z : z, run, count);
        }
}

/* A sparse file leaves out the blocks that have no data. */
static bool read_block(height_file *file, tiff_state *state, uint32_t west, uint32_t north) {
    TIFF *tiff = state->tiff;
    uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, west, north, 0, 0)
                                       : TIFFComputeStrip(tiff, north, 0);
    bool is_absent = TIFFGetStrileByteCount(tiff, index) == 0;
    if (!is_absent && (TIFFIsTiled(tiff) ? TIFFReadTile(tiff, state->block, west, north, 0, 0)
                                         : TIFFReadScanline(tiff, state->block, north, 0)) < 0)
        return false;
    place_block(file, state, (int)west, (int)north, is_absent);
    return true;
}

static bool read_blocks(height_file *file, task *work) {
    tiff_state *state = file->state;
    int across = divide_up((int)file->width, (int)state->block_width);
    int down = divide_up((int)file->depth, (int)state->block_depth);
    item_range blocks = raster_next_batch(work, across * down, block_bytes(state));
    for (int i = blocks.first; i < blocks.end; i++)
        if (!read_block(file, state, (uint32_t)(i % across) * state->block_width,
                        (uint32_t)(i / across) * state->block_depth))
            return fail_tiff(state, &work->error);
    return true;
}

static void close_tiff(void *context) {
    tiff_state *state = context;
    if (state->tiff)
        TIFFClose(state->tiff);
    memory_free(state->block);
}

bool geotiff_open(height_file *file, islet_error *error) {
    tiff_state *state = NEW(file->memory, tiff_state);
    if (!state)
        return fail_memory(error, "a TIFF file");
    *state = (tiff_state){.in = file->in, .format = SAMPLEFORMAT_UINT};
    file->state = state;
    file->read = read_blocks;
    file->close = close_tiff;
    if (!open_library(state, error) || !read_sample_type(state, error))
        return false;
    file->no_data = no_data_of(state);
    bool is_placed = read_placement(state);
    file->units = is_placed || state->format != SAMPLEFORMAT_UINT ? UNITS_METRES : UNITS_NONE;
    file->is_unitless_if_small = !is_placed;
    uint32_t width = 0, depth = 0;
    TIFFGetField(state->tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(state->tiff, TIFFTAG_IMAGELENGTH, &depth);
    file->width = width;
    file->depth = depth;
    return check_extents(state, error) && start_blocks(file, state, error);
}
