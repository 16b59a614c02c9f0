#include "terrain/island.h"

#include "terrain/noise.h"

/* Squared, in the lobe's radii. */
static floats distance_from(const lobe *bump, places at) {
    floats x = (at.x - bump->x) * bump->inverse_radius;
    floats z = (at.z - bump->z) * bump->inverse_radius;
    return x * x + z * z;
}

/* `spread` scales each lobe's area. */
static floats outline(const island_plan *plan, places at, float spread) {
    floats sum = {0};
    for (const lobe *bump = plan->lobes; bump < plan->lobes + plan->lobe_count; bump++) {
        floats inside = vmax(1 - distance_from(bump, at) * (1 / spread), splat(0));
        sum += bump->weight * inside * inside;
    }
    sum = vmax(sum, splat(0));
    return sum / (sum + 0.8f);
}

/* Cones that flare at the foot. */
static floats peaks(const island_plan *plan, places at) {
    floats highest = {0};
    for (const lobe *peak = plan->peaks; peak < plan->peaks + plan->peak_count; peak++) {
        floats inside = vmax(1 - vsqrt(distance_from(peak, at)), splat(0));
        highest = vmax(highest, peak->weight * inside * (0.35f + 0.65f * inside));
    }
    return highest;
}

static places warped(const island_plan *plan, places at) {
    places coarse = scaled(at, 2.3f);
    int octaves = plan->octaves - 2;
    return (places){at.x + plan->warp * fractal_noise(plan->keys.warp_x, coarse, octaves, 0.5f),
                    at.z + plan->warp * fractal_noise(plan->keys.warp_z, coarse, octaves, 0.5f)};
}

/* From 0 in the middle of the world to 1 at its sides, in rounded squares. */
static floats outwardness(places at) {
    floats x2 = at.x * at.x, z2 = at.z * at.z;
    return vsqrt(vsqrt(x2 * x2 + z2 * z2));
}

/* From 0 in deep water to 1 at the waterline: a wide shelf of shallows, and the foot of the land.
 */
static floats sea_bed(floats shelf, floats land_share) {
    return vmix(0.66f * vsmoothstep(0, 0.42f, shelf), splat(1), land_share * vsqrt(land_share));
}

/* `risen` is from 0 at the waterline to 1 on the highest land. */
static floats lowlands(const island_plan *plan, places at, floats risen) {
    floats coast = value_noise(plan->keys.cliff, scaled(at, 2.6f)) + plan->cliffiness;
    floats cliff = vsmoothstep(0.2f, 0.65f, coast) * vsmoothstep(0.02f, 0.1f, risen);
    floats beach = 1.7f * vmin(risen * 3.5f, splat(1));
    floats hills = plan->hill_height * risen * vsmoothstep(0.12f, 0.75f, risen);
    return beach + hills + plan->cliff_height * cliff;
}

static floats mountains(const island_plan *plan, places bent, floats risen) {
    floats mask = 0.16f * fractal_noise(plan->keys.mountain_mask, scaled(bent, 2), 2, 0.5f) +
                  peaks(plan, bent);
    floats ridges = ridged_noise(plan->keys.ridge, scaled(bent, 3.1f), plan->octaves - 1);
    return vmax(mask, splat(0)) * vsmoothstep(0.05f, 0.62f, risen) * (0.55f + ridges);
}

/* Bends the last few voxels over, so that a peak too high is blunted and not cut flat. */
static floats under_ceiling(floats height, float ceiling) {
    float knee = 0.92f * ceiling, room = ceiling - knee;
    floats over = vmax(height - knee, splat(0));
    return height - over + room * over / (over + room);
}

static floats sample(const island_plan *plan, island_layer layer, places at) {
    places bent = warped(plan, at);
    floats outward = outwardness(at);
    floats shelf = outline(plan, bent, 1.9f) * vsmoothstep(1, 0.76f, outward);
    floats falloff = outline(plan, bent, 1) * vsmoothstep(0.95f, 0.6f, outward);
    if (!any_lane(shelf + falloff > 0))
        return splat(0);
    floats base = fractal_noise(plan->keys.base, scaled(at, 3.3f), plan->octaves, 0.52f);
    floats relief = vmax(1 + 0.5f * base, splat(0)), land = falloff * relief;
    if (layer == LAYER_LAND)
        return land;
    floats risen = vmax((land - plan->shore) * plan->inland, splat(0));
    floats low = plan->sea_level * sea_bed(shelf * relief, vmin(land / plan->shore, splat(1)));
    floats high = {0};
    if (any_lane(risen > 0)) {
        low += lowlands(plan, at, risen);
        high = falloff * mountains(plan, bent, risen);
    }
    if (layer != LAYER_HEIGHT)
        return layer == LAYER_LOWLANDS ? low : high;
    return under_ceiling(low + plan->mountain_height * high, plan->ceiling);
}

void KERNEL(island_sample_row)(const island_plan *plan, island_layer layer, int side, int z,
                               float *values) {
    float step = 2 / (float)side;
    for (int x = 0; x < side; x += LANES) {
        places at = {(to_floats(lane_numbers() + x) + 0.5f) * step - 1,
                     splat(((float)z + 0.5f) * step - 1)};
        store_floats(values + x, sample(plan, layer, at));
    }
}
