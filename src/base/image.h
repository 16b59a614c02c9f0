/* Pictures in memory. */
#pragma once

#include "base/memory.h"

#include <islet/islet.h>

typedef struct image {
    int width, height;
    uint32_t *pixels; /* 0xAARRGGBB, top row first, no padding */
} image;

/* Gives a zeroed or used image this size, keeping its memory if that is enough. */
bool image_resize(image *picture, allocator *memory, int width, int height, islet_error *error);
void image_free(image *picture);

static inline size_t image_area(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline uint32_t *image_row(const image *picture, int y) {
    return picture->pixels + (size_t)y * (size_t)picture->width;
}
