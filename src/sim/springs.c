/* The state machine of one stream after another, which can stop after any cell. */
#include "sim/springs.h"

enum {
    SEARCH_ALLOWANCE = 65536,
    SEARCH_PER_OPENED = 4,
    /* In cells, besides those opened. A wider layer is a plain, and no basin. */
    WIDEST_PUDDLE = 1024,
    TICKS_TO_FILL = 60, /* as much water as there are opened cells */
    SLOWEST_POUR = 2,   /* in voxels a tick */
    STEP_COST = 2,      /* of the budget */
};

enum { WAY_DOWN = WAY_COUNT, LEAK_BITS = 3 };

bool springs_init(springs *self, islet_world *world) {
    *self = (springs){.world = world};
    return voxel_set_init(&self->opened, world) && voxel_set_init(&self->poured, world) &&
           voxel_set_init(&self->stream, world) && voxel_set_init(&self->seen, world);
}

void springs_reset(springs *self) {
    voxel_set_clear(&self->opened);
    voxel_set_clear(&self->poured);
    self->opened_count = self->searched_count = self->leaks.count = 0;
    self->darkest[0] = self->darkest[1] = AIR;
    self->credit = 0;
    self->phase = STREAM_NONE;
}

void springs_free(springs *self) {
    voxel_set_free(&self->opened);
    voxel_set_free(&self->poured);
    voxel_set_free(&self->stream);
    voxel_set_free(&self->seen);
    memory_free(self->leaks.items);
    memory_free(self->steps.items);
    memory_free(self->frontier.items);
    memory_free(self->layer.items);
}

/* ---- Cells ---- */

static bool holds(const voxel_set *set, cell at) {
    return region_holds(world_region(set->world), at) && voxel_set_among(set, row_mask_of_cell(at));
}

static bool is_dry_air(const islet_world *world, cell at) {
    return at.y >= world->sea_level && is_vacant(world, at);
}

/* Whether the stream ends here, on top of the sea or a liquid that will carry it off. What the
 * change itself has uncovered is only the bottom of the hole. */
static bool is_mouth(const springs *self, cell at) {
    cell bed = cell_beneath(at);
    if (at.y == 0 || is_ground_at(self->world, bed) || holds(&self->stream, bed))
        return false;
    return holds(&self->poured, bed) || !holds(&self->opened, at);
}

static bool pour(springs *self, cell at) {
    if (!is_dry_air(self->world, at))
        return true;
    bool is_molten = is_lava(self->world, self->liquid);
    voxel liquid = self->darkest[is_molten];
    if (self->phase != STREAM_FILL || !is_spring(self->world, liquid))
        liquid = self->liquid;
    self->credit -= is_molten ? LAVA_VISCOSITY : 1;
    return voxel_set_add(&self->poured, row_mask_of_cell(at)) &&
           voxel_set_add(&self->stream, row_mask_of_cell(at)) &&
           liquid_set(self->world, at, liquid);
}

/* ---- Searching a layer ---- */

static bool reach(springs *self, cell at, size_t parent) {
    if (!(is_dry_air(self->world, at) || holds(&self->stream, at)) || holds(&self->seen, at))
        return true;
    allocator *memory = &self->world->engine->memory;
    int east = at.x - self->head.x, south = at.z - self->head.z;
    uint64_t order = (uint64_t)(east * east + south * south) << 32 | self->steps.count;
    return voxel_set_add(&self->seen, row_mask_of_cell(at)) &&
           APPEND(memory, self->steps, (stream_step){at, (uint32_t)parent}) &&
           min_heap_push(&self->frontier, memory, order);
}

static void clear_search(springs *self) {
    voxel_set_clear(&self->seen);
    self->steps.count = self->frontier.count = self->filled = 0;
    self->phase = STREAM_SEARCH;
}

static bool search_from(springs *self, cell at) {
    clear_search(self);
    self->layer.count = 0;
    self->head = at;
    return reach(self, at, 0);
}

static bool search_above_layer(springs *self, int *budget) {
    clear_search(self);
    *budget -= (int)self->layer.count;
    for (; self->layer.count > 0; self->layer.count--)
        if (!reach(self, cell_above(self->layer.items[self->layer.count - 1]), self->steps.count))
            return false;
    return true;
}

/* Wets the way to a step, but for where that crosses the stream's own pool, or the sea. */
static bool run_to(springs *self, size_t index) {
    const stream_step *steps = self->steps.items;
    self->head = steps[index].at;
    self->phase = is_dry_air(self->world, cell_beneath(self->head)) ? STREAM_FALL : STREAM_NONE;
    while (steps[index].parent != index) {
        index = steps[index].parent;
        cell bed = cell_beneath(steps[index].at);
        if (!holds(&self->stream, bed) && !is_vacant(self->world, bed) &&
            !pour(self, steps[index].at))
            return false;
    }
    return true;
}

