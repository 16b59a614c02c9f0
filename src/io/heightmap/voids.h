/* Filling the voids of a raster from their surroundings, in steps, in time that follows its area.
 */
#pragma once

#include "io/heightmap/raster.h"

enum { MAX_VOID_LEVELS = 24 };

typedef struct void_filler {
    raster levels[MAX_VOID_LEVELS]; /* the first is borrowed; each is half the one before */
    uint8_t *was_void;              /* for each sample of the level being filled */
    int top;                        /* the level that is one sample */
    int passes_done;
    row_span rows;
} void_filler;

/* `map` has a sample that is no void. False when out of memory. Free the filler either way. */
bool voids_start(void_filler *filler, allocator *memory, const raster *map);
void voids_step(void_filler *filler);

/* From 0 to exactly 1. */
float voids_progress(const void_filler *filler);

/* Also takes one that is all zeros. */
void voids_free(void_filler *filler);
