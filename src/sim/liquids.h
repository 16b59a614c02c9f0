/* Telling water and lava from the ground, which here is every other voxel. Only ground holds
 * anything up or stands in anything's way. */
#pragma once

#include "world/row_mask.h"

/* How many times as slowly as water it flows. */
enum { LAVA_VISCOSITY = 4 };

static inline bool is_liquid(const islet_world *world, voxel value) {
    return finish_is_liquid(world->palette.finishes[value]);
}

static inline bool is_lava(const islet_world *world, voxel value) {
    return world->palette.finishes[value].kind == MATERIAL_LAVA;
}

/* A liquid with a colour of its own, as a generator's or a model's has, unless it is loose. */
static inline bool substance_is_spring(substance what) {
    return finish_is_liquid(what.finish) && !(what.flags & VOXEL_LOOSE) &&
           (what.colour | 0xff000000u) != material_colour(what.finish.kind);
}

static inline bool is_spring(const islet_world *world, voxel value) {
    return substance_is_spring(palette_substance(&world->palette, value));
}

/* Any other liquid. */
static inline bool is_drop(const islet_world *world, voxel value) {
    return is_liquid(world, value) && !is_spring(world, value);
}

static inline bool is_ground_at(const islet_world *world, cell at) {
    voxel value = world_get(world, at);
    return value != AIR && !is_liquid(world, value);
}

/* In the world, and with no voxel. The sea may be there. */
static inline bool is_vacant(const islet_world *world, cell at) {
    return region_holds(world_region(world), at) && world_get(world, at) == AIR;
}

/* The liquid voxels of the whole row that a mask lies in. */
uint32_t liquid_row(const islet_world *world, row_mask row);

/* world_row(), without those. */
static inline uint32_t ground_row(const islet_world *world, row_mask row) {
    uint32_t solid = world_row(world, row);
    return world->palette.has_liquid ? solid ^ liquid_row(world, row) : solid;
}

/* One above the liquid that a cell is in, or that lies up to `depth` beneath it with only air
 * between. The sea's level, if that is higher. */
int water_level(const islet_world *world, cell at, int depth);

/* Sets one voxel, and marks it dirty. False when out of memory. */
bool liquid_set(islet_world *world, cell at, voxel value);
