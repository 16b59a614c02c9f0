/* The ground is cut into small squares, and each square rolls for one plant somewhere inside it. */
#include "terrain/plants.h"

#include "base/hash.h"
#include "terrain/plant_shapes.h"
#include "terrain/salts.h"

enum { SQUARE = 5 };

/* Most trees are green. The seed picks the colours of the rest, which stand in groves. */
static material foliage_for(uint64_t seed, float chance) {
    static const material accents[][2] = {{MATERIAL_BLOSSOM, MATERIAL_BLOSSOM},
                                          {MATERIAL_AMBER, MATERIAL_MAPLE},
                                          {MATERIAL_AMBER, MATERIAL_LIME},
                                          {MATERIAL_MAPLE, MATERIAL_AMBER}};
    const material *accent = accents[hash_at(seed, SALT_SEASON, 0, 0) % COUNT_OF(accents)];
    float share = random_range((random_key){seed, SALT_SEASON, 1}, 0, 0.15f, 0.38f);
    if (chance < share)
        return accent[chance < 0.6f * share ? 0 : 1];
    return chance < 0.8f ? MATERIAL_LEAVES : MATERIAL_LIME;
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

static plant_kind kind_for(const landscape *land, cell root, material surface, random_key chance) {
    float luck = random_range(chance, 2, 0, 1);
    switch (surface) {
    case MATERIAL_GRASS:
    case MATERIAL_MEADOW:
    case MATERIAL_MOSS:
        return kind_on_grass(land, root, luck, random_range(chance, 3, 0, 1));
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
    random_key chance = {world->seed, SALT_PLANT, square_z * ISLET_MAX_SIZE + square_x};
    int x = square_x * SQUARE + (int)random_range(chance, 0, 0, SQUARE - 1);
    int z = square_z * SQUARE + (int)random_range(chance, 1, 0, SQUARE - 1);
    if (min_int(x, world->size.x - 1 - x) < PLANT_REACH ||
        min_int(z, world->size.z - 1 - z) < PLANT_REACH)
        return (plant){.kind = PLANT_NONE};
    ground column = landscape_ground(land, x, z, landscape_patch(land, SALT_PATCH, x, z));
    cell root = CELL(x, column.top, z);
    if (root.y + land->headroom > world->size.y)
        return (plant){.kind = PLANT_NONE};
    return (plant){kind_for(land, root, column.surface, chance), root,
                   foliage_for(world->seed, random_range(chance, 4, 0, 1) +
                                                0.45f * landscape_patch(land, SALT_SEASON, x, z)),
                   hash_at(world->seed, SALT_PLANT, chance.thing, 5)};
}

/* Every column of chunks visits squares in the same order, so plants overlap alike in all. */
bool plants_fill(const landscape *land, int chunk_x, int chunk_z) {
    region clip = chunk_region(CELL(chunk_x, 0, chunk_z));
    clip.max.y = land->world->size.y;
    clip = region_overlap(clip, world_region(land->world));
    region roots = region_overlap(region_grow(clip, PLANT_REACH), world_region(land->world));
    for (int z = roots.min.z / SQUARE; z * SQUARE < roots.max.z; z++)
        for (int x = roots.min.x / SQUARE; x * SQUARE < roots.max.x; x++) {
            plant one = plant_in_square(land, x, z);
            if (!plant_build(land->world, clip, &one))
                return false;
        }
    return true;
}
