/* The map is halved again and again, until no void is left. On the way back, each level's voids are
 * interpolated from the level above, then relaxed toward their neighbours to hide the seam. */
#include "io/heightmap/voids.h"

#include "terrain/heightfield.h"

#include <string.h>

enum { RELAXATIONS = 8, PASSES_PER_LEVEL = 1 + RELAXATIONS };

bool voids_start(void_filler *filler, allocator *memory, const raster *map) {
    *filler =
        (void_filler){.levels = {*map}, .was_void = memory_alloc(memory, raster_area(map), 1)};
    for (raster *level = filler->levels; raster_area(level) > 1; level++, filler->top++)
        if (!raster_create(level + 1, memory, divide_up(level->width, 2),
                           divide_up(level->depth, 2)))
            return false;
    return filler->was_void != NULL;
}

static void interpolate_row(const raster *map, const raster *coarse, uint8_t *was_void, int z) {
    float *row = raster_row(map, z);
    float across = (float)coarse->width / (float)map->width;
    lerp_index down =
        lerp_index_at(((float)z + 0.5f) * (float)coarse->depth / (float)map->depth, coarse->depth);
    const float *north = raster_row(coarse, down.before), *south = raster_row(coarse, down.after);
    for (int x = 0; x < map->width; x++) {
        was_void[x] = (bool)isnan(row[x]);
        if (!was_void[x])
            continue;
        lerp_index at = lerp_index_at(((float)x + 0.5f) * across, coarse->width);
        row[x] = mix(mix(north[at.before], north[at.after], at.share),
                     mix(south[at.before], south[at.after], at.share), down.share);
    }
}

static void relax_row(const raster *map, const uint8_t *was_void, int z) {
    if (!memchr(was_void, 1, (size_t)map->width))
        return;
    float *row = raster_row(map, z);
    const float *north = raster_row(map, max_int(z - 1, 0));
    const float *south = raster_row(map, min_int(z + 1, map->depth - 1));
    for (int x = 0; x < map->width; x++)
        if (was_void[x])
            row[x] = ((row[max_int(x - 1, 0)] + row[min_int(x + 1, map->width - 1)]) +
                      (north[x] + south[x])) /
                     4;
}

static void shrink(void_filler *filler, const raster *map) {
    row_span rows = rows_next(&filler->rows, map[1].depth, 2 * (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++)
        raster_resample_row(map, map + 1, z);
}

static void fill(void_filler *filler, const raster *map, bool is_first_pass) {
    row_span rows = rows_next(&filler->rows, map->depth, (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++) {
        uint8_t *was_void = filler->was_void + (size_t)z * (size_t)map->width;
        if (is_first_pass)
            interpolate_row(map, map + 1, was_void, z);
        else
            relax_row(map, was_void, z);
    }
}

void voids_step(void_filler *filler) {
    int pass = filler->passes_done - filler->top;
    if (pass < 0)
        shrink(filler, &filler->levels[filler->passes_done]);
    else
        fill(filler, &filler->levels[filler->top - 1 - pass / PASSES_PER_LEVEL],
             pass % PASSES_PER_LEVEL == 0);
    filler->passes_done += filler->rows.end == filler->rows.total;
}

float voids_progress(const void_filler *filler) {
    return (float)filler->passes_done / (float)(filler->top * (1 + PASSES_PER_LEVEL));
}

void voids_free(void_filler *filler) {
    for (int level = 1; level < MAX_VOID_LEVELS; level++)
        raster_free(&filler->levels[level]);
    memory_free(filler->was_void);
    filler->was_void = NULL;
}
