/* The ready-made models. Each is a biome's plant or building, drawn by the generator's own code on
 * a small plain that has no voxels. */
#include "base/error.h"
#include "base/hash.h"
#include "terrain/biome/plant_shapes.h"
#include "terrain/settlement/mason.h"

#include <islet/building.h>

/* Any of them fits, and it is one chunk. */
enum { PLAIN = CHUNK_SIDE };

typedef struct model_row {
    const char *name;
    islet_terrain_kind biome;
    building_kind building;
    plant_shape plant;
    int scheme;
    paint foliage;
} model_row;

/* Callers keep these numbers, so a new one goes at the end. */
static const model_row models[] = {
    {"Cottage", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_COTTAGE},
    {"Town house", ISLET_TERRAIN_VOLCANO, .building = BUILDING_TOWNHOUSE},
    {"Farm", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_FARMHOUSE},
    {"Church", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_CHURCH},
    {"Hut", ISLET_TERRAIN_ATOLL, .building = BUILDING_HUT},
    {"Domed hall", ISLET_TERRAIN_DESERT, .building = BUILDING_DOMED_HALL},
    {"Lighthouse", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_LIGHTHOUSE},
    {"Mill", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_MILL},
    {"Castle", ISLET_TERRAIN_HIGHLAND, .building = BUILDING_CASTLE},
    {"Temple", ISLET_TERRAIN_DESERT, .building = BUILDING_RUINED_TEMPLE},
    {"Pyramid", ISLET_TERRAIN_TROPICAL, .building = BUILDING_PYRAMID},
    {"Statue", ISLET_TERRAIN_ATOLL, .building = BUILDING_COLOSSUS},
    {"Oak", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_BROADLEAF, .foliage = PAINT_FOLIAGE},
    {"Cherry", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_BROADLEAF, .foliage = PAINT_FOLIAGE + 2},
    {"Maple", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_BROADLEAF, .scheme = 2,
     .foliage = PAINT_FOLIAGE + 1},
    {"Birch", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_BIRCH, .foliage = PAINT_FOLIAGE + 1},
    {"Fir", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_CONIFER},
    {"Palm", ISLET_TERRAIN_ATOLL, .plant = PLANT_PALM_TREE, .foliage = PAINT_FOLIAGE},
    {"Cactus", ISLET_TERRAIN_DESERT, .plant = PLANT_CACTUS},
    {"Great tree", ISLET_TERRAIN_HIGHLAND, .plant = PLANT_GIANT, .scheme = 1,
     .foliage = PAINT_FOLIAGE + 1},
};

const char *islet_model_name(int number) {
    return number >= 0 && number < COUNT_OF(models) ? models[number].name : NULL;
}

static bool grow_plant(const model_row *row, land *plain, islet_world *world, islet_error *error) {
    seedling one = {row->plant, CELL(PLAIN / 2, 0, PLAIN / 2), row->foliage, plain->key};
    return ground_choose_entries(plain, world, error) &&
           (plant_grow(plain, world, world_region(world), &one) || fail_memory(error, "the model"));
}

/* Its ground floor is the second layer, so that the first is its foundation. */
static bool build(const model_row *row, const land *plain, islet_world *world, islet_error *error) {
    const blueprint *design = blueprint_of(row->building);
    building one = {row->building,
                    CELL(PLAIN / 2, 1, PLAIN - 4),
                    CELL(0, 0, -1),
                    design->half,
                    design->depth + (int)(plain->key >> 16) % (design->extra + 1),
                    -1};
    course_list courses = {0};
    settlement plan = {style_of(row->biome), .columns = &courses, .side = 1};
    planner site = {plain, .plan = &plan};
    erect(&site, &one);
    bool is_built =
        settlement_choose_entries(&plan, world, error) &&
        ((!site.failed && settlement_fill(&plan, world, 0, 0)) || fail_memory(error, "the model"));
    memory_free(courses.items);
    memory_free(plan.buildings.items);
    return is_built;
}

islet_world *islet_model_create(islet_engine *engine, int number, uint64_t variety,
                                islet_error *error) {
    if (!islet_model_name(number)) {
        error_set(error, ISLET_ERROR_ARGUMENT, "there is no model %d", number);
        return NULL;
    }
    const model_row *row = &models[number];
    float heights[PLAIN * PLAIN] = {0};
    land plain = {.memory = &engine->memory,
                  .biome = biome_of(row->biome),
                  .scheme = &biome_of(row->biome)->schemes[row->scheme],
                  .seed = variety,
                  .key = (uint32_t)hash_add(variety, (uint64_t)number),
                  .size = PLAIN,
                  .height = PLAIN,
                  .ground = {heights, PLAIN, PLAIN, PLAIN}};
    islet_world *world = world_create(engine, CELL(PLAIN, PLAIN, PLAIN), error);
    if (!world || !(row->building ? build(row, &plain, world, error)
                                  : grow_plant(row, &plain, world, error))) {
        islet_world_destroy(world);
        return NULL;
    }
    world_compact(world, world_region(world));
    world_mark_all_dirty(world);
    return world;
}
