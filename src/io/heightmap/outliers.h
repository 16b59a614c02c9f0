/* Telling which of a map's samples are no heights, from a histogram of them all. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
void histogram_add(histogram *heights, const float *values, int count);

void histogram_merge(histogram *into, const histogram *more);

/* Takes out the lowest or highest samples, if they all have a value that is commonly used for no
 * data and is far from all the rest. The highest count only `in_metres`, as a map with no units may
 * use its whole range. Returns them, or a count of 0. */
height_bin histogram_take_no_data(histogram *heights, bool in_metres);

/* The lowest and highest of all, or of those that are no outliers, and how many those are.
 * `heights` must hold something. */
height_bin histogram_whole(const histogram *heights);
height_bin histogram_inliers(const histogram *heights);
