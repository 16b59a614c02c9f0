/* Where villages are. Each starts as a pier, on a low shore with deep water before it and gentle
 * land behind. */
#include "terrain/settlement/mason.h"

/* In voxels. A berth is the open water beyond a pier's head. */
enum { SHORTEST_PIER = 11, LONGEST_PIER = 24, BERTH = 3, DRAUGHT = 3, HIGHEST_SHORE = 4 };

/* Its sides may lie along the beach for their first two voxels. */
static bool pier_fits_at(const planner *self, const building *pier, int z) {
    for (int x = -pier->half; x <= pier->half; x++) {
        cell at = building_cell(pier, CELL(x, 0, z));
        bool is_beach = x != 0 && z < 2 && is_buildable(self, at) && top_at(self, at) <= at.y &&
                        *use_at(self, at) == USE_FREE;
        if (!is_beach && !is_open_water(self, at))
            return false;
    }
    return true;
}

/* 0 if it would reach no deep water, or only a pool's. */
static int pier_length(const planner *self, const building *pier) {
    int bed = max_int(self->island->sea_level - DRAUGHT, 1);
    for (int z = 0; z < LONGEST_PIER + BERTH && pier_fits_at(self, pier, z); z++) {
        cell head = building_cell(pier, CELL(0, 0, z - BERTH));
        if (z - BERTH + 1 >= SHORTEST_PIER && top_at(self, head) <= bed)
            return grid_sample(&self->island->coast, point_of_cell(head)) < 0 ? z - BERTH + 1 : 0;
    }
    return 0;
}

/* How many of 25 places behind a pier are dry and low enough to build on. */
static int hinterland(const planner *self, const building *pier) {
    int count = 0;
    for (int i = 0; i < 25; i++) {
        int back = 3 + 4 * (i / 5);
        cell at = building_cell(pier, CELL(7 * (i % 5 - 2), 0, -1 - back));
        count +=
            is_buildable(self, at) && !is_sea(self, at) && top_at(self, at) <= at.y + 2 + back / 2;
    }
    return count;
}

/* Whether a path can climb from the foot of a pier for its first few steps. */
static bool has_landing(const planner *self, const building *pier) {
    for (int back = 0; back < 4; back++) {
        cell at = building_cell(pier, CELL(0, back, -1 - back));
        if (!is_buildable(self, at) || *use_at(self, at) != USE_FREE ||
            top_at(self, at) > at.y + HIGHEST_SHORE || liquid_beside(self, at) > 0)
            return false;
    }
    return true;
}

/* One that points toward the default camera is worth a little more. */
static building best_pier(const planner *self, point wanted, float reach) {
    building best = {0};
    float least = INFINITY;
    region columns = land_columns_round(self->island, wanted, reach);
    FOR_EACH_CELL (at, columns) {
        bool is_low = !is_sea(self, at) && top_at(self, at) <= quay_level(self) + HIGHEST_SHORE;
        for (int way = 0; is_low && way < WAY_COUNT; way++) {
            building pier = {BUILDING_PIER, CELL(at.x, quay_level(self), at.z), COMPASS[way],
                             .half = 1};
            if (!is_sea(self, cell_add(at, pier.inward)) || !has_landing(self, &pier))
                continue;
            pier.depth = pier_length(self, &pier);
            if (pier.depth == 0)
                continue;
            float cost = point_distance(point_of_cell(at), wanted) / sqrtf(self->island->scale) +
                         (float)(pier.depth - 4 * hinterland(self, &pier) - 10 * pier.inward.z) / 2;
            best = cost < least ? pier : best;
            least = min_float(cost, least);
        }
    }
    return best;
}

/* The water round its pier stays clear of huts and boardwalks. */
static void found_village(planner *self, building pier) {
    float inland = 7 * sqrtf(self->island->scale);
    point centre = point_muladd(point_of_cell(pier.doorstep),
                                (point){(float)pier.inward.x, (float)pier.inward.z}, -inland);
    pier.pier = (int)self->plan->buildings.count;
    PLAN_APPEND(self, self->villages, (village){centre, pier.pier, self->paths.count});
    PLAN_APPEND(self, self->paths, pier.doorstep);
    pave_column(self, pier.doorstep, USE_PATH);
    region water = building_region(&pier, BOX(-1, 0, 0, 1, 0, pier.depth + BERTH - 1));
    FOR_EACH_CELL (at, water)
        claim_column(self, at, USE_CLOSED);
    erect(self, &pier);
    region fairway = building_region(&pier, BOX(-6, 0, 4, 6, 0, pier.depth + BERTH));
    FOR_EACH_CELL (at, fairway)
        if (is_open_water(self, at))
            claim_column(self, at, USE_CLOSED);
}

static bool found_within(planner *self, point wanted, float reach) {
    building pier = best_pier(self, wanted, reach);
    if (pier.kind != BUILDING_NONE)
        found_village(self, pier);
    return pier.kind != BUILDING_NONE && !self->failed;
}

bool harbour_found_at(planner *self, point wanted) {
    float reach = 16 + 9 * self->island->scale;
    return found_within(self, wanted, reach) || found_within(self, wanted, 3 * reach);
}

/* Of some places near the shore, the lowest that is well away from every village. */
bool harbour_found_anywhere(planner *self) {
    const land *island = self->island;
    random_key key = planner_chance(self);
    point best = {0};
    float least = INFINITY, apart = 60 * sqrtf(island->scale);
    for (int attempt = 0; attempt < 1500; attempt++) {
        point at = {random_range(key, 2 * attempt, 0, (float)island->size),
                    random_range(key, 2 * attempt + 1, 0, (float)island->size)};
        float inland = grid_sample(&island->coast, at);
        if (inland < 6 || inland > 18)
            continue;
        float cost = land_height_near(island, (int)at.x, (int)at.z) - inland / 4;
        for (size_t i = 0; i < self->villages.count; i++)
            if (point_distance(at, self->villages.items[i].centre) < apart)
                cost = INFINITY;
        best = cost < least ? at : best;
        least = min_float(cost, least);
    }
    return least < INFINITY && found_within(self, best, 30);
}
