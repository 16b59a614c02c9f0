/* The parts of an island's shape that its samplers share: the falloff, the shore and the ceiling.
 */
#pragma once

#include "terrain/island/island.h"
#include "terrain/noise.inl"

/* The centres of cells from `x` on, in row `z` of a `side` x `side` grid over the world. */
static inline map_points grid_points(int side, int x, int z) {
    float step = 2 / (float)side;
    return (map_points){(to_floats(lane_numbers() + x) + 0.5f) * step - 1,
                        splat(((float)z + 0.5f) * step - 1)};
}

/* Squared, in the lobe's radii. */
static inline floats distance_from(const land_lobe *bump, map_points at) {
    floats x = (at.x - bump->x) * bump->inverse_radius;
    floats z = (at.z - bump->z) * bump->inverse_radius;
    return x * x + z * z;
}

/* `spread` scales each lobe's area. */
static inline floats sum_of_lobes(const island_plan *plan, map_points at, float spread) {
    floats sum = {0};
    for (const land_lobe *bump = plan->lobes; bump < plan->lobes + plan->lobe_count; bump++) {
        floats inside = vmax(1 - distance_from(bump, at) * (1 / spread), splat(0));
        sum += bump->weight * inside * inside;
    }
    sum = vmax(sum, splat(0));
    return sum / (sum + 0.8f);
}

static inline map_points warped(const island_plan *plan, map_points at) {
    map_points coarse = scaled(at, 2.3f);
    int octaves = plan->octaves - 2;
    return (map_points){at.x + plan->warp * fractal_noise(plan->keys.warp_x, coarse, octaves, 0.5f),
                        at.z +
                            plan->warp * fractal_noise(plan->keys.warp_z, coarse, octaves, 0.5f)};
}

/* From 0 in the middle of the world to 1 at its sides, in rounded squares. */
static inline floats outwardness(map_points at) {
    floats x2 = at.x * at.x, z2 = at.z * at.z;
    return vsqrt(vsqrt(x2 * x2 + z2 * z2));
}

typedef struct coast {
    map_points bent;
    floats falloff, shelf; /* of the land, and of the wider shallows: both 0 at the world's sides */
} coast;

ALWAYS_INLINE coast coast_at(const island_plan *plan, map_points at) {
    map_points bent = warped(plan, at);
    floats outward = outwardness(at);
    return (coast){bent, sum_of_lobes(plan, bent, 1) * vsmoothstep(0.95f, 0.6f, outward),
                   sum_of_lobes(plan, bent, 1.9f) * vsmoothstep(1, 0.76f, outward)};
}

/* From 0 in deep water up to the sea's level: a wide shelf of shallows, and the foot of the land.
 */
static inline floats sea_bed(const island_plan *plan, floats shelf, floats land) {
    floats share = vmin(land / plan->shore, splat(1));
    return plan->sea_level *
           vmix(0.66f * vsmoothstep(0, 0.42f, shelf), splat(1), share * vsqrt(share));
}

/* From 0 at the waterline to 1 on the highest land. */
static inline floats risen_from(const island_plan *plan, floats land) {
    return vmax((land - plan->shore) * plan->inland, splat(0));
}

static inline floats beach(floats risen) {
    return 1.7f * vmin(risen * 3.5f, splat(1));
}

/* Bends the last few voxels over, so that a peak too high is blunted and not cut flat. */
static inline floats under_ceiling(floats height, float ceiling) {
    float knee = 0.92f * ceiling, room = ceiling - knee;
    floats over = vmax(height - knee, splat(0));
    return height - over + room * over / (over + room);
}

static inline floats layer_from(const island_plan *plan, island_layer layer, floats low,
                                floats high) {
    if (layer != LAYER_HEIGHT)
        return layer == LAYER_LOWLANDS ? low : high;
    return under_ceiling(low + plan->mountain_height * high, plan->ceiling);
}
