/* What trees and boulders look like. */
#pragma once

#include "world/world.h"

typedef enum plant_kind {
    PLANT_NONE,
    PLANT_OAK,
    PLANT_POPLAR,
    PLANT_PINE,
    PLANT_PALM,
    PLANT_BUSH,
    PLANT_BOULDER,
} plant_kind;

/* No plant reaches farther than this from its root, sideways and up. */
enum { PLANT_REACH = 4, PLANT_HEIGHT = 11 };

typedef struct plant {
    plant_kind kind;
    cell root; /* the air just above the ground */
    material foliage;
    uint32_t variety; /* random bits */
} plant;

/* Fills only air, and only inside `clip`. False when out of memory. */
bool plant_build(islet_world *world, region clip, const plant *one);
