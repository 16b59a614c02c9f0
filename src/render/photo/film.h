/* The film: each pixel's running means, in linear light, and room to denoise them.
 *
 * Light is kept in two parts. Sharp light has come by no rough surface, so a few samples measure it
 * well: the sky, haze, or a lamp in view. The rest is noisy, and goes with the albedo, normal and
 * position of the first rough surface, which guide the denoiser. */
#pragma once

#include "base/maths.h"

#include <stddef.h>

/* A colour or a vector is three planes in a row. */
typedef enum film_plane {
    FILM_SHARP = 0,
    FILM_ALBEDO = 3,
    FILM_CLEAR = 6,  /* the share of the pixel that is left transparent */
    FILM_FLOOR = 7,  /* the share that shows the studio's floor */
    FILM_NORMAL = 8, /* these two are weighted by the sum of the albedo's channels */
    FILM_POSITION = 11,
    FILM_DEPTH = 14, /* the least, along the camera's axis */
    FILM_NOISY = 15,
    FILM_SQUARES = 18,  /* of the sum of the noisy light's channels */
    FILM_FILTERED = 19, /* the denoiser's two buffers, each a colour and its variance */
    FILM_PLANES = FILM_FILTERED + 8,
} film_plane;

enum {
    TILE_WIDTH = 32, /* pixels are traced a tile at a time */
    TILE_HEIGHT = 8,
    FILM_MARGIN = 32, /* spare pixels at each end of a row */
};

/* It need not hold every row of the picture at once: they wrap round. */
typedef struct film {
    float *values;
    int width, height; /* of the picture */
    int rows, stride;
} film;

static inline int film_stride(int width) {
    return odd_cache_lines(divide_up(width, TILE_WIDTH) * TILE_WIDTH + 2 * FILM_MARGIN,
                           sizeof(float));
}

/* The same pixel of the next plane is `stride` farther on. */
static inline float *film_row(const film *self, int plane, int y) {
    size_t row = (size_t)(y % self->rows) * FILM_PLANES + (size_t)plane;
    return self->values + row * (size_t)self->stride + FILM_MARGIN;
}
