/* Ridges first need their lattice. Then the island is planned, and sampled row by row. */
#include "terrain/heights.h"

#include "base/simd.h"
#include "terrain/description.h"
#include "terrain/ridges.h"

enum { SAMPLES_PER_WORKER_STEP = 32768 };

static bool is_ridges(const height_field *field) {
    return field->desc.kind == ISLET_TERRAIN_RIDGES;
}

bool heights_start(height_field *field, islet_engine *engine, const islet_terrain_desc *desc) {
    *field = (height_field){
        .stride = divide_up(desc->size, MAX_LANES) * MAX_LANES, .engine = engine, .desc = *desc};
    field->values =
        memory_take(&engine->memory, (size_t)field->stride * (size_t)desc->size, sizeof(float));
    if (field->values &&
        (!is_ridges(field) || ridges_start_lattice(&field->midpoints, &engine->memory, desc)))
        return true;
    heights_free(field);
    return false;
}

static void sample_row(void *context, int item, int worker) {
    (void)worker;
    const height_field *field = context;
    int z = field->rows_done + item;
    float *row = field->values + (size_t)z * (size_t)field->stride;
    field->plan.sample_row(&field->plan, LAYER_HEIGHT, field->desc.size, z, row);
}

static void sample_rows(height_field *field, int samples) {
    const islet_terrain_desc *desc = &field->desc;
    cpu_path cpu = field->engine->cpu;
    if (field->rows_done == 0)
        field->plan = is_ridges(field) ? ridges_plan_for(desc, &field->midpoints, cpu)
                                       : island_plan_for(desc, cpu);
    int rows = min_int(samples / desc->size, desc->size - field->rows_done);
    pool_for(field->engine->pool, rows, sample_row, field);
    field->rows_done += rows;
    if (field->rows_done == desc->size)
        lattice_free(&field->midpoints);
}

void heights_step(height_field *field) {
    int samples = SAMPLES_PER_WORKER_STEP * pool_size(field->engine->pool);
    if (is_ridges(field) && lattice_progress(&field->midpoints) < 1)
        lattice_step(&field->midpoints, field->engine->pool, 4 * samples);
    else
        sample_rows(field, samples);
}

float heights_progress(const height_field *field) {
    float rows = (float)field->rows_done / (float)field->desc.size;
    return is_ridges(field) ? (lattice_progress(&field->midpoints) + 3 * rows) / 4 : rows;
}

void heights_free(height_field *field) {
    lattice_free(&field->midpoints);
    memory_free(field->values);
    field->values = NULL;
}
