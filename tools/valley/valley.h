/* A valley on a torus: every grid here is square, and goes on past one side from the other. */
#pragma once

#include "base/hash.h"
#include "base/maths.h"

#include <math.h>

enum { SIDE = 1024, AREA = SIDE * SIDE, SEED = 7 };

/* In voxels. Heights are from the water, which is flat. */
static const float HIGHEST = 182;

typedef struct valley {
    int side;           /* a power of two; it doubles up to SIDE as the land is carved */
    float inland[AREA]; /* roughly the distance to water; negative in it */
    float height[AREA];
    float basin[AREA]; /* the area that drains through each cell */
    uint32_t colour[AREA];
} valley;

static inline int cell_at(int side, int x, int z) {
    return (z & (side - 1)) * side + (x & (side - 1));
}

/* From about -1 to 1, with `waves` bumps across the map. Places are from 0 to SIDE. */
float noise(uint32_t salt, float x, float z, int waves, int octaves);

/* Fills in all but the colours. */
void raise_land(valley *land);

/* Moves each height toward where rivers cut as fast as `uplift` raises the land. */
void erode(valley *land, const float *uplift, int round);

/* Also stands the trees on the heights. */
void paint_land(valley *land);
