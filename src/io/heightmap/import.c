/* The work is a list of stages. Most go through the map a few rows at a time. */
#include "io/heightmap/import.h"

#include "io/heightmap/drape.h"
#include "io/heightmap/outliers.h"
#include "io/heightmap/shelf.h"
#include "io/heightmap/voids.h"
#include "terrain/plants.h"

/* In metres, as in the Alps. Only a map that is higher all over moves them up. */
#define TREE_LINE 1900.0f
#define SNOW_LINE 2600.0f

/* So that a rough map is not all bare rock: a cliff is this many times the average step. */
#define CLIFF_IN_STEPS 2.3f

enum { COLUMNS_PER_WORKER_STEP = 32 };

struct sculptor {
    islet_engine *engine;
    note *remarks;
    raster map, resampled;
    fit_request wanted;
    histogram *tally;
    height_bin tame;
    void_filler filler;
    map_survey survey;
    height_fit fit;
    islet_world *world;
    landscape land;
    drape cloth;
    bool is_draped, has_voids;
    int stage;
    float share; /* of the stage that is done */
    row_span rows;
    atomic_bool out_of_memory;
};

static row_span next_rows(sculptor *job, int total, size_t cost) {
    job->share = rows_progress(rows_next(&job->rows, total, cost));
    return job->rows;
}

/* Moves `rows` on through the map, and gives the first. */
static int advance(sculptor *job, size_t cost) {
    return next_rows(job, job->map.depth, cost).first;
}

static size_t row_cost(const sculptor *job) {
    return (size_t)job->map.width;
}

/* ---- Mending the samples. Each stage is false when out of memory. ---- */

static bool count_heights(sculptor *job) {
    for (int z = advance(job, row_cost(job)); z < job->rows.end; z++)
        histogram_add(job->tally, raster_row(&job->map, z), job->map.width);
    return true;
}

static bool find_wild(sculptor *job) {
    job->tame = histogram_tame(job->tally);
    if (job->wanted.units == UNITS_LAYERS)
        job->tame = (height_bin){(uint32_t)job->tally->count, 0, INFINITY};
    size_t wild = job->tally->count - job->tame.count;
    if (wild > 0)
        note_add(job->remarks, "%zu wild sample%s far outside %g to %g %s levelled", wild,
                 wild == 1 ? "" : "s", (double)job->tame.low, (double)job->tame.high,
                 wild == 1 ? "was" : "were");
    job->has_voids = job->tame.count < raster_area(&job->map);
    return true;
}

static bool void_wild(sculptor *job) {
    if (job->tame.count == job->tally->count)
        return true;
    for (int z = advance(job, row_cost(job)); z < job->rows.end; z++) {
        float *row = raster_row(&job->map, z);
        for (int x = 0; x < job->map.width; x++)
            if (row[x] < job->tame.low || row[x] > job->tame.high)
                row[x] = NAN;
    }
    return true;
}

static bool resample(sculptor *job) {
    raster *to = &job->resampled;
    if (to->width == job->map.width && to->depth == job->map.depth)
        return true;
    if (!to->values && !raster_create(to, &job->engine->memory, to->width, to->depth))
        return false;
    row_span rows = next_rows(job, to->depth,
                              raster_area(&job->map) / (size_t)to->depth + 4 * (size_t)to->width);
    for (int z = rows.first; z < rows.end; z++)
        raster_resample_row(&job->map, to, z);
    if (rows.end == rows.total) {
        raster_free(&job->map);
        job->map = *to;
        to->values = NULL;
    }
    return true;
}

static bool fill_voids(sculptor *job) {
    if (!job->has_voids || raster_area(&job->map) == 1)
        return true;
    if (!job->filler.was_void && !voids_start(&job->filler, &job->engine->memory, &job->map))
        return false;
    voids_step(&job->filler);
    job->share = voids_progress(&job->filler);
    if (job->share == 1)
        voids_free(&job->filler);
    return true;
}

/* ---- From the map's units to voxels ---- */

static bool survey(sculptor *job) {
    for (int z = advance(job, row_cost(job)); z < job->rows.end; z++)
        fit_survey_row(&job->survey, &job->map, job->wanted.sea, z);
    return true;
}

/* A line `metres` up, or `usual` if that is higher. It may be above the world. */
static float line_at(const height_fit *fit, float metres, float usual) {
    double voxels = fit->pivot_height + ((double)metres - fit->pivot) * fit->above;
    return clamp((float)voxels, usual, 2 * usual + (float)fit->height);
}

static landscape climate_for(const sculptor *job) {
    landscape land = landscape_for(job->world, job->map.values, job->map.width);
    if (job->fit.sea_level == 0)
        land.beach_line = -1;
    else if (job->fit.has_coast)
        land.beach_line = (float)job->fit.sea_level;
    if (job->wanted.units == UNITS_METRES) {
        land.tree_line = line_at(&job->fit, TREE_LINE, land.tree_line);
        land.snow_line = min_float(line_at(&job->fit, SNOW_LINE, land.snow_line),
                                   land.tree_line + 0.3f * (float)job->fit.height);
    }
    double step = job->survey.rises / (double)(job->survey.steps + 1) * job->fit.above;
    land.cliff_slope = clamp(CLIFF_IN_STEPS * (float)step, land.cliff_slope, 4);
    land.clearing = 0.4f; /* dense forest would hide the relief */
    return land;
}

static bool create_world(sculptor *job) {
    job->fit = fit_choose(&job->map, &job->survey, job->wanted);
    job->world =
        world_create(job->engine, CELL(job->map.width, job->fit.height, job->map.depth), NULL);
    if (!job->world)
        return false;
    job->world->sea_level = job->fit.sea_level;
    job->land = climate_for(job);
    return !job->is_draped || drape_start(&job->cloth, job->world);
}

