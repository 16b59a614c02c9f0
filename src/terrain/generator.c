#include "terrain/generator.h"

#include "base/error.h"
#include "base/simd.h"
#include "terrain/island.h"
#include "terrain/plants.h"

enum { DEFAULT_SIZE = 128, COLUMNS_PER_WORKER_STEP = 32 };

/* The heights come first, row by row; then the voxels, a column of chunks at a time. */
struct generator {
    islet_world *world;
    island_plan plan;
    float *heights;
    landscape land;
    int rows, rows_done;
    int columns, columns_done;
    atomic_bool out_of_memory;
};

islet_terrain_desc islet_terrain_defaults(void) {
    return (islet_terrain_desc){.kind = ISLET_TERRAIN_ISLAND, .size = DEFAULT_SIZE};
}

/* 44 at size 128 and 192 at size 1024. */
int terrain_height(const islet_terrain_desc *desc) {
    if (desc->height != 0)
        return desc->height;
    if (desc->size <= DEFAULT_SIZE)
        return 12 + desc->size / 4;
    return min_int(44 + (desc->size - DEFAULT_SIZE) * 37 / 224, 256);
}

int terrain_sea_level(const islet_terrain_desc *desc) {
    return desc->kind == ISLET_TERRAIN_EMPTY ? 0 : clamp_int(terrain_height(desc) / 6, 3, 16);
}

bool terrain_check(const islet_terrain_desc *desc, islet_error *error) {
    if (desc->kind != ISLET_TERRAIN_ISLAND && desc->kind != ISLET_TERRAIN_EMPTY)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no terrain kind %d", (int)desc->kind);
    if (desc->size < ISLET_MIN_SIZE || desc->size > ISLET_MAX_SIZE)
        return fail(error, ISLET_ERROR_LIMIT, "size %d is outside the limits of %d to %d",
                    desc->size, ISLET_MIN_SIZE, ISLET_MAX_SIZE);
    int height = terrain_height(desc);
    if (height < ISLET_MIN_HEIGHT || height > ISLET_MAX_HEIGHT)
        return fail(error, ISLET_ERROR_LIMIT, "height %d is outside the limits of %d to %d", height,
                    ISLET_MIN_HEIGHT, ISLET_MAX_HEIGHT);
    return true;
}

static bool plan_island(generator *job) {
    islet_world *world = job->world;
    int stride = divide_up(world->size.x, MAX_LANES) * MAX_LANES;
    job->rows = world->size.z;
    job->columns = world->chunks.x * world->chunks.z;
    job->plan = island_plan_for(world->seed, world->size.x, world->size.y, world->sea_level,
                                world->engine->cpu);
    job->heights =
        memory_take(&world->engine->memory, (size_t)stride * (size_t)job->rows, sizeof(float));
    job->land = landscape_for(world, job->heights, stride);
    return job->heights != NULL;
}

generator *generator_start(islet_engine *engine, const islet_terrain_desc *desc,
                           islet_error *error) {
    if (!terrain_check(desc, error))
        return NULL;
    islet_world *world =
        world_create(engine, CELL(desc->size, terrain_height(desc), desc->size), error);
    if (!world)
        return NULL;
    world->seed = desc->seed;
    world->sea_level = terrain_sea_level(desc);
    generator *job = NEW(&engine->memory, generator);
    if (job) {
        job->world = world;
        if (desc->kind == ISLET_TERRAIN_EMPTY || plan_island(job))
            return job;
    }
    memory_free(job);
    islet_world_destroy(world);
    fail_memory(error, "the terrain");
    return NULL;
}

static void sample_row(void *context, int item, int worker) {
    (void)worker;
    generator *job = context;
    int z = job->rows_done + item;
    float *row = job->heights + (size_t)z * (size_t)job->land.stride;
    island_sampler *sample = KERNEL_FOR(job->world->engine->cpu, island_sample_row);
    sample(&job->plan, LAYER_HEIGHT, job->world->size.x, z, row);
}

static void fill_column(void *context, int item, int worker) {
    (void)worker;
    generator *job = context;
    cell position = world_chunk_position(job->world, job->columns_done + item);
    if (!landscape_fill(&job->land, position.x, position.z) ||
        !plants_fill(&job->land, position.x, position.z))
        job->out_of_memory = true;
}

bool generator_step(generator *job, islet_error *error) {
    thread_pool *pool = job->world->engine->pool;
    int columns = COLUMNS_PER_WORKER_STEP * pool_size(pool);
    if (job->rows_done < job->rows) {
        int rows = columns * CHUNK_SIDE * CHUNK_SIDE / job->world->size.x;
        rows = min_int(rows, job->rows - job->rows_done);
        pool_for(pool, rows, sample_row, job);
        job->rows_done += rows;
        return true;
    }
    columns = min_int(columns, job->columns - job->columns_done);
    pool_for(pool, columns, fill_column, job);
    if (job->out_of_memory)
        return fail_memory(error, "the terrain: try a smaller size");
    job->columns_done += columns;
    return true;
}

float generator_progress(const generator *job) {
    if (job->columns_done == job->columns)
        return 1;
    return 0.3f * (float)job->rows_done / (float)job->rows +
           0.7f * (float)job->columns_done / (float)job->columns;
}

islet_world *generator_finish(generator *job) {
    if (!job)
        return NULL;
    islet_world *world = job->world;
    if (generator_progress(job) < 1) {
        islet_world_destroy(world);
        world = NULL;
    }
    memory_free(job->heights);
    memory_free(job);
    return world;
}

islet_world *islet_terrain_generate(islet_engine *engine, const islet_terrain_desc *desc,
                                    islet_error *error) {
    generator *job = generator_start(engine, desc, error);
    bool working = job != NULL;
    while (working && generator_progress(job) < 1)
        working = generator_step(job, error);
    return generator_finish(job);
}
