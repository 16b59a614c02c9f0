/* Checks that a BMP file holds all its pixels, and decodes RLE4 and RLE8, which stb_image lacks. */
#include "io/image/image_check.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_HEADER = 12, BITS_AT = 28, CODING_AT = 30 };
enum { RLE8 = 1, RLE4 = 2 };
enum { END_OF_ROW, END_OF_PICTURE, DELTA };

typedef struct bmp_header {
    uint32_t pixels_at, bytes, bits, coding;
    int64_t width, height;
} bmp_header;

static bmp_header read_header(reader *in) {
    bmp_header bmp;
    reader_skip(in, 10);
    bmp.pixels_at = read_u32le(in);
    bmp.bytes = read_u32le(in);
    bool is_old = bmp.bytes == OLDEST_HEADER;
    bmp.width = is_old ? read_u16le(in) : (int32_t)read_u32le(in);
    bmp.height = llabs(is_old ? read_u16le(in) : (int32_t)read_u32le(in));
    reader_skip(in, 2);
    bmp.bits = read_u16le(in);
    bmp.coding = is_old ? 0 : read_u32le(in);
    return bmp;
}

bool bmp_recognises(reader in) {
    uint32_t bytes = read_header(&(reader){in.bytes, 0, in.end, false}).bytes;
    return read_big_endian(&in, 2) == ('B' << 8 | 'M') &&
           (bytes == OLDEST_HEADER || bytes == 40 || bytes == 56 || bytes == 108 || bytes == 124);
}

static uint64_t row_bytes(const bmp_header *bmp, uint32_t bits) {
    return ((uint64_t)bmp->width * bits + 31) / 32 * 4;
}

typedef struct rle_cursor {
    const bmp_header *bmp;
    uint8_t *pixels; /* a byte each; NULL to check the runs without keeping them */
    int64_t x, y;
} rle_cursor;

/* A literal run takes its pixels from `data` in turn. Any other repeats the one byte. */
static void put_run(rle_cursor *at, const uint8_t *data, unsigned count, bool is_literal) {
    const bmp_header *bmp = at->bmp;
    for (unsigned i = 0; at->pixels && i < count && at->x + i < bmp->width; i++) {
        unsigned byte = data[is_literal ? i * bmp->bits / 8 : 0];
        at->pixels[(uint64_t)at->y * row_bytes(bmp, 8) + (uint64_t)at->x + i] =
            (uint8_t)(bmp->bits == 8 ? byte
                      : i % 2        ? byte & 15
                                     : byte >> 4);
    }
    at->x += count;
}

/* False if the runs end before the picture does. */
static bool read_runs(reader in, rle_cursor at) {
    while (at.y < at.bmp->height && !in.overrun) {
        uint8_t count = read_u8(&in), value = read_u8(&in);
        if (count > 0) {
            put_run(&at, &value, count, false);
        } else if (value == END_OF_PICTURE) {
            break;
        } else if (value <= DELTA) {
            at.x = value == DELTA ? at.x + read_u8(&in) : 0;
            at.y += value == DELTA ? read_u8(&in) : 1;
        } else {
            const uint8_t *data = read_bytes(&in, (uint64_t)(value * at.bmp->bits + 15) / 16 * 2);
            put_run(&at, data, data ? value : 0, true);
        }
    }
    return !in.overrun;
}

static reader pixels_of(reader in, const bmp_header *bmp) {
    reader pixels = reader_of(in.bytes, in.end);
    reader_skip(&pixels, bmp->pixels_at);
    return pixels;
}

bool bmp_check(reader in, image_header *header, islet_error *error) {
    bmp_header bmp = read_header(&in);
    bool has_runs = (bmp.coding == RLE8 && bmp.bits == 8) || (bmp.coding == RLE4 && bmp.bits == 4);
    *header = (image_header){bmp.width, bmp.height, .is_bmp_rle = has_runs};
    if (in.overrun)
        return fail_cut_short(error, "BMP", in.end);
    if (bmp.pixels_at < 14 + bmp.bytes || bmp.bits == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the BMP header is damaged");
    if (!check_map_size(bmp.width, bmp.height, error))
        return false;
    reader pixels = pixels_of(in, &bmp);
    uint64_t plain_bytes = row_bytes(&bmp, bmp.bits) * (uint64_t)bmp.height;
    uint64_t fewest_runs = (uint64_t)(bmp.width * bmp.height) / 255;
    bool is_whole = has_runs ? fewest_runs <= in.end && read_runs(pixels, (rle_cursor){.bmp = &bmp})
                             : reader_skip(&pixels, plain_bytes);
    return is_whole || fail_cut_short(error, "BMP", in.end);
}

uint8_t *bmp_expand(allocator *memory, reader in, size_t *size) {
    bmp_header bmp = read_header(&in);
    *size = bmp.pixels_at + (size_t)(row_bytes(&bmp, 8) * (uint64_t)bmp.height);
    uint8_t *plain = memory_alloc_zeroed(memory, *size, 1);
    if (!plain)
        return NULL;
    memcpy(plain, in.bytes, bmp.pixels_at);
    plain[BITS_AT] = 8;
    plain[CODING_AT] = 0;
    read_runs(pixels_of(in, &bmp), (rle_cursor){.bmp = &bmp, .pixels = plain + bmp.pixels_at});
    return plain;
}
