#include "terrain/plant_shapes.h"

typedef struct brush {
    islet_world *world;
    region clip;
    cell root;
    bool failed;
} brush;

static void put(brush *pen, cell offset, material value) {
    cell at = cell_add(pen->root, offset);
    if (region_holds(pen->clip, at) && world_get(pen->world, at) == AIR)
        pen->failed |= !world_set(pen->world, at, (voxel)value);
}

static void trunk(brush *pen, int height, material bark) {
    for (int y = 0; y < height; y++)
        put(pen, CELL(0, y, 0), bark);
}

/* The voxels of layer `y` whose squared distance from the trunk is at most `reach`. */
static void disc(brush *pen, int y, int reach, material value) {
    for (int z = -3; z <= 3; z++)
        for (int x = -3; x <= 3; x++)
            if (x * x + z * z <= reach)
                put(pen, CELL(x, y, z), value);
}

/* A stack of discs, one for each digit of `profile`, from layer `y` up. */
static void crown(brush *pen, int y, const char *profile, material value) {
    for (; *profile; profile++)
        disc(pen, y++, *profile - '0', value);
}

static void tree(brush *pen, int bare, material bark, const char *profile, material foliage) {
    trunk(pen, bare + 1, bark);
    crown(pen, bare, profile, foliage);
}

static void palm(brush *pen, uint32_t variety) {
    static const cell sides[] = {{{1, 0, 0}}, {{0, 0, 1}}, {{-1, 0, 0}}, {{0, 0, -1}}};
    cell lean = sides[variety % 4];
    int height = 4 + (int)(variety / 4 % 2);
    trunk(pen, 3, MATERIAL_WOOD);
    pen->root = cell_add(pen->root, CELL(lean.x, 2, lean.z));
    trunk(pen, height - 2, MATERIAL_WOOD);
    pen->root.y += height - 2;
    disc(pen, 0, 1, MATERIAL_PALM);
    put(pen, CELL(0, 1, 0), MATERIAL_PALM);
    for (const cell *side = sides; side < sides + 4; side++) {
        put(pen, CELL(2 * side->x, 0, 2 * side->z), MATERIAL_PALM);
        put(pen, CELL(2 * side->x, -1, 2 * side->z), MATERIAL_PALM);
    }
}

/* Sunk by two layers, so that it sits well on a slope. */
static void boulder(brush *pen, uint32_t variety) {
    region lump = {CELL(0, -2, 0), CELL(2 + (int)(variety % 2), 2, 2)};
    FOR_EACH_CELL (at, lump)
        if (at.y < 1 || variety >> (2 + at.x * 2 + at.z) & 1)
            put(pen, at, variety & 2 ? MATERIAL_CHALK : MATERIAL_STONE);
}

bool plant_build(islet_world *world, region clip, const plant *one) {
    static const char *const oaks[] = {"2552", "252", "25541", "4552"};
    static const char *const poplars[] = {"12210", "122210", "1221"};
    static const char *const pines[] = {"412100", "5241210", "21100", "42110"};
    brush pen = {world, clip, one->root, false};
    uint32_t variety = one->variety;
    int stretch = (int)(variety >> 8 & 1);
    switch (one->kind) {
    case PLANT_OAK:
        tree(&pen, 2 + stretch, MATERIAL_WOOD, oaks[variety % COUNT_OF(oaks)], one->foliage);
        break;
    case PLANT_POPLAR:
        tree(&pen, 2, MATERIAL_BIRCH, poplars[variety % COUNT_OF(poplars)], one->foliage);
        break;
    case PLANT_PINE:
        tree(&pen, 1 + stretch, MATERIAL_WOOD, pines[variety % COUNT_OF(pines)], MATERIAL_PINE);
        break;
    case PLANT_PALM:
        palm(&pen, variety);
        break;
    case PLANT_BUSH:
        crown(&pen, -1, stretch ? "110" : "11", one->foliage);
        break;
    case PLANT_BOULDER:
        boulder(&pen, variety);
        break;
    case PLANT_NONE:
        break;
    }
    return !pen.failed;
}
