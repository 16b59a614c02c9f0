/* The task that takes a biome and a seed through the stages that shape the ground. */
#include "terrain/biome/land.h"

#include "terrain/generator.h"

/* Erosion wants cells of about four voxels: on finer ones a small island turns to spikes. */
enum { VOXELS_PER_CELL = 4, MIN_CELLS = 48, COARSEST_SIDE = 16, RELAXATIONS = 6 };

/* Above the summit, for trees and roofs. */
enum { HEADROOM = 14 };

typedef struct land_work {
    islet_terrain_desc desc;
    heightfield ground;
    land **result;
    int halvings; /* of the grid that is being eroded */
    int relaxations;
} land_work;

void land_destroy(land *self) {
    if (!self)
        return;
    const grid *grids[] = {&self->coast,  &self->uplift, &self->rise,
                           &self->cliffs, &self->reef,   &self->moisture};
    for (int i = 0; i < COUNT_OF(grids); i++)
        memory_free(grids[i]->values);
    drainage_free(&self->flow);
    memory_free(self->covers);
    memory_free(self);
}

static land *land_of(const task *work) {
    return *((const land_work *)work->context)->result;
}

static void choose_character(land *self) {
    const biome *kind = self->biome;
    random_key key = land_chance(self, SALT_BIOME, (int)kind->kind);
    int schemes = 1;
    while (schemes < MAX_SCHEMES && kind->schemes[schemes].snow_line > 0)
        schemes++;
    self->scheme = &kind->schemes[(int)random_range(key, 0, 0, (float)schemes)];
    float room = (float)(self->height - self->sea_level);
    room -= min_float(HEADROOM, room / 3);
    float root = sqrtf((float)self->size / 128);
    self->scale = root * sqrtf(sqrtf(root));
    self->crowd = max_float((float)self->size / 128 / self->scale, 1);
    self->summit = room * random_within(key, 1, kind->summit);
    self->hillslope = self->scale * random_within(key, 2, kind->hillslope);
    self->cliff_height =
        min_float(kind->cliff_height * room, 40 * kind->cliff_height * self->scale);
    if (kind->terraces.high > 0)
        self->terrace_height =
            self->summit / (random_within(key, 3, kind->terraces) * sqrtf(self->crowd));
    self->woods = random_within(key, 4, kind->woods);
    float luck = random_range(key, 5, 0, 1);
    self->surprise = luck < 0.07f   ? SURPRISE_GIANT_TREE
                     : luck < 0.14f ? SURPRISE_ROUND_POOL
                                    : SURPRISE_NONE;
}

static bool start(task *work) {
    land_work *job = work->context;
    allocator *memory = &work->engine->memory;
    land *self = *job->result = NEW(memory, land);
    if (!self)
        return fail_terrain_memory(work);
    int size = job->desc.size, side = clamp_int(size / VOXELS_PER_CELL, MIN_CELLS, MAX_GRID_SIDE);
    uint64_t seed = hash_add(job->desc.seed, job->desc.kind);
    *self = (land){memory,
                   work->engine->cpu,
                   biome_of(job->desc.kind),
                   .seed = seed,
                   .key = (uint32_t)seed,
                   .size = size,
                   .height = terrain_height(&job->desc),
                   .sea_level = terrain_sea_level(&job->desc),
                   .ground = job->ground};
    choose_character(self);
    while (side >> (job->halvings + 1) >= COARSEST_SIDE)
        job->halvings++;
    self->covers = NEW_ARRAY(memory, uint8_t, size * size);
    if (!self->covers || !grid_init(&self->coast, memory, side, size) ||
        !grid_init(&self->uplift, memory, side, size) ||
        !grid_init(&self->cliffs, memory, side, size) ||
        !grid_init(&self->reef, memory, side, size) ||
        !grid_init(&self->moisture, memory, side, size))
        return fail_terrain_memory(work);
    outline_draw(self);
    return true;
}

/* ---- Erosion ---- */

/* Starts a finer grid from the last, or the first from the distance to the sea. */
static bool refine(land *self, int side) {
    grid finer;
    if (!grid_init(&finer, self->memory, side, self->size))
        return false;
    for (int i = 0; i < grid_area(&finer); i++) {
        point at = grid_point(&finer, i);
        float inland = grid_sample(&self->coast, at);
        if (inland <= 0)
            continue;
        float start = self->rise.values ? grid_sample(&self->rise, at) : 0.2f * inland;
        finer.values[i] = start + finer.spacing * grid_sample(&self->uplift, at) *
                                      hash_between(lattice_hash(self->key, i, side), 0.01f, 0.4f);
    }
    memory_free(self->rise.values);
    self->rise = finer;
    return true;
}

/* A coarse grid finds the great valleys in a few relaxations, and each finer one adds branches. */
static bool erode(task *work) {
    land_work *job = work->context;
    land *self = land_of(work);
    if ((job->relaxations == 0 && !refine(self, self->coast.side >> job->halvings)) ||
        !drainage_find(&self->flow, self->memory, &self->rise, self->key))
        return fail_terrain_memory(work);
    drainage_erode(&self->flow, &self->rise, &self->uplift, self->hillslope);
    job->relaxations++;
    if (job->halvings == 0 && job->relaxations == RELAXATIONS)
        return true;
    if (job->relaxations == RELAXATIONS) {
        job->relaxations = 0;
        job->halvings--;
    }
    task_continue(work, (float)(RELAXATIONS + 3 * job->relaxations) /
                            (float)(4 * RELAXATIONS << 2 * job->halvings));
    return true;
}

static bool drown(task *work) {
    outline_drown(land_of(work));
    return true;
}

/* ---- The columns ---- */

static bool sample_row(void *context, int z, int worker) {
    (void)worker;
    relief_sample_row(*((land_work *)context)->result, z);
    return true;
}

static bool seal_row(void *context, int z, int worker) {
    (void)worker;
    water_seal_row(*((land_work *)context)->result, z);
    return true;
}

static bool sample_relief(task *work) {
    int size = land_of(work)->size;
    return task_parallel_batch(work, size, HEIGHTS_PER_STEP / size, sample_row);
}

/* Finds `flow` for the heights as they now are. It leaves them in `rise`, from the sea's level. */
static bool find_flow(land *self) {
    for (int i = 0; i < grid_area(&self->rise); i++) {
        point at = grid_point(&self->rise, i);
        self->rise.values[i] =
            land_height_near(self, (int)at.x, (int)at.z) - (float)self->sea_level;
    }
    return drainage_find(&self->flow, self->memory, &self->rise, self->key);
}

static bool add_landforms(task *work) {
    land *self = land_of(work);
    if (!find_flow(self))
        return fail_terrain_memory(work);
    landforms_add(self);
    water_add_lakes(self);
    return true;
}

static bool add_rivers(task *work) {
    return (find_flow(land_of(work)) && water_add_rivers(land_of(work))) ||
           fail_terrain_memory(work);
}

static bool seal_banks(task *work) {
    int size = land_of(work)->size;
    return task_parallel_batch(work, size, 8 * HEIGHTS_PER_STEP / size, seal_row);
}

task *land_task(islet_engine *engine, const islet_terrain_desc *desc, heightfield ground,
                land **result) {
    static const task_stage stages[] = {
        {start, 8},         {erode, 30},     {drown, 5},      {sample_relief, 40},
        {add_landforms, 7}, {add_rivers, 7}, {seal_banks, 3}, {0}};
    land_work job = {*desc, ground, .result = result};
    return task_create(engine, stages, &job, sizeof job, NULL);
}
