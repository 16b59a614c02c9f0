/* Telling wild samples from summits. A summit is joined to the rest by every height between; a wild
 * sample is one of a few beyond a wide gap. */
#pragma once

#include "io/heightmap/raster.h"

typedef struct height_bin {
    uint32_t count;
    float low, high;
} height_bin;

/* Binned by the leading bits of each float, so that no range is needed first. Starts zeroed. */
typedef struct histogram {
    height_bin bins[1 << 16];
    size_t count;
} histogram;

/* Leaves out voids. */
void histogram_add(histogram *tally, const float *values, int count);

/* The lowest and highest that are not wild, and how many those are. `tally` must hold something. */
height_bin histogram_tame(const histogram *tally);
