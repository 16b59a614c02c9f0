/* Checks that a TGA file holds all its pixels, and reads two flags that stb_image ignores:
 * whether the fourth channel is alpha, and whether rows run from right to left. */
#include "io/image/image_check.h"

#include <string.h>

enum { MAPPED = 1, TRUE_COLOUR = 2, GREY = 3, RLE_FLAG = 8, ALPHA_BITS = 15, MIRRORED = 16 };

typedef struct tga_header {
    unsigned has_palette, kind, width, height, bits, flags;
} tga_header;

/* Leaves `in` at the pixels. */
static tga_header read_header(reader *in) {
    tga_header tga;
    unsigned name_bytes = read_u8(in);
    tga.has_palette = read_u8(in);
    tga.kind = read_u8(in);
    reader_skip(in, 2);
    unsigned palette_bytes = read_u16le(in);
    palette_bytes *= (read_u8(in) + 7u) / 8;
    reader_skip(in, 4);
    tga.width = read_u16le(in);
    tga.height = read_u16le(in);
    tga.bits = read_u8(in);
    tga.flags = read_u8(in);
    reader_skip(in, name_bytes + (tga.has_palette ? palette_bytes : 0));
    return tga;
}

bool tga_recognises(reader in) {
    tga_header tga = read_header(&in);
    unsigned kind = tga.kind & ~(unsigned)RLE_FLAG;
    return kind >= MAPPED && kind <= GREY && tga.has_palette == (kind == MAPPED) &&
           (tga.bits == 15 || (tga.bits % 8 == 0 && tga.bits >= 8 && tga.bits <= 32));
}

bool tga_has_footer(reader in) {
    static const char footer[] = "TRUEVISION-XFILE.";
    return in.end >= sizeof footer &&
           memcmp(in.bytes + in.end - sizeof footer, footer, sizeof footer) == 0;
}

static void skip_runs(reader *in, uint64_t pixels, uint64_t pixel_bytes) {
    for (uint64_t done = 0; done < pixels && !in->overrun;) {
        unsigned packet = read_u8(in), count = (packet & 127) + 1;
        reader_skip(in, (packet & 128 ? 1 : count) * pixel_bytes);
        done += count;
    }
}

bool tga_check(reader in, image_header *header, islet_error *error) {
    tga_header tga = read_header(&in);
    *header = (image_header){tga.width, tga.height,
                             .is_opaque = !tga.has_palette && !(tga.flags & ALPHA_BITS),
                             .is_mirrored = tga.flags & MIRRORED};
    uint64_t pixels = (uint64_t)tga.width * tga.height, pixel_bytes = (tga.bits + 7) / 8;
    if (tga.kind & RLE_FLAG)
        skip_runs(&in, pixels, pixel_bytes);
    else
        reader_skip(&in, pixels * pixel_bytes);
    return in.overrun ? fail_cut_short(error, "TGA", in.end)
                      : check_map_size(tga.width, tga.height, error);
}
