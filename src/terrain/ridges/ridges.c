/* Planning an island of ridges. Roughness decides how slowly the displacement shrinks, how sharp
 * the crests are, and how high the summit stands. */
#include "terrain/ridges/ridges.h"

#include "base/hash.h"
#include "base/maths.h"

#include "terrain/salts.h"

typedef struct ridges_heights {
    terrain_shape *shape;
    ridges_plan plan;
} ridges_heights;

static float roughness_of(const islet_terrain_desc *desc) {
    return (float)terrain_roughness(desc) / 100;
}

/* The lattice is stretched over the world, so it never has more points than the world has columns.
 * A persistence far above a half would make each finer slope steeper, and end in needles. */
static bool displace_midpoints(task *work) {
    ridges_heights *self = work->context;
    const islet_terrain_desc *desc = &self->shape->desc;
    float roughness = roughness_of(desc);
    float persistence = 0.22f + 0.36f * roughness / (roughness + 0.11f);
    lattice *grid = &self->plan.midpoints;
    grid->side = 1 << highest_bit((uint64_t)desc->size);
    grid->values =
        memory_alloc(&work->engine->memory, (size_t)grid->side * (size_t)grid->side, sizeof(float));
    if (!grid->values)
        return fail_terrain_memory(work);
    return task_delegate(work, diamond_square_task(work->engine, *grid, desc->seed, persistence));
}

/* The plan has its midpoints already. */
static void finish_plan(ridges_plan *plan, const islet_terrain_desc *desc, cpu_path cpu) {
    float alpine = smoothstep(0, 0.3f, roughness_of(desc));
    uint64_t seed = hash_add(desc->seed, SALT_MIDPOINT); /* not the plain island's outline */
    island_plan *island = &plan->island;
    *island = island_outline_for(desc, seed);
    island->sample_row = KERNEL_FOR(cpu, ridges_sample_row);
    plan->crest_width = 0.3f * (1 - alpine) * (1 - alpine) + 0.02f;
    /* A world that is wide for its height gets more ranges, nearer its coast, and no flatter. */
    float breadth = (float)desc->size / (island->ceiling - island->sea_level);
    plan->range_frequency = clamp(0.28f * __builtin_sqrtf(breadth), 0.3f, 1.2f);
    plan->ample_room = 0.06f + 6 / (breadth * breadth);
    random_key character = {seed, SALT_CHARACTER, 0};
    island_set_waterline(island, random_range(character, 4, 0.36f, 0.41f));
    /* A coarse survey would miss the sharp peaks. */
    island_set_summit(island, mix(0.2f, 0.94f, alpine), min_int(desc->size, MAX_SURVEY_SIDE));
}

static bool plan_and_sample(task *work) {
    ridges_heights *self = work->context;
    finish_plan(&self->plan, &self->shape->desc, work->engine->cpu);
    return task_delegate(
        work, island_sample_task(work->engine, &self->plan.island, &self->shape->ground));
}

static void release(void *context) {
    memory_free(((ridges_heights *)context)->plan.midpoints.values);
}

task *ridges_heights_task(islet_engine *engine, terrain_shape *shape) {
    static const task_stage stages[] = {{displace_midpoints, 1}, {plan_and_sample, 3}, {0}};
    ridges_heights start = {.shape = shape};
    return task_create(engine, stages, &start, sizeof start, release);
}

void ridges_adjust_landscape(landscape *land, const islet_terrain_desc *desc) {
    float roughness = roughness_of(desc), cold = smoothstep(0.1f, 0.3f, roughness);
    float relief = (float)(land->world->size.y - land->world->sea_level);
    land->clearing = 0.4f * smoothstep(0.25f, 0.08f, roughness);
    land->snow_line -= 0.1f * cold * relief;
    land->tree_line -= 0.04f * cold * relief;
    land->cliff_slope *= 1.2f;
}
