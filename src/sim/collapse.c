/* The state machine that takes a collapse through its three phases, on a budget of work a tick. */
#include "sim/collapse.h"

#include "base/error.h"

/* In rows or grains: a millisecond or two. It sets the pace, and not the outcome. */
enum { TICK_BUDGET = 8192 };

enum { TICKS_PER_TURN = 2 }; /* sand runs at 30 voxels a second */

collapse *collapse_create(islet_world *world) {
    collapse *self = NEW(&world->engine->memory, collapse);
    if (!self)
        return NULL;
    self->falling.world = world;
    if (connectivity_init(&self->connectivity, world) && sand_init(&self->sand, world))
        return self;
    collapse_destroy(self);
    return NULL;
}

void collapse_destroy(collapse *self) {
    if (!self)
        return;
    connectivity_free(&self->connectivity);
    falling_free(&self->falling);
    sand_free(&self->sand);
    memory_free(self);
}

bool collapse_shake(collapse *self, row_mask row) {
    return APPEND(&self->connectivity.world->engine->memory, self->connectivity.seeds, row) &&
           sand_wake(&self->sand, row);
}

bool collapse_is_still(const collapse *self) {
    const connectivity *search = &self->connectivity;
    return self->phase == PHASE_SEARCH && search->seeds.count + search->seen.chunks.count == 0 &&
           sand_is_still(&self->sand);
}

float collapse_progress(const collapse *self) {
    return collapse_is_still(self) ? 1 : self->progress;
}

void collapse_stop(collapse *self) {
    connectivity_reset(&self->connectivity);
    falling_reset(&self->falling);
    sand_reset(&self->sand);
    self->phase = PHASE_SEARCH;
    self->ticks = 0;
    self->spent = 0;
    self->progress = 0;
}

static bool find_pieces(collapse *self, int *budget) {
    search_status status = connectivity_step(&self->connectivity, budget);
    for (; status == SEARCH_FOUND; status = connectivity_step(&self->connectivity, budget))
        if (!falling_add(&self->falling, &self->connectivity.piece, budget))
            return false;
    if (status == SEARCH_DONE)
        self->phase = falling_is_over(&self->falling) ? PHASE_SLIDE : PHASE_FALL;
    return status != SEARCH_FAILED;
}

static bool drop_pieces(collapse *self, int *budget) {
    bool fine = falling_tick(&self->falling, budget, &self->sand);
    if (falling_is_over(&self->falling))
        self->phase = PHASE_SLIDE;
    return fine;
}

static bool slide(collapse *self, int *budget) {
    bool is_turn = self->ticks % TICKS_PER_TURN == 0;
    self->ticks++;
    bool fine = !is_turn || sand_step(&self->sand, budget, &self->connectivity.seeds);
    if (sand_is_still(&self->sand)) {
        self->phase = PHASE_SEARCH;
        self->ticks = 0;
    }
    return fine;
}

/* Guesses that whatever is moving has a share of the world's height still to go, and that more will
 * come loose. */
static void estimate_progress(collapse *self) {
    size_t moving = self->falling.rows.count + CHUNK_SIDE * sand_slabs_awake(&self->sand);
    float spent = (float)self->spent;
    float left = (float)moving * (float)self->sand.world->size.y / 4 + 256 * TICK_BUDGET;
    self->progress = max_float(self->progress, spent / (spent + left));
}

/* Adds the work done to `spent`. */
static bool tick(collapse *self, int *spent, islet_error *error) {
    static bool (*const phases[])(collapse *, int *) = {find_pieces, drop_pieces, slide};
    int budget = TICK_BUDGET;
    bool fine = collapse_is_still(self) || phases[self->phase](self, &budget);
    *spent += TICK_BUDGET - budget + 1;
    self->spent += (uint64_t)(TICK_BUDGET - budget);
    estimate_progress(self);
    if (fine && !collapse_is_still(self))
        return true;
    collapse_stop(self);
    world_repack_step(self->sand.world);
    return fine || fail_memory(error, "the collapse");
}

bool collapse_tick(collapse *self, islet_error *error) {
    int spent = 0;
    return tick(self, &spent, error);
}

bool collapse_hurry(collapse *self, islet_error *error) {
    for (int spent = 0; spent < 3 * TICK_BUDGET && !collapse_is_still(self);)
        if (!tick(self, &spent, error))
            return false;
    return true;
}

bool collapse_finish(collapse *self, islet_error *error) {
    while (!collapse_is_still(self))
        if (!collapse_tick(self, error))
            return false;
    while (world_repack_step(self->sand.world)) {
    }
    return true;
}
