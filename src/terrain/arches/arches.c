/* The field of an island of arches, interpolated from a grid of profiles. Only columns near a wall
 * or a tunnel are sampled in three dimensions. */
#include "terrain/arches/arches.h"

#include "base/simd.h"
#include "terrain/heightfield.h"

enum { MAX_SIDE = 1024 };

/* Plain columns take their materials from their neighbours' heights, so none may be near a wall. */
static const float WALL_MARGIN = 3;

ALWAYS_INLINE rock_profile profile_between(rock_profile a, rock_profile b, float share) {
    return (rock_profile){mix(a.top, b.top, share), mix(a.bed, b.bed, share),
                          mix(a.inland, b.inland, share), mix(a.undercut, b.undercut, share),
                          mix(a.vault, b.vault, share)};
}

ALWAYS_INLINE rock_profile profile_along(const arches *map, lerp_index x, int z) {
    const rock_profile *row = map->profiles + (size_t)z * (size_t)map->side;
    return profile_between(row[x.before], row[x.after], x.share);
}

static rock_profile profile_at(const arches *map, float east, float south) {
    float scale = (float)map->side / map->plan.size;
    lerp_index x = lerp_index_at(east * scale, map->side),
               z = lerp_index_at(south * scale, map->side);
    return profile_between(profile_along(map, x, z.before), profile_along(map, x, z.after),
                           z.share);
}

rock_profile arches_profile(const arches *map, int x, int z) {
    if (map->plan.size == (float)map->side && max_int(x, z) < map->side && min_int(x, z) >= 0)
        return map->profiles[z * map->side + x];
    return profile_at(map, (float)x + 0.5f, (float)z + 0.5f);
}

/* The rock's field is never above this. */
static float most_rock(const arches_plan *plan, rock_profile here) {
    return here.inland + plan->crag;
}

/* Walls and tunnels leave the field as the top made it, wherever that is below this. */
static float untouched_depth(const arches_plan *plan, rock_profile here) {
    float nearest = min_float(here.inland - here.undercut, -here.vault * arches_vault_scale(plan));
    return nearest - plan->crag - 1.25f * plan->rounding;
}

bool arches_is_carved(const arches *map, rock_profile here) {
    return most_rock(&map->plan, here) > -WALL_MARGIN &&
           untouched_depth(&map->plan, here) < WALL_MARGIN;
}

static float arches_at(const void *context, const float point[3]) {
    const arches *map = context;
    rock_profile here = profile_at(map, point[0], point[2]);
    float in_bed = here.bed - point[1], below_top = here.top - point[1];
    if (in_bed > most_rock(&map->plan, here))
        return in_bed;
    if (below_top < untouched_depth(&map->plan, here))
        return max_float(below_top, in_bed);
    /* One point needs one lane, so the widest vectors would only cost time. */
    point_sampler *sample = KERNEL_FOR(min_int((int)map->cpu, CPU_AVX2), arches_sample_point);
    return sample(&map->plan, &here, point);
}

/* The number of voxels with their centres below a height. */
static int voxels_below(float height) {
    return -floor_to_int(0.5f - height);
}

static float highest_at(const arches *map, rock_profile here) {
    return most_rock(&map->plan, here) > 0 ? max_float(here.top, here.bed) : here.bed;
}

/* Heights are rounded to voxels elsewhere, and must come to the same number of them. */
static float off_centre(float height) {
    float voxels = (float)voxels_below(height);
    return clamp(height, voxels - 0.49f, voxels + 0.49f);
}

/* The height of the ground that plants may stand on; 0 for none. */
static float arches_height(const arches *map, int x, int z) {
    rock_profile here = arches_profile(map, x, z);
    float highest = highest_at(map, here);
    const float lid[3] = {(float)x + 0.5f, (float)voxels_below(highest) - 0.5f, (float)z + 0.5f};
    if (!arches_is_carved(map, here) || arches_at(map, lid) > 0)
        return off_centre(highest);
    return 0;
}

static uint64_t arches_row(const void *context, cell first, int count) {
    const arches *map = context;
    const float point[3] = {(float)first.x + 0.5f, (float)first.y + 0.5f, (float)first.z + 0.5f};
    rock_profile profiles[CHUNK_SIDE + 1];
    uint64_t plain = 0;
    bool carved = false;
    for (int i = 0; i < count; i++) {
        profiles[i] = arches_profile(map, first.x + i, first.z);
        bool below = point[1] < highest_at(map, profiles[i]);
        plain |= (uint64_t)below << i;
        carved |= below && point[1] >= profiles[i].bed && arches_is_carved(map, profiles[i]);
    }
    if (!carved)
        return plain;
    float values[CHUNK_SIDE + MAX_LANES];
    KERNEL_FOR(map->cpu, arches_sample_east)(&map->plan, profiles, point, count, values);
    return bits_above_zero(values, count);
}

static coverage arches_coverage(const void *context, region voxels) {
    const arches *map = context;
    float lowest = map->plan.ceiling, highest = 0;
    for (int z = voxels.min.z; z < voxels.max.z; z++)
        for (int x = voxels.min.x; x < voxels.max.x; x++) {
            rock_profile here = arches_profile(map, x, z);
            float height = highest_at(map, here);
            lowest = min_float(lowest, arches_is_carved(map, here) ? here.bed : height);
            highest = max_float(highest, height);
        }
    return coverage_between(voxels, voxels_below(lowest), voxels_below(highest));
}

field arches_field(const void *overhangs) {
    return (field){overhangs, arches_at, arches_row, arches_coverage, NULL};
}

/* ---- The task, whose context is a pointer to the shape ---- */

static bool make_plan(task *work) {
    terrain_shape *shape = *(terrain_shape **)work->context;
    int side = min_int(shape->desc.size, MAX_SIDE);
    arches *map = memory_alloc(&work->engine->memory, 1,
                               sizeof *map + (size_t)side * (size_t)side * sizeof(rock_profile));
    if (!map)
        return fail_terrain_memory(work);
    arches_plan_for(&map->plan, &shape->desc);
    map->cpu = work->engine->cpu;
    map->side = side;
    shape->overhangs = map;
    return true;
}

static bool sample_profile_row(void *context, int z, int worker) {
    (void)worker;
    arches *map = (*(terrain_shape **)context)->overhangs;
    rock_profile *row = map->profiles + (size_t)z * (size_t)map->side;
    KERNEL_FOR(map->cpu, arches_sample_profiles)(&map->plan, map->side, z, row);
    return true;
}

static bool sample_profiles(task *work) {
    const arches *map = (*(terrain_shape **)work->context)->overhangs;
    return task_parallel_batch(work, map->side, HEIGHTS_PER_STEP / 2 / map->side,
                               sample_profile_row);
}

static bool sample_height_row(void *context, int z, int worker) {
    (void)worker;
    const terrain_shape *shape = *(terrain_shape **)context;
    float *row = heightfield_row(&shape->ground, z);
    for (int x = 0; x < shape->ground.width; x++)
        row[x] = arches_height(shape->overhangs, x, z);
    return true;
}

static bool sample_heights(task *work) {
    int size = (*(terrain_shape **)work->context)->desc.size;
    return task_parallel_batch(work, size, HEIGHTS_PER_STEP / size, sample_height_row);
}

task *arches_heights_task(islet_engine *engine, terrain_shape *shape) {
    static const task_stage stages[] = {
        {make_plan, 0}, {sample_profiles, 1}, {sample_heights, 1}, {0}};
    return task_create(engine, stages, &shape, sizeof(terrain_shape *), NULL);
}
