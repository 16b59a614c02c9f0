#include "terrain/generate.h"

#include "base/error.h"
#include "terrain/arches/cliffs.h"
#include "terrain/code.h"
#include "terrain/heights.h"
#include "terrain/plants.h"
#include "terrain/prune.h"
#include "terrain/ridges/ridges.h"

#include <stdio.h>

enum { COLUMNS_PER_WORKER_STEP = 32, CARVED_COLUMNS_PER_WORKER_STEP = 2 };

/* The heights come first; then the voxels, a column of chunks at a time. Carving arches may
 * leave crumbs in the air, which go last. */
struct generator {
    islet_world *world;
    height_field heights;
    landscape land;
    stray_search strays;
    int columns, columns_done;
    atomic_bool out_of_memory;
};

static bool start_land(generator *job, const islet_terrain_desc *desc) {
    islet_world *world = job->world;
    if (!heights_start(&job->heights, world->engine, desc))
        return false;
    job->columns = world->grid.x * world->grid.z;
    job->land = landscape_for(world, job->heights.values, job->heights.stride);
    if (desc->kind == ISLET_TERRAIN_RIDGES)
        ridges_set_climate(&job->land, desc);
    if (desc->kind != ISLET_TERRAIN_ARCHES)
        return true;
    cliffs_set_climate(&job->land);
    return strays_start(&job->strays, world);
}

static void free_job(generator *job) {
    if (!job)
        return;
    strays_free(&job->strays);
    heights_free(&job->heights);
    memory_free(job);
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
    free_job(job);
    islet_world_destroy(world);
    fail_memory(error, "the terrain");
    return NULL;
}

static void fill_column(void *context, int item, int worker) {
    (void)worker;
    generator *job = context;
    cell position = world_chunk_position(job->world, job->columns_done + item);
    const arches *isle = job->heights.isle;
    if (!landscape_fill(&job->land, position.x, position.z) ||
        (isle && !cliffs_carve(isle, &job->land, position.x, position.z)) ||
        !plants_fill(&job->land, position.x, position.z))
        job->out_of_memory = true;
}

static bool fill_columns(generator *job) {
    job_queue *jobs = job->world->engine->jobs;
    int each = job->heights.isle ? CARVED_COLUMNS_PER_WORKER_STEP : COLUMNS_PER_WORKER_STEP;
    int columns = min_int(each * jobs_thread_count(jobs), job->columns - job->columns_done);
    parallel_for(jobs, columns, fill_column, job);
    if (job->out_of_memory)
        return false;
    job->columns_done += columns;
    return true;
}

bool generator_step(generator *job, islet_error *error) {
    if (job->columns > 0 && heights_progress(&job->heights) < 1) {
        heights_step(&job->heights);
        return true;
    }
    bool tidying = job->heights.isle && job->columns_done == job->columns;
    return (tidying ? strays_step(&job->strays) : fill_columns(job)) ||
           fail_memory(error, "the terrain: try a smaller size");
}

float generator_progress(const generator *job) {
    float made = job->columns_done == job->columns
                     ? 1
                     : 0.3f * heights_progress(&job->heights) +
                           0.7f * (float)job->columns_done / (float)job->columns;
    return job->heights.isle ? (7 * made + strays_progress(&job->strays)) / 8 : made;
}

islet_world *generator_finish(generator *job) {
    if (!job)
        return NULL;
    islet_world *world = job->world;
    if (generator_progress(job) < 1) {
        islet_world_destroy(world);
        world = NULL;
    }
    free_job(job);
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
