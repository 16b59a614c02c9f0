/* Siting. Every place that a path can reach is a possible doorstep, and the best has the least sum
 * of its route's cost, the earthwork of its plot, and how little the place suits the building. */
#include "terrain/settlement/mason.h"

#include <stdlib.h>

enum { KEY_PLOT = 71 };

/* Costs. No sum with UNFIT in it comes below WORST. */
enum { WORST = 1 << 24, UNFIT = 2 * WORST };

/* ---- How little a place suits a building, in the units of a route's cost ---- */

static int sea_round(const planner *self, cell at, int radius) {
    int count = 0;
    for (int way = 0; way < WAY_COUNT; way++) {
        cell diagonal = cell_add(COMPASS[way], COMPASS[(way + 1) % WAY_COUNT]);
        count += is_sea(self, cell_add(at, cell_scaled(COMPASS[way], radius))) +
                 is_sea(self, cell_add(at, cell_scaled(diagonal, radius * 7 / 10)));
    }
    return count;
}

/* It is least on a headland. */
static int shelter(const planner *self, cell at) {
    int sea = sea_round(self, at, 8);
    if (sea == 0)
        return UNFIT;
    return 250 * is_sea(self, at) - 45 * (sea + sea_round(self, at, 16));
}

static cell middle_of(const building *one) {
    return cell_add(one->doorstep, cell_scaled(one->inward, 1 + one->depth / 2));
}

/* How much nearer than `wanted` the newest village's buildings are, added up. */
static int crowding(const planner *self, cell at, int wanted) {
    const settlement *plan = self->plan;
    float sum = 0;
    for (size_t i = (size_t)newest_village(self)->pier; i < plan->buildings.count; i++) {
        const building *other = &plan->buildings.items[i];
        cell middle = middle_of(other);
        if (abs(middle.x - at.x) < wanted && abs(middle.z - at.z) < wanted)
            sum += max_float(
                (float)wanted - point_distance(point_of_cell(at), point_of_cell(middle)), 0);
    }
    return (int)sum;
}

/* Landmarks stand toward the default camera, but a lighthouse not in front of the village. */
static int drawback(const planner *self, siting where, cell at) {
    int route = route_cost(self, at), rise = at.y - quay_level(self);
    point centre = newest_village(self)->centre;
    int distance = (int)point_distance(point_of_cell(at), centre), south = at.z - (int)centre.z,
        aside = abs(at.x - (int)centre.x);
    switch (where) {
    case SITE_STREET:
        return route / 3 + 6 * distance;
    case SITE_OUTSKIRTS:
        return route / 4 + 4 * distance;
    case SITE_HEADLAND:
        return route / 8 + shelter(self, at) - 12 * min_int(rise, 10) - south -
               6 * min_int(aside, 25);
    case SITE_HILL:
        return route / 4 + 22 * abs(rise - 12) - 2 * south;
    default:
        return route / 10 - 30 * rise - 3 * south;
    }
}

/* ---- The plot ---- */

/* Mostly the square of what must be cut or filled. A yard is the ring of columns round a plot. */
static int column_cost(const planner *self, const blueprint *design, cell at, bool is_yard) {
    if (!is_buildable(self, at))
        return UNFIT;
    int use = *use_at(self, at), rise = top_at(self, at) - at.y;
    if (is_yard && design->base == BASE_NONE)
        return 0;
    if (use != USE_FREE)
        return is_yard && use == USE_PATH && rise <= 0 ? 0 : UNFIT;
    if (rise > design->earthwork)
        return UNFIT;
    if (is_yard && rise > 0)
        return liquid_beside(self, at) > at.y ? UNFIT : rise * rise;
    if (is_yard)
        return 0;
    if (design->base == BASE_NONE && top_at(self, at) <= quay_level(self))
        return UNFIT; /* a field keeps off the beach */
    if (is_sea(self, at) && self->plan->style->is_timber && design->site == SITE_STREET)
        return top_at(self, at) + DEEPEST_PILE < at.y ? UNFIT : design->base != BASE_STILTS;
    return -rise > design->earthwork + 1 ? UNFIT : rise * rise + 6 * is_sea(self, at);
}

/* It stops counting at `enough`. */
static int plot_cost(const planner *self, const building *one, int enough) {
    const blueprint *design = blueprint_of(one->kind);
    region plot = building_plot(one, 0), yard = building_plot(one, 1);
    int sum = 0;
    FOR_EACH_CELL (at, yard) {
        sum += column_cost(self, design, at, !region_holds(plot, at));
        if (sum >= min_int(enough, WORST))
            return UNFIT;
    }
    return sum;
}

/* Of crowding its neighbours, and of turning its door from the south and the default camera. */
static int stance_cost(const planner *self, const building *one) {
    const blueprint *design = blueprint_of(one->kind);
    int turned = 1 + one->inward.z;
    cell at = middle_of(one);
    if (design->site == SITE_STREET)
        return 14 * turned + 40 * crowding(self, at, 13);
    if (design->site == SITE_OUTSKIRTS)
        return 0;
    return (design->site == SITE_HEADLAND ? 15 : 90) * turned + 14 * crowding(self, at, 22);
}

