/* Allocating rasters, and resampling them with a box filter that leaves out voids. */
#include "io/heightmap/raster.h"

bool raster_create(raster *map, allocator *memory, int width, int depth) {
    *map = (raster){width, depth, NULL};
    map->values = memory_alloc(memory, raster_area(map), sizeof *map->values);
    return map->values != NULL;
}

void raster_free(raster *map) {
    memory_free(map->values);
    map->values = NULL;
}

footprint footprint_of(int index, int count, int new_count, double wide) {
    double scale = (double)count / new_count, margin = wide > scale ? (wide - scale) / 2 : 0;
    double from = (double)index * count / new_count - margin;
    double to = (double)(index + 1) * count / new_count + margin;
    int end = (int)to + ((int)to < to);
    return (footprint){from, to, max_int((int)from, 0), min_int(end, count)};
}

static float average_over(const raster *map, const footprint *across, const footprint *down) {
    double sum = 0, weights = 0;
    for (int z = down->first; z < down->end; z++) {
        const float *row = raster_row(map, z);
        for (int x = across->first; x < across->end; x++) {
            if (isnan(row[x]))
                continue;
            double weight = footprint_weight(across, x) * footprint_weight(down, z);
            sum += weight * (double)row[x];
            weights += weight;
        }
    }
    return weights > 0 ? (float)(sum / weights) : NAN;
}

void raster_resample_row(const raster *from, const raster *to, int z) {
    footprint down = footprint_of(z, from->depth, to->depth, 1);
    float *row = raster_row(to, z);
    for (int x = 0; x < to->width; x++) {
        footprint across = footprint_of(x, from->width, to->width, 1);
        row[x] = average_over(from, &across, &down);
    }
}
