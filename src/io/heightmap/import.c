/* Importing a heightmap: levels its outliers, resamples it, fills its voids, scales it to voxels,
 * and builds the world. Most stages go through the map a few rows at a time. */
#include "io/heightmap/import.h"

#include "io/heightmap/drape.h"
#include "terrain/landscape.h"

/* In metres, as in the Alps. Only a map that is higher all over moves them up. */
#define TREE_LINE 1900.0f
#define SNOW_LINE 2600.0f
/* So that a rough map is not all bare rock: a cliff is this many times the average step. */
#define CLIFF_IN_STEPS 2.3f

enum { COLUMNS_PER_STEP = 32 }; /* of chunks: a few milliseconds' worth for one thread */

typedef struct heightmap_import {
    load_result *result;
    raster map, resampled;
    fit_request wanted;
    histogram heights;
    height_bin inliers;
    bool has_voids, is_draped;
    map_survey survey;
    height_fit fit;
    islet_world *world;
    landscape land;
    drape colours;
} heightmap_import;

static bool fail_import_memory(task *work) {
    return fail_memory(&work->error, "the terrain: try a smaller `size`");
}

/* The map's next rows, for work that costs as much as `passes` plain passes. */
static item_range next_rows(task *work, size_t passes) {
    const raster *map = &((heightmap_import *)work->context)->map;
    return raster_next_batch(work, map->depth, passes * (size_t)map->width);
}

/* ---- Repairing the samples ---- */

static bool count_heights(task *work) {
    heightmap_import *self = work->context;
    item_range rows = next_rows(work, 1);
    for (int z = rows.first; z < rows.end; z++)
        histogram_add(&self->heights, raster_row(&self->map, z), self->map.width);
    return true;
}

static bool find_outliers(task *work) {
    heightmap_import *self = work->context;
    self->inliers = histogram_inliers(&self->heights);
    if (self->wanted.units == UNITS_LAYERS)
        self->inliers = (height_bin){(uint32_t)self->heights.count, 0, INFINITY};
    size_t outliers = self->heights.count - self->inliers.count;
    if (outliers > 0)
        note_add(&self->result->note, "%zu wild sample%s far outside %g to %g %s levelled",
                 outliers, outliers == 1 ? "" : "s", (double)self->inliers.low,
                 (double)self->inliers.high, outliers == 1 ? "was" : "were");
    self->has_voids = self->inliers.count < raster_area(&self->map);
    return true;
}

static bool void_outliers(task *work) {
    const heightmap_import *self = work->context;
    if (self->inliers.count == self->heights.count)
        return true;
    item_range rows = next_rows(work, 1);
    for (int z = rows.first; z < rows.end; z++) {
        float *row = raster_row(&self->map, z);
        for (int x = 0; x < self->map.width; x++)
            if (row[x] < self->inliers.low || row[x] > self->inliers.high)
                row[x] = NAN;
    }
    return true;
}

static bool resample(task *work) {
    heightmap_import *self = work->context;
    raster *to = &self->resampled;
    if (to->width == self->map.width && to->depth == self->map.depth)
        return true;
    if (!to->values && !raster_create(to, &work->engine->memory, to->width, to->depth))
        return fail_import_memory(work);
    size_t cost = raster_area(&self->map) / (size_t)to->depth + 4 * (size_t)to->width;
    item_range rows = raster_next_batch(work, to->depth, cost);
    for (int z = rows.first; z < rows.end; z++)
        raster_resample_row(&self->map, to, z);
    if (rows.end == to->depth) {
        raster_free(&self->map);
        self->map = *to;
        to->values = NULL;
    }
    return true;
}

static bool fill_voids(task *work) {
    const heightmap_import *self = work->context;
    if (!self->has_voids || raster_area(&self->map) == 1)
        return true;
    return task_delegate(work, fill_voids_task(work->engine, &self->map));
}

/* ---- From the map's units to voxels ---- */

static bool survey(task *work) {
    heightmap_import *self = work->context;
    item_range rows = next_rows(work, 1);
    for (int z = rows.first; z < rows.end; z++)
        fit_survey_row(&self->survey, &self->map, self->wanted.sea, z);
    return true;
}

/* A line `metres` up, or `usual` if that is higher. It may be above the world. */
static float line_at(const height_fit *fit, float metres, float usual) {
    double voxels = fit->pivot_height + ((double)metres - fit->pivot) * fit->above;
    return clamp((float)voxels, usual, 2 * usual + (float)fit->height);
}

static landscape climate_for(const heightmap_import *self) {
    landscape land = landscape_for(self->world, self->map.values, self->map.width);
    if (self->fit.sea_level == 0)
        land.beach_line = -1;
    else if (self->fit.has_coast)
        land.beach_line = (float)self->fit.sea_level;
    if (self->wanted.units == UNITS_METRES) {
        land.tree_line = line_at(&self->fit, TREE_LINE, land.tree_line);
        land.snow_line = min_float(line_at(&self->fit, SNOW_LINE, land.snow_line),
                                   land.tree_line + 0.3f * (float)self->fit.height);
    }
    double step = self->survey.rises / (double)(self->survey.steps + 1) * self->fit.above;
    land.cliff_slope = clamp(CLIFF_IN_STEPS * (float)step, land.cliff_slope, 4);
    land.clearing = 0.4f; /* dense forest would hide the relief */
    return land;
}

