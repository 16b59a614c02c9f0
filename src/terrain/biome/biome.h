/* A biome is one kind of island, as a row of data over the stages that land.h lists. */
#pragma once

#include "terrain/terrain.h"

enum { STRATA = 4, FOLIAGES = 4, FLOWERS = 3 };

/* What a colour is used for. A biome's scheme gives each its own. */
typedef enum paint {
    PAINT_BEACH,
    PAINT_SEA_BED,
    PAINT_REEF,
    PAINT_DRY, /* this and the next two are open ground, from the driest */
    PAINT_GRASS,
    PAINT_LUSH,
    PAINT_WOODLAND,
    PAINT_UPLAND,
    PAINT_SOIL,
    PAINT_SCREE,
    PAINT_SNOW,
    PAINT_ROCK,                          /* the first of STRATA */
    PAINT_FOLIAGE = PAINT_ROCK + STRATA, /* the first of FOLIAGES */
    PAINT_NEEDLES = PAINT_FOLIAGE + FOLIAGES,
    PAINT_FLOWER, /* the first of FLOWERS, which corals use too */
    PAINT_STREAM = PAINT_FLOWER + FLOWERS,
    PAINT_LAKE,
    /* The rest are the same in every scheme. */
    PAINT_FOAM,
    PAINT_BARK,
    PAINT_PALE_BARK,
    PAINT_REED,
    PAINT_ICE,
    PAINT_DEEP_ICE,
    PAINT_LAVA,
    PAINT_BRIGHT_LAVA,
    PAINT_CRUST,
    PAINT_BASALT,
    PAINT_PALE_BASALT,
    PAINT_VENT,
    PAINT_COUNT,
} paint;

/* One season, or one variety of rock. */
typedef struct scheme {
    uint32_t colours[PAINT_FOAM];
    float snow_line; /* as a share of the summit's height; above 1 for none */
} scheme;

typedef enum plant_shape {
    PLANT_NOTHING,
    PLANT_BROADLEAF,
    PLANT_BIRCH,
    PLANT_CONIFER,
    PLANT_SNOWY_FIR,
    PLANT_PALM_TREE,
    PLANT_EMERGENT, /* a jungle tree that stands above the rest */
    PLANT_SNAG,     /* a dead tree */
    PLANT_CACTUS,
    PLANT_SHRUB,
    PLANT_FLOWERS,
    PLANT_REEDS,
    PLANT_LOG,
    PLANT_ROCK,
    PLANT_CORAL,
    PLANT_GIANT,
} plant_shape;

typedef enum habitat {
    HABITAT_NONE,
    HABITAT_LOW_WOOD,
    HABITAT_HIGH_WOOD,
    HABITAT_OPEN,
    HABITAT_BARREN,
    HABITAT_BANK, /* of fresh water */
    HABITAT_BEACH,
    HABITAT_SHALLOWS,
} habitat;

/* The chances of a habitat's species add up to 1 or less. */
typedef struct species {
    habitat where;
    plant_shape shape;
    float chance;
} species;

typedef struct range {
    float low, high;
} range;

/* Sea stacks, towers, buttes or icebergs. Lengths are in voxels at size 128, and grow with it. */
typedef struct spire_rule {
    range count;
    range coast; /* how far inland they stand; below 0 is at sea */
    range radius, height;
    float roundness; /* 0 is flat-topped and sheer, and 1 a dome */
    bool is_ice;
} spire_rule;

typedef enum outline_kind { OUTLINE_MASSIF, OUTLINE_RING, OUTLINE_CONE } outline_kind;

enum { MAX_SCHEMES = 4, MAX_SPECIES = 24 };

/* Each island takes one value from each range. Heights are shares of the room above the sea. */
typedef struct biome {
    islet_terrain_kind kind;

    outline_kind outline;
    range land_share; /* of the world, before the valleys are drowned */
    range summit;
    range hillslope; /* how far water runs before it cuts a valley, in voxels at size 128 */
    range drowning;  /* the share of the eroded height that is sunk under the sea */
    float plumpness; /* 0 leaves slopes concave, and 1 rounds them into fells with steep sides */
    range plains;    /* the share of the island that is low */
    range cliffs;    /* the share of its coast that is sheer */
    float cliff_height;
    float beach_width, shelf_width; /* in voxels at size 128 */
    float roughness;                /* of steep ground, in voxels */
    range terraces;                 /* how many steps there are to the summit; 0 for none */
    float terracing;                /* from 0 to 1: how flat their treads are */
    float dune_height;              /* in voxels */
    spire_rule spires;
    bool has_glacier, has_floes, has_basalt;

    float rain; /* 1 gives a few rivers, and 0 none */
    range lakes;

    float steepest_soil; /* as a slope */
    range woods;         /* the share of the ground that could bear trees and does */
    float thirst;        /* from 0 to 1: how much more the green keeps to where it is wet */
    float tree_line;
    bool has_creepers;
    bool is_sandy; /* its dry ground is dunes */
    species flora[MAX_SPECIES];
    scheme schemes[MAX_SCHEMES];
} biome;

/* NULL for a kind of terrain that is no biome. */
const biome *biome_of(islet_terrain_kind kind);

substance paint_substance(const scheme *colours, paint which);
