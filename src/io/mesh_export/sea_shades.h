/* The colour and opacity of an exported sea, for each depth of water. */
#pragma once

#include "terrain/sea_colours.h"

/* A depth is the number of voxels of water over the bed, from 1 to deepest_shade(). */
enum { SEA_DEPTHS = CLEAREST_SEA + 2 };

typedef struct sea_shades {
    uint32_t at_depth[SEA_DEPTHS]; /* 0xAARRGGBB, in sRGB */
} sea_shades;

sea_shades sea_shades_of(const islet_world *world);

/* All deeper water looks the same. */
int deepest_shade(const islet_world *world);
