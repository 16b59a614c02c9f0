/* The height of an island of ridges: the diamond-square lattice, folded into crests, under the
 * plain island's falloff. */
#include "terrain/ridges/ridges.h"

#include "terrain/island/shape.inl"

static floats lattice_points(const lattice *grid, ints x, ints z) {
    int wrap = grid->side - 1;
    return (floats)gather(grid->values, (z & wrap) * grid->side + (x & wrap), sizeof(float));
}

/* The lattice repeats every four units. */
static floats displaced(const lattice *grid, map_points at) {
    at = scaled(at, (float)grid->side / 4);
    ints x = vfloor_to_ints(at.x), z = vfloor_to_ints(at.z);
    floats across = at.x - to_floats(x);
    floats north = vmix(lattice_points(grid, x, z), lattice_points(grid, x + 1, z), across);
    floats south = vmix(lattice_points(grid, x, z + 1), lattice_points(grid, x + 1, z + 1), across);
    return vmix(north, south, at.z - to_floats(z));
}

/* Folds the surface where it crosses zero, into a winding crest with hollow flanks. From 0 to 1. */
static floats crest(const ridges_plan *plan, map_points at) {
    floats value = displaced(&plan->midpoints, at);
    float width = plan->crest_width;
    floats away = vsqrt(value * value + width * width) - width;
    return 1 / (1 + away * (1.6f + 2 * away));
}

/* Main ranges, with their spurs, peaks and saddles from other parts of the lattice. */
static floats ranges(const ridges_plan *plan, map_points at) {
    floats range = crest(plan, at), spurs = crest(plan, next_octave(at));
    floats swell = displaced(&plan->midpoints, (map_points){at.z + 2, 2 - at.x});
    return (0.45f * range + spurs * (0.2f + 0.35f * range)) * vclamp(1 + 0.2f * swell, 0.6f, 1.4f);
}

/* How much room there is for mountains: broad lobes carry tall ones, and islets only knolls. */
static floats room(const ridges_plan *plan, map_points bent) {
    floats sum = {0};
    for (int i = 0; i < plan->island.lobe_count; i++) {
        const land_lobe *bump = &plan->island.lobes[i];
        floats inside = vmax(1 - distance_from(bump, bent), splat(0));
        sum += bump->weight / bump->inverse_radius * inside * inside;
    }
    sum = (0.08f + vmax(sum, splat(0))) * vmax(1.1f - outwardness(bent), splat(0.15f));
    return sum / (sum + plan->ample_room);
}

/* Level behind the beach, then a steady climb. */
static floats foothills(floats risen) {
    floats inland = vmax(risen - 0.03f, splat(0));
    return inland * inland / ((inland + 0.2f) * (inland + 0.25f));
}

static floats sample(const island_plan *plan, island_layer layer, map_points at) {
    const ridges_plan *ridges = (const ridges_plan *)plan;
    coast shape = coast_at(plan, at);
    if (!any_lane(shape.shelf + shape.falloff > 0))
        return splat(0);
    map_points turned = scaled(next_octave(at), ridges->range_frequency);
    floats valleys = ranges(ridges, turned);
    floats relief = 0.55f + 0.8f * valleys, land = shape.falloff * relief;
    if (layer == LAYER_LAND)
        return land;
    floats risen = risen_from(plan, land);
    floats low = sea_bed(plan, shape.shelf * relief, land) + beach(risen);
    floats high = room(ridges, shape.bent) * foothills(risen) * (0.2f + valleys);
    return layer_from(plan, layer, low, high);
}

void KERNEL(ridges_sample_row)(const island_plan *plan, island_layer layer, int side, int z,
                               float *values) {
    for (int x = 0; x < side; x += LANES)
        store_floats(values + x, sample(plan, layer, grid_points(side, x, z)));
}
