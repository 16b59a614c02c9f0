/* Opens a TIFF file with libtiff, finds how it is cut into blocks, and turns those into numbers. */
#include "io/heightmap/geotiff_blocks.h"

#include "io/image/image_check.h"

#include <math.h>
#include <string.h>

enum { LARGEST_TILE = 256 << 20, LARGEST_WHOLE_STRIP = 32 << 20 };
enum { STRIP_GROUP_BYTES = 1 << 18 }; /* enough to be worth a thread, and it stays in the cache */

/* ---- libtiff's view of an input ---- */

static tmsize_t on_read(thandle_t context, void *to, tmsize_t wanted) {
    tiff_handle *handle = context;
    size_t count = input_read(&handle->source, handle->at, to, (size_t)wanted);
    handle->at += count;
    return (tmsize_t)count;
}

static toff_t on_size(thandle_t context) {
    return ((tiff_handle *)context)->source.size;
}

static toff_t on_seek(thandle_t context, toff_t offset, int whence) {
    tiff_handle *handle = context;
    toff_t size = on_size(handle);
    handle->at = offset + (whence == SEEK_CUR ? handle->at : whence == SEEK_END ? size : 0);
    return handle->at <= size ? handle->at : (toff_t)-1;
}

static int on_map(thandle_t context, void **base, toff_t *size) {
    const input *source = &((tiff_handle *)context)->source;
    memcpy((void *)base, (const void *)&source->bytes, sizeof *base); /* only read */
    *size = source->size;
    return source->bytes != NULL;
}

static tmsize_t on_write(thandle_t context, void *from, tmsize_t size) {
    (void)context, (void)from, (void)size;
    return -1;
}

static int on_close(thandle_t context) {
    (void)context;
    return 0;
}

/* Returning 1 keeps the message from the global handlers, which print. Warnings have no handle. */
__attribute__((format(PRINTF_STYLE, 4, 0))) static int
on_message(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    tiff_handle *handle = context;
    if (handle)
        vsnprintf(handle->complaint, sizeof handle->complaint, format, arguments);
    return 1;
}

bool fail_tiff(const tiff_handle *handle, islet_error *error) {
    return fail(error, ISLET_ERROR_CORRUPT, "the TIFF file is cut short or cannot be read: %s",
                handle->complaint[0] ? handle->complaint : "its layout is damaged");
}

bool tiff_open(tiff_handle *handle, input source, islet_error *error) {
    *handle = (tiff_handle){.source = source};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return fail_memory(error, "a TIFF file");
    /* libtiff reads a strip whole before it decodes any, and one strip may be the whole file. */
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)(LARGEST_TILE + source.size));
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, handle);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    handle->tiff = TIFFClientOpenExt("TIFF", "r", handle, on_read, on_write, on_seek, on_close,
                                     on_size, on_map, NULL, options);
    TIFFOpenOptionsFree(options);
    return handle->tiff || fail_tiff(handle, error);
}

void tiff_close(tiff_handle *handle) {
    if (handle->tiff)
        TIFFClose(handle->tiff);
    handle->tiff = NULL;
}

uint32_t tiff_find_values(TIFF *tiff, uint32_t tag, TIFFDataType type, void **values) {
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

/* ---- The layout ---- */

/* Has libjpeg turn YCbCr into RGB, if that is what the image holds. */
static bool ask_for_rgb(TIFF *tiff) {
    uint16_t compression = COMPRESSION_NONE, photometric = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    return compression == COMPRESSION_JPEG && photometric == PHOTOMETRIC_YCBCR &&
           TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

static bool read_sample_type(TIFF *tiff, tiff_layout *layout, islet_error *error) {
    uint16_t arrangement = PLANARCONFIG_CONTIG;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout->format);
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &arrangement);
    layout->is_planar = arrangement == PLANARCONFIG_SEPARATE;
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout->photometric))
        layout->photometric = PHOTOMETRIC_MINISBLACK;
    if (ask_for_rgb(tiff))
        layout->photometric = PHOTOMETRIC_RGB;
    if (layout->bands > 1 && layout->photometric > PHOTOMETRIC_MASK)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "the TIFF file's colours are CMYK, Lab or plain YCbCr: save it as RGB or grey");
    int bits = layout->bits;
    bool is_word = bits == 16 || bits == 32 || bits == 64;
    return (layout->format == SAMPLEFORMAT_UINT && (is_word || (bits >= 1 && bits < 16))) ||
           (layout->format == SAMPLEFORMAT_INT && (is_word || bits == 8)) ||
           (layout->format == SAMPLEFORMAT_IEEEFP && is_word) ||
           fail(error, ISLET_ERROR_CORRUPT,
                "the TIFF file's %d-bit samples are of a type that Islet does not read: convert "
                "it with gdal_translate -ot Float32",
                bits);
}

