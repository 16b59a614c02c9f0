/* The table of biomes, and what their paints are made of. Released worlds depend on every number.
 */
#include "terrain/biome/biome.h"

/* clang-format off */

/* Each scheme's rows are: beach, sea bed, reef; dry, grass, lush, woodland, upland; soil, scree, snow;
 * four strata; four foliages and needles; three flowers; stream and lake. */
static const biome biomes[] = {
    {ISLET_TERRAIN_HIGHLAND, OUTLINE_MASSIF,
     .land_share = {0.5f, 0.57f}, .summit = {0.7f, 0.95f}, .hillslope = {3.5f, 6}, .drowning = {0.05f, 0.16f},
     .plumpness = 0.2f, .plains = {0.15f, 0.35f}, .cliffs = {0.4f, 0.6f}, .cliff_height = 0.19f,
     .beach_width = 2.5f, .shelf_width = 11, .roughness = 1.1f,
     .spires = {{2, 7}, {-8, -2.5f}, {1.6f, 3}, {7, 14}, .roundness = 0.15f},
     .rain = 1, .lakes = {1, 2.6f}, .steepest_soil = 1.9f, .woods = {0.4f, 0.56f}, .tree_line = 0.68f,
     .flora = {{HABITAT_LOW_WOOD, PLANT_BROADLEAF, 0.62f}, {HABITAT_LOW_WOOD, PLANT_BIRCH, 0.18f},
               {HABITAT_LOW_WOOD, PLANT_CONIFER, 0.08f}, {HABITAT_LOW_WOOD, PLANT_LOG, 0.05f},
               {HABITAT_HIGH_WOOD, PLANT_CONIFER, 0.66f}, {HABITAT_HIGH_WOOD, PLANT_BIRCH, 0.18f},
               {HABITAT_HIGH_WOOD, PLANT_LOG, 0.04f}, {HABITAT_OPEN, PLANT_FLOWERS, 0.13f},
               {HABITAT_OPEN, PLANT_SHRUB, 0.07f}, {HABITAT_OPEN, PLANT_BROADLEAF, 0.04f},
               {HABITAT_OPEN, PLANT_ROCK, 0.03f}, {HABITAT_BARREN, PLANT_ROCK, 0.06f},
               {HABITAT_BANK, PLANT_REEDS, 0.5f}, {HABITAT_BEACH, PLANT_ROCK, 0.06f}},
     .schemes = {
        {{0xecd9a8, 0xdcc998, 0x8fae8a, 0xb4cc58, 0x8cc44c, 0x68b048, 0x5a9c44, 0x9aa860, 0x94704c, 0xb0a898, 0xf3f6fb,
          0x9c968e, 0xaaa39a, 0x8c8884, 0xb5ad9e, 0x62b040, 0x8cc840, 0xf6b0c8, 0xfbe4ec, 0x358050,
          0xfbe050, 0xffffff, 0xa888f0, 0x62cdea, 0x3aa2dc}, 0.78f},
        {{0xecd9a8, 0xdcc998, 0x8fae8a, 0xb0bc50, 0x7cb444, 0x5ca040, 0x4c8c3c, 0x9c6ca4, 0x8c6844, 0xa8a098, 0xf3f6fb,
          0x94908c, 0xa49e96, 0x84828a, 0xb0a89c, 0x449838, 0x68ac34, 0x388444, 0x9cc040, 0x2c7448,
          0xe84838, 0xfbd840, 0xffffff, 0x5cc8e8, 0x3498d8}, 2},
        {{0xe8d2a0, 0xd8c494, 0x94a880, 0xd0b050, 0xb0ac48, 0x88a040, 0x98843c, 0xb8703c, 0x886040, 0xaca090, 0xf3f6fb,
          0x988e84, 0xa89c90, 0x888080, 0xb4a898, 0xee9428, 0xdc5428, 0xf4c838, 0xb83028, 0x387048,
          0xc83828, 0xf0c040, 0x9868c0, 0x58bce0, 0x348cc8}, 0.92f},
        {{0xdcd4bc, 0xccc4ac, 0x8ca094, 0xb4bc80, 0x8cb070, 0x68a068, 0x588c5c, 0xa89070, 0x806850, 0xa4a4a8, 0xf3f6fb,
          0x88888e, 0x98989c, 0x787c88, 0xa8a4a4, 0xb46c38, 0xd09448, 0x945034, 0xe8f0f8, 0x2c6850,
          0xffffff, 0xd83838, 0xffffff, 0x88d4ec, 0x58a8d8}, 0.42f}}},

    {ISLET_TERRAIN_TROPICAL, OUTLINE_MASSIF,
     .land_share = {0.42f, 0.5f}, .summit = {0.85f, 1}, .hillslope = {2.6f, 4}, .drowning = {0.08f, 0.18f},
     .plains = {0.25f, 0.45f}, .cliffs = {0.1f, 0.25f}, .cliff_height = 0.14f,
     .beach_width = 5, .shelf_width = 19, .roughness = 0.9f,
     .spires = {{5, 10}, {-11, 12}, {3.6f, 7}, {15, 34}, .roundness = 1},
     .rain = 0.9f, .lakes = {0.3f, 1.5f}, .steepest_soil = 3.6f, .woods = {0.58f, 0.72f}, .tree_line = 1.3f,
     .has_creepers = true,
     .flora = {{HABITAT_LOW_WOOD, PLANT_BROADLEAF, 0.42f}, {HABITAT_LOW_WOOD, PLANT_PALM_TREE, 0.24f},
               {HABITAT_LOW_WOOD, PLANT_EMERGENT, 0.07f}, {HABITAT_LOW_WOOD, PLANT_SHRUB, 0.2f},
               {HABITAT_HIGH_WOOD, PLANT_SHRUB, 0.55f}, {HABITAT_HIGH_WOOD, PLANT_BROADLEAF, 0.15f},
               {HABITAT_OPEN, PLANT_PALM_TREE, 0.12f}, {HABITAT_OPEN, PLANT_SHRUB, 0.2f},
               {HABITAT_OPEN, PLANT_FLOWERS, 0.15f}, {HABITAT_BANK, PLANT_REEDS, 0.4f},
               {HABITAT_BEACH, PLANT_PALM_TREE, 0.25f}, {HABITAT_SHALLOWS, PLANT_CORAL, 0.3f}},
     .schemes = {
        {{0xfcf2d8, 0xf6ecd0, 0xa8c8a0, 0x9cd048, 0x6cc040, 0x48ac40, 0x389840, 0x70b848, 0x7c5c3c, 0x8c9878, 0xffffff,
          0x84887c, 0x989888, 0x6c746c, 0xa8a490, 0x2c9c40, 0x58b834, 0x1c8448, 0xf0582c, 0x2c8848,
          0xf84888, 0xffc030, 0xb060f0, 0x58e0dc, 0x28b8c8}, 2},
        {{0xfcf0dc, 0xf6ead4, 0xb0c8a8, 0xa8d458, 0x78c850, 0x4cb458, 0x349c54, 0x80c058, 0xa05838, 0xb0a890, 0xffffff,
          0xc4bca8, 0xb0a898, 0x8c8c88, 0xd4c8ac, 0x30a458, 0x68c040, 0x209060, 0xe868b0, 0x2c8848,
          0xff6850, 0xffe060, 0xf070c8, 0x58e0dc, 0x28b8c8}, 2}}},

    {ISLET_TERRAIN_ATOLL, OUTLINE_RING,
     .land_share = {0.17f, 0.23f}, .summit = {0.14f, 0.3f}, .hillslope = {5, 8},
     .plains = {0.2f, 0.4f}, .beach_width = 3.4f, .shelf_width = 16, .roughness = 0.3f,
     .steepest_soil = 2.6f, .woods = {0.5f, 0.7f}, .tree_line = 2,
     .flora = {{HABITAT_LOW_WOOD, PLANT_PALM_TREE, 0.6f}, {HABITAT_LOW_WOOD, PLANT_SHRUB, 0.3f},
               {HABITAT_HIGH_WOOD, PLANT_BROADLEAF, 0.4f}, {HABITAT_HIGH_WOOD, PLANT_PALM_TREE, 0.3f},
               {HABITAT_OPEN, PLANT_PALM_TREE, 0.3f}, {HABITAT_OPEN, PLANT_SHRUB, 0.2f},
               {HABITAT_OPEN, PLANT_FLOWERS, 0.15f}, {HABITAT_BEACH, PLANT_PALM_TREE, 0.22f},
               {HABITAT_BEACH, PLANT_LOG, 0.03f}, {HABITAT_SHALLOWS, PLANT_CORAL, 0.85f}},
     .schemes = {
        {{0xfff6e0, 0xfff4dc, 0xd8c8b0, 0xbcd868, 0x8ccc50, 0x64bc48, 0x54ac48, 0x80c050, 0xd0b888, 0xb8b098, 0xffffff,
          0xb0a890, 0xc4bca4, 0x989484, 0xd0c8b0, 0x3ca840, 0x70c438, 0x289450, 0xf87848, 0x2c8848,
          0xff5c8c, 0xffa428, 0xb858e8, 0x58e0dc, 0x28b8c8}, 9},
        {{0xffe4d8, 0xfff0e0, 0xd8c0b8, 0xc4d870, 0x94cc58, 0x68bc58, 0x58ac54, 0x80c050, 0xd8b498, 0xb8b098, 0xffffff,
          0xb8a898, 0xccbcac, 0xa09488, 0xd8c8b8, 0x38a850, 0x7cc840, 0x289460, 0xffd040, 0x2c8848,
          0xff4858, 0xffe048, 0xf078d8, 0x58e0dc, 0x28b8c8}, 9}}},

    {ISLET_TERRAIN_VOLCANO, OUTLINE_CONE,
     .land_share = {0.48f, 0.55f}, .summit = {0.62f, 0.92f}, .hillslope = {2.6f, 4}, .drowning = {0.02f, 0.07f},
     .plains = {0.2f, 0.4f}, .cliffs = {0.25f, 0.45f}, .cliff_height = 0.12f,
     .beach_width = 4, .shelf_width = 9, .roughness = 0.8f, .has_basalt = true,
     .spires = {{1, 4}, {-8, -2.5f}, {1.6f, 3}, {5, 11}, .roundness = 0.4f},
     .steepest_soil = 1.7f, .woods = {0.35f, 0.55f}, .tree_line = 0.3f,
     .flora = {{HABITAT_LOW_WOOD, PLANT_BROADLEAF, 0.45f}, {HABITAT_LOW_WOOD, PLANT_PALM_TREE, 0.3f},
               {HABITAT_HIGH_WOOD, PLANT_CONIFER, 0.35f}, {HABITAT_HIGH_WOOD, PLANT_SHRUB, 0.3f},
               {HABITAT_OPEN, PLANT_SHRUB, 0.16f}, {HABITAT_OPEN, PLANT_FLOWERS, 0.08f},
               {HABITAT_OPEN, PLANT_ROCK, 0.08f}, {HABITAT_BARREN, PLANT_ROCK, 0.06f},
               {HABITAT_BARREN, PLANT_SNAG, 0.04f}, {HABITAT_BEACH, PLANT_PALM_TREE, 0.1f}},
     .schemes = {
        {{0x46444c, 0x585860, 0x506058, 0x8c8c50, 0x70a844, 0x4c9840, 0x3c843c, 0x686064, 0x584438, 0x78706c, 0xffffff,
          0x544c50, 0x645858, 0x484448, 0x744c44, 0x389040, 0x64ac34, 0x287c44, 0xe84028, 0x2c7044,
          0xe83828, 0xffb030, 0xf068a0, 0x5cc8e8, 0x3498d8}, 2},
        {{0x4c4648, 0x605858, 0x586050, 0xa89048, 0x8cac40, 0x609c38, 0x4c8838, 0x8c5444, 0x684030, 0x9c6c50, 0xffffff,
          0x6c4840, 0x84503c, 0x504040, 0x986848, 0x489438, 0x80b030, 0x307c40, 0xf0a828, 0x347040,
          0xffd030, 0xf05030, 0xffffff, 0x5cc8e8, 0x3498d8}, 2}}},

    {ISLET_TERRAIN_DESERT, OUTLINE_MASSIF,
     .land_share = {0.52f, 0.6f}, .summit = {0.6f, 0.82f}, .hillslope = {3, 5}, .drowning = {0.01f, 0.06f},
     .plumpness = 1, .plains = {0.42f, 0.58f}, .cliffs = {0.15f, 0.35f}, .cliff_height = 0.16f,
     .beach_width = 4, .shelf_width = 14, .terraces = {1.9f, 3}, .terracing = 1, .dune_height = 3.6f,
     .spires = {{3, 8}, {-3, 16}, {2.2f, 5}, {11, 22}, .roundness = 0.05f},
     .lakes = {1, 1.9f}, .steepest_soil = 0.95f, .woods = {0.4f, 0.5f}, .thirst = 1, .tree_line = 0.35f,
     .is_sandy = true,
     .flora = {{HABITAT_LOW_WOOD, PLANT_PALM_TREE, 0.7f}, {HABITAT_LOW_WOOD, PLANT_SHRUB, 0.2f},
               {HABITAT_HIGH_WOOD, PLANT_SHRUB, 0.4f}, {HABITAT_OPEN, PLANT_CACTUS, 0.11f},
               {HABITAT_OPEN, PLANT_ROCK, 0.04f}, {HABITAT_OPEN, PLANT_SHRUB, 0.04f},
               {HABITAT_BARREN, PLANT_CACTUS, 0.05f}, {HABITAT_BARREN, PLANT_SHRUB, 0.08f},
               {HABITAT_BARREN, PLANT_SNAG, 0.02f}, {HABITAT_BANK, PLANT_PALM_TREE, 0.7f},
               {HABITAT_BANK, PLANT_REEDS, 0.3f}},
     .schemes = {
        {{0xf8e0b0, 0xf0dcb0, 0xc0c098, 0xf0c078, 0xc8bc60, 0x88b848, 0x74a844, 0xdc9458, 0xd89858, 0xd88c58, 0xffffff,
          0xc4603c, 0xdc8450, 0xa84834, 0xf0c898, 0x5ca040, 0x84b040, 0x98a858, 0xe86890, 0x4c9858,
          0xf85878, 0xffd040, 0xffffff, 0x50dcd0, 0x20b0c0}, 2},
        {{0xfcecc8, 0xf4e4c0, 0xc8c8a0, 0xf4d898, 0xccc470, 0x88b850, 0x74a848, 0xe4b878, 0xdcb478, 0xe0b880, 0xffffff,
          0xd8a060, 0xecc890, 0xb87848, 0xf8e4c0, 0x5ca040, 0x84b040, 0x98a858, 0xf08838, 0x54985c,
          0xf85878, 0xffd040, 0xffffff, 0x50dcd0, 0x20b0c0}, 2},
        {{0xf8dcbc, 0xf0d8b8, 0xc0b8a0, 0xf0ac78, 0xc8b068, 0x88b450, 0x74a448, 0xd88868, 0xd08860, 0xcc8470, 0xffffff,
          0xb85c58, 0xe09878, 0x8c5068, 0xf4d8c0, 0x5ca048, 0x84b048, 0x90a868, 0xffd048, 0x489068,
          0xf85878, 0xffd040, 0xffffff, 0x50dcd0, 0x20b0c0}, 2}}},

    {ISLET_TERRAIN_ARCTIC, OUTLINE_MASSIF,
     .land_share = {0.55f, 0.6f}, .summit = {0.68f, 0.9f}, .hillslope = {4.5f, 6.5f}, .drowning = {0.16f, 0.24f},
     .plumpness = 0.6f, .plains = {0.05f, 0.2f}, .cliffs = {0.55f, 0.75f}, .cliff_height = 0.2f,
     .beach_width = 1.6f, .shelf_width = 6, .roughness = 1.5f, .has_glacier = true, .has_floes = true,
     .spires = {{2, 6}, {-20, -6}, {2.4f, 4.6f}, {3, 9}, .roundness = 0.5f, .is_ice = true},
     .steepest_soil = 1.7f, .woods = {0.42f, 0.6f}, .tree_line = 0.45f,
     .flora = {{HABITAT_LOW_WOOD, PLANT_CONIFER, 0.8f}, {HABITAT_LOW_WOOD, PLANT_LOG, 0.04f},
               {HABITAT_HIGH_WOOD, PLANT_CONIFER, 0.65f}, {HABITAT_OPEN, PLANT_CONIFER, 0.05f},
               {HABITAT_OPEN, PLANT_ROCK, 0.07f}, {HABITAT_BEACH, PLANT_ROCK, 0.12f}},
     .schemes = {
        {{0x9094a0, 0x70808c, 0x587078, 0xb8b8a8, 0x98a490, 0x80988c, 0x708878, 0xa8a8a8, 0x686870, 0x8c94a4, 0xf4f8ff,
          0x5c6478, 0x6c7488, 0x4c5468, 0x7c8494, 0x28604c, 0x347058, 0x205448, 0xd8e8f8, 0x245c4c,
          0xffffff, 0xd83838, 0xffffff, 0x88d4ec, 0x58a8d8}, 0.01f},
        {{0x8c8884, 0x707878, 0x587068, 0xb89860, 0x989c5c, 0x748c58, 0x607850, 0xa08868, 0x685850, 0x908c90, 0xf4f8ff,
          0x6c6468, 0x7c7474, 0x585460, 0x8c8480, 0x2c6448, 0x387450, 0x245840, 0xe8a838, 0x286048,
          0xffffff, 0xd868a8, 0xffe060, 0x88d4ec, 0x58a8d8}, 0.16f}}},
};

