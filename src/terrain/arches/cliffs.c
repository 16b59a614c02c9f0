/* The voxels and materials of an island of arches, in the columns that a height cannot describe. */
#include "terrain/arches/arches.h"

#include "terrain/salts.h"

enum { COVER_DEPTH = 3 }; /* beneath this many voxels there is only bare rock */

/* What one column's materials depend on. */
typedef struct cliff_column {
    float bed;
    float patch;
    float turf_line; /* what faces the sky above this is grassed */
    float sea_level;
} cliff_column;

void arches_adjust_landscape(landscape *land, const islet_terrain_desc *desc) {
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
static voxel material_at(const cliff_column *column, int y, int depth, voxel rock) {
    float centre = (float)y + 0.5f;
    if (centre < column->bed && depth < COVER_DEPTH) {
        if (depth > 0 || centre + 1 > column->sea_level)
            return MATERIAL_SAND;
        return column->patch < -0.3f ? MATERIAL_REEF : MATERIAL_WET_SAND;
    }
    if (depth < 2 && centre > column->turf_line)
        return (voxel)(depth == 0 ? landscape_grass(column->patch) : MATERIAL_SOIL);
    if (depth == 0 && centre > column->sea_level + 4 && column->patch > 0.15f)
        return MATERIAL_MOSS;
    return rock;
}

/* One row of a chunk's columns. */
typedef struct cliff_slice {
    cliff_column columns[CHUNK_SIDE];
    uint32_t carved;                                /* the others are left as they are */
    int height;                                     /* all is air from here up */
    uint32_t solid[ISLET_MAX_HEIGHT + COVER_DEPTH]; /* for each layer */
} cliff_slice;

static void sample_slice(cliff_slice *slice, const arches *map, const landscape *land, cell first) {
    const arches_plan *plan = &map->plan;
    rock_profile profiles[CHUNK_SIDE];
    slice->carved = 0;
    slice->height = 0;
    for (int i = 0, x = first.x; i < CHUNK_SIDE; i++, x++) {
        rock_profile here = profiles[i] = arches_profile(map, x, first.z);
        if (x >= land->world->size.x || !arches_is_carved(map, here))
            continue;
        slice->carved |= 1u << i;
        slice->height = max_int(slice->height, (int)max_float(here.top, here.bed) + 1);
        slice->columns[i] = (cliff_column){here.bed, landscape_patch(land, SALT_PATCH, x, first.z),
                                           max_float(here.top - 1.5f - 0.5f * plan->rounding,
                                                     plan->sea_level + 0.4f * plan->cliff),
                                           plan->sea_level};
    }
    if (slice->carved == 0)
        return;
    slice->height = min_int(slice->height, land->world->size.y);
    slice_sampler *sample = KERNEL_FOR(map->cpu, arches_sample_slice);
    sample(plan, profiles, first.x, first.z, slice->height, slice->solid);
    for (int i = 0; i < COVER_DEPTH; i++)
        slice->solid[slice->height + i] = 0;
}

/* `first` is the row's first voxel. */
static bool carve_row(islet_world *world, const cliff_slice *slice, cell first, voxel rock) {
    allocator *memory = &world->engine->memory;
    chunk *part = &world->chunks[world_chunk_index(world, chunk_holding(first))];
    int y = first.y & CHUNK_MASK, z = first.z & CHUNK_MASK;
    const uint32_t *solid = &slice->solid[first.y];
    uint32_t left = solid[0] & slice->carved;
    uint32_t removed = chunk_row(part, y, z) & slice->carved & ~left;
    if (removed != 0 && !chunk_set_row(part, memory, y, z, removed, AIR))
        return false;
    for (int depth = 0; depth < COVER_DEPTH; depth++) {
        FOR_EACH_BIT (x, left & ~solid[depth + 1])
            if (!chunk_set(part, memory, x, y, z,
                           material_at(&slice->columns[x], first.y, depth, rock)))
                return false;
        left &= solid[depth + 1];
    }
    return left == 0 || chunk_set_row(part, memory, y, z, left, rock);
}

bool arches_carve(const void *overhangs, const landscape *land, int chunk_x, int chunk_z) {
    const arches *map = overhangs;
    islet_world *world = land->world;
    uint8_t strata[ISLET_MAX_HEIGHT] = {0};
    float thickness = max_float(map->plan.cliff / 40, 1);
    for (int y = 0; y < world->size.y; y++)
        strata[y] = landscape_stratum(land, (int)((float)y / thickness));
    region floor = world_columns_of(world, chunk_x, chunk_z);
    for (int z = floor.min.z; z < floor.max.z; z++) {
        cliff_slice slice;
        sample_slice(&slice, map, land, CELL(floor.min.x, 0, z));
        for (int y = 0; y < slice.height; y++)
            if (!carve_row(world, &slice, CELL(floor.min.x, y, z), strata[y]))
                return false;
    }
    return true;
}
