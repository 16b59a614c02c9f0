/* Paths, by Dijkstra's search over the columns, or A* where there is a goal. A route carries its
 * level, which follows the ground by at most one voxel a step. What it must cut or fill to do so
 * is part of its cost, so it can always be walked, and on a steep hill it winds. */
#include "terrain/settlement/planner.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_WANDER = 70 };

typedef enum footing { UNSEEN, BLOCKED, OPEN_GROUND, FIXED_GROUND, OVER_SEA, OVER_RIVER } footing;

enum { STEP_COST = 8, CLIMB_COST = 7, STAIR_COST = 24, EARTHWORK_COST = 7, BRIDGE_COST = 25 };

/* In voxels. A bridge's level is a plank and a gap above the water, or more. */
enum { DEEPEST_CUT = 5, BRIDGE_RISE = 2, HIGHEST_BRIDGE = 7, HEADROOM = 3 };

/* A* takes each column that is left to cost this. It is too much, which hurries the search. */
enum { ROAD_HASTE = 24 };

enum { ROAD_DETOUR = 70 };    /* in voxels, outside the box round a road's ends */
enum { MAX_REACHED = 30000 }; /* columns, which keeps a search to a few milliseconds */

/* ---- The ground ---- */

static bool is_river(const planner *self, cell at) {
    return *land_cover(self->island, at.x, at.z) == COVER_RIVER;
}

void claim_column(planner *self, cell at, land_use use) {
    *use_at(self, at) = (uint8_t)use;
    if (is_buildable(self, at))
        *land_cover(self->island, at.x, at.z) = COVER_BUILT;
}

int liquid_beside(const planner *self, cell at) {
    int highest = 0;
    for (int way = 0; way < WAY_COUNT; way++) {
        cell other = cell_add(at, COMPASS[way]);
        if (cover_is_liquid(*land_cover(self->island, other.x, other.z)))
            highest = max_int(highest, top_at(self, other));
    }
    return highest;
}

void grade_column(planner *self, cell at) {
    if (!is_sea(self, at))
        *land_height(self->island, at.x, at.z) = (float)max_int(at.y, liquid_beside(self, at));
}

/* ---- Searching ---- */

static int index_of(const planner *self, cell at) {
    return (at.z - self->window.min.z) * region_sides(self->window).x + at.x - self->window.min.x;
}

static route_node *node_at(const planner *self, cell at) {
    return &self->nodes[index_of(self, at)];
}

static route_node look_at(const planner *self, cell at) {
    int top = top_at(self, at), use = *use_at(self, at);
    route_node found = {INT_MAX, .top = (int16_t)top, .footing = BLOCKED};
    if (is_river(self, at) && use == USE_FREE)
        found.footing = OVER_RIVER;
    if (use == USE_CLOSED || !is_buildable(self, at))
        return found;
    if (top < self->island->sea_level) {
        found.footing = top + DEEPEST_PILE < quay_level(self) ? BLOCKED : OVER_SEA;
        found.wanted = (int16_t)quay_level(self);
        return found;
    }
    int liquid = liquid_beside(self, at);
    found.footing = use == USE_FREE ? OPEN_GROUND : FIXED_GROUND;
    found.lowest = (int16_t)max_int(quay_level(self), liquid);
    found.wanted = (int16_t)max_int(max_int(top, found.lowest), liquid + BRIDGE_RISE);
    return found;
}

/* The level at which a step arrives, or 0 if there is no way. A bridge is straight and level from
 * bank to bank, which joins its planks to both. */
