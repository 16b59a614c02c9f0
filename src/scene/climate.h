/* What sets one biome's sky and air apart from another's: a row of data for each. */
#pragma once

#include "world/world.h"

enum { MAX_FLAKES = 1400 };

/* Snow, ash, petals or blown sand. */
typedef struct flake_fall {
    int count;
    uint32_t colour;     /* with its opacity */
    float radius;        /* in voxels */
    float sinking, wind; /* down and east, in voxels a second */
} flake_fall;

/* Colours are encoded for display. A tint multiplies a colour, and 0x808080 changes nothing. */
typedef struct climate {
    uint32_t zenith_tint, horizon_tint, sun_tint; /* these fade out with the day */
    float fog;                                    /* a factor */
    int clouds;                                   /* up to CLOUD_COUNT */
    flake_fall flakes;
    bool has_fireflies; /* and pollen by day */
    bool has_aurora;
    uint32_t sails;
} climate;

/* NULL unless the world is one of the biomes. */
const climate *climate_of(const islet_world *world);
