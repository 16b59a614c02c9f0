/* From a description to a world: first the shape of the ground, then its voxels, buildings and
 * plants, a column of chunks at a time. */
#include "base/simd.h"
#include "terrain/generator.h"
#include "terrain/settlement/settlement.h"

#include <stdio.h>

/* Columns of chunks: a few milliseconds' worth for one thread. */
enum { COLUMNS_PER_STEP = 32, BIOME_COLUMNS_PER_STEP = 12, CARVED_COLUMNS_PER_STEP = 2 };

/* ---- The shape ---- */

static bool start_heights(task *work) {
    terrain_shape *shape = *(terrain_shape **)work->context;
    int size = shape->desc.size, stride = divide_up(size, MAX_LANES) * MAX_LANES;
    float *heights =
        memory_alloc(&work->engine->memory, (size_t)stride * (size_t)size, sizeof *heights);
    if (!heights)
        return fail_terrain_memory(work);
    shape->ground = (heightfield){heights, size, size, stride};
    const terrain_generator *generator = terrain_generator_of(shape->desc.kind);
    return task_delegate(work, generator->heights_task(work->engine, shape));
}

static bool plan_settlement(task *work) {
    terrain_shape *shape = *(terrain_shape **)work->context;
    return !shape->land || shape->desc.is_uninhabited ||
           task_delegate(work, settlement_task(work->engine, shape->land, &shape->settlement));
}

task *terrain_shape_task(islet_engine *engine, terrain_shape *shape) {
    static const task_stage stages[] = {{start_heights, 9}, {plan_settlement, 1}, {0}};
    return task_create(engine, stages, &shape, sizeof(terrain_shape *), NULL);
}

void terrain_shape_free(terrain_shape *shape) {
    memory_free(shape->ground.heights);
    memory_free(shape->overhangs);
    land_destroy(shape->land);
    settlement_destroy(shape->settlement);
}

field terrain_shape_field(const terrain_shape *shape) {
    const terrain_generator *generator = terrain_generator_of(shape->desc.kind);
    return generator->carved_field ? generator->carved_field(shape->overhangs)
                                   : heightfield_as_field(&shape->ground);
}

/* ---- The world ---- */

typedef struct generation {
    terrain_shape shape;
    const terrain_generator *generator;
    landscape plain;
    islet_world *world, **result;
} generation;

static bool create_world(task *work) {
    generation *self = work->context;
    const islet_terrain_desc *desc = &self->shape.desc;
    if (!terrain_check(desc, &work->error))
        return false;
    self->generator = terrain_generator_of(desc->kind);
    self->world = world_create(work->engine, CELL(desc->size, terrain_height(desc), desc->size),
                               &work->error);
    if (!self->world)
        return false;
    self->world->seed = desc->seed;
    self->world->sea_level = terrain_sea_level(desc);
    snprintf(self->world->code, sizeof self->world->code, "%s", code_format(desc).text);
    return true;
}

static bool shape_ground(task *work) {
    generation *self = work->context;
    if (!self->generator->heights_task)
        return true;
    return task_delegate(work, terrain_shape_task(work->engine, &self->shape));
}

static bool prepare_materials(task *work) {
    generation *self = work->context;
    settlement *built = self->shape.settlement;
    if (self->shape.land)
        return ground_choose_entries(self->shape.land, self->world, &work->error) &&
               (!built || settlement_choose_entries(built, self->world, &work->error));
    self->plain = landscape_for(self->world, self->shape.ground.heights, self->shape.ground.stride);
    if (self->generator->adjust_landscape)
        self->generator->adjust_landscape(&self->plain, &self->shape.desc);
    return true;
}

static bool fill_landscape(const generation *self, cell at) {
    const terrain_generator *generator = self->generator;
    return landscape_fill(&self->plain, at.x, at.z) &&
           (!generator->carve ||
            generator->carve(self->shape.overhangs, &self->plain, at.x, at.z)) &&
           plants_fill(&self->plain, at.x, at.z);
}

static bool fill_biome(const generation *self, cell at) {
    const terrain_shape *shape = &self->shape;
    return ground_fill(shape->land, self->world, at.x, at.z) &&
           (!shape->settlement || settlement_fill(shape->settlement, self->world, at.x, at.z)) &&
           flora_fill(shape->land, self->world, at.x, at.z);
}

static bool fill_column(void *context, int column, int worker) {
    (void)worker;
    const generation *self = context;
    cell at = world_chunk_position(self->world, column);
    bool filled = self->shape.land ? fill_biome(self, at) : fill_landscape(self, at);
    world_compact_column(self->world, at.x, at.z);
    return filled;
}

static bool fill_columns(task *work) {
    const generation *self = work->context;
    if (!self->generator->heights_task)
        return true;
    int per_thread = self->generator->carve ? CARVED_COLUMNS_PER_STEP
                     : self->shape.land     ? BIOME_COLUMNS_PER_STEP
                                            : COLUMNS_PER_STEP;
    return task_parallel_batch(work, world_column_count(self->world), per_thread, fill_column) ||
           fail_terrain_memory(work);
}

/* Carving may leave crumbs in the air. */
static bool prune(task *work) {
    const generation *self = work->context;
    return !self->generator->carve || task_delegate(work, prune_floating_task(self->world));
}

static bool hand_over(task *work) {
    generation *self = work->context;
    *self->result = self->world;
    self->world = NULL;
    return true;
}

static void release(void *context) {
    generation *self = context;
    terrain_shape_free(&self->shape);
    islet_world_destroy(self->world);
}

task *islet_generate_task(islet_engine *engine, const islet_terrain_desc *desc,
                          islet_world **made) {
    static const task_stage stages[] = {{create_world, 0},
                                        {shape_ground, 28},
                                        {prepare_materials, 0},
                                        {fill_columns, 64},
                                        {prune, 8},
                                        {hand_over, 0},
                                        {0}};
    generation start = {.shape.desc = *desc, .result = made};
    return task_create(engine, stages, &start, sizeof start, release);
}

islet_world *islet_terrain_generate(islet_engine *engine, const islet_terrain_desc *desc,
                                    islet_error *error) {
    islet_world *world = NULL;
    task_finish_with(islet_generate_task(engine, desc, &world), &desc->progress, error);
    return world;
}
