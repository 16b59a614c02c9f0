/* What each plant looks like. Every voxel of one is joined to its root by faces. */
#pragma once

#include "terrain/biome/land.h"

typedef struct seedling {
    plant_shape shape;
    cell root;        /* the air just above the ground */
    paint foliage;    /* or its flowers' colour */
    uint32_t variety; /* random bits */
} seedling;

/* How far one may reach from its root: sideways, and up. */
int plant_spread(plant_shape shape);
int plant_stature(plant_shape shape);

/* Fills only air, and only inside `clip`. False when out of memory. */
bool plant_grow(const land *island, islet_world *world, region clip, const seedling *one);
