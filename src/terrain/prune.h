/* Removing every voxel that no path of faces joins to the floor, in steps. */
#pragma once

#include "world/voxel_set.h"

typedef struct stray_search {
    islet_world *world;
    voxel_set loose; /* the voxels not yet known to be held */
    bool *unsettled; /* for each of the world's chunks: it or a neighbour has changed */
    int columns_done;
    size_t next;  /* the chunk of the set that the pass in hand has reached */
    bool changed; /* in that pass */
    bool settled, done;
} stray_search;

/* False when out of memory. Free it either way; it may be all zeros. */
bool strays_start(stray_search *search, islet_world *world);
void strays_free(stray_search *search);

/* Works for a few milliseconds, and touches nothing. False when out of memory. */
bool strays_step(stray_search *search);

/* From 0 to exactly 1. */
float strays_progress(const stray_search *search);
