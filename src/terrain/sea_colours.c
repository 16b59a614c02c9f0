/* The table of seas. */
#include "terrain/sea_colours.h"

#include "base/maths.h"
#include "terrain/terrain.h"

static const sea_colours usual_sea = {0x0c6ca6, 0x24cdc8, 1};

static const sea_colours biome_seas[TERRAIN_KINDS] = {
    [ISLET_TERRAIN_HIGHLAND] = {0x205e66, 0x4c9890, 1.1f},
    [ISLET_TERRAIN_TROPICAL] = {0x0880b0, 0x28e0c8, 0.9f},
    [ISLET_TERRAIN_ATOLL] = {0x0690c8, 0x20f4e8, 0.72f},
    [ISLET_TERRAIN_VOLCANO] = {0x143c58, 0x387478, 1.1f},
    [ISLET_TERRAIN_DESERT] = {0x0c789c, 0x48d0b8, 0.95f},
    [ISLET_TERRAIN_ARCTIC] = {0x183c60, 0x3888a8, 1.05f},
};

const sea_colours *sea_colours_of(const islet_world *world) {
    islet_terrain_kind kind = terrain_kind_of(world);
    return terrain_is_biome(kind) ? &biome_seas[kind] : &usual_sea;
}

float sea_visibility(const islet_world *world) {
    return clamp(sea_surface(world) - 1, 1, CLEAREST_SEA);
}
