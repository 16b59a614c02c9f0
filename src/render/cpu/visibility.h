/* A visibility buffer: what each pixel sees, before any light falls on it. Voxel Space and the
 * rasteriser fill one for a band of rows, and shade_band() turns it into colours. */
#pragma once

#include "scene/surface_voxels.h"

enum { BAND_ROWS = 16 };

/* A paint is a palette entry in its low 16 bits; or with PAINT_IS_COLOUR, for a distant cell that
 * stands for many voxels, a colour in its low 24. Above that is its grain. */
enum { PAINT_GRAIN = 24, PLAIN_GRAIN = 1 << (GRAIN_BITS - 1) };

#define PAINT_IS_COLOUR 0x80000000u

/* An instance's paint is a colour too, with all its grain, and its normal is a true one. */
enum { PAINT_IS_INSTANCE = 1 << 30, PAINT_HAS_FINISH = 1 << 29 };

/* A shape is four bytes: the normal's x, y and z, signed and times NORMAL_SCALE; then the ambient
 * occlusion, from 0 in the deepest corner to 255 in the open. */
enum { NORMAL_SCALE = 127, SHAPE_OCCLUSION = 24 };

/* Rows `top` up to `bottom` of the picture. Each array is [y - top][x]. */
typedef struct visibility_band {
    float *depths; /* FAR_AWAY where there is no terrain; the other two then mean nothing */
    uint32_t *paints, *shapes;
    int stride; /* at least MAX_LANES more than the picture's width */
    int top, bottom;
    uint32_t *finishes; /* each a voxel_finish, where there is PAINT_HAS_FINISH */
} visibility_band;
