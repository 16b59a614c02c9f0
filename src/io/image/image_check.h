/* The checks of an image file before stb_image sees it. That library pads a short file in
 * silence, and allocates whatever a header claims. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "io/reader.h"

enum { MAX_MAP_SIDE = 1 << 20, MAX_MAP_SAMPLES = 1 << 28 };

typedef struct image_header {
    int64_t width, height;
    bool is_wide;     /* 16 bits a channel */
    bool is_opaque;   /* any fourth channel is only padding */
    bool is_mirrored; /* its rows run from right to left */
    bool is_bmp_rle;  /* it needs bmp_expand() */
} image_header;

static inline bool check_map_size(int64_t width, int64_t height, islet_error *error) {
    if (width < 1 || height < 1)
        return fail(error, ISLET_ERROR_CORRUPT, "its header gives a size of %lldx%lld",
                    (long long)width, (long long)height);
    return (width <= MAX_MAP_SIDE && height <= MAX_MAP_SIDE && width * height <= MAX_MAP_SAMPLES) ||
           fail(error, ISLET_ERROR_LIMIT,
                "%lldx%lld is past the limit of %d a side and %d samples (16384x16384)",
                (long long)width, (long long)height, MAX_MAP_SIDE, MAX_MAP_SAMPLES);
}

static inline bool fail_cut_short(islet_error *error, const char *format, size_t size) {
    return fail(error, ISLET_ERROR_CORRUPT, "the %s file is cut short at byte %zu", format, size);
}

/* ---- The formats. A check takes a recognised file, and fails unless it is whole. ---- */

bool png_recognises(reader in);
bool png_check(reader in, image_header *header, islet_error *error);

bool jpeg_recognises(reader in);
bool jpeg_check(reader in, image_header *header, islet_error *error);

bool bmp_recognises(reader in);
bool bmp_check(reader in, image_header *header, islet_error *error);

/* An uncompressed copy of a checked, run-length coded BMP. Free it with memory_free(). NULL when
 * out of memory. */
uint8_t *bmp_expand(allocator *memory, reader in, size_t *size);

/* TGA is recognised only by a plausible header. Newer files also end with a signature. */
bool tga_recognises(reader in);
bool tga_has_footer(reader in);
bool tga_check(reader in, image_header *header, islet_error *error);
