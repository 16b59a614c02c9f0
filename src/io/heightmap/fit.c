/* The vertical scale of a heightmap: a piecewise linear map from its units to voxels. */
#include "io/heightmap/fit.h"

#include "terrain/terrain.h"

/* In voxels a column. Rougher than this on average, a map turns to a bed of nails. */
#define USUAL_STEP 0.6
/* A column this far below a voxel's centre is clear of it. */
#define HAIR 0.01

/* In metres. No dry land is lower, so a map that is wholly below this is of the sea's floor. */
#define LOWEST_LAND (-450.0f)

enum { SAMPLES_PER_FLAT_SEA_ONE = 200, RIM_PER_WET_SAMPLE = 200, TRUE_SCALE_SHELF = 4 };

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

static int count_rim_below(const raster *map, float level) {
    int count = 0;
    for (int x = 0; x < map->width; x++)
        count += (raster_row(map, 0)[x] < level) + (raster_row(map, map->depth - 1)[x] < level);
    for (int z = 0; z < map->depth; z++)
        count += (raster_row(map, z)[0] < level) + (raster_row(map, z)[map->width - 1] < level);
    return count;
}

/* An island in a picture: most of the rim is at the very bottom, and something rises inside it. */
static bool is_ringed_by_floor(const raster *map, const map_survey *survey) {
    float floor = survey->low + (survey->high - survey->low) / 100;
    return 2 * count_rim_below(map, floor) > 3 * (map->width + map->depth);
}

