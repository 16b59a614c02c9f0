/* The voxels and materials of an island of arches, in the columns that a height cannot describe. */
#include "terrain/arches/arches.h"

#include "base/simd.h"
#include "terrain/salts.h"

/* What one column's materials depend on. */
typedef struct cliff_column {
    const uint8_t *strata; /* for each height */
    rock_profile here;
    float patch;
    float turf_line; /* what faces the sky above this is grassed */
    float sea_level;
} cliff_column;

void arches_set_climate(landscape *land, const islet_terrain_desc *desc) {
    (void)desc;
    float height = (float)land->world->size.y;
    land->tree_line = 2.5f * height;
    land->snow_line = 3 * height;
    land->cliff_slope = 1.6f;
    land->clearing = 0.12f;
    land->headroom = 8; /* costs the tallest pine its tip */
    land->beach_line = 1.1f * (float)land->world->sea_level + 0.9f;
}

/* `depth` counts the solid voxels between this one and the air above it. */
static voxel material_at(const cliff_column *column, int y, int depth) {
    float centre = (float)y + 0.5f;
    if (centre < column->here.bed && depth < 3) {
        if (depth > 0 || centre + 1 > column->sea_level)
            return MATERIAL_SAND;
        return column->patch < -0.3f ? MATERIAL_REEF : MATERIAL_WET_SAND;
    }
    if (depth < 2 && centre > column->turf_line)
        return (voxel)(depth == 0 ? landscape_grass(column->patch) : MATERIAL_SOIL);
    if (depth == 0 && centre > column->sea_level + 4 && column->patch > 0.15f)
        return MATERIAL_MOSS;
    return column->strata[y];
}

static bool carve_column(const arches *map, islet_world *world, const cliff_column *column,
                         cell at) {
    float values[ISLET_MAX_HEIGHT + MAX_LANES];
    int count = min_int((int)max_float(column->here.top, column->here.bed) + 1, world->size.y);
    arches_column(map, at.x, at.z, count, values);
    int depth = 0, x = at.x & CHUNK_MASK, z = at.z & CHUNK_MASK;
    for (at.y = count - 1; at.y >= 0; at.y--) {
        voxel value = values[at.y] > 0 ? material_at(column, at.y, depth) : AIR;
        depth = value == AIR ? 0 : depth + 1;
        chunk *part = &world->chunks[world_chunk_index(world, chunk_holding(at))];
        if (chunk_get(part, x, at.y & CHUNK_MASK, z) != value &&
            !chunk_set(part, &world->engine->memory, x, at.y & CHUNK_MASK, z, value))
            return false;
    }
    return true;
}

bool arches_carve(const void *overhangs, const landscape *land, int chunk_x, int chunk_z) {
    const arches *map = overhangs;
    const arches_plan *plan = &map->plan;
    uint8_t strata[ISLET_MAX_HEIGHT] = {0};
    float thickness = max_float(plan->cliff / 40, 1);
    for (int y = 0; y < land->world->size.y; y++)
        strata[y] = landscape_stratum(land, (int)((float)y / thickness));
    region floor = world_columns_of(land->world, chunk_x, chunk_z);
    FOR_EACH_CELL (at, floor) {
        rock_profile here = arches_profile(map, at.x, at.z);
        if (!arches_is_carved(map, here))
            continue;
        cliff_column column = {strata, here, landscape_patch(land, SALT_PATCH, at.x, at.z),
                               max_float(here.top - 1.5f - 0.5f * plan->rounding,
                                         plan->sea_level + 0.4f * plan->cliff),
                               plan->sea_level};
        if (!carve_column(map, land->world, &column, at))
            return false;
    }
    return true;
}
