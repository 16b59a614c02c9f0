/* How near each column is to land at the waterline. Foam is drawn from it. */
#pragma once

#include "world/follower.h"

enum { SHORE_REACH = TOUCH_MARGIN }; /* in voxels */

typedef struct shore_map {
    follower changes;
    uint8_t *nearness;  /* [z][x]: 255 on land, falling to 0 at SHORE_REACH from it */
    uint32_t revision;  /* rises with each step */
    region last_change; /* the columns that the last step wrote */
} shore_map;

/* NULL when out of memory. */
shore_map *shore_create(const islet_world *world);
void shore_destroy(shore_map *shore);
void shore_step(shore_map *shore, int limit);