/* Tries each way that it could face, and returns the least cost so far. */
static int try_doorstep(const planner *self, building one, int least, building *best) {
    const blueprint *design = blueprint_of(one.kind);
    int place = drawback(self, design->site, one.doorstep);
    for (int way = 0; way < WAY_COUNT && place < least; way++) {
        one.inward = COMPASS[way];
        if (column_cost(self, design, middle_of(&one), false) == UNFIT)
            continue;
        int cost = place + stance_cost(self, &one);
        if (cost < least)
            cost += plot_cost(self, &one, least - cost);
        if (cost < least && route_serves(self, &one)) {
            least = cost;
            *best = one;
        }
    }
    return least;
}

/* It tries a third of the places for a house, and a sixth for anything else, by chance. */
static building best_on_land(const planner *self, building one) {
    const blueprint *design = blueprint_of(one.kind);
    uint32_t key = self->island->key + KEY_PLOT + (uint32_t)self->draws;
    building best = {0};
    uint32_t share = UINT32_MAX / (design->site == SITE_STREET ? 3 : 6);
    int least = WORST;
    for (size_t i = 0; i < self->reached.count; i++) {
        one.doorstep = self->reached.items[i];
        if (lattice_hash(key, one.doorstep.x, one.doorstep.z) < share &&
            one.doorstep.y + design->stature <= self->island->height)
            least = try_doorstep(self, one, least, &best);
    }
    return best;
}

/* A ship lies broadside to the default camera, in shallows, and off the harbour. */
static building best_at_sea(const planner *self, building one, random_key key) {
    building best = {0};
    int least = WORST;
    for (int attempt = 0; attempt < 160; attempt++) {
        point at = point_muladd(newest_village(self)->centre,
                                (point){random_range(key, 8 + 2 * attempt, -1, 1),
                                        random_range(key, 9 + 2 * attempt, -1, 1)},
                                70 * sqrtf(self->island->scale));
        one.doorstep = CELL(floor_to_int(at.x), quay_level(self), floor_to_int(at.z));
        one.inward = COMPASS[1 + attempt % 2 * 2];
        int cost = 40 * crowding(self, one.doorstep, 26) - 8 * one.doorstep.z;
        region plot = building_plot(&one, 1);
        FOR_EACH_CELL (column, plot) {
            if (cost >= least)
                break;
            bool fits = is_open_water(self, column);
            cost = fits ? cost + 2 * abs(column.y - 3 - top_at(self, column)) : UNFIT;
        }
        if (cost < least &&
            one.doorstep.y + blueprint_of(one.kind)->stature <= self->island->height) {
            least = cost;
            best = one;
        }
    }
    return best;
}

/* ---- Building on it ---- */

/* Softens the top of a cutting. */
static void ease_column(planner *self, cell at) {
    if (is_buildable(self, at) && *use_at(self, at) == USE_FREE && top_at(self, at) > at.y + 1)
        grade_column(self, CELL(at.x, (at.y + top_at(self, at) + 1) / 2, at.z));
}

/* High ground is cut down to the floor. Low ground is left, for the foundation to reach. */
static void clear_plot(planner *self, const building *one) {
    region plot = building_plot(one, 0), yard = building_plot(one, 1), all = building_plot(one, 2);
    FOR_EACH_CELL (at, all) {
        if (!region_holds(yard, at)) {
            ease_column(self, at);
        } else if (*use_at(self, at) == USE_FREE) {
            if (top_at(self, at) >= at.y)
                grade_column(self, at);
            claim_column(self, at, region_holds(plot, at) ? USE_CLOSED : USE_YARD);
        }
    }
}

static void close_plot(planner *self, const building *one) {
    region plot = building_plot(one, 0);
    FOR_EACH_CELL (at, plot)
        claim_column(self, at, USE_CLOSED);
}

bool plot_build(planner *self, building_kind kind) {
    if (kind == BUILDING_NONE || self->failed)
        return false;
    const blueprint *design = blueprint_of(kind);
    random_key key = planner_chance(self);
    building one = {kind, .half = design->half, .pier = -1,
                    .depth =
                        design->depth + (int)random_range(key, 0, 0, (float)design->extra + 1)};
    one = design->site == SITE_SEA ? best_at_sea(self, one, key) : best_on_land(self, one);
    if (one.kind == BUILDING_NONE)
        return false;
    if (design->site != SITE_SEA && design->site != SITE_OUTSKIRTS) {
        one.pier = newest_village(self)->pier;
        route_lay(self, one.doorstep);
    }
    if (design->base == BASE_NONE)
        close_plot(self, &one);
    else
        clear_plot(self, &one);
    erect(self, &one);
    return !self->failed;
}
