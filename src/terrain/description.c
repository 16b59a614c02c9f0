/* The table of generators, and what a terrain description implies and allows. */
#include "terrain/arches/arches.h"
#include "terrain/biome/land.h"
#include "terrain/generator.h"
#include "terrain/ridges/ridges.h"

#include <assert.h>

enum { DEFAULT_SIZE = 128 };

static task *biome_heights_task(islet_engine *engine, terrain_shape *shape) {
    return land_task(engine, &shape->desc, shape->ground, &shape->land);
}

static const terrain_generator generators[TERRAIN_KINDS] = {
    [ISLET_TERRAIN_ISLAND] = {"island", .heights_task = island_heights_task},
    [ISLET_TERRAIN_EMPTY] = {.name = "empty"},
    [ISLET_TERRAIN_RIDGES] = {"ridges", .uses_roughness = true, .heights_task = ridges_heights_task,
                              .adjust_landscape = ridges_adjust_landscape},
    [ISLET_TERRAIN_ARCHES] = {"arches", .heights_task = arches_heights_task,
                              .adjust_landscape = arches_adjust_landscape, .carve = arches_carve,
                              .carved_field = arches_field},
    [ISLET_TERRAIN_HIGHLAND] = {"highland", .heights_task = biome_heights_task},
    [ISLET_TERRAIN_TROPICAL] = {"tropical", .heights_task = biome_heights_task},
    [ISLET_TERRAIN_ATOLL] = {"atoll", .heights_task = biome_heights_task},
    [ISLET_TERRAIN_VOLCANO] = {"volcano", .heights_task = biome_heights_task},
    [ISLET_TERRAIN_DESERT] = {"desert", .heights_task = biome_heights_task},
    [ISLET_TERRAIN_ARCTIC] = {"arctic", .heights_task = biome_heights_task},
};

const terrain_generator *terrain_generator_of(islet_terrain_kind kind) {
    assert((unsigned)kind < TERRAIN_KINDS);
    return &generators[kind];
}

const char *terrain_name(islet_terrain_kind kind) {
    return terrain_generator_of(kind)->name;
}

bool terrain_uses_roughness(islet_terrain_kind kind) {
    return terrain_generator_of(kind)->uses_roughness;
}

bool terrain_has_ground(islet_terrain_kind kind) {
    return terrain_generator_of(kind)->heights_task != NULL;
}

bool terrain_is_biome(islet_terrain_kind kind) {
    return biome_of(kind) != NULL;
}

/* Released seeds keep their kind, so a later one can never join these. */
islet_terrain_kind islet_terrain_roll(uint64_t seed) {
    return ISLET_TERRAIN_HIGHLAND + hash_at(seed, SALT_ROLL, 0, 0) % 6;
}

islet_terrain_desc islet_terrain_defaults(void) {
    return (islet_terrain_desc){
        .kind = ISLET_TERRAIN_ISLAND, .size = DEFAULT_SIZE, .roughness = 0.2f};
}

/* 64 at size 128, 160 at 512 and 448 at 2048. */
static int biome_height(int size) {
    if (size <= 512)
        return size <= DEFAULT_SIZE ? 24 + size * 5 / 16 : 32 + size / 4;
    return size <= 2048 ? 64 + size * 3 / 16 : 192 + size / 8;
}

/* The other kinds have 44 at size 128 and 192 at size 1024. */
int terrain_height(const islet_terrain_desc *desc) {
    if (desc->height != 0)
        return desc->height;
    if (biome_of(desc->kind))
        return biome_height(desc->size);
    if (desc->size <= DEFAULT_SIZE)
        return 12 + desc->size / 4;
    return min_int(44 + (desc->size - DEFAULT_SIZE) * 37 / 224, 256);
}

int terrain_sea_level(const islet_terrain_desc *desc) {
    return terrain_has_ground(desc->kind) ? clamp_int(terrain_height(desc) / 6, 3, 16) : 0;
}

int terrain_roughness(const islet_terrain_desc *desc) {
    return (int)(clamp(desc->roughness, 0, 1) * 100 + 0.5f);
}

bool terrain_check(const islet_terrain_desc *desc, islet_error *error) {
    if ((unsigned)desc->kind >= TERRAIN_KINDS)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no terrain kind %d", (int)desc->kind);
    if (desc->size < ISLET_MIN_SIZE || desc->size > ISLET_MAX_SIZE)
        return fail(error, ISLET_ERROR_LIMIT, "size %d is outside the limits of %d to %d",
                    desc->size, ISLET_MIN_SIZE, ISLET_MAX_SIZE);
    int height = terrain_height(desc);
    if (height < ISLET_MIN_HEIGHT || height > ISLET_MAX_HEIGHT)
        return fail(error, ISLET_ERROR_LIMIT, "height %d is outside the limits of %d to %d", height,
                    ISLET_MIN_HEIGHT, ISLET_MAX_HEIGHT);
    if (!(desc->roughness >= 0 && desc->roughness <= 1))
        return fail(error, ISLET_ERROR_LIMIT, "roughness %g is outside the limits of 0 to 1",
                    (double)desc->roughness);
    return true;
}
