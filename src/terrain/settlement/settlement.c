/* The task that plans a settlement, a village at a time. A village grows from its pier: each house
 * takes the best plot near the paths so far, and its own path joins them. */
#include "terrain/biome/plant_shapes.h"
#include "terrain/settlement/planner.h"

/* The most that a route may cost: to a house, and to a landmark at size 128. */
enum { LANE_LIMIT = 200, TRACK_LIMIT = 1300 };

enum { HOUSES_PER_SEARCH = 2 };
enum { LONGEST_ROAD = 420 }; /* in voxels, as the crow flies */

static const float SURPRISE_CHANCE = 0.135f;

typedef struct settlement_work {
    planner planner;
    settlement **result;
    int attempts; /* at founding a village */
} settlement_work;

void settlement_destroy(settlement *self) {
    if (!self)
        return;
    for (int i = 0; self->columns && i < self->side * self->side; i++)
        memory_free(self->columns[i].items);
    memory_free(self->columns);
    memory_free(self->buildings.items);
    memory_free(self);
}

/* ---- One village ---- */

static int reach_of(const planner *self, float at_128) {
    return (int)(at_128 * sqrtf(max_float(self->island->scale, 1)));
}

/* Where there is no room for it, a longer lane is tried, and then the style's first house. */
static bool add_house(planner *self, building_kind kind, int number) {
    int reach = reach_of(self, 44);
    if (number % HOUSES_PER_SEARCH == 0)
        routes_search(self, reach, LANE_LIMIT);
    if (plot_build(self, kind))
        return true;
    routes_search(self, reach, 3 * LANE_LIMIT);
    return plot_build(self, kind) || plot_build(self, self->plan->style->houses[0]);
}

/* Returns how many there was room for. The third is the hall, unless it is only a hamlet. */
static int add_houses(planner *self, int wanted, random_key key) {
    const building_style *style = self->plan->style;
    int count = 0, first = (int)random_range(key, 1, 0, CHOICES);
    for (; count < wanted; count++) {
        bool is_hall = count == 2 && wanted > 4;
        if (!add_house(self, is_hall ? style->hall : style->houses[(first + count) % CHOICES],
                       count))
            break;
    }
    return count;
}

/* The chief village has one of each, and another has each by chance. */
static void add_landmarks(planner *self, int houses, random_key key) {
    const building_style *style = self->plan->style;
    bool is_chief = self->villages.count == 1;
    routes_search(self, reach_of(self, 72),
                  reach_of(self, is_chief ? TRACK_LIMIT : TRACK_LIMIT * 2 / 5));
    if (is_chief || random_range(key, 2, 0, 1) < 0.3f)
        plot_build(self, BUILDING_LIGHTHOUSE);
    if (is_chief && random_range(key, 3, 0, 1) < SURPRISE_CHANCE)
        plot_build(self, style->surprises[random_range(key, 4, 0, 1) < 0.5f]);
    for (int i = 0; i < CHOICES; i++)
        if (random_range(key, 5 + i, 0, 1) < (is_chief ? 0.85f : 0.45f))
            plot_build(self, style->landmarks[i]);
    for (int i = 0; i < style->fields * houses / 6; i++)
        plot_build(self, BUILDING_FIELD);
}

/* To the nearest of the older villages. */
static void add_road(planner *self) {
    const village *newest = newest_village(self), *nearest = NULL;
    float least = LONGEST_ROAD;
    for (const village *other = self->villages.items; other < newest; other++) {
        float distance = point_distance(other->centre, newest->centre);
        nearest = distance < least ? other : nearest;
        least = min_float(distance, least);
    }
    if (nearest && !self->failed)
        route_join(self, nearest);
}

static void grow_village(planner *self) {
    random_key key = planner_chance(self);
    float scale = min_float(self->island->scale, 4.5f), luck = random_range(key, 0, 0, 1);
    float wanted =
        self->villages.count == 1 ? scale * mix(5, 8.5f, luck) : 3 + 5 * scale * luck * luck;
    int houses = add_houses(self, (int)wanted, key);
    add_road(self);
    add_landmarks(self, houses, key);
    routes_widen(self);
}

/* ---- The task ---- */

static bool fail_settlement(task *work) {
    return fail_memory(&work->error, "the buildings: try a smaller size");
}

static void close_round(planner *self, point centre, float reach) {
    region columns = land_columns_round(self->island, centre, reach);
    FOR_EACH_CELL (at, columns)
        *use_at(self, at) = USE_CLOSED;
}

static bool start(task *work) {
    settlement_work *job = work->context;
    planner *self = &job->planner;
    const land *island = self->island;
    settlement *plan = self->plan = *job->result = NEW(island->memory, settlement);
    if (!plan)
        return fail_settlement(work);
    plan->style = style_of(island->biome->kind);
    plan->side = divide_up(island->size, CHUNK_SIDE);
    plan->columns = NEW_ARRAY(island->memory, course_list, plan->side * plan->side);
    self->uses = NEW_ARRAY(island->memory, uint8_t, island->size * island->size);
    if (!plan->columns || !self->uses)
        return fail_settlement(work);
    if (island->surprise == SURPRISE_GIANT_TREE) /* it grows only if nothing is built under it */
        close_round(self, island->giant_tree, (float)plant_spread(PLANT_GIANT));
    if (island->crater_radius > 0)
        close_round(self, island->peak, 1.8f * island->crater_radius);
    return true;
}

/* One at size 128, up to four at 512, and up to fourteen at 2048. */
static bool add_village(task *work) {
    settlement_work *job = work->context;
    planner *self = &job->planner;
    int wanted = 1 + (self->island->size < 256 ? 0 : self->island->size / 150);
    if (job->attempts++ == 0 ? harbour_found_at(self, self->island->harbour)
                             : harbour_found_anywhere(self))
        grow_village(self);
    if (job->attempts < wanted)
        task_continue(work, (float)job->attempts / (float)wanted);
    return !self->failed || fail_settlement(work);
}

static void release(void *context) {
    planner *self = &((settlement_work *)context)->planner;
    memory_free(self->uses);
    memory_free(self->villages.items);
    memory_free(self->paths.items);
    memory_free(self->nodes);
    memory_free(self->queue.items);
    memory_free(self->reached.items);
}

task *settlement_task(islet_engine *engine, const land *island, settlement **result) {
    static const task_stage stages[] = {{start, 1}, {add_village, 20}, {0}};
    settlement_work job = {.planner.island = island, .result = result};
    return task_create(engine, stages, &job, sizeof job, release);
}
