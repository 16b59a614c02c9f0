/* Checks a PNG file: its chunks must reach IEND, the critical ones must pass their CRC, and it
 * must be long enough to inflate to the size that it claims. */
#include "io/image/image_check.h"

#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, DEFLATE_BEST_RATIO = 1032 };

bool png_recognises(reader in) {
    return reader_starts_with(in, "\x89PNG\r\n\x1a\n");
}

static bool check_chunks(reader in, islet_error *error) {
    for (;;) {
        size_t at = in.at;
        uint64_t length = 4 + read_big_endian(&in, 4);
        const uint8_t *chunk = read_bytes(&in, length);
        uint64_t checksum = read_big_endian(&in, 4);
        if (!chunk || in.overrun)
            return fail_cut_short(error, "PNG", in.end);
        bool is_critical = !(chunk[0] & 0x20);
        if (is_critical && crc32_z(0, chunk, (size_t)length) != checksum)
            return fail(error, ISLET_ERROR_CORRUPT, "the PNG chunk at byte %zu is damaged", at);
        if (memcmp(chunk, "IEND", 4) == 0)
            return true;
    }
}

bool png_check(reader in, image_header *header, islet_error *error) {
    reader_skip(&in, SIGNATURE_BYTES);
    if (!check_chunks(in, error))
        return false;
    if (read_big_endian(&in, 4) != 13 || memcmp(read_bytes(&in, 4), "IHDR", 4) != 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the PNG file does not start with its header");
    header->width = (int64_t)read_big_endian(&in, 4);
    header->height = (int64_t)read_big_endian(&in, 4);
    int bits = read_u8(&in);
    header->is_wide = bits == 16;
    if (!check_map_size(header->width, header->height, error))
        return false;
    return header->width * header->height * bits / 8 / DEFLATE_BEST_RATIO <= (int64_t)in.end ||
           fail_cut_short(error, "PNG", in.end);
}
