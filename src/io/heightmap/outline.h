/* A map's outline: which voids lie outside the land, and whether they are sea or nothing. The other
 * voids are holes, and are filled. */
#pragma once

#include "io/heightmap/raster.h"

typedef struct outline {
    /* Given: */
    islet_voids wanted;
    float low_ground; /* a shore at or below this meets the sea */
    float foot;       /* and one at or below this is at the foot of the map's own hills */
    /* Found: */
    int width, depth;
    uint8_t *is_outside; /* for each sample; NULL if none is. Free it with memory_free() */
    size_t outside, holes, outliers;
    size_t shore, low_shore, foot_shore; /* the sides that heights and outside voids share */
    bool land_reaches_rim;
} outline;

/* It also turns the map's outliers into holes. */
task *outline_task(islet_engine *engine, const raster *map, outline *result);

/* For a raster of any size over the same ground. */
static inline bool outline_excludes(const outline *self, const raster *map, int x, int z) {
    size_t column = (size_t)((2 * (int64_t)x + 1) * self->width / (2 * map->width));
    size_t row = (size_t)((2 * (int64_t)z + 1) * self->depth / (2 * map->depth));
    return self->is_outside && self->is_outside[row * (size_t)self->width + column];
}
