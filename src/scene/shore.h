/* The shore map: how near each column is to land at the waterline. Foam is drawn from it. */
#pragma once

#include "scene/change_log.h"
#include "scene/tiling.h"

enum { SHORE_REACH = DIRTY_MARGIN }; /* in voxels */

typedef struct shore_map {
    dirty_list changes;
    uint8_t *proximity; /* [z][x]: 255 on land, falling to 0 at SHORE_REACH from it */
    change_log log;
    seam_state seams;
} shore_map;

/* NULL when out of memory. */
shore_map *shore_create(const islet_world *world);
void shore_destroy(shore_map *shore);
void shore_step(shore_map *shore, int limit);
