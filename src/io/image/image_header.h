/* What is checked of an image file before stb_image sees it. That pads a short file in silence, and
 * allocates whatever a header claims. */
#pragma once

#include "base/error.h"
#include "io/reader.h"

enum { MAX_MAP_SIDE = 1 << 20, MAX_MAP_SAMPLES = 1 << 28 };

typedef struct image_header {
    int64_t width, height;
    bool is_wide;     /* 16 bits a channel */
    bool is_opaque;   /* any fourth channel is only padding */
    bool is_mirrored; /* its rows run from right to left */
    bool is_bmp_runs; /* it needs bmp_expand() */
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
