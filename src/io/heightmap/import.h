/* Making a world from a heightmap's samples: the whole import, and its step that fills voids. */
#pragma once

#include "base/image.h"
#include "io/heightmap/fit.h"
#include "io/load.h"

typedef struct heightmap_source {
    raster map;       /* as a sampler leaves it, with a sample that is no void */
    image colours;    /* all zeros for the island's materials and plants */
    int width, depth; /* of the world, which is no smaller than the map */
    height_units units;
    elevation heights; /* their range, without the outliers */
    const islet_load_desc *desc;
} heightmap_source;

/* Takes over the memory of `source`, unless it returns NULL. Sets the result's world and
 * exaggeration, and adds to its note. */
task *heightmap_import_task(islet_engine *engine, heightmap_source *source, load_result *result);

/* Fills a map's voids from their surroundings. It must have a sample that is no void. */
task *fill_voids_task(islet_engine *engine, const raster *map);
