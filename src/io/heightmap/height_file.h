/* What the readers of the heightmap formats have in common. */
#pragma once

#include "io/heightmap/fit.h"
#include "io/heightmap/heightmap.h"
#include "io/image/image_check.h"

typedef struct height_file height_file;

struct height_file {
    /* Given to a format's open function: */
    allocator *memory;
    reader in;
    const islet_load_desc *desc;
    /* Set by it: */
    raster map; /* through height_file_size() */
    height_units units;
    bool is_unitless_if_small; /* it is not in metres after all, if it stays within -1 to 1 */
    bool is_16_bit;            /* and in a format that Islet exports */
    void *state;
    bool (*read)(height_file *file, task *work); /* the next batch of rows or blocks */
    void (*close)(void *state);                  /* if there is a `state` */
    /* Kept by reading: */

    elevation range;
};

/* Larger than any height, and smaller than the floats that stand for no data. */
#define LARGEST_HEIGHT 1e30

static inline bool height_file_size(height_file *file, int64_t width, int64_t depth,
                                    islet_error *error) {
    file->range = (elevation){INFINITY, -INFINITY, 0};
    return check_map_size(width, depth, error) &&
           (raster_create(&file->map, file->memory, (int)width, (int)depth) ||
            fail(error, ISLET_ERROR_MEMORY, "not enough memory for %dx%d samples", (int)width,
                 (int)depth));
}

/* Counts a sample, which is NaN for a void, and gives what the raster should hold. */
static inline float elevation_add(elevation *range, double value) {
    if (!(fabs(value) < LARGEST_HEIGHT)) {
        range->voids++;
        return NAN;
    }
    range->min = value < range->min ? value : range->min;
    range->max = value > range->max ? value : range->max;
    return (float)value;
}

static inline item_range height_file_rows(const height_file *file, task *work) {
    return raster_next_batch(work, file->map.depth, 2 * (size_t)file->map.width);
}

/* Reads a file's header, and sets the fields above. */
typedef bool height_file_opener(height_file *file, islet_error *error);
height_file_opener geotiff_open, height_image_open, hgt_open, r16_open;

bool geotiff_recognises(reader in);
