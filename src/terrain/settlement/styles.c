/* The table of styles, and what their fabrics are made of. Released worlds depend on each number.
 */
#include "terrain/settlement/style.h"

/* clang-format off */

/* The colours' rows are: four walls, four roofs; four accents, four crops; trim, stone, old stone,
 * worn stone, path and hedge. A lighthouse's bands are the first accent. */
static const building_style styles[] = {
    {ISLET_TERRAIN_HIGHLAND,
     {BUILDING_COTTAGE, BUILDING_LONGHOUSE, BUILDING_TOWNHOUSE, BUILDING_FARMHOUSE}, BUILDING_CHURCH,
     {BUILDING_MILL, BUILDING_RUINED_TOWER}, {BUILDING_STONE_CIRCLE, BUILDING_CASTLE},
     .fields = 3, .boardwalk_cost = 70,
     .colours = {0xf8f4ea, 0xf4e4c0, 0xf8f4ea, 0xc8bca8, 0x56627c, 0xd8ac58, 0xc05840, 0x68708c,
                 0xd83c34, 0x3874b8, 0x2c8060, 0xe8b030, 0xecc850, 0xa0cc48, 0x9878d0, 0xe0b040,
                 0x6c5038, 0x8c8884, 0xe0cca4, 0xb4a884, 0xd4bc8c, 0x387c3c}},

    {ISLET_TERRAIN_TROPICAL,
     {BUILDING_HUT, BUILDING_HUT, BUILDING_HUT, BUILDING_HUT}, BUILDING_MEETING_HUT,
     {BUILDING_RUINED_TEMPLE}, {BUILDING_PYRAMID, BUILDING_PYRAMID},
     .boardwalk_cost = 12, .is_timber = true, .has_quoins = true,
     .colours = {0xc89858, 0xa87444, 0xd8b478, 0x48b0b0, 0xe0b860, 0xcc9c4c, 0xeccc80, 0xb88848,
                 0xe04838, 0x28a8b8, 0xf0b028, 0xe86890, 0x88cc48, 0x88cc48, 0x88cc48, 0x88cc48,
                 0x6c482c, 0x98988c, 0xc4c0a8, 0x84a070, 0xd8b880, 0x2c9c40}},

    {ISLET_TERRAIN_ATOLL,
     {BUILDING_HUT, BUILDING_HUT, BUILDING_HUT, BUILDING_HUT}, BUILDING_MEETING_HUT,
     {BUILDING_WRECK}, {BUILDING_COLOSSUS, BUILDING_COLOSSUS},
     .boardwalk_cost = 8, .is_timber = true, .has_quoins = true,
     .colours = {0xd8b478, 0x68c8c8, 0xf09888, 0xf4ecd8, 0xe0b860, 0xcc9c4c, 0xd8ac60, 0xb88848,
                 0xe85040, 0x2890c8, 0xf0b028, 0x30b098, 0x88cc48, 0x88cc48, 0x88cc48, 0x88cc48,
                 0x80583c, 0xb8b098, 0x8c8884, 0x74746c, 0xe4cc9c, 0x3ca840}},

    {ISLET_TERRAIN_VOLCANO,
     {BUILDING_COTTAGE, BUILDING_LONGHOUSE, BUILDING_TOWNHOUSE, BUILDING_LONGHOUSE}, BUILDING_CHURCH,
     {BUILDING_MILL, BUILDING_RUINED_TEMPLE}, {BUILDING_COLOSSUS, BUILDING_COLOSSUS},
     .fields = 1, .boardwalk_cost = 50, .has_quoins = true,
     .colours = {0xfaf6ee, 0xfaf6ee, 0xf8dc90, 0xdcecf4, 0xdc6c38, 0xc85430, 0xe48448, 0xd06040,
                 0xd03830, 0x2868b0, 0x288858, 0x2868b0, 0x90c040, 0x78409c, 0x90c040, 0xe0b840,
                 0x4c4850, 0x58545c, 0xc0b4a4, 0x94887c, 0xb8a48c, 0x403c44}},

    {ISLET_TERRAIN_DESERT,
     {BUILDING_ADOBE, BUILDING_TALL_ADOBE, BUILDING_ADOBE, BUILDING_TALL_ADOBE}, BUILDING_DOMED_HALL,
     {BUILDING_RUINED_TEMPLE, BUILDING_RUINED_TOWER}, {BUILDING_PYRAMID, BUILDING_COLOSSUS},
     .boardwalk_cost = 70,
     .colours = {0xfcf8f0, 0xf8ecd4, 0xfcf8f0, 0xe8b890, 0x2880d0, 0x20b0b0, 0x2868c0, 0x38a0d8,
                 0x2878c8, 0xd84038, 0x20a898, 0xe88820, 0x88b848, 0x88b848, 0x88b848, 0x88b848,
                 0xb87850, 0xc8a078, 0xf4e4c4, 0xd8bc90, 0xb88c64, 0x5ca040}},

    {ISLET_TERRAIN_ARCTIC,
     {BUILDING_COTTAGE, BUILDING_LONGHOUSE, BUILDING_COTTAGE, BUILDING_TOWNHOUSE}, BUILDING_CHURCH,
     {BUILDING_NONE}, {BUILDING_ICEBOUND_SHIP, BUILDING_ICEBOUND_SHIP},
     .boardwalk_cost = 20, .is_timber = true,
     .colours = {0xc83028, 0xe8a830, 0xb82c28, 0x3078b0, 0x40444c, 0x4c3c38, 0x384850, 0x40444c,
                 0xd83028, 0xf4f0e8, 0xf4f0e8, 0x28584c, 0x98a490, 0x98a490, 0x98a490, 0x98a490,
                 0xf4f0e8, 0x6c7080, 0x8c94a4, 0x6c7488, 0x98887c, 0x28604c}},
};

