/* The vertical scale of a heightmap: a piecewise linear map from its units to voxels. */
#include "io/heightmap/fit.h"

#include "terrain/terrain.h"

/* In voxels a column. Rougher than this on average, a map turns to a bed of nails. */
#define USUAL_STEP 0.6
/* A column this far below a voxel's centre is clear of it. */
#define HAIR 0.01

enum { SAMPLES_PER_FLAT_SEA_ONE = 200 };

static void add_step(map_survey *survey, float from, float to) {
    survey->rises += (double)fabsf(to - from);
    survey->steps += to != from;
}

void fit_survey_row(map_survey *survey, const raster *map, float sea, int z) {
    const float *row = raster_row(map, z), *north = raster_row(map, max_int(z - 1, 0));
    map_survey sum = z == 0 ? (map_survey){.low = row[0], .high = row[0]} : *survey;
    for (int x = 0; x < map->width; x++) {
        sum.low = min_float(sum.low, row[x]);
        sum.high = max_float(sum.high, row[x]);
        sum.at_sea += row[x] == sea;
        add_step(&sum, row[max_int(x - 1, 0)], row[x]);
        add_step(&sum, north[x], row[x]);
    }
    *survey = sum;
}

/* That of an island of this size, or down to a third of it for a rough map. */
static int usual_height(const raster *map, const map_survey *survey) {
    int island = terrain_height(&(islet_terrain_desc){.size = max_int(map->width, map->depth)});
    if (survey->steps == 0)
        return island;
    double range = (double)survey->high - (double)survey->low;
    double gentle = USUAL_STEP * range * (double)survey->steps / survey->rises;
    return gentle > island ? island : max_int((int)gentle, max_int(island / 3, 12));
}

/* An island in a picture: most of the rim is at the very bottom, and something rises inside it. */
static bool is_ringed_by_floor(const raster *map, const map_survey *survey) {
    float floor = survey->low + (survey->high - survey->low) / 100;
    int on_floor = 0;
    for (int x = 0; x < map->width; x++)
        on_floor += (raster_row(map, 0)[x] < floor) + (raster_row(map, map->depth - 1)[x] < floor);
    for (int z = 0; z < map->depth; z++)
        on_floor += (raster_row(map, z)[0] < floor) + (raster_row(map, z)[map->width - 1] < floor);
    return 2 * on_floor > 3 * (map->width + map->depth);
}

static int island_sea_level(int height) {
    return min_int(terrain_sea_level(&(islet_terrain_desc){.size = 1, .height = height}), height);
}

static double slope_of(double voxels, double units) {
    return units > 0 ? voxels / units : 0;
}

static height_fit straight_fit(const map_survey *survey, height_units units, int height) {
    if (units == UNITS_LAYERS)
        return (height_fit){.height = height, .above = 1.0 / layer_units(height)};
    double slope = slope_of(height - 1, (double)survey->high - (double)survey->low);
    return (height_fit){
        .height = height, .pivot = survey->low, .pivot_height = 1, .above = slope, .lowest = 1};
}

/* Bends the line, by half a voxel at most unless a shelf needs room, so that the coast falls
 * between two layers. */
static void bend_at_coast(height_fit *fit, const map_survey *survey, float sea, bool is_flat) {
    int level = (int)fit_height(fit, sea) + 1;
    fit->shelf_depth = is_flat ? island_sea_level(fit->height) : 0;
    fit->sea_level = clamp_int(max_int(level, fit->shelf_depth), 2, fit->height);
    fit->has_coast = true;
    fit->pivot = min_float(sea, survey->high);
    fit->pivot_height = fit->sea_level - 0.5;
    fit->above = slope_of(fit->height - fit->pivot_height, (double)survey->high - fit->pivot);
    fit->below = level < fit->shelf_depth
                     ? fit->above
                     : slope_of(fit->pivot_height - HAIR - 1, fit->pivot - (double)survey->low);
}

height_fit fit_choose(const raster *map, const map_survey *survey, fit_request wanted) {
    int height = wanted.height ? wanted.height : usual_height(map, survey);
    height_fit fit = straight_fit(survey, wanted.units, height);
    if (height == 1 || wanted.sea < survey->low)
        return fit;
    if (isnan(wanted.sea))
        fit.sea_level = is_ringed_by_floor(map, survey) ? island_sea_level(height) : 0;
    else if (wanted.units == UNITS_LAYERS)
        fit.sea_level = min_int((int)(fit_height(&fit, wanted.sea) + (float)HAIR) + 1, height);
    else
        bend_at_coast(&fit, survey, wanted.sea,
                      survey->at_sea > raster_area(map) / SAMPLES_PER_FLAT_SEA_ONE);
    return fit;
}

float fit_height(const height_fit *fit, float value) {
    double rise = (double)value - fit->pivot;
    double voxels = fit->has_coast && rise <= 0 ? rise * fit->below - HAIR : rise * fit->above;
    return clamp((float)(fit->pivot_height + voxels), fit->lowest, (float)fit->height);
}
