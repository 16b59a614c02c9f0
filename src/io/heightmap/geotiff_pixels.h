/* A TIFF file's first image as pixels: which bands hold its value or colour, and what hides it. */
#pragma once

#include "io/heightmap/geotiff_metadata.h"

/* An image that is not in colour has its value as CHANNEL_FIRST, and no green or blue. */
enum { CHANNEL_FIRST, CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA, CHANNEL_MASK, CHANNEL_COUNT };

typedef struct tiff_image {
    tiff_handle handle; /* for its tags */
    tiff_layout layout, mask;
    input mask_file;
    int bands[CHANNEL_COUNT];   /* that each channel is in; -1 for none */
    const uint16_t *palette[3]; /* red, green and blue, or NULL */
    geo_metadata geo;
    tiff_flips flips;
} tiff_image;

/* Sidecars are looked for beside `path`, unless it is NULL. It starts with no green or blue. Close
 * it even after a failure. */
bool tiff_image_open(tiff_image *self, allocator *memory, input source, const char *path,
                     note *remarks, islet_error *error);
void tiff_image_close(tiff_image *self);

/* How many bands it has beside alpha. */
static inline int tiff_image_bands(const tiff_image *self) {
    return self->layout.bands - (self->bands[CHANNEL_ALPHA] >= 0);
}

/* Reads it in colour from now on, if it has a palette or three bands. Returns whether it has. */
bool tiff_image_use_colour(tiff_image *self);

/* One thread's decoders for an image. A zeroed one may be closed. */
typedef struct tiff_cursor {
    const tiff_image *image;
    tiff_decoder decoders[CHANNEL_COUNT]; /* channels that share blocks share the first */
} tiff_cursor;

bool tiff_cursor_open(tiff_cursor *self, allocator *memory, const tiff_image *tiff,
                      islet_error *error);
void tiff_cursor_close(tiff_cursor *self);

/* Up to SAMPLE_RUN pixels from (x, z), as the file is laid out. A pixel that is transparent, masked
 * or left out for having no data has NaN as its first channel. */
typedef double pixel_run[CHANNEL_COUNT][SAMPLE_RUN];
bool tiff_cursor_read(tiff_cursor *self, int x, int z, int count, pixel_run run,
                      islet_error *error);
