/* Ridges first need their lattice, and arches their sites. Then the island is sampled by rows. */
#include "terrain/heights.h"

#include "base/simd.h"
#include "terrain/ridges/ridges.h"

enum { SAMPLES_PER_WORKER_STEP = 32768 };

static bool is_ridges(const height_field *heights) {
    return heights->desc.kind == ISLET_TERRAIN_RIDGES;
}

static bool start_groundwork(height_field *heights) {
    if (is_ridges(heights))
        return ridges_start_lattice(&heights->midpoints, &heights->engine->memory, &heights->desc);
    if (heights->desc.kind != ISLET_TERRAIN_ARCHES)
        return true;
    heights->isle = arches_create(heights->engine, &heights->desc);
    return heights->isle != NULL;
}

bool heights_start(height_field *heights, islet_engine *engine, const islet_terrain_desc *desc) {
    *heights = (height_field){
        .stride = divide_up(desc->size, MAX_LANES) * MAX_LANES, .engine = engine, .desc = *desc};
    heights->values =
        memory_alloc(&engine->memory, (size_t)heights->stride * (size_t)desc->size, sizeof(float));
    heights->surface = (relief){heights->values, desc->size, desc->size, heights->stride};
    if (heights->values && start_groundwork(heights))
        return true;
    heights_free(heights);
    return false;
}

static void sample_row(void *context, int item, int worker) {
    (void)worker;
    const height_field *heights = context;
    int z = heights->rows_done + item;
    float *row = heights->values + (size_t)z * (size_t)heights->stride;
    if (heights->isle)
        for (int x = 0; x < heights->desc.size; x++)
            row[x] = arches_height(heights->isle, x, z);
    else
        heights->plan.sample_row(&heights->plan, LAYER_HEIGHT, heights->desc.size, z, row);
}

static void sample_rows(height_field *heights, int samples) {
    const islet_terrain_desc *desc = &heights->desc;
    cpu_path cpu = heights->engine->cpu;
    if (heights->rows_done == 0 && !heights->isle)
        heights->plan = is_ridges(heights) ? ridges_plan_for(desc, &heights->midpoints, cpu)
                                           : island_plan_for(desc, cpu);
    int rows = min_int(samples / desc->size, desc->size - heights->rows_done);
    parallel_for(heights->engine->jobs, rows, sample_row, heights);
    heights->rows_done += rows;
    if (heights->rows_done == desc->size)
        lattice_free(&heights->midpoints);
}

static void survey_row(void *context, int item, int worker) {
    (void)worker;
    const height_field *heights = context;
    arches_survey_row(heights->isle, heights->rows_surveyed + item);
}

static void survey_rows(height_field *heights, int samples) {
    int side = heights->isle->side, rows = min_int(samples / side, side - heights->rows_surveyed);
    parallel_for(heights->engine->jobs, rows, survey_row, heights);
    heights->rows_surveyed += rows;
}

void heights_step(height_field *heights) {
    int samples = SAMPLES_PER_WORKER_STEP * jobs_thread_count(heights->engine->jobs);
    if (is_ridges(heights) && lattice_progress(&heights->midpoints) < 1)
        lattice_step(&heights->midpoints, heights->engine->jobs, 4 * samples);
    else if (heights->isle && heights->rows_surveyed < heights->isle->side)
        survey_rows(heights, samples / 2);
    else
        sample_rows(heights, samples);
}

float heights_progress(const height_field *heights) {
    float rows = (float)heights->rows_done / (float)heights->desc.size;
    if (heights->isle)
        return ((float)heights->rows_surveyed / (float)heights->isle->side + rows) / 2;
    return is_ridges(heights) ? (lattice_progress(&heights->midpoints) + 3 * rows) / 4 : rows;
}

field heights_field(const height_field *heights) {
    return heights->isle ? arches_field(heights->isle) : heightfield_as_field(&heights->surface);
}

void heights_free(height_field *heights) {
    lattice_free(&heights->midpoints);
    memory_free(heights->values);
    memory_free(heights->isle);
    heights->values = NULL;
    heights->isle = NULL;
}