static bool create_world(task *work) {
    heightmap_import *self = work->context;
    self->fit = fit_choose(&self->map, &self->survey, self->wanted);
    self->world =
        world_create(work->engine, CELL(self->map.width, self->fit.height, self->map.depth), NULL);
    if (!self->world || (self->is_draped && !drape_start(&self->colours, self->world)))
        return fail_import_memory(work);
    self->world->sea_level = self->fit.sea_level;
    self->land = climate_for(self);
    return true;
}

static bool fit_heights(task *work) {
    const heightmap_import *self = work->context;
    item_range rows = next_rows(work, 2);
    for (int z = rows.first; z < rows.end; z++) {
        float *row = raster_row(&self->map, z);
        for (int x = 0; x < self->map.width; x++)
            row[x] = fit_height(&self->fit, row[x]);
        if (self->fit.shelf_depth > 0) {
            shelf_sink_row(&self->map, &self->fit, z);
            shelf_sweep_row(&self->map, &self->fit, z, 1);
        }
    }
    return true;
}

static bool finish_shelf(task *work) {
    const heightmap_import *self = work->context;
    if (self->fit.shelf_depth == 0)
        return true;
    item_range rows = next_rows(work, 1);
    for (int z = rows.first; z < rows.end; z++)
        shelf_sweep_row(&self->map, &self->fit, self->map.depth - 1 - z, -1);
    return true;
}

/* ---- Colours and voxels ---- */

static bool resample_colours(task *work) {
    heightmap_import *self = work->context;
    if (!self->is_draped)
        return true;
    size_t pixels_per_column = image_area(&self->colours.picture) / raster_area(&self->map);
    item_range rows = next_rows(work, 2 * (pixels_per_column + 1));
    for (int z = rows.first; z < rows.end; z++)
        drape_resample_row(&self->colours, self->world, z);
    return true;
}

static bool count_colours(task *work) {
    heightmap_import *self = work->context;
    if (!self->is_draped)
        return true;
    return drape_choose_spacing(&self->colours, &work->engine->memory, &self->result->note) ||
           fail_import_memory(work);
}

static bool index_colours(task *work) {
    heightmap_import *self = work->context;
    if (!self->is_draped)
        return true;
    item_range rows = next_rows(work, 4);
    for (int z = rows.first; z < rows.end; z++)
        if (!drape_index_row(&self->colours, self->world, z, NULL))
            return fail_import_memory(work);
    return true;
}

static bool fill_column(void *context, int column, int worker) {
    (void)worker;
    const heightmap_import *self = context;
    cell at = world_chunk_position(self->world, column);
    bool filled = self->is_draped ? drape_fill(&self->colours, self->world, &self->map, at.x, at.z)
                                  : landscape_fill(&self->land, at.x, at.z) &&
                                        plants_fill(&self->land, at.x, at.z);
    world_compact_column(self->world, at.x, at.z);
    return filled;
}

static bool fill_columns(task *work) {
    const heightmap_import *self = work->context;
    return task_parallel_batch(work, world_column_count(self->world), COLUMNS_PER_STEP,
                               fill_column) ||
           fail_import_memory(work);
}

/* The world keeps the heights, to make its smooth surface from. */
static bool hand_over(task *work) {
    heightmap_import *self = work->context;
    self->world->heights = self->map.values;
    self->map.values = NULL;
    self->result->world = self->world;
    self->world = NULL;
    return true;
}

/* ---- The task ---- */

static int scaled_side(int side, int longer, int size) {
    return max_int((int)((double)side * size / longer + 0.5), 1);
}

/* The world's width and depth, as a raster with no values yet. */
static raster resampled_size(const heightmap_source *source, note *remarks) {
    const raster *map = &source->map;
    int longer = max_int(map->width, map->depth);
    int size = source->size ? source->size : min_int(longer, ISLET_MAX_SIZE);
    raster result = {scaled_side(map->width, longer, size), scaled_side(map->depth, longer, size),
                     NULL};
    if (!source->size && size < longer)
        note_add(remarks, "resampled from %dx%d to %dx%d, as a world is at most %d a side",
                 map->width, map->depth, result.width, result.depth, ISLET_MAX_SIZE);
    return result;
}

static void release(void *context) {
    heightmap_import *self = context;
    islet_world_destroy(self->world);
    raster_free(&self->map);
    raster_free(&self->resampled);
    drape_free(&self->colours);
}

task *heightmap_import_task(islet_engine *engine, heightmap_source *source, load_result *result) {
    static const task_stage stages[] = {
        {count_heights, 5},    {find_outliers, 1}, {void_outliers, 1},
        {resample, 5},         {fill_voids, 10},   {survey, 5},
        {create_world, 1},     {fit_heights, 7},   {finish_shelf, 4},
        {resample_colours, 3}, {count_colours, 1}, {index_colours, 3},
        {fill_columns, 54},    {hand_over, 0},     {0}};
    task *work = task_create(engine, stages, NULL, sizeof(heightmap_import), release);
    if (!work)
        return NULL;
    heightmap_import *self = work->context;
    self->result = result;
    self->map = source->map;
    self->resampled = resampled_size(source, &result->note);
    self->wanted = source->fit;
    self->colours.picture = source->colours;
    self->is_draped = source->colours.pixels != NULL;
    *source = (heightmap_source){0};
    return work;
}