/* The sea comes in from the rim. Without that, what lies below its level is a pit or a basin. */
static bool has_sea(const raster *map, const map_survey *survey, fit_request wanted,
                    note *remarks) {
    if (wanted.sea_is_certain || wanted.sea < survey->low)
        return wanted.sea >= survey->low;
    if (survey->high < wanted.sea) {
        bool is_sea_floor = survey->high < LOWEST_LAND;
        note_add(remarks,
                 "all of it is below 0 m, and is taken for %s (`sea_level` overrides that)",
                 is_sea_floor ? "the sea's floor" : "dry land");
        return is_sea_floor;
    }
    int rim = 2 * (map->width + map->depth),
        wet = count_rim_below(map, nextafterf(wanted.sea, INFINITY));
    bool reaches_rim = wet * RIM_PER_WET_SAMPLE >= rim && wet >= min_int(3, divide_up(rim, 16));
    if (!reaches_rim)
        note_add(
            remarks,
            "what is at or below 0 m lies inland, so there is no sea (`sea_level` 0 floods it)");
    return reaches_rim;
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

static void place_coast(height_fit *fit, int sea_level, float sea) {
    fit->sea_level = sea_level;
    fit->has_coast = true;
    fit->pivot = sea;
    fit->pivot_height = sea_level - 0.5;
}

/* Bends the line, by half a voxel at most unless a shelf needs room, so that the coast falls
 * between two layers. If it `may_raise_floor`, the deep sea leaves the land two thirds of them. */
static void bend_at_coast(height_fit *fit, const map_survey *span, float sea, bool is_flat,
                          bool may_raise_floor, note *remarks) {
    int level = (int)fit_height(fit, sea) + 1;
    bool is_too_deep = may_raise_floor && span->high > sea && 2 * level > fit->height + 2;
    level = is_too_deep ? fit->height / 3 : level;
    fit->shelf_depth = is_flat ? island_sea_level(fit->height) : 0;
    place_coast(fit, clamp_int(max_int(level, fit->shelf_depth), 2, fit->height),
                min_float(sea, span->high));
    fit->above = slope_of(fit->height - fit->pivot_height, (double)span->high - fit->pivot);
    fit->below = level < fit->shelf_depth && !is_too_deep
                     ? fit->above
                     : slope_of(fit->pivot_height - HAIR - 1, fit->pivot - (double)span->low);
    if (is_too_deep)
        note_add(remarks,
                 "depths are drawn %.2g times shallower than heights, to leave the land room "
                 "(`sea_level` 0 gives both one scale)",
                 fit->above / fit->below);
}

/* The slope is given, and the world is as high as that needs. */
static bool fit_to_scale(height_fit *fit, const map_survey *span, fit_request wanted,
                         bool has_coast, bool is_flat, islet_error *error) {
    double slope = wanted.exaggeration / wanted.metres_per_voxel;
    double range = (double)span->high - (double)span->low, height = range * slope + 1;
    *fit = (height_fit){
        .pivot = span->low, .pivot_height = 1, .below = slope, .above = slope, .lowest = 1};
    if (has_coast && height <= ISLET_MAX_HEIGHT) {
        float sea = min_float(wanted.sea, span->high);
        int level = (int)ceil(((double)sea - (double)span->low) * slope + 1.5 + HAIR);
        fit->shelf_depth = is_flat ? TRUE_SCALE_SHELF : 0;
        place_coast(fit, max_int(level, fit->shelf_depth), sea);
        height = fit->pivot_height + ((double)span->high - (double)sea) * slope;
    }
    if (height > ISLET_MAX_HEIGHT)
        return fail(error, ISLET_ERROR_LIMIT,
                    "`exaggeration` %g needs %.0f layers, and a world has at most %d: try %.2g, or "
                    "a smaller `size`",
                    wanted.exaggeration, ceil(height), ISLET_MAX_HEIGHT,
                    0.94 * ISLET_MAX_HEIGHT * wanted.metres_per_voxel / range);
    fit->height = (int)ceil(height);
    return true;
}

/* With a range of heights given, nothing about the scale depends on the map's own samples, so that
 * neighbouring tiles meet. */
bool fit_choose(const raster *map, const map_survey *survey, fit_request wanted, height_fit *fit,
                note *remarks, islet_error *error) {
    bool is_ranged = wanted.low < wanted.high;
    map_survey span = is_ranged ? (map_survey){.low = wanted.low, .high = wanted.high} : *survey;
    if (is_ranged && (survey->low < wanted.low || survey->high > wanted.high))
        note_add(remarks, "heights of %g to %g are cut off at the ends of `height_range`",
                 (double)survey->low, (double)survey->high);
    if (survey->low == survey->high && raster_area(map) > 1)
        note_add(remarks, "the map is level: every height is %g", (double)survey->low);
    bool is_wet = !isnan(wanted.sea) && has_sea(map, survey, wanted, remarks);
    bool has_coast = is_ranged ? wanted.sea >= span.low && wanted.sea < span.high : is_wet;
    bool is_flat = span.at_sea > raster_area(map) / SAMPLES_PER_FLAT_SEA_ONE;

    int height = wanted.height ? wanted.height : usual_height(map, &span);
    *fit = straight_fit(&span, wanted.units, height);
    if (wanted.exaggeration > 0) {
        if (!fit_to_scale(fit, &span, wanted, has_coast, is_flat, error))
            return false;
    } else if (height == 1) {
        return true;
    } else if (isnan(wanted.sea)) {
        fit->sea_level = is_ringed_by_floor(map, survey) ? island_sea_level(height) : 0;
    } else if (has_coast && wanted.units == UNITS_LAYERS) {
        fit->sea_level = min_int((int)(fit_height(fit, wanted.sea) + (float)HAIR) + 1, height);
    } else if (has_coast) {
        bend_at_coast(fit, &span, wanted.sea, is_flat, !wanted.sea_is_given && !is_ranged, remarks);
    }
    if (!isnan(wanted.sea) && !is_wet)
        fit->sea_level = 0;
    return true;
}

float fit_height(const height_fit *fit, float value) {
    double rise = (double)value - fit->pivot;
    double voxels = fit->has_coast && rise <= 0 ? rise * fit->below - HAIR : rise * fit->above;
    return clamp((float)(fit->pivot_height + voxels), fit->lowest, (float)fit->height);
}