static bool fit_heights(sculptor *job) {
    for (int z = advance(job, 2 * row_cost(job)); z < job->rows.end; z++) {
        float *row = raster_row(&job->map, z);
        for (int x = 0; x < job->map.width; x++)
            row[x] = fit_height(&job->fit, row[x]);
        if (job->fit.shelf_depth > 0) {
            shelf_sink_row(&job->map, &job->fit, z);
            shelf_sweep_row(&job->map, &job->fit, z, 1);
        }
    }
    return true;
}

static bool finish_shelf(sculptor *job) {
    if (job->fit.shelf_depth > 0)
        for (int z = advance(job, row_cost(job)); z < job->rows.end; z++)
            shelf_sweep_row(&job->map, &job->fit, job->map.depth - 1 - z, -1);
    return true;
}

/* ---- Colours and voxels ---- */

static bool resample_colours(sculptor *job) {
    size_t cost = 2 * (image_area(&job->cloth.picture) / (size_t)job->map.depth + row_cost(job));
    if (job->is_draped)
        for (int z = advance(job, cost); z < job->rows.end; z++)
            drape_resample_row(&job->cloth, job->world, z);
    return true;
}

static bool count_colours(sculptor *job) {
    return !job->is_draped || drape_choose_spacing(&job->cloth, &job->engine->memory, job->remarks);
}

static bool index_colours(sculptor *job) {
    if (job->is_draped)
        for (int z = advance(job, 4 * row_cost(job)); z < job->rows.end; z++)
            if (!drape_index_row(&job->cloth, job->world, z, NULL))
                return false;
    return true;
}

static void fill_column(void *context, int item, int worker) {
    (void)worker;
    sculptor *job = context;
    cell at = world_chunk_position(job->world, job->rows.first + item);
    bool filled = job->is_draped ? drape_fill(&job->cloth, job->world, &job->map, at.x, at.z)
                                 : landscape_fill(&job->land, at.x, at.z) &&
                                       plants_fill(&job->land, at.x, at.z);
    if (!filled)
        job->out_of_memory = true;
}

static bool fill_columns(sculptor *job) {
    size_t cost =
        SAMPLES_PER_STEP / (size_t)(COLUMNS_PER_WORKER_STEP * jobs_thread_count(job->engine->jobs));
    row_span columns = next_rows(job, job->world->grid.x * job->world->grid.z, cost);
    parallel_for(job->engine->jobs, columns.end - columns.first, fill_column, job);
    return !job->out_of_memory;
}

static const struct {
    bool (*work)(sculptor *job);
    int done; /* the percentage of the whole job, at its end */
} stages[] = {
    {count_heights, 5},  {find_wild, 6},         {void_wild, 7},      {resample, 12},
    {fill_voids, 22},    {survey, 27},           {create_world, 28},  {fit_heights, 35},
    {finish_shelf, 39},  {resample_colours, 42}, {count_colours, 43}, {index_colours, 46},
    {fill_columns, 100},
};

/* ---- The job ---- */

static int scaled_side(int side, int longer, int size) {
    return max_int((int)((double)side * size / longer + 0.5), 1);
}

static raster footprint_for(const sculpture *plan, note *remarks) {
    int longer = max_int(plan->map.width, plan->map.depth);
    int size = plan->size ? plan->size : min_int(longer, ISLET_MAX_SIZE);
    raster result = {scaled_side(plan->map.width, longer, size),
                     scaled_side(plan->map.depth, longer, size), NULL};
    if (!plan->size && size < longer)
        note_add(remarks, "resampled from %dx%d to %dx%d, as a world is at most %d a side",
                 plan->map.width, plan->map.depth, result.width, result.depth, ISLET_MAX_SIZE);
    return result;
}

sculptor *sculptor_start(islet_engine *engine, sculpture *plan, note *remarks, islet_error *error) {
    sculptor *job = NEW(&engine->memory, sculptor);
    histogram *tally = job ? NEW(&engine->memory, histogram) : NULL;
    if (!tally) {
        memory_free(job);
        fail_memory(error, "the heightmap");
        return NULL;
    }
    *job = (sculptor){.engine = engine,
                      .remarks = remarks,
                      .map = plan->map,
                      .resampled = footprint_for(plan, remarks),
                      .wanted = plan->fit,
                      .tally = tally,
                      .cloth = {.picture = plan->colours},
                      .is_draped = plan->colours.pixels != NULL};
    *plan = (sculpture){0};
    return job;
}

bool sculptor_step(sculptor *job, islet_error *error) {
    if (job->stage == COUNT_OF(stages))
        return true;
    job->share = 1;
    if (!stages[job->stage].work(job))
        return fail_memory(error, "the terrain: try a smaller --size");
    if (job->share == 1) {
        job->stage++;
        job->share = 0;
    }
    return true;
}

float sculptor_progress(const sculptor *job) {
    if (job->stage == COUNT_OF(stages))
        return 1;
    int before = job->stage > 0 ? stages[job->stage - 1].done : 0;
    return mix((float)before, (float)stages[job->stage].done, job->share) / 101;
}

islet_world *sculptor_finish(sculptor *job) {
    if (!job)
        return NULL;
    islet_world *world = NULL;
    if (job->stage == COUNT_OF(stages)) {
        world = job->world;
        world->heights = job->map.values;
    } else {
        islet_world_destroy(job->world);
        raster_free(&job->map);
    }
    raster_free(&job->resampled);
    voids_free(&job->filler);
    drape_free(&job->cloth);
    memory_free(job->tally);
    memory_free(job);
    return world;
}