static uint32_t count_striles(TIFF *tiff) {
    return TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

/* Before any memory is taken for them. A strile is libtiff's word for a strip or a tile. */
static bool check_extents(const tiff_handle *handle, islet_error *error) {
    uint64_t size = handle->source.size;
    for (uint32_t i = 0, count = count_striles(handle->tiff); i < count; i++) {
        uint64_t offset = TIFFGetStrileOffset(handle->tiff, i);
        if (i > size || offset > size || TIFFGetStrileByteCount(handle->tiff, i) > size - offset)
            return fail_cut_short(error, "TIFF", (size_t)size);
    }
    return true;
}

static bool plan_tiles(TIFF *tiff, tiff_layout *layout) {
    uint32_t width = 0, depth = 0;
    uint64_t bytes = TIFFTileSize64(tiff);
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &depth);
    if (bytes == 0 || bytes > LARGEST_TILE || width > LARGEST_TILE)
        return false;
    layout->kind = BLOCK_TILE;
    layout->block_width = (int)width;
    layout->block_depth = (int)depth;
    layout->row_bytes = (size_t)(bytes / depth);
    return true;
}

static bool plan_strips(TIFF *tiff, tiff_layout *layout) {
    uint32_t rows = 0;
    uint64_t row_bytes = TIFFScanlineSize64(tiff);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &rows);
    if (rows == 0 || row_bytes == 0 || row_bytes > LARGEST_TILE)
        return false;
    layout->strip_depth = rows < (uint32_t)layout->depth ? (int)rows : layout->depth;
    bool is_whole = row_bytes * (uint64_t)layout->strip_depth <= LARGEST_WHOLE_STRIP;
    int unit = is_whole ? layout->strip_depth : 1;
    int wanted = min_int(divide_up(STRIP_GROUP_BYTES, (int)row_bytes), layout->depth);
    layout->kind = is_whole ? BLOCK_STRIPS : BLOCK_SCANLINES;
    layout->block_width = layout->width;
    layout->block_depth = divide_up(wanted, unit) * unit;
    layout->row_bytes = (size_t)row_bytes;
    return true;
}

static size_t samples_per_pixel(const tiff_layout *layout) {
    return layout->is_planar ? 1 : layout->bands;
}

bool tiff_read_layout(const tiff_handle *handle, tiff_layout *layout, islet_error *error) {
    TIFF *tiff = handle->tiff;
    uint32_t width = 0, depth = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &depth);
    if (width < 1 || depth < 1 || width > MAX_MAP_SIDE || depth > MAX_MAP_SIDE)
        return check_map_size(width < INT32_MAX ? width : INT32_MAX, depth, error);
    *layout = (tiff_layout){handle->source, TIFFCurrentDirectory(tiff), (int)width, (int)depth,
                            .format = SAMPLEFORMAT_UINT};
    if (!read_sample_type(tiff, layout, error) || !check_extents(handle, error))
        return false;
    bool is_planned = TIFFIsTiled(tiff) ? plan_tiles(tiff, layout) : plan_strips(tiff, layout);
    size_t row_bits = (size_t)layout->block_width * samples_per_pixel(layout) * layout->bits;
    layout->decoder_bytes = 2 * layout->row_bytes * (size_t)layout->block_depth +
                            2 * sizeof(uint64_t) * count_striles(tiff);
    return (is_planned && layout->row_bytes == (row_bits + 7) / 8) || fail_tiff(handle, error);
}

/* ---- Decoding blocks ---- */

bool tiff_decoder_open(tiff_decoder *self, allocator *memory, const tiff_layout *layout, int band,
                       islet_error *error) {
    *self = (tiff_decoder){layout, .plane = (uint16_t)(layout->is_planar ? band : 0), .west = -1,
                           .north = -1};
    if (!tiff_open(&self->handle, layout->source, error))
        return false;
    /* The file may have been written to since its layout was read. */
    tiff_layout now;
    if ((layout->directory > 0 && !TIFFSetDirectory(self->handle.tiff, layout->directory)) ||
        !tiff_read_layout(&self->handle, &now, NULL) || now.row_bytes != layout->row_bytes)
        return fail_tiff(&self->handle, error);
    self->block = memory_alloc_zeroed(memory, (size_t)layout->block_depth, layout->row_bytes);
    return self->block || fail_memory(error, "a TIFF tile");
}

void tiff_decoder_close(tiff_decoder *self) {
    tiff_close(&self->handle);
    memory_free(self->block);
    self->block = NULL;
}

static uint32_t strile_at(const tiff_decoder *self, int x, int z) {
    return self->layout->kind == BLOCK_TILE
               ? TIFFComputeTile(self->handle.tiff, (uint32_t)x, (uint32_t)z, 0, self->plane)
               : TIFFComputeStrip(self->handle.tiff, (uint32_t)z, self->plane);
}

static bool is_absent(const tiff_decoder *self, int x, int z) {
    return TIFFGetStrileByteCount(self->handle.tiff, strile_at(self, x, z)) == 0;
}

