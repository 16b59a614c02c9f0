/* io/png.h over stb's deflater, as no package has libpng for WebAssembly, and stb's own writer has
 * no 16-bit grey. Every row takes the Sub filter, and the picture is deflated whole. */
#include "io/png.h"

#include "base/error.h"
#include "io/save/zlib_codec.h"

#include <zlib.h>

enum { FILTER_SUB = 1 };

static const struct {
    uint8_t bit_depth, colour_type;
    size_t given_bytes, bytes; /* of a pixel in a row that we are given, and in the file */
    uint8_t order[4];          /* where each of the file's bytes is in the given pixel */
} layouts[] = {
    [PNG_OPAQUE] = {8, 2, 4, 3, {2, 1, 0}},
    [PNG_TRANSLUCENT] = {8, 6, 4, 4, {2, 1, 0, 3}},
    [PNG_GREY_16] = {16, 0, 2, 2, {1, 0}},
};

static void put_u32be(FILE *stream, uint32_t value) {
    fwrite(&(uint32_t){__builtin_bswap32(value)}, 4, 1, stream);
}

static void put_chunk(FILE *stream, const char *type, const void *bytes, size_t size) {
    put_u32be(stream, size);
    fwrite(type, 1, 4, stream);
    fwrite(bytes, 1, size, stream);
    put_u32be(stream, crc32_z(crc32_z(0, (const Bytef *)type, 4), bytes, size));
}

static void put_file(FILE *stream, const png_rows *rows, reader deflated) {
    uint32_t size[] = {__builtin_bswap32(rows->width), __builtin_bswap32(rows->height)};
    uint8_t header[13] = {[8] = layouts[rows->pixels].bit_depth, layouts[rows->pixels].colour_type};
    memcpy(header, size, sizeof size);
    fputs("\x89PNG\r\n\x1a\n", stream);
    put_chunk(stream, "IHDR", header, sizeof header);
    if (rows->pixels != PNG_GREY_16)
        put_chunk(stream, "sRGB", &(uint8_t){0}, 1);
    put_chunk(stream, "IDAT", reader_rest(&deflated), reader_remaining(&deflated));
    put_chunk(stream, "IEND", "", 0);
}

/* False if cancelled. */
static bool filter_rows(const png_rows *rows, uint8_t *out, progress_span progress) {
    size_t stride = layouts[rows->pixels].given_bytes, bytes = layouts[rows->pixels].bytes;
    const uint8_t *order = layouts[rows->pixels].order;
    for (int y = 0; y < rows->height; y++) {
        const uint8_t *pixel = rows->row(rows->context, y), *left = (const uint8_t[4]){0};
        *out++ = FILTER_SUB;
        for (int x = 0; x < rows->width; x++, left = pixel, pixel += stride)
            for (size_t i = 0; i < bytes; i++)
                *out++ = (uint8_t)(pixel[order[i]] - left[order[i]]);
        if (!progress_report(progress, (uint64_t)y + 1, (uint64_t)rows->height))
            return false;
    }
    return true;
}

bool png_write(const png_rows *rows, output_file *file, progress_span progress,
               islet_error *error) {
    enum { LARGEST = 128 << 20 }; /* the deflater takes six times as much */
    uint64_t size = (1 + (uint64_t)rows->width * layouts[rows->pixels].bytes) * rows->height;
    allocator memory;
    allocator_init(&memory, SIZE_MAX);
    zlib_codec *zlib =
        size <= LARGEST ? zlib_codec_create(&memory, ZLIB_DEFLATE, (size_t)size) : NULL;
    if (!zlib)
        return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory for a PNG of %dx%d",
                    file->path, rows->width, rows->height);
    bool is_whole = filter_rows(rows, zlib_codec_input(zlib), progress);
    if (is_whole)
        put_file(file->stream, rows, zlib_codec_deflate(zlib, (size_t)size));
    zlib_codec_destroy(zlib);
    return is_whole;
}
