/* What roughness decides: how slowly the displacement shrinks, how sharp the crests are, and how
 * high the summit stands. */
#include "terrain/ridges/ridges.h"

#include "base/hash.h"
#include "base/maths.h"
#include "terrain/description.h"
#include "terrain/salts.h"

static float roughness_of(const islet_terrain_desc *desc) {
    return (float)terrain_roughness(desc) / 100;
}

/* The lattice is stretched over the world, so it never has more points than the world has columns.
 * A persistence far above a half would make each finer slope steeper, and end in needles. */
bool ridges_start_lattice(lattice *grid, allocator *memory, const islet_terrain_desc *desc) {
    float roughness = roughness_of(desc);
    float persistence = 0.22f + 0.36f * roughness / (roughness + 0.11f);
    return lattice_start(grid, memory, desc->seed, 1 << highest_bit((uint64_t)desc->size),
                         persistence);
}

island_plan ridges_plan_for(const islet_terrain_desc *desc, const lattice *grid, cpu_path cpu) {
    float alpine = smoothstep(0, 0.3f, roughness_of(desc));
    uint64_t seed = hash_add(desc->seed, SALT_MIDPOINT); /* not the plain island's outline */
    island_plan plan = island_outline_for(desc, seed);
    plan.sample_row = KERNEL_FOR(cpu, ridges_sample_row);
    plan.midpoints = grid;
    plan.crest_width = 0.3f * (1 - alpine) * (1 - alpine) + 0.02f;
    /* A world that is wide for its height gets more ranges, nearer its coast, with the same slopes.
     */
    float breadth = (float)desc->size / (plan.ceiling - plan.sea_level);
    plan.range_frequency = clamp(0.28f * __builtin_sqrtf(breadth), 0.3f, 1.2f);
    plan.ample_room = 0.06f + 6 / (breadth * breadth);
    island_set_waterline(&plan,
                         random_range((random_key){seed, SALT_CHARACTER, 0}, 4, 0.36f, 0.41f));
    /* A coarse survey would miss the sharp peaks. */
    island_set_summit(&plan, mix(0.2f, 0.94f, alpine), min_int(desc->size, MAX_SURVEY_SIDE));
    return plan;
}

void ridges_set_climate(landscape *land, const islet_terrain_desc *desc) {
    float roughness = roughness_of(desc), cold = smoothstep(0.1f, 0.3f, roughness);
    float relief = (float)(land->world->size.y - land->world->sea_level);
    land->clearing = 0.4f * smoothstep(0.25f, 0.08f, roughness);
    land->snow_line -= 0.1f * cold * relief;
    land->tree_line -= 0.04f * cold * relief;
    land->cliff_slope *= 1.2f;
}
