/* The table of buildings: what draws each, where it belongs, and how much room it needs. */
#include "terrain/settlement/mason.h"

/* clang-format off */
static const blueprint blueprints[BUILDING_KINDS] = {
    /*                                                                          half  depth extra stature earthwork */
    [BUILDING_PIER]          = {draw_pier,          SITE_SEA,       BASE_NONE,     1,    0,    0,    4,    0},
    [BUILDING_COTTAGE]       = {draw_cottage,       SITE_STREET,    BASE_MASONRY,  2,    5,    1,    8,    5},
    [BUILDING_LONGHOUSE]     = {draw_longhouse,     SITE_STREET,    BASE_MASONRY,  3,    5,    0,    8,    4},
    [BUILDING_TOWNHOUSE]     = {draw_townhouse,     SITE_STREET,    BASE_MASONRY,  2,    5,    2,   10,    4},
    [BUILDING_FARMHOUSE]     = {draw_farmhouse,     SITE_STREET,    BASE_MASONRY,  4,    7,    0,    8,    3},
    [BUILDING_CHURCH]        = {draw_church,        SITE_STREET,    BASE_MASONRY,  2,    9,    1,   15,    5},
    [BUILDING_HUT]           = {draw_hut,           SITE_STREET,    BASE_STILTS,   2,    5,    1,   10,    4},
    [BUILDING_MEETING_HUT]   = {draw_hut,           SITE_STREET,    BASE_STILTS,   3,    7,    0,   12,    4},
    [BUILDING_ADOBE]         = {draw_adobe,         SITE_STREET,    BASE_MASONRY,  2,    5,    1,    8,    5},
    [BUILDING_TALL_ADOBE]    = {draw_tall_adobe,    SITE_STREET,    BASE_MASONRY,  3,    5,    1,    9,    4},
    [BUILDING_DOMED_HALL]    = {draw_domed_hall,    SITE_STREET,    BASE_MASONRY,  3,    9,    0,   15,    5},
    [BUILDING_LIGHTHOUSE]    = {draw_lighthouse,    SITE_HEADLAND,  BASE_MASONRY,  2,    5,    0,   19,    5},
    [BUILDING_MILL]          = {draw_mill,          SITE_HILL,      BASE_MASONRY,  2,    5,    0,   14,    4},
    [BUILDING_RUINED_TOWER]  = {draw_ruined_tower,  SITE_SUMMIT,    BASE_MASONRY,  3,    7,    0,   11,    4},
    [BUILDING_RUINED_TEMPLE] = {draw_ruined_temple, SITE_SUMMIT,    BASE_MASONRY,  3,    7,    0,    9,    4},
    [BUILDING_FIELD]         = {draw_field,         SITE_OUTSKIRTS, BASE_NONE,     4,    7,    5,    6,    2},
    [BUILDING_WRECK]         = {draw_wreck,         SITE_SEA,       BASE_NONE,     3,   15,    0,   11,    0},
    [BUILDING_ICEBOUND_SHIP] = {draw_icebound_ship, SITE_SEA,       BASE_NONE,     5,   19,    0,   15,    0},
    [BUILDING_STONE_CIRCLE]  = {draw_stone_circle,  SITE_HILL,      BASE_STILTS,   6,   13,    0,    6,    6},
    [BUILDING_PYRAMID]       = {draw_pyramid,       SITE_HILL,      BASE_MASONRY,  7,   15,    0,   15,    8},
    [BUILDING_COLOSSUS]      = {draw_colossus,      SITE_HILL,      BASE_MASONRY,  4,    7,    0,   20,    6},
    [BUILDING_CASTLE]        = {draw_castle,        SITE_HILL,      BASE_MASONRY,  6,   13,    0,   17,    7},
};
/* clang-format on */

const blueprint *blueprint_of(building_kind kind) {
    assert(kind > BUILDING_NONE && kind < BUILDING_KINDS);
    return &blueprints[kind];
}
