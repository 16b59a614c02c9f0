/* Importing a heightmap: finds its outline, fills its voids, enlarges it, scales it to voxels,
 * and builds the world. Most stages go through the map a few rows at a time. */
#include "io/heightmap/import.h"

#include "io/heightmap/drape.h"
#include "io/heightmap/outline.h"
#include "terrain/landscape.h"

/* In metres, as in the Alps. Only a map that is higher all over moves them up. */
#define TREE_LINE 1900.0f
#define SNOW_LINE 2600.0f
/* So that a rough map is not all bare rock: a cliff is this many times the average step. */
#define CLIFF_IN_STEPS 2.3f

enum { COLUMNS_PER_STEP = 32 }; /* of chunks: a few milliseconds' worth for one thread */

/* What the voids outside the land become. */
typedef enum surroundings {
    SURROUNDED_BY_NOTHING,
    SURROUNDED_IN_PART, /* by the sea where the land is low, and else by nothing */
    SURROUNDED_BY_SEA,
} surroundings;

typedef struct heightmap_import {
    load_result *result;
    raster map, resampled;
    const islet_load_desc *desc;
    fit_request wanted;
    elevation heights;
    outline border;
    surroundings outside;
    bool is_draped;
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

/* In metres, a coast is within a few of the sea, or more where the land is high and its samples are
 * large. With no units, it is near the bottom of the range. */
static bool find_outline(task *work) {
    heightmap_import *self = work->context;
    float low = (float)self->heights.min, range = (float)self->heights.max - low;
    self->border.wanted = self->desc->voids;
    self->border.foot = low + 0.15f * range;
    self->border.low_ground = isnan(self->wanted.sea) ? self->border.foot
                              : self->wanted.units == UNITS_METRES
                                  ? self->wanted.sea + clamp(0.05f * range, 5, 50)
                                  : self->wanted.sea + 0.05f * range;
    return task_delegate(work, outline_task(work->engine, &self->map, &self->border));
}

/* It has wide voids on every side, and slopes down to them, to not far above the sea. A country is
 * cut out tightly, and its border climbs hills. */
static bool looks_like_island(const heightmap_import *self) {
    const outline *border = &self->border;
    double rise = self->heights.min - (double)self->wanted.sea;
    return !border->land_reaches_rim && 5 * border->outside >= raster_area(&self->map) &&
           10 * border->foot_shore >= 9 * border->shore &&
           rise <= (self->heights.max - self->heights.min) / 3;
}

static surroundings guess_surroundings(const heightmap_import *self) {
    size_t shore = self->border.shore, low = self->border.low_shore;
    if (self->border.wanted != ISLET_VOIDS_AUTO)
        return self->border.wanted == ISLET_VOIDS_SEA ? SURROUNDED_BY_SEA : SURROUNDED_BY_NOTHING;
    if (isnan(self->wanted.sea))
        return 2 * low >= shore ? SURROUNDED_BY_SEA : SURROUNDED_BY_NOTHING;
    if (3 * low >= 2 * shore || looks_like_island(self))
        return SURROUNDED_BY_SEA;
    return 20 * low >= shore ? SURROUNDED_IN_PART : SURROUNDED_BY_NOTHING;
}

/* A map with no units gets a sea just under its lowest land. */
static void choose_surroundings(heightmap_import *self) {
    static const char *const meanings[] = {
        "left empty", "sea where the land is low, and else left empty", "taken for the sea"};
    self->outside = guess_surroundings(self);
    if (self->border.wanted == ISLET_VOIDS_AUTO)
        note_add(&self->result->note,
                 "the voids round the land are %s (`voids` sea, empty or fill overrides that)",
                 meanings[self->outside]);
    if (self->outside == SURROUNDED_BY_NOTHING)
        return;
    float low = (float)self->heights.min, range = (float)self->heights.max - low;
    if (isnan(self->wanted.sea))
        self->wanted.sea = nextafterf(low - range / 1000, -INFINITY);
    self->wanted.sea_is_certain = true;
}

static bool fill_voids(task *work) {
    heightmap_import *self = work->context;
    const outline *border = &self->border;
    if (border->outside > 0)
        choose_surroundings(self);
    if (border->holes > 0 && border->wanted == ISLET_VOIDS_AUTO)
        note_add(&self->result->note, "voids within the land are filled (`voids` overrides that)");
    if (border->outside + border->holes + border->outliers == 0 || raster_area(&self->map) == 1)
        return true;
    return task_delegate(work, fill_voids_task(work->engine, &self->map));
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

/* The voids have been filled from the shore, so their heights tell which lie off low ground. */
static bool flood_outside(task *work) {
    const heightmap_import *self = work->context;
    if (self->outside == SURROUNDED_BY_NOTHING)
        return true;
    item_range rows = next_rows(work, 2);
    for (int z = rows.first; z < rows.end; z++) {
        float *row = raster_row(&self->map, z);
        for (int x = 0; x < self->map.width; x++)
            if (outline_excludes(&self->border, &self->map, x, z) &&
                (self->outside == SURROUNDED_BY_SEA ||
                 row[x] <= 2 * self->border.low_ground - self->wanted.sea))
                row[x] = self->wanted.sea;
    }
    return true;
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

static void report_scale(const heightmap_import *self) {
    elevation *found = &self->result->elevation;
    if (self->wanted.units != UNITS_METRES || found->metres_per_voxel == 0)
        return;
    found->exaggeration = self->fit.above * found->metres_per_voxel;
    if (self->desc->exaggeration == 0 && found->exaggeration > 0)
        note_add(&self->result->note,
                 "a voxel is %.3g m, and heights are drawn %.3g times their true size "
                 "(`exaggeration` 1 is true scale)",
                 found->metres_per_voxel, found->exaggeration);
}

static bool create_world(task *work) {
    heightmap_import *self = work->context;
    if (!fit_choose(&self->map, &self->survey, self->wanted, &self->fit, &self->result->note,
                    &work->error))
        return false;
    report_scale(self);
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

static bool clear_outside(task *work) {
    const heightmap_import *self = work->context;
    if (self->border.outside == 0 || self->outside == SURROUNDED_BY_SEA)
        return true;
    float coast =
        self->outside == SURROUNDED_IN_PART ? fit_height(&self->fit, self->wanted.sea) : -1;
    item_range rows = next_rows(work, 2);
    for (int z = rows.first; z < rows.end; z++) {
        float *row = raster_row(&self->map, z);
        for (int x = 0; x < self->map.width; x++)
            if (row[x] > coast && outline_excludes(&self->border, &self->map, x, z))
                row[x] = 0;
    }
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
                                        (self->desc->bare || plants_fill(&self->land, at.x, at.z));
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

static fit_request request_for(const heightmap_source *source, const elevation *found) {
    const islet_load_desc *desc = source->desc;
    bool is_given = !isnan(desc->sea_level);
    return (fit_request){.units = source->units,
                         .height = desc->height,
                         .sea = !is_given && source->units == UNITS_METRES ? 0
                                                                           : (float)desc->sea_level,
                         .sea_is_given = is_given,
                         .sea_is_certain = is_given,
                         .low = (float)desc->height_range[0],
                         .high = (float)desc->height_range[1],
                         .exaggeration = desc->exaggeration,
                         .metres_per_voxel = found->metres_per_voxel};
}

static void release(void *context) {
    heightmap_import *self = context;
    islet_world_destroy(self->world);
    raster_free(&self->map);
    raster_free(&self->resampled);
    drape_free(&self->colours);
    memory_free(self->border.is_outside);
}

task *heightmap_import_task(islet_engine *engine, heightmap_source *source, load_result *result) {
    static const task_stage stages[] = {
        {find_outline, 3},     {fill_voids, 10},   {resample, 5},
        {flood_outside, 1},    {survey, 5},        {create_world, 1},
        {fit_heights, 7},      {finish_shelf, 4},  {clear_outside, 1},
        {resample_colours, 3}, {count_colours, 1}, {index_colours, 3},
        {fill_columns, 54},    {hand_over, 0},     {0}};
    task *work = task_create(engine, stages, NULL, sizeof(heightmap_import), release);
    if (!work)
        return NULL;
    heightmap_import *self = work->context;
    self->result = result;
    self->map = source->map;
    self->resampled = (raster){source->width, source->depth, NULL};
    self->desc = source->desc;
    self->heights = source->heights;
    self->wanted = request_for(source, &result->elevation);
    self->colours.picture = source->colours;
    self->is_draped = source->colours.pixels != NULL;
    *source = (heightmap_source){0};
    return work;
}
