/* A sea bed that deepens with the distance from land: a chamfer distance transform, done on the
 * heights themselves. */
#include "io/heightmap/fit.h"

#define DIAGONAL 1.41421356f

static float coast_of(const height_fit *fit) {
    return fit_height(fit, (float)fit->pivot);
}

void shelf_sink_row(const raster *map, const height_fit *fit, int z) {
    float coast = coast_of(fit), bed = (float)(fit->sea_level - fit->shelf_depth + 1);
    float *row = raster_row(map, z);
    for (int x = 0; x < map->width; x++)
        if (row[x] <= coast)
            row[x] = min_float(row[x], bed);
}

void shelf_sweep_row(const raster *map, const height_fit *fit, int z, int way) {
    float coast = coast_of(fit);
    float reach = 4 + (float)max_int(map->width, map->depth) / 24;
    float slope = min_float((float)fit->shelf_depth / reach, 0.45f);
    float *row = raster_row(map, z);
    const float *before = raster_row(map, clamp_int(z - way, 0, map->depth - 1));
    for (int i = 0; i < map->width; i++) {
        int x = way > 0 ? i : map->width - 1 - i;
        if (row[x] > coast)
            continue;
        int back = clamp_int(x - way, 0, map->width - 1),
            on = clamp_int(x + way, 0, map->width - 1);
        float beside = min_float(max_float(row[back], before[x]), coast) - slope;
        float across = min_float(max_float(before[back], before[on]), coast) - DIAGONAL * slope;
        row[x] = max_float(row[x], max_float(beside, across));
    }
}
