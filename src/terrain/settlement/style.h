/* How each biome builds, as a row of data: its colours, and which buildings it has. */
#pragma once

#include "terrain/biome/biome.h"

/* How many walls, roofs, accents and crops a style has. Each building takes one of each. */
enum { CHOICES = 4 };

/* What a building's voxel is. */
typedef enum fabric {
    FABRIC_WALL,
    FABRIC_ROOF = FABRIC_WALL + CHOICES,
    FABRIC_ACCENT = FABRIC_ROOF + CHOICES,
    FABRIC_CROP = FABRIC_ACCENT + CHOICES,
    FABRIC_TRIM = FABRIC_CROP + CHOICES,
    FABRIC_STONE,
    FABRIC_OLD_STONE,
    FABRIC_WORN_STONE,
    FABRIC_PATH,
    FABRIC_HEDGE,
    /* The rest are the same in every style. */
    FABRIC_PLANK,
    FABRIC_TIMBER,
    FABRIC_WHITEWASH,
    FABRIC_IRON,
    FABRIC_CANVAS,
    FABRIC_GOLD,
    FABRIC_FURROW,
    FABRIC_SNOW,
    FABRIC_ICE,
    FABRIC_DARK_WINDOW,
    FABRIC_WINDOW,
    FABRIC_CHIMNEY,
    FABRIC_BEACON,
    FABRIC_AIR,
    FABRIC_COUNT,
} fabric;

typedef enum building_kind {
    BUILDING_NONE,
    BUILDING_PIER,
    BUILDING_COTTAGE,
    BUILDING_LONGHOUSE,
    BUILDING_TOWNHOUSE,
    BUILDING_FARMHOUSE,
    BUILDING_CHURCH,
    BUILDING_HUT,
    BUILDING_MEETING_HUT,
    BUILDING_ADOBE,
    BUILDING_TALL_ADOBE,
    BUILDING_DOMED_HALL,
    BUILDING_LIGHTHOUSE,
    BUILDING_MILL,
    BUILDING_RUINED_TOWER,
    BUILDING_RUINED_TEMPLE,
    BUILDING_FIELD,
    BUILDING_WRECK,
    BUILDING_ICEBOUND_SHIP,
    BUILDING_STONE_CIRCLE,
    BUILDING_PYRAMID,
    BUILDING_COLOSSUS,
    BUILDING_CASTLE,
    BUILDING_KINDS,
} building_kind;

typedef struct building_style {
    islet_terrain_kind kind;
    building_kind houses[CHOICES], hall, landmarks[CHOICES], surprises[2];
    int fields;         /* for each six houses */
    int boardwalk_cost; /* of a step over the sea; one on level ground costs about 10 */
    bool is_timber;     /* its walls are, and its houses may stand in the sea on piles */
    bool has_quoins;    /* corners in the colour of the trim */
    uint32_t colours[FABRIC_PLANK];
} building_style;

const building_style *style_of(islet_terrain_kind kind);
substance fabric_substance(const building_style *style, fabric which);