/* clang-format on */

const biome *biome_of(islet_terrain_kind kind) {
    for (int i = 0; i < COUNT_OF(biomes); i++)
        if (biomes[i].kind == kind)
            return &biomes[i];
    return NULL;
}

static material material_of(paint which) {
    static const material first[PAINT_ROCK] = {MATERIAL_SAND,   MATERIAL_WET_SAND, MATERIAL_REEF,
                                               MATERIAL_MEADOW, MATERIAL_GRASS,    MATERIAL_GRASS,
                                               MATERIAL_MOSS,   MATERIAL_MEADOW,   MATERIAL_SOIL,
                                               MATERIAL_STONE,  MATERIAL_SNOW};
    if (which < PAINT_ROCK)
        return first[which];
    if (which < PAINT_NEEDLES)
        return which < PAINT_FOLIAGE ? MATERIAL_STONE : MATERIAL_LEAVES;
    return which == PAINT_NEEDLES ? MATERIAL_PINE
           : which < PAINT_STREAM ? MATERIAL_BLOSSOM
                                  : MATERIAL_WATER;
}

/* Fresh water is opaque. It reads better from afar than glass, and costs a frame nothing. */
substance paint_substance(const scheme *colours, paint which) {
    static const substance shared[PAINT_COUNT] = {
        [PAINT_FOAM] = {0xe4f8ff, .finish.kind = MATERIAL_WATER},
        [PAINT_BARK] = {0x7a5234, .finish.kind = MATERIAL_WOOD},
        [PAINT_PALE_BARK] = {0xe4ddcb, .finish.kind = MATERIAL_BIRCH},
        [PAINT_REED] = {0xa8b858, .finish.kind = MATERIAL_LEAVES},
        [PAINT_ICE] = {0xd0f0fc, .finish.kind = MATERIAL_ICE},
        [PAINT_DEEP_ICE] = {0x80d0f4, .finish.kind = MATERIAL_ICE},
        [PAINT_LAVA] = {0xf2440c, .finish = {.glow = 85, .kind = MATERIAL_LAVA}},
        [PAINT_BRIGHT_LAVA] = {0xff9018, .finish = {.glow = 100, .kind = MATERIAL_LAVA}},
        [PAINT_CRUST] = {0x302a2e, .finish.kind = MATERIAL_SLATE},
        [PAINT_BASALT] = {0x4c505c, .finish.kind = MATERIAL_SLATE},
        [PAINT_PALE_BASALT] = {0x646874, .finish.kind = MATERIAL_SLATE},
        [PAINT_VENT] = {0x302a2e, .finish.kind = MATERIAL_CHIMNEY},
    };
    if (which >= PAINT_FOAM)
        return shared[which];
    material kind = material_of(which);
    return (substance){
        colours->colours[which], material_substance(kind).flags, {.kind = (uint8_t)kind}};
}