static bool may_search(const springs *self) {
    return self->layer.count == 0 ||
           (self->layer.count < WIDEST_PUDDLE + self->opened_count &&
            self->searched_count < SEARCH_ALLOWANCE + SEARCH_PER_OPENED * self->opened_count);
}

static bool search(springs *self) {
    if (self->frontier.count == 0 || !may_search(self)) {
        self->phase = self->layer.count > 0 ? STREAM_FILL : STREAM_NONE;
        return true;
    }
    size_t index = (uint32_t)min_heap_pop(&self->frontier);
    cell at = self->steps.items[index].at;
    self->searched_count++;
    if (is_dry_air(self->world, cell_beneath(at)) || is_mouth(self, at))
        return run_to(self, index);
    for (int way = 0; way < WAY_COUNT; way++)
        if (!reach(self, cell_along(at, way, 1), index))
            return false;
    return APPEND(&self->world->engine->memory, self->layer, at);
}

/* ---- Falling and filling ---- */

static bool fall(springs *self) {
    cell next = cell_beneath(self->head);
    if (is_dry_air(self->world, next)) {
        self->head = next;
        return pour(self, next);
    }
    self->phase = STREAM_NONE;
    return is_mouth(self, self->head) || search_from(self, self->head);
}

/* A layer that was not searched to its shores can hold nothing above it. */
static bool fill(springs *self, int *budget) {
    if (self->filled < self->layer.count)
        return pour(self, self->layer.items[self->filled++]);
    self->phase = STREAM_NONE;
    bool rises =
        self->frontier.count == 0 && may_search(self) && self->layer.items[0].y < self->source.y;
    return !rises || search_above_layer(self, budget);
}

/* ---- Leaks ---- */

bool springs_open(springs *self, row_mask row) {
    self->opened_count += (size_t)count_bits(row.bits ^ voxel_set_among(&self->opened, row));
    return voxel_set_add(&self->opened, row);
}

static cell outside_of(cell at, int way) {
    return way == WAY_DOWN ? cell_beneath(at) : cell_along(at, way, 1);
}

static void note_colour(springs *self, voxel liquid) {
    enum { GREEN = 0xff00 };
    const uint32_t *colours = self->world->palette.colours;
    voxel *darkest = &self->darkest[is_lava(self->world, liquid)];
    if (*darkest == AIR || (colours[liquid] & GREEN) < (colours[*darkest] & GREEN))
        *darkest = liquid;
}

/* A spring that has itself been poured leaks on every side. */
bool springs_wake(springs *self, cell at) {
    note_colour(self, world_get(self->world, at));
    for (int way = 0; way <= WAY_DOWN; way++)
        if ((holds(&self->opened, outside_of(at, way)) || holds(&self->poured, at)) &&
            !min_heap_push(&self->leaks, &self->world->engine->memory,
                           ~(cell_key(at) << LEAK_BITS | (uint64_t)way)))
            return false;
    return true;
}

bool springs_uncover(springs *self, cell at) {
    if (holds(&self->opened, at))
        return true;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell near = cell_add(at, face_normal(face));
        if (is_spring(self->world, world_get(self->world, near)) &&
            !(springs_open(self, row_mask_of_cell(at)) && springs_wake(self, near)))
            return false;
    }
    return true;
}

/* One that has lost its bed grows down to the ground. */
static bool start_stream(springs *self) {
    uint64_t leak = ~min_heap_pop(&self->leaks);
    int way = (int)(leak & bit_run(0, LEAK_BITS));
    self->source = cell_with_key(leak >> LEAK_BITS);
    self->liquid = world_get(self->world, self->source);
    cell outside = outside_of(self->source, way);
    if (!is_spring(self->world, self->liquid) || !is_dry_air(self->world, outside))
        return true;
    voxel_set_clear(&self->stream);
    return way == WAY_DOWN ? pour(self, outside) && springs_wake(self, outside)
                           : search_from(self, outside);
}

/* Another edit may have taken the stream's spring. */
static bool step(springs *self, int *budget) {
    if (self->phase == STREAM_NONE)
        return start_stream(self);
    if (world_get(self->world, self->source) != self->liquid) {
        self->phase = STREAM_NONE;
        return true;
    }
    return self->phase == STREAM_FALL     ? fall(self)
           : self->phase == STREAM_SEARCH ? search(self)
                                          : fill(self, budget);
}

bool springs_tick(springs *self, int *budget) {
    self->credit =
        min_int(self->credit, 0) + SLOWEST_POUR + (int)(self->opened_count / TICKS_TO_FILL);
    for (; *budget > 0 && self->credit > 0 && !springs_are_still(self); *budget -= STEP_COST)
        if (!step(self, budget))
            return false;
    return true;
}
