/* Tiled shading: which parts of the screen lamps, moving shadows and the land's reflection
 * can touch at all. Elsewhere, shading need not look them up. */
#pragma once

#include "render/cpu/raster.h"
#include "render/cpu/visibility.h"
#include "render/renderer.h"

enum { EFFECT_TILE_WIDTH = 64 }; /* and a tile is one band high */
enum {
    TILE_LAMPS = 1,
    TILE_LAND_CLOUDS = 2,
    TILE_SEA_CLOUDS = 4,
    TILE_MIRROR = 8,
    TILE_INSTANCE_SHADOWS = 16,
    TILE_ALL = 31,
};

/* A zeroed one is ready for use. Free it with memory_free(flags). */
typedef struct effect_tiles {
    uint8_t *flags; /* [band][x / EFFECT_TILE_WIDTH], with one more of each than the picture has */
    int stride;
} effect_tiles;

/* False when out of memory. */
bool effect_tiles_mark(effect_tiles *tiles, const frame_data *current, const raster_camera *camera,
                       const sea_mirror *mirror);

static inline const uint8_t *effect_tiles_row(const effect_tiles *tiles, int y) {
    return tiles->flags + y / BAND_ROWS * tiles->stride;
}
