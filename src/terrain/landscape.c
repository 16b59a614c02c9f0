/* Chooses each column's materials from its height and slope. */
#include "terrain/landscape.h"

#include "base/hash.h"
#include "base/simd.h"
#include "terrain/salts.h"

landscape landscape_for(islet_world *world, const float *heights, int stride) {
    float sea = (float)world->sea_level, relief = (float)world->size.y - sea;
    float side = (float)max_int(world->size.x, world->size.z);
    return (landscape){
        .world = world,
        .heights = heights,
        .stride = stride,
        .beach_line = sea + 1.1f + 0.008f * relief,
        .tree_line = sea + 0.47f * relief,
        .snow_line = sea + 0.6f * relief,
        .cliff_slope = clamp(0.5f + 3.4f * relief / side, 0.7f, 3),
        .headroom = PLANT_HEIGHT,
        .patch_size = 1.3f * __builtin_sqrtf(side),
    };
}

/* One point needs one lane, so the widest vectors would only cost time. */
float landscape_patch(const landscape *land, uint32_t salt, int x, int z) {
    float patches[MAX_LANES];
    patch_sampler *sample =
        KERNEL_FOR(min_int((int)land->world->engine->cpu, CPU_AVX2), sample_patches);
    sample(land, salt, CELL(x, 0, z), 1, patches);
    return patches[0];
}

static float height_at(const landscape *land, int x, int z) {
    x = clamp_int(x, 0, land->world->size.x - 1);
    z = clamp_int(z, 0, land->world->size.z - 1);
    return land->heights[(size_t)z * (size_t)land->stride + (size_t)x];
}

static float slope_at(const landscape *land, int x, int z) {
    float east = height_at(land, x + 1, z) - height_at(land, x - 1, z);
    float south = height_at(land, x, z + 1) - height_at(land, x, z - 1);
    return __builtin_sqrtf(east * east + south * south) / 2;
}

material landscape_grass(float patch) {
    return patch > 0.22f ? MATERIAL_MEADOW : patch < -0.28f ? MATERIAL_MOSS : MATERIAL_GRASS;
}

column_layers landscape_ground(const landscape *land, int x, int z, float patch) {
    float height = height_at(land, x, z);
    int top = clamp_int((int)(height + 0.5f), 0, land->world->size.y);
    if (top == 0)
        return (column_layers){0};
    float slope = slope_at(land, x, z);
    float steepness = slope / land->cliff_slope;
    float altitude = height + patch * 0.25f * (land->snow_line - land->tree_line + 8);
    int cliff_depth = 2 + (int)(2 * slope);
    if (altitude > land->snow_line && steepness < 2.2f)
        return (column_layers){top, MATERIAL_SNOW, MATERIAL_SNOW, .depth = 1};
    float thin_soil = smoothstep(land->tree_line * 0.85f, land->snow_line, altitude);
    if (steepness > 1 - thin_soil)
        return (column_layers){top, MATERIAL_STONE, MATERIAL_STONE, .depth = cliff_depth};
    if (top < land->world->sea_level)
        return (column_layers){top, patch < -0.3f ? MATERIAL_REEF : MATERIAL_WET_SAND,
                               MATERIAL_SAND, .depth = 2};
    if (height < land->beach_line + 0.5f * patch)
        return (column_layers){top, MATERIAL_SAND, MATERIAL_SAND, .depth = 2};
    return (column_layers){top, (uint8_t)landscape_grass(patch), MATERIAL_SOIL, .depth = 2};
}

static void choose_row_materials(const landscape *land, chunk_ground *area, cell origin, int z) {
    float patch[CHUNK_SIDE];
    patch_sampler *sample = KERNEL_FOR(land->world->engine->cpu, sample_patches);
    sample(land, SALT_PATCH, cell_add(origin, CELL(0, 0, z)), CHUNK_SIDE, patch);
    for (int x = 0; x < CHUNK_SIDE; x++) {
        cell at = cell_add(origin, CELL(x, 0, z));
        column_layers column = {0};
        if (region_holds(world_region(land->world), at))
            column = landscape_ground(land, at.x, at.z, patch[x]);
        chunk_ground_set(area, x, z, column);
    }
}

uint8_t landscape_stratum(const landscape *land, int y) {
    static const uint8_t kinds[] = {MATERIAL_STONE, MATERIAL_SLATE, MATERIAL_STONE, MATERIAL_CHALK};
    return kinds[hash_at(land->world->seed, SALT_PATCH, 1, y / 2) % COUNT_OF(kinds)];
}

bool landscape_fill(const landscape *land, int chunk_x, int chunk_z) {
    chunk_ground area = {.lowest_bedrock = ISLET_MAX_HEIGHT, .bedrock_entry = MATERIAL_STONE};
    for (int z = 0; z < CHUNK_SIDE; z++)
        choose_row_materials(land, &area, chunk_region(CELL(chunk_x, 0, chunk_z)).min, z);
    for (int y = max_int(area.lowest_bedrock, 0); y < area.highest_top; y++)
        area.strata[y] = landscape_stratum(land, y);
    return chunk_ground_fill(&area, land->world, chunk_x, chunk_z);
}
