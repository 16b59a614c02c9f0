#include "terrain/arches/arches.h"

#include "base/simd.h"
#include "terrain/heightfield.h"

enum { MAX_SIDE = 1024 };

/* Plain columns take their materials from their neighbours' heights, so none may be near a wall. */
static const float WALL_MARGIN = 3;

arches *arches_create(islet_engine *engine, const islet_terrain_desc *desc) {
    int side = min_int(desc->size, MAX_SIDE);
    arches *isle =
        memory_alloc(&engine->memory, 1, sizeof *isle + (size_t)side * (size_t)side * sizeof(site));
    if (!isle)
        return NULL;
    arches_plan_for(&isle->plan, desc);
    isle->cpu = engine->cpu;
    isle->side = side;
    return isle;
}

void arches_survey_row(arches *isle, int z) {
    site *row = isle->sites + (size_t)z * (size_t)isle->side;
    KERNEL_FOR(isle->cpu, arches_sample_sites)(&isle->plan, isle->side, z, row);
}

ALWAYS_INLINE site site_between(site a, site b, float share) {
    return (site){mix(a.top, b.top, share), mix(a.bed, b.bed, share),
                  mix(a.inland, b.inland, share), mix(a.undercut, b.undercut, share),
                  mix(a.vault, b.vault, share)};
}

ALWAYS_INLINE site site_along(const arches *isle, lerp_index x, int z) {
    const site *row = isle->sites + (size_t)z * (size_t)isle->side;
    return site_between(row[x.before], row[x.after], x.share);
}

static site site_at(const arches *isle, float east, float south) {
    float scale = (float)isle->side / isle->plan.size;
    lerp_index x = lerp_index_at(east * scale, isle->side),
               z = lerp_index_at(south * scale, isle->side);
    return site_between(site_along(isle, x, z.before), site_along(isle, x, z.after), z.share);
}

site arches_site(const arches *isle, int x, int z) {
    if (isle->plan.size == (float)isle->side && max_int(x, z) < isle->side && min_int(x, z) >= 0)
        return isle->sites[z * isle->side + x];
    return site_at(isle, (float)x + 0.5f, (float)z + 0.5f);
}

/* The rock's field is never above this. */
static float most_rock(const arches_plan *plan, site here) {
    return here.inland + plan->crag;
}

/* Walls and tunnels leave the field as the top made it, wherever that is below this. */
static float untouched_depth(const arches_plan *plan, site here) {
    float nearest = min_float(here.inland - here.undercut, -here.vault * arches_vault_scale(plan));
    return nearest - plan->crag - 1.25f * plan->rounding;
}

bool arches_is_carved(const arches *isle, site here) {
    return most_rock(&isle->plan, here) > -WALL_MARGIN &&
           untouched_depth(&isle->plan, here) < WALL_MARGIN;
}

static float arches_at(const void *context, const float point[3]) {
    const arches *isle = context;
    site here = site_at(isle, point[0], point[2]);
    float in_bed = here.bed - point[1], below_top = here.top - point[1], values[MAX_LANES];
    if (in_bed > most_rock(&isle->plan, here))
        return in_bed;
    if (below_top < untouched_depth(&isle->plan, here))
        return max_float(below_top, in_bed);
    /* One point needs one lane, so the widest vectors would only cost time. */
    rock_sampler *sample = KERNEL_FOR(min_int((int)isle->cpu, CPU_AVX2), arches_sample_up);
    sample(&isle->plan, &here, point, 1, values);
    return values[0];
}

/* The number of voxels with their centres below a height. */
static int voxels_below(float height) {
    return -floor_to_int(0.5f - height);
}

static float highest_at(const arches *isle, site here) {
    return most_rock(&isle->plan, here) > 0 ? max_float(here.top, here.bed) : here.bed;
}

/* Heights are rounded to voxels elsewhere, and must come to the same number of them. */
static float off_centre(float height) {
    float voxels = (float)voxels_below(height);
    return clamp(height, voxels - 0.49f, voxels + 0.49f);
}

float arches_height(const arches *isle, int x, int z) {
    site here = arches_site(isle, x, z);
    float highest = highest_at(isle, here);
    const float lid[3] = {(float)x + 0.5f, (float)voxels_below(highest) - 0.5f, (float)z + 0.5f};
    if (!arches_is_carved(isle, here) || arches_at(isle, lid) > 0)
        return off_centre(highest);
    return 0;
}

void arches_column(const arches *isle, int x, int z, int count, float *values) {
    site here = arches_site(isle, x, z);
    const float first[3] = {(float)x + 0.5f, 0.5f, (float)z + 0.5f};
    KERNEL_FOR(isle->cpu, arches_sample_up)(&isle->plan, &here, first, count, values);
}

static uint64_t arches_row(const void *context, cell first, int count) {
    const arches *isle = context;
    const float point[3] = {(float)first.x + 0.5f, (float)first.y + 0.5f, (float)first.z + 0.5f};
    site sites[CHUNK_SIDE + 1];
    uint64_t plain = 0;
    bool carved = false;
    for (int i = 0; i < count; i++) {
        sites[i] = arches_site(isle, first.x + i, first.z);
        bool below = point[1] < highest_at(isle, sites[i]);
        plain |= (uint64_t)below << i;
        carved |= below && point[1] >= sites[i].bed && arches_is_carved(isle, sites[i]);
    }
    if (!carved)
        return plain;
    float values[CHUNK_SIDE + MAX_LANES];
    KERNEL_FOR(isle->cpu, arches_sample_east)(&isle->plan, sites, point, count, values);
    return bits_above_zero(values, count);
}

static cover arches_cover(const void *context, region voxels) {
    const arches *isle = context;
    float lowest = isle->plan.ceiling, highest = 0;
    for (int z = voxels.min.z; z < voxels.max.z; z++)
        for (int x = voxels.min.x; x < voxels.max.x; x++) {
            site here = arches_site(isle, x, z);
            float height = highest_at(isle, here);
            lowest = min_float(lowest, arches_is_carved(isle, here) ? here.bed : height);
            highest = max_float(highest, height);
        }
    return cover_between(voxels, voxels_below(lowest), voxels_below(highest));
}

field arches_field(const arches *isle) {
    return (field){isle, arches_at, arches_row, arches_cover, NULL};
}
