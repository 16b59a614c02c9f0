/* Checks a JPEG file by walking its marker segments: it must reach its end marker, have sound
 * Huffman tables, and be long enough for the size that it claims. */
#include "io/image/image_check.h"

enum { END_OF_IMAGE = 0xd9, HUFFMAN_TABLES = 0xc4, MAX_SCANS = 256, START_OF_SCAN = 0xda };
enum { PIXELS_PER_BYTE = 8 * 64 }; /* at most, as every block takes a bit */

bool jpeg_recognises(reader in) {
    uint64_t start = read_big_endian(&in, 3);
    uint8_t marker = read_u8(&in);
    return start == 0xffd8ff && marker >= 0xc0 && (marker < 0xd0 || marker > START_OF_SCAN);
}

/* The next marker that ends the image or starts a segment, passing over entropy-coded data. 0 at
 * the file's end. */
static int next_marker(reader *in) {
    for (int before = 0; !in->overrun;) {
        int byte = read_u8(in);
        if (before == 0xff && byte >= 0xc0 && byte < 0xff && (byte < 0xd0 || byte >= END_OF_IMAGE))
            return byte;
        before = byte;
    }
    return 0;
}

/* stb_image trusts a table to have at most 256 codes. */
static bool are_tables_sound(reader in) {
    while (reader_remaining(&in) > 0) {
        unsigned codes = 0;
        reader_skip(&in, 1);
        for (int length = 0; length < 16; length++)
            codes += read_u8(&in);
        if (codes > 256 || !reader_skip(&in, codes))
            return false;
    }
    return !in.overrun;
}

static void read_frame(reader in, image_header *header) {
    reader_skip(&in, 1);
    header->height = (int64_t)read_big_endian(&in, 2);
    header->width = (int64_t)read_big_endian(&in, 2);
}

bool jpeg_check(reader in, image_header *header, islet_error *error) {
    int scans = 0;
    for (int marker = next_marker(&in); marker != END_OF_IMAGE; marker = next_marker(&in)) {
        reader segment = read_slice(&in, read_big_endian(&in, 2) - 2);
        if (in.overrun)
            return fail_cut_short(error, "JPEG", in.end);
        scans += marker == START_OF_SCAN;
        if (scans > MAX_SCANS || (marker == HUFFMAN_TABLES && !are_tables_sound(segment)))
            return fail(error, ISLET_ERROR_CORRUPT, "the JPEG file is damaged at byte %zu",
                        segment.at);
        if (marker < 0xd0 && marker != HUFFMAN_TABLES && header->width == 0)
            read_frame(segment, header);
    }
    if (!check_map_size(header->width, header->height, error))
        return false;
    return (scans > 0 && header->width * header->height / PIXELS_PER_BYTE <= (int64_t)in.end) ||
           fail_cut_short(error, "JPEG", in.end);
}
