/* Colouring a heightmap's columns from a picture. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "io/heightmap/raster.h"
#include "world/world.h"

enum { MAX_DRAPE_COLOURS = 61440 }; /* the rest of the palette is left for edits */

typedef struct drape {
    image picture;     /* as given; freed once it is resampled */
    uint32_t *columns; /* for each column its 0xRRGGBB, and later its palette entry */
    uint64_t *used;    /* a bit for every colour */
    int spacing;       /* each channel is rounded to levels this far apart */
} drape;

/* Set `picture`, and call these four in order: those that take `z`, for every row. The first and
 * the third are false when out of memory. */
bool drape_start(drape *self, const islet_world *world);
void drape_resample_row(drape *self, const islet_world *world, int z);

/* Finds the finest spacing that fits the palette. */
bool drape_choose_spacing(drape *self, allocator *memory, note *remarks);
bool drape_index_row(drape *self, islet_world *world, int z, islet_error *error);

/* As landscape_fill(), from `map` in voxels. */
bool drape_fill(const drape *self, islet_world *world, const raster *map, int chunk_x, int chunk_z);

/* Also takes one that is all zeros. */
void drape_free(drape *self);