/* Most codecs cannot seek, so it decodes its way there from the start of the strip if it must. */
static bool decode_scanline(tiff_decoder *self, int z, uint8_t *row) {
    int first = z - z % self->layout->strip_depth;
    if (self->next_scanline < first || self->next_scanline > z)
        self->next_scanline = first;
    for (; self->next_scanline <= z; self->next_scanline++)
        if (TIFFReadScanline(self->handle.tiff, row, (uint32_t)self->next_scanline, self->plane) <
            0)
            return false;
    return true;
}

/* A tile, a strip or a scanline, which starts at row `z` of the image. */
static bool decode_part(tiff_decoder *self, int z, int rows) {
    const tiff_layout *layout = self->layout;
    uint8_t *to = self->block + (size_t)(z - self->north) * layout->row_bytes;
    tmsize_t bytes = (tmsize_t)((size_t)rows * layout->row_bytes);
    uint32_t strile = strile_at(self, self->west, z);
    if (is_absent(self, self->west, z))
        return true;
    if (layout->kind == BLOCK_TILE)
        return TIFFReadEncodedTile(self->handle.tiff, strile, to, bytes) >= 0;
    if (layout->kind == BLOCK_STRIPS)
        return TIFFReadEncodedStrip(self->handle.tiff, strile, to, bytes) >= 0;
    return decode_scanline(self, z, to);
}

/* The one that holds a sample, unless it has that already. */
static bool decode_block(tiff_decoder *self, int x, int z) {
    const tiff_layout *layout = self->layout;
    int west = x - x % layout->block_width, north = z - z % layout->block_depth;
    if (west == self->west && north == self->north)
        return true;
    self->west = west;
    self->north = north;
    int south = min_int(north + layout->block_depth, layout->depth);
    int rows = layout->kind == BLOCK_TILE     ? layout->block_depth
               : layout->kind == BLOCK_STRIPS ? layout->strip_depth
                                              : 1;
    for (int row = north; row < south; row += rows)
        if (!decode_part(self, row, rows))
            return false;
    return true;
}

/* ---- From bits to numbers ---- */

/* IEEE 754's binary16. Its infinities are no heights, so they become NaN. */
static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31  ? (double)NAN
                  : exponent == 0 ? fraction * 0x1p-24
                                  : (1024 + fraction) * 0x1p-25 * (1 << exponent);
    return bits >> 15 ? -size : size;
}

/* Samples that are not whole bytes are packed from the highest bit down. */
static double unpack(const uint8_t *row, size_t index, size_t bits) {
    unsigned value = 0;
    for (size_t at = index * bits; at < (index + 1) * bits; at++)
        value = value << 1 | ((unsigned)row[at / 8] >> (7 - at % 8) & 1);
    return value;
}

#define SAMPLE_TYPE(format, bits) ((format) << 8 | (bits))
#define CONVERT(type, to_double)                                        \
    for (size_t i = 0; i < count; i++)                                  \
        values[i] = to_double(((const type *)row)[first + i * stride]); \
    break

/* Inlined, so that the loops become vector code where the stride is 1. */
ALWAYS_INLINE void convert(const tiff_layout *layout, const void *row, size_t first, size_t stride,
                           size_t count, double *restrict values) {
    /* clang-format off */
    switch (SAMPLE_TYPE(layout->format, layout->bits)) {
    case SAMPLE_TYPE(SAMPLEFORMAT_UINT, 8):    CONVERT(uint8_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_UINT, 16):   CONVERT(uint16_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_UINT, 32):   CONVERT(uint32_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_UINT, 64):   CONVERT(uint64_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_INT, 8):     CONVERT(int8_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_INT, 16):    CONVERT(int16_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_INT, 32):    CONVERT(int32_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_INT, 64):    CONVERT(int64_t, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_IEEEFP, 16): CONVERT(uint16_t, from_half);
    case SAMPLE_TYPE(SAMPLEFORMAT_IEEEFP, 32): CONVERT(float, (double));
    case SAMPLE_TYPE(SAMPLEFORMAT_IEEEFP, 64): CONVERT(double, (double));
    default:
        for (size_t i = 0; i < count; i++)
            values[i] = unpack(row, first + i * stride, layout->bits);
    }
    /* clang-format on */
}

bool tiff_decode_run(tiff_decoder *self, int band, int x, int z, int count, double absent,
                     double *values) {
    const tiff_layout *layout = self->layout;
    size_t stride = samples_per_pixel(layout);
    for (int done = 0, length; done < count; done += length) {
        if (!decode_block(self, x + done, z))
            return false;
        int column = x + done - self->west;
        const uint8_t *row = self->block + (size_t)(z - self->north) * layout->row_bytes;
        length = min_int(count - done, layout->block_width - column);
        if (is_absent(self, x + done, z))
            for (int i = 0; i < length; i++)
                values[done + i] = absent;
        else if (stride == 1)
            convert(layout, row, (size_t)column, 1, (size_t)length, values + done);
        else
            convert(layout, row, (size_t)column * stride + (size_t)band, stride, (size_t)length,
                    values + done);
    }
    return true;
}