/* clang-format on */

const building_style *style_of(islet_terrain_kind kind) {
    const building_style *style = styles;
    while (style < styles + COUNT_OF(styles) - 1 && style->kind != kind)
        style++;
    assert(style->kind == kind);
    return style;
}

static material material_of(const building_style *style, fabric which) {
    if ((which >= FABRIC_CROP && which < FABRIC_TRIM) || which == FABRIC_HEDGE)
        return MATERIAL_LEAVES;
    if (which == FABRIC_PATH)
        return MATERIAL_SOIL;
    return style->is_timber && which <= FABRIC_TRIM ? MATERIAL_WOOD : MATERIAL_STONE;
}

substance fabric_substance(const building_style *style, fabric which) {
    static const substance shared[FABRIC_WINDOW] = {
        [FABRIC_PLANK] = {0xb88c58, .finish.kind = MATERIAL_WOOD},
        [FABRIC_TIMBER] = {0x64442c, .finish.kind = MATERIAL_WOOD},
        [FABRIC_WHITEWASH] = {0xfaf8f2, .finish.kind = MATERIAL_STONE},
        [FABRIC_IRON] = {0x383c48, .finish.kind = MATERIAL_SLATE},
        [FABRIC_CANVAS] = {0xf8f0dc, .finish.kind = MATERIAL_WOOD},
        [FABRIC_GOLD] = {0xf8c838, .finish.kind = MATERIAL_STONE},
        [FABRIC_FURROW] = {0x846040, .finish.kind = MATERIAL_SOIL},
        [FABRIC_SNOW] = {0xf4f8ff, .finish.kind = MATERIAL_SNOW},
        [FABRIC_ICE] = {0xd0f0fc, .finish.kind = MATERIAL_ICE},
        [FABRIC_DARK_WINDOW] = {0x38485c, .finish.kind = MATERIAL_WOOD},
    };
    static const material named[] = {MATERIAL_WINDOW, MATERIAL_CHIMNEY, MATERIAL_BEACON};
    assert(which < FABRIC_AIR);
    if (which >= FABRIC_WINDOW)
        return material_substance(named[which - FABRIC_WINDOW]);
    if (which >= FABRIC_PLANK)
        return shared[which];
    return (substance){style->colours[which], .finish.kind = (uint8_t)material_of(style, which)};
}
