#include "terrain/generator.h"

#include "base/error.h"
#include "terrain/code.h"
#include "terrain/heights.h"
#include "terrain/plants.h"
#include "terrain/ridges.h"

#include <stdio.h>

enum { COLUMNS_PER_WORKER_STEP = 32 };

/* The heights come first; then the voxels, a column of chunks at a time. */
struct generator {
    islet_world *world;
    height_field heights;
    landscape land;
    int columns, columns_done;
    atomic_bool out_of_memory;
};

static bool start_land(generator *job, const islet_terrain_desc *desc) {
    islet_world *world = job->world;
    if (!heights_start(&job->heights, world->engine, desc))
        return false;
    job->columns = world->chunks.x * world->chunks.z;
    job->land = landscape_for(world, job->heights.values, job->heights.stride);
    if (desc->kind == ISLET_TERRAIN_RIDGES)
        ridges_set_climate(&job->land, desc);
    return true;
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
    snprintf(world->code, sizeof world->code, "%s", code_format(desc).text);
    generator *job = NEW(&engine->memory, generator);
    if (job) {
        job->world = world;
        if (desc->kind == ISLET_TERRAIN_EMPTY || start_land(job, desc))
            return job;
    }
    memory_free(job);
    islet_world_destroy(world);
    fail_memory(error, "the terrain");
    return NULL;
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
    if (job->columns > 0 && heights_progress(&job->heights) < 1) {
        heights_step(&job->heights);
        return true;
    }
    thread_pool *pool = job->world->engine->pool;
    int columns = COLUMNS_PER_WORKER_STEP * pool_size(pool);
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
    return 0.3f * heights_progress(&job->heights) +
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
    heights_free(&job->heights);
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