static int level_after(const route_node *from, const route_node *to, int way) {
    bool is_bridge = from->footing == OVER_RIVER || to->footing == OVER_RIVER;
    int slack = is_bridge ? 0 : 1;
    int level = clamp_int(to->wanted, from->level - slack, from->level + slack);
    if (from->footing == OVER_RIVER && from->way != way)
        return 0;
    switch (to->footing) {
    case OPEN_GROUND:
        return level >= to->lowest && abs(level - to->top) <= DEEPEST_CUT ? level : 0;
    case FIXED_GROUND:
        return abs(to->top - from->level) <= slack && to->top >= to->lowest ? to->top : 0;
    case OVER_SEA:
        return level == to->wanted ? level : 0;
    case OVER_RIVER:
        return level >= to->top + BRIDGE_RISE && level <= to->top + HIGHEST_BRIDGE ? level : 0;
    default:
        return 0;
    }
}

/* Chance makes paths on land wander. Boardwalks keep straight. */
static int step_cost(const planner *self, const route_node *from, cell to, int way) {
    const route_node *there = node_at(self, to);
    if (there->footing == OVER_SEA)
        return self->plan->style->boardwalk_cost + (from->way == way ? 0 : STEP_COST);
    if (there->footing == OVER_RIVER)
        return BRIDGE_COST;
    int earthwork = to.y - there->top;
    int wander = (int)(lattice_hash(self->island->key + KEY_WANDER, to.x / 2, to.z / 2) >> 30);
    int climb = to.y == from->level ? 0 : CLIMB_COST + (from->is_stair ? STAIR_COST : 0);
    return STEP_COST + 2 * wander + climb + EARTHWORK_COST * earthwork * earthwork;
}

static void enqueue(planner *self, cell at, const cell *goal) {
    float to_go = goal ? point_distance(point_of_cell(at), point_of_cell(*goal)) : 0;
    int priority = node_at(self, at)->cost + (int)(ROAD_HASTE * to_go);
    self->failed |= !min_heap_push(&self->queue, self->island->memory,
                                   (uint64_t)priority << 32 | cell_key(CELL(at.x, 0, at.z)));
}

static bool is_in_window(const planner *self, cell at) {
    return region_holds(self->window, CELL(at.x, 0, at.z));
}

static void try_step(planner *self, cell at, int way, const cell *goal) {
    cell next = cell_add(at, COMPASS[way]);
    if (!is_in_window(self, next))
        return;
    route_node *from = node_at(self, at), *to = node_at(self, next);
    if (to->footing == UNSEEN)
        *to = look_at(self, next);
    next.y = to->is_settled ? 0 : level_after(from, to, way);
    if (next.y == 0 || next.y + HEADROOM > self->island->height)
        return;
    int cost = from->cost + step_cost(self, from, next, way);
    if (cost >= to->cost)
        return;
    to->cost = cost;
    to->level = (int16_t)next.y;
    to->way = (uint8_t)way;
    to->is_stair = next.y != from->level;
    enqueue(self, next, goal);
}

static void start_search(planner *self, region window, const cell *goal) {
    size_t area = (size_t)region_volume(window);
    self->window = window;
    self->queue.count = self->reached.count = 0;
    self->failed |= !RESERVE(self->island->memory, self->nodes, area);
    if (self->failed)
        return;
    memset(self->nodes, 0, area * sizeof(route_node));
    for (size_t i = newest_village(self)->first_path; i < self->paths.count; i++) {
        cell at = self->paths.items[i];
        if (!is_in_window(self, at) || is_river(self, at))
            continue;
        *node_at(self, at) =
            (route_node){.level = (int16_t)at.y, .footing = FIXED_GROUND, .way = WAY_START};
        enqueue(self, at, goal);
    }
}

/* Whether it reached the goal, which may be NULL. */
static bool search(planner *self, region window, int limit, const cell *goal) {
    start_search(self, window, goal);
    while (self->queue.count > 0 && !self->failed && self->reached.count < MAX_REACHED) {
        cell at = cell_with_key((uint32_t)min_heap_pop(&self->queue)); /* less its priority */
        route_node *here = node_at(self, at);
        if (here->is_settled || here->cost > limit)
            continue;
        here->is_settled = true;
        PLAN_APPEND(self, self->reached, CELL(at.x, here->level, at.z));
        if (goal && at.x == goal->x && at.z == goal->z)
            return true;
        for (int way = 0; way < WAY_COUNT; way++)
            try_step(self, at, way, goal);
    }
    return false;
}

