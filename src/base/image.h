/* Pictures in memory. */
#pragma once

#include "base/jobs.h"

#include <islet/islet.h>

typedef struct image {
    int width, height;
    uint32_t *pixels; /* 0xAARRGGBB, top row first, no padding */
} image;

/* Gives a zeroed or used image this size, keeping its memory if that is enough. */
bool image_resize(image *picture, allocator *memory, int width, int height, islet_error *error);
void image_free(image *picture);

/* Scales `from` over the whole of `to`, bilinearly. */
void image_stretch(job_queue *jobs, const image *from, const image *to);

static inline size_t image_area(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline uint32_t *image_row(const image *picture, int y) {
    return picture->pixels + (size_t)y * (size_t)picture->width;
}

/* All four channels at once. `amount` is from 0 to 256. */
static inline uint32_t pixel_mix(uint32_t from, uint32_t to, uint32_t amount) {
    uint32_t even = (from & 0xff00ff) * (256 - amount) + (to & 0xff00ff) * amount;
    uint32_t odd = (from >> 8 & 0xff00ff) * (256 - amount) + (to >> 8 & 0xff00ff) * amount;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}
