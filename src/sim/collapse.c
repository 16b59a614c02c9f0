#include "sim/collapse.h"

#include "base/error.h"

/* In rows or grains: a millisecond or two. Worlds that were blasted depend on it. */
enum { TICK_BUDGET = 8192 };

enum { TICKS_PER_TURN = 2 }; /* sand runs at 30 voxels a second */

collapse *collapse_create(islet_world *world) {
    collapse *self = NEW(&world->engine->memory, collapse);
    if (!self)
        return NULL;
    self->falling.world = world;
    if (search_init(&self->search, world) && grains_init(&self->grains, world))
        return self;
    collapse_destroy(self);
    return NULL;
}

void collapse_destroy(collapse *self) {
    if (!self)
        return;
    search_free(&self->search);
    falling_free(&self->falling);
    grains_free(&self->grains);
    memory_free(self);
}

bool collapse_shake(collapse *self, row_mask row) {
    return APPEND(&self->search.world->engine->memory, self->search.seeds, row) &&
           grains_wake(&self->grains, row);
}

bool collapse_is_still(const collapse *self) {
    const search *finder = &self->search;
    return self->stage == STAGE_SEARCH && finder->seeds.count + finder->seen.chunks.count == 0 &&
           grains_are_still(&self->grains);
}

static bool find_pieces(collapse *self, int *budget) {
    search_news news;
    while ((news = search_step(&self->search, budget)) == SEARCH_FOUND) {
        if (!falling_add(&self->falling, &self->search.piece))
            return false;
        self->search.piece.count = 0;
    }
    if (news == SEARCH_DONE)
        self->stage = falling_is_over(&self->falling) ? STAGE_SLIDE : STAGE_FALL;
    return news != SEARCH_FAILED;
}

static bool drop_pieces(collapse *self, int *budget) {
    bool fine = falling_tick(&self->falling, budget, &self->grains);
    if (falling_is_over(&self->falling))
        self->stage = STAGE_SLIDE;
    return fine;
}

static bool slide(collapse *self, int *budget) {
    bool fine = self->ticks++ % TICKS_PER_TURN != 0 ||
                grains_step(&self->grains, budget, &self->search.seeds);
    if (grains_are_still(&self->grains)) {
        self->stage = STAGE_SEARCH;
        self->ticks = 0;
    }
    return fine;
}

/* Adds the work done to `spent`. */
static bool tick(collapse *self, int *spent, islet_error *error) {
    static bool (*const stages[])(collapse *, int *) = {find_pieces, drop_pieces, slide};
    int budget = TICK_BUDGET;
    bool fine = collapse_is_still(self) || stages[self->stage](self, &budget);
    *spent += TICK_BUDGET - budget + 1;
    if (fine && !collapse_is_still(self))
        return true;
    search_reset(&self->search);
    falling_reset(&self->falling);
    grains_reset(&self->grains);
    self->stage = STAGE_SEARCH;
    return fine || fail_memory(error, "the collapse");
}

bool collapse_tick(collapse *self, islet_error *error) {
    return tick(self, &(int){0}, error);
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
    return true;
}
