/* One palette for a whole clip, and a dither that cannot flicker: a pixel's index depends only on
 * its colour and its place. */
#pragma once

#include "base/image.h"

enum { CLIP_COLOURS = 255 };

typedef struct clip_palette clip_palette;

/* NULL when out of memory. Free it with memory_free(). */
clip_palette *clip_palette_create(allocator *memory);

/* Counts the colours of a picture, but for those that are mostly clear. */
void clip_palette_sample(clip_palette *self, const image *picture);

/* Call once, after the last sample and before any dithering. */
void clip_palette_choose(clip_palette *self, uint32_t colours[CLIP_COLOURS]);

uint8_t clip_palette_dither(clip_palette *self, uint32_t colour, int x, int y);
