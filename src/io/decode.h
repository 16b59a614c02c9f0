/* Image files in memory: PNG, JPEG, BMP and TGA through stb_image, and WebP through libwebp. */
#pragma once

#include "base/image.h"

/* An image with the channels and depth that its file has. */
typedef struct decoded_image {
    int width, height;
    int channels;     /* grey or RGB, either of which alpha may follow */
    bool is_wide;     /* 16 bits a channel, else 8 */
    bool has_alpha;   /* false if that channel is only padding */
    bool is_mirrored; /* its rows run from right to left */
    void *samples;    /* free with memory_free() */
    bool is_lossy;    /* its codec does not keep colours exact */
} decoded_image;

bool decode_has_signature(const unsigned char *bytes, size_t size);

bool decode_samples(allocator *memory, const unsigned char *bytes, size_t size,
                    decoded_image *result, islet_error *error);

/* Red, green, blue and alpha, each up to 255 or 65535. */
static inline void decoded_pixel(const decoded_image *from, int x, int y, unsigned rgba[4]) {
    size_t column = (size_t)(from->is_mirrored ? from->width - 1 - x : x);
    size_t first = ((size_t)y * (size_t)from->width + column) * (size_t)from->channels;
    for (int i = 0; i < 4; i++) {
        size_t at = first + (size_t)(i == 3 ? from->channels - 1 : from->channels < 3 ? 0 : i);
        rgba[i] = from->is_wide ? ((uint16_t *)from->samples)[at] : ((uint8_t *)from->samples)[at];
    }
    if (!from->has_alpha)
        rgba[3] = from->is_wide ? UINT16_MAX : UINT8_MAX;
}

/* `picture` is zeroed, or holds an image to be replaced. */
bool decode_image(allocator *memory, const unsigned char *bytes, size_t size, image *picture,
                  islet_error *error);
