/* The table of climates. */
#include "scene/climate.h"

#include "terrain/terrain.h"

static const climate climates[TERRAIN_KINDS] = {
    [ISLET_TERRAIN_HIGHLAND] = {.zenith_tint = 0xa88474,
                                .horizon_tint = 0x867c76,
                                .sun_tint = 0x7b8088,
                                .fog = 1.4f,
                                .clouds = 72,
                                .has_fireflies = true,
                                .sails = 0xc85a3c},
    [ISLET_TERRAIN_TROPICAL] = {.zenith_tint = 0x788884,
                                .horizon_tint = 0x7c8480,
                                .sun_tint = 0x82817e,
                                .fog = 1,
                                .clouds = 60,
                                .flakes = {140, 0xf0ffa8c8, 0.13f, 0.9f, 2.2f},
                                .has_fireflies = true,
                                .sails = 0xffd060},
    [ISLET_TERRAIN_ATOLL] = {.zenith_tint = 0x748888,
                             .horizon_tint = 0x7c8482,
                             .sun_tint = 0x828282,
                             .fog = 0.7f,
                             .clouds = 40,
                             .has_fireflies = true,
                             .sails = 0xfffaf0},
    [ISLET_TERRAIN_VOLCANO] = {.zenith_tint = 0xe87050,
                               .horizon_tint = 0xa46c4c,
                               .sun_tint = 0x847a70,
                               .fog = 1.5f,
                               .clouds = 30,
                               .flakes = {1000, 0xe0b0a8a4, 0.11f, 1.3f, 1.6f},
                               .sails = 0xf4e8d0},
    [ISLET_TERRAIN_DESERT] = {.zenith_tint = 0xb88870,
                              .horizon_tint = 0xb48058,
                              .sun_tint = 0x858078,
                              .fog = 1.3f,
                              .clouds = 10,
                              .flakes = {300, 0x90f0d0a0, 0.07f, 0.2f, 9},
                              .sails = 0xfff4dc},
    [ISLET_TERRAIN_ARCTIC] = {.zenith_tint = 0xf0a078,
                              .horizon_tint = 0x98847a,
                              .sun_tint = 0x7c808c,
                              .fog = 1.5f,
                              .clouds = 48,
                              .flakes = {MAX_FLAKES, 0xf0ffffff, 0.14f, 2.6f, 1.2f},
                              .has_aurora = true,
                              .sails = 0xe04830},
};

const climate *climate_of(const islet_world *world) {
    islet_terrain_kind kind = terrain_kind_of(world);
    return terrain_is_biome(kind) ? &climates[kind] : NULL;
}
