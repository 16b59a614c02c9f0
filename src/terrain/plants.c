/* Trees, bushes and boulders: what they look like, and where they stand. They are scattered on a
 * jittered grid: the ground is cut into small squares, each with at most one plant. The biomes have
 * plants of their own, as these belong to released worlds, which must not change. */
#include "terrain/landscape.h"

#include "base/hash.h"
#include "terrain/salts.h"

typedef enum plant_kind {
    PLANT_NONE,
    PLANT_OAK,
    PLANT_POPLAR,
    PLANT_PINE,
    PLANT_PALM,
    PLANT_BUSH,
    PLANT_BOULDER,
} plant_kind;

typedef struct plant {
    plant_kind kind;
    cell root; /* the air just above the ground */
    material foliage;
    uint32_t variety; /* random bits */
} plant;

/* ---- Shapes ---- */

typedef struct plant_brush {
    islet_world *world;
    region clip;
    cell root;
    bool failed;
} plant_brush;

static void put(plant_brush *pen, cell offset, material value) {
    cell at = cell_add(pen->root, offset);
    if (region_holds(pen->clip, at) && world_get(pen->world, at) == AIR)
        pen->failed |= !world_set(pen->world, at, (voxel)value);
}

static void trunk(plant_brush *pen, int height, material bark) {
    for (int y = 0; y < height; y++)
        put(pen, CELL(0, y, 0), bark);
}

/* The voxels of layer `y` whose squared distance from the trunk is at most `reach`. */
static void disc(plant_brush *pen, int y, int reach, material value) {
    for (int z = -3; z <= 3; z++)
        for (int x = -3; x <= 3; x++)
            if (x * x + z * z <= reach)
                put(pen, CELL(x, y, z), value);
}

/* A stack of discs, one for each digit of `profile`, from layer `y` up. */
static void crown(plant_brush *pen, int y, const char *profile, material value) {
    for (; *profile; profile++)
        disc(pen, y++, *profile - '0', value);
}

static void tree(plant_brush *pen, int bare, material bark, const char *profile, material foliage) {
    trunk(pen, bare + 1, bark);
    crown(pen, bare, profile, foliage);
}

static void palm(plant_brush *pen, uint32_t variety) {
    cell lean = SIDES[variety % WAY_COUNT];
    int height = 4 + (int)(variety / 4 % 2);
    trunk(pen, 3, MATERIAL_WOOD);
    pen->root = cell_add(pen->root, CELL(lean.x, 2, lean.z));
    trunk(pen, height - 2, MATERIAL_WOOD);
    pen->root.y += height - 2;
    disc(pen, 0, 1, MATERIAL_PALM);
    put(pen, CELL(0, 1, 0), MATERIAL_PALM);
    for (const cell *side = SIDES; side < SIDES + WAY_COUNT; side++) {
        put(pen, CELL(2 * side->x, 0, 2 * side->z), MATERIAL_PALM);
        put(pen, CELL(2 * side->x, -1, 2 * side->z), MATERIAL_PALM);
    }
}

/* Sunk by two layers, so that it sits well on a slope. */
static void boulder(plant_brush *pen, uint32_t variety) {
    region lump = {CELL(0, -2, 0), CELL(2 + (int)(variety % 2), 2, 2)};
    FOR_EACH_CELL (at, lump)
        if (at.y < 1 || variety >> (2 + at.x * 2 + at.z) & 1)
            put(pen, at, variety & 2 ? MATERIAL_CHALK : MATERIAL_STONE);
}

