/* The plain island's height: fractal noise under the outline's falloff, with beaches, sea cliffs,
 * and ridged noise where the mountains stand. */
#include "terrain/island/island.h"

#include "terrain/island/shape.inl"

/* Cones that flare at the foot. */
static floats peaks(const island_plan *plan, map_points at) {
    floats highest = {0};
    for (const land_lobe *peak = plan->peaks; peak < plan->peaks + plan->peak_count; peak++) {
        floats inside = vmax(1 - vsqrt(distance_from(peak, at)), splat(0));
        highest = vmax(highest, peak->weight * inside * (0.35f + 0.65f * inside));
    }
    return highest;
}

static floats lowlands(const island_plan *plan, map_points at, floats risen) {
    floats rocky = value_noise(plan->keys.cliff, scaled(at, 2.6f)) + plan->cliffiness;
    floats cliff = vsmoothstep(0.2f, 0.65f, rocky) * vsmoothstep(0.02f, 0.1f, risen);
    floats hills = plan->hill_height * risen * vsmoothstep(0.12f, 0.75f, risen);
    return beach(risen) + hills + plan->cliff_height * cliff;
}

static floats mountains(const island_plan *plan, map_points bent, floats risen) {
    floats mask = 0.16f * fractal_noise(plan->keys.mountain_mask, scaled(bent, 2), 2, 0.5f) +
                  peaks(plan, bent);
    floats ridges = ridged_noise(plan->keys.ridge, scaled(bent, 3.1f), plan->octaves - 1);
    return vmax(mask, splat(0)) * vsmoothstep(0.05f, 0.62f, risen) * (0.55f + ridges);
}

static floats sample(const island_plan *plan, island_layer layer, map_points at) {
    coast shape = coast_at(plan, at);
    if (!any_lane(shape.shelf + shape.falloff > 0))
        return splat(0);
    floats base = fractal_noise(plan->keys.base, scaled(at, 3.3f), plan->octaves, 0.52f);
    floats relief = vmax(1 + 0.5f * base, splat(0)), land = shape.falloff * relief;
    if (layer == LAYER_LAND)
        return land;
    floats risen = risen_from(plan, land);
    floats low = sea_bed(plan, shape.shelf * relief, land), high = {0};
    if (any_lane(risen > 0)) {
        low += lowlands(plan, at, risen);
        high = shape.falloff * mountains(plan, shape.bent, risen);
    }
    return layer_from(plan, layer, low, high);
}

void KERNEL(island_sample_row)(const island_plan *plan, island_layer layer, int side, int z,
                               float *values) {
    for (int x = 0; x < side; x += LANES)
        store_floats(values + x, sample(plan, layer, grid_points(side, x, z)));
}
