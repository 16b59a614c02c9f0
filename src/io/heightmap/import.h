/* Making a world from a heightmap's samples: the whole import, and its steps that repair them. */
#pragma once

#include "base/image.h"
#include "io/heightmap/fit.h"
#include "io/load.h"

typedef struct heightmap_source {
    raster map;    /* with a sample that is no void */
    image colours; /* all zeros for the island's materials and plants */
    int size;      /* of the longer side; 0 for the map's own */
    fit_request fit;
} heightmap_source;

/* Takes over the memory of `source`, unless it returns NULL. Sets the result's world, and adds to
 * its note. */
task *heightmap_import_task(islet_engine *engine, heightmap_source *source, load_result *result);

/* Fills a map's voids from their surroundings. It must have a sample that is no void. */
task *fill_voids_task(islet_engine *engine, const raster *map);

/* ---- Outliers ---- */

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

/* The lowest and highest that are no outliers, and how many those are. `heights` must hold
 * something. */
height_bin histogram_inliers(const histogram *heights);
