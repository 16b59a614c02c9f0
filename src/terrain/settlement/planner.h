/* A settlement while it is being planned. Running out of memory sets `failed`, and the rest of the
 * step then does no harm, so only the task has to look. */
#pragma once

#include "terrain/settlement/settlement.h"

typedef enum land_use {
    USE_FREE,
    USE_PATH,
    USE_YARD, /* a path may cross it, but not change its height */
    USE_CLOSED,
} land_use;

/* What a search for routes knows of a column. */
typedef struct route_node {
    int cost;                    /* of the best route so far */
    int16_t level;               /* at which that route arrives */
    int16_t top, lowest, wanted; /* the ground's level, the deepest cut, and the best for a path */
    uint8_t footing;             /* as routes.c has it; 0 until the column has been looked at */
    uint8_t way;                 /* of the route's last step, in COMPASS; or WAY_START */
    bool is_stair;               /* that step went up or down */
    bool is_settled;
} route_node;

/* In voxels: from a boardwalk, or from a house's floor, down to the sea bed. */
enum { DEEPEST_PILE = 6 };

enum { WAY_START = WAY_COUNT };

static const cell COMPASS[WAY_COUNT] = {{{0, 0, -1}}, {{1, 0, 0}}, {{0, 0, 1}}, {{-1, 0, 0}}};

typedef struct village {
    point centre;
    int pier;          /* its index among the buildings */
    size_t first_path; /* its paths run from there to the next village's */
} village;

typedef struct planner {
    const land *island;
    settlement *plan;
    uint8_t *uses; /* a land_use for each column, in rows of the land's size */
    LIST(village) villages;
    LIST(cell) paths; /* the air just above each */
    int draws;        /* how many keys for chance have been given out */
    bool failed;

    /* The last search for routes. */
    region window;
    route_node *nodes; /* for each column of the window */
    min_heap queue;
    LIST(cell) reached; /* the cheapest first */
} planner;

#define PLAN_APPEND(self, list, ...) \
    ((self)->failed |= !APPEND((self)->island->memory, list, __VA_ARGS__))

static inline random_key planner_chance(planner *self) {
    return land_chance(self->island, SALT_SETTLEMENT, self->draws++);
}

static inline uint8_t *use_at(const planner *self, cell at) {
    assert(land_holds(self->island, at.x, at.z));
    return self->uses + (size_t)at.z * (size_t)self->island->size + (size_t)at.x;
}

static inline int top_at(const planner *self, cell at) {
    return land_top(self->island, at.x, at.z);
}

static inline bool is_sea(const planner *self, cell at) {
    return top_at(self, at) < self->island->sea_level;
}

/* Plain ground or sea bed, and not at the world's edge: no fresh water, lava, ice or basalt. */
static inline bool is_buildable(const planner *self, cell at) {
    const land *island = self->island;
    if (min_int(at.x, at.z) < 1 || max_int(at.x, at.z) > island->size - 2)
        return false;
    int own = *land_cover(island, at.x, at.z);
    return own == COVER_NATURAL || own == COVER_BUILT;
}

static inline bool is_open_water(const planner *self, cell at) {
    return is_buildable(self, at) && is_sea(self, at) && *use_at(self, at) == USE_FREE;
}

/* The level of piers and boardwalks, and the lowest of any path or floor. */
static inline int quay_level(const planner *self) {
    return self->island->sea_level + 1;
}

static inline point point_of_cell(cell at) {
    return point_of_column(at.x, at.z);
}

static inline village *newest_village(const planner *self) {
    return &self->villages.items[self->villages.count - 1];
}

/* ---- routes.c ---- */

/* Gives a column a use, and keeps plants off it. */
void claim_column(planner *self, cell at, land_use use);

/* The level of the highest liquid beside a column, or 0. A bank is never cut below it. */
int liquid_beside(const planner *self, cell at);

/* Lays one column of a path: on the ground, which it grades, or as a plank over water. */
void pave_column(planner *self, cell at, land_use use);

/* Cuts or fills a dry column to the level of `at`, as far as its banks allow. */
void grade_column(planner *self, cell at);

/* Finds the routes from the newest village's paths that cost at most `limit`, and stay within
 * `reach` of its centre. */
void routes_search(planner *self, int reach, int limit);
int route_cost(const planner *self, cell end);

/* Whether the route to a building's doorstep is still open, and keeps clear of that building. */
bool route_serves(const planner *self, const building *one);
void route_lay(planner *self, cell end);

/* Lays a road from the newest village to another, if the land allows. */
void route_join(planner *self, const village *other);

/* Makes the newest village's paths two wide, where there is room. */
void routes_widen(planner *self);

/* ---- harbours.c. Each adds a village that has only its pier, or is false. ---- */

bool harbour_found_at(planner *self, point wanted);
bool harbour_found_anywhere(planner *self);

/* ---- plots.c ---- */

/* Builds one in the newest village, at a place that the last search reached. False if none fits. */
bool plot_build(planner *self, building_kind kind);

/* ---- mason.c ---- */

/* Adds a box to the plan. */
void add_course(planner *self, region box, fabric which);

/* Draws a building, and adds it to the plan. */
void erect(planner *self, const building *one);