/* Fills only air, and only inside `clip`. False when out of memory. */
static bool plant_build(islet_world *world, region clip, const plant *one) {
    static const char *const oaks[] = {"2552", "252", "25541", "4552"};
    static const char *const poplars[] = {"12210", "122210", "1221"};
    static const char *const pines[] = {"412100", "5241210", "21100", "42110"};
    plant_brush pen = {world, clip, one->root, false};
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

/* ---- Scattering ---- */

enum { SQUARE = 5 };

/* Most trees are green. The seed picks the colours of the rest, which stand in groves. */
static material foliage_for(uint64_t seed, float luck) {
    static const material accents[][2] = {{MATERIAL_BLOSSOM, MATERIAL_BLOSSOM},
                                          {MATERIAL_AMBER, MATERIAL_MAPLE},
                                          {MATERIAL_AMBER, MATERIAL_LIME},
                                          {MATERIAL_MAPLE, MATERIAL_AMBER}};
    const material *accent = accents[hash_at(seed, SALT_SEASON, 0, 0) % COUNT_OF(accents)];
    float share = random_range((random_key){seed, SALT_SEASON, 1}, 0, 0.15f, 0.38f);
    if (luck < share)
        return accent[luck < 0.6f * share ? 0 : 1];
    return luck < 0.8f ? MATERIAL_LEAVES : MATERIAL_LIME;
}

static plant_kind kind_on_grass(const landscape *land, cell root, float luck, float species) {
    float sea = (float)land->world->sea_level;
    float altitude = ((float)root.y - sea) / (land->tree_line - sea);
    float forest = smoothstep(-0.15f, 0.25f,
                              landscape_patch(land, SALT_FOREST, root.x, root.z) - land->clearing);
    if (luck > 0.96f)
        return PLANT_BOULDER;
    if (luck > mix(0.1f, 0.95f, forest))
        return luck > 0.88f ? PLANT_BUSH : PLANT_NONE;
    if (species < smoothstep(0.1f, 0.65f, altitude))
        return PLANT_PINE;
    return species > 0.78f ? PLANT_POPLAR : PLANT_OAK;
}

static plant_kind kind_for(const landscape *land, cell root, material surface, random_key key) {
    float luck = random_range(key, 2, 0, 1);
    switch (surface) {
    case MATERIAL_GRASS:
    case MATERIAL_MEADOW:
    case MATERIAL_MOSS:
        return kind_on_grass(land, root, luck, random_range(key, 3, 0, 1));
    case MATERIAL_SAND:
        if (luck < 0.16f && root.y > land->world->sea_level)
            return PLANT_PALM;
        return luck > 0.95f ? PLANT_BOULDER : PLANT_NONE;
    case MATERIAL_WET_SAND:
        return luck > 0.96f && root.y == land->world->sea_level - 1 ? PLANT_BOULDER : PLANT_NONE;
    default:
        return PLANT_NONE;
    }
}

static plant plant_in_square(const landscape *land, int square_x, int square_z) {
    const islet_world *world = land->world;
    random_key key = {world->seed, SALT_PLANT, square_z * ISLET_MAX_SIZE + square_x};
    int x = square_x * SQUARE + (int)random_range(key, 0, 0, SQUARE - 1);
    int z = square_z * SQUARE + (int)random_range(key, 1, 0, SQUARE - 1);
    if (min_int(x, world->size.x - 1 - x) < PLANT_REACH ||
        min_int(z, world->size.z - 1 - z) < PLANT_REACH)
        return (plant){.kind = PLANT_NONE};
    column_layers column = landscape_ground(land, x, z, landscape_patch(land, SALT_PATCH, x, z));
    cell root = CELL(x, column.top, z);
    if (root.y == 0 || root.y + land->headroom > world->size.y)
        return (plant){.kind = PLANT_NONE};
    plant_kind kind = kind_for(land, root, column.surface, key);
    if (kind == PLANT_NONE)
        return (plant){.kind = PLANT_NONE};
    return (plant){kind, root,
                   foliage_for(world->seed, random_range(key, 4, 0, 1) +
                                                0.45f * landscape_patch(land, SALT_SEASON, x, z)),
                   hash_at(world->seed, SALT_PLANT, key.id, 5)};
}

/* Every column of chunks visits squares in the same order, so plants overlap alike in all. */
bool plants_fill(const landscape *land, int chunk_x, int chunk_z) {
    region clip = world_columns_of(land->world, chunk_x, chunk_z);
    clip.max.y = land->world->size.y;
    region roots = region_overlap(region_grow(clip, PLANT_REACH), world_region(land->world));
    for (int z = roots.min.z / SQUARE; z * SQUARE < roots.max.z; z++)
        for (int x = roots.min.x / SQUARE; x * SQUARE < roots.max.x; x++) {
            plant one = plant_in_square(land, x, z);
            if (!plant_build(land->world, clip, &one))
                return false;
        }
    return true;
}