void routes_search(planner *self, int reach, int limit) {
    search(self, land_columns_round(self->island, newest_village(self)->centre, (float)reach),
           limit, NULL);
}

int route_cost(const planner *self, cell end) {
    return node_at(self, end)->cost;
}

static bool is_start(const planner *self, cell at) {
    return node_at(self, at)->way == WAY_START;
}

static cell step_back(const planner *self, cell at) {
    at = cell_add(at, cell_scaled(COMPASS[node_at(self, at)->way], -1));
    return CELL(at.x, node_at(self, at)->level, at.z);
}

/* Under the eaves, it may be no higher than the floor. */
bool route_serves(const planner *self, const building *one) {
    region plot = building_plot(one, 0), yard = building_plot(one, 1);
    for (cell at = one->doorstep; !is_start(self, at); at = step_back(self, at)) {
        cell column = CELL(at.x, one->doorstep.y, at.z);
        int use = *use_at(self, at);
        if (use == USE_CLOSED || (use == USE_YARD && !is_sea(self, at) && top_at(self, at) != at.y))
            return false;
        if (region_holds(at.y > column.y ? yard : plot, column))
            return false;
    }
    return true;
}

/* ---- Laying ---- */

void pave_column(planner *self, cell at, land_use use) {
    region surface = region_of_cell(cell_beneath(at));
    bool is_deck = is_sea(self, at) || is_river(self, at);
    claim_column(self, at, use);
    if (!is_deck && top_at(self, at) != at.y)
        grade_column(self, at);
    add_course(self, surface, is_deck ? FABRIC_PLANK : FABRIC_PATH);
    if (is_sea(self, at) && (at.x + at.z) % 4 == 0)
        add_course(self, (region){CELL(at.x, top_at(self, at), at.z), cell_beneath(surface.max)},
                   FABRIC_TIMBER);
}

void route_lay(planner *self, cell end) {
    for (cell at = end;; at = step_back(self, at)) {
        if (*use_at(self, at) != USE_PATH) {
            pave_column(self, at, USE_PATH);
            PLAN_APPEND(self, self->paths, at);
        }
        if (is_start(self, at))
            return;
    }
}

void route_join(planner *self, const village *other) {
    cell goal = self->plan->buildings.items[other->pier].doorstep;
    point centre = newest_village(self)->centre;
    region window =
        region_union(land_columns_round(self->island, centre, ROAD_DETOUR),
                     land_columns_round(self->island, point_of_cell(goal), ROAD_DETOUR));
    int limit = 5 * STEP_COST * (int)point_distance(centre, other->centre);
    if (search(self, window, limit, &goal))
        route_lay(self, goal);
}

/* A plank is laid only beside another, so that it is joined. */
static bool can_widen(const planner *self, cell path, cell beside) {
    if (!land_holds(self->island, beside.x, beside.z) || *use_at(self, beside) != USE_FREE)
        return false;
    if (is_river(self, beside))
        return is_river(self, path) && beside.y >= top_at(self, beside) + BRIDGE_RISE;
    if (!is_buildable(self, beside) || is_sea(self, beside))
        return false;
    return !is_sea(self, path) && abs(beside.y - top_at(self, beside)) <= DEEPEST_CUT / 2 &&
           beside.y >= liquid_beside(self, beside);
}

void routes_widen(planner *self) {
    for (size_t i = newest_village(self)->first_path; i < self->paths.count; i++)
        for (int way = 1; way <= 2; way++) {
            cell beside = cell_add(self->paths.items[i], COMPASS[way]);
            if (can_widen(self, self->paths.items[i], beside))
                pave_column(self, beside, USE_YARD);
        }
}
