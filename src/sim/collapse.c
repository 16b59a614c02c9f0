/* The state machine that takes a collapse through its five phases, on a budget of work a tick. */
#include "sim/collapse.h"

#include "base/error.h"

#include <limits.h>

/* In rows or grains: a millisecond or two. It sets the pace, and not the outcome. */
enum { TICK_BUDGET = 8192 };

enum { TICKS_PER_TURN = 2 }; /* sand runs at 30 voxels a second */

collapse *collapse_create(islet_world *world) {
    collapse *self = NEW(&world->engine->memory, collapse);
    if (!self)
        return NULL;
    self->falling.world = world;
    if (connectivity_init(&self->connectivity, world) && stalks_init(&self->stalks, world) &&
        flow_init(&self->flow, world) && sand_init(&self->sand, world, &self->flow))
        return self;
    collapse_destroy(self);
    return NULL;
}

void collapse_destroy(collapse *self) {
    if (!self)
        return;
    connectivity_free(&self->connectivity);
    falling_free(&self->falling);
    stalks_free(&self->stalks);
    sand_free(&self->sand);
    flow_free(&self->flow);
    memory_free(self);
}

bool collapse_shake(collapse *self, row_mask row) {
    return APPEND(&self->connectivity.world->engine->memory, self->connectivity.seeds, row) &&
           sand_wake(&self->sand, row);
}

static bool ground_is_still(const collapse *self) {
    const connectivity *search = &self->connectivity;
    return search->seeds.count + search->seen.chunks.count == 0 && stalks_are_done(&self->stalks) &&
           sand_is_still(&self->sand);
}

bool collapse_is_still(const collapse *self) {
    return self->phase == PHASE_SEARCH && ground_is_still(self) && flow_is_still(&self->flow);
}

float collapse_progress(const collapse *self) {
    return collapse_is_still(self) ? 1 : self->progress;
}

void collapse_stop(collapse *self) {
    connectivity_reset(&self->connectivity);
    falling_reset(&self->falling);
    stalks_reset(&self->stalks);
    sand_reset(&self->sand);
    flow_reset(&self->flow);
    self->phase = PHASE_SEARCH;
    self->ticks = 0;
    self->spent = 0;
    self->progress = 0;
}

static bool stir_rows(collapse *self, const row_mask_list *rows) {
    for (size_t i = 0; self->flow.world->palette.has_liquid && i < rows->count; i++)
        if (!flow_stir(&self->flow, rows->items[i]))
            return false;
    return true;
}

/* A large piece is found again and again, while it is added to the falling ones. */
static bool take_piece(collapse *self, int *budget) {
    row_mask_list *rows = &self->connectivity.piece;
    bool is_new = self->falling.rows_queued == 0;
    if (is_new && !stir_rows(self, rows))
        return false;
    if (!is_new || !collapse_tumbles(self) || !self->listener.lift(self->listener.context, rows))
        return falling_add(&self->falling, rows, budget);
    *budget -= 2 * (int)rows->count;
    rows->count = 0;
    return true;
}

static collapse_phase phase_after_falling(const collapse *self) {
    return stalks_are_done(&self->stalks) ? PHASE_SLIDE : PHASE_SNAP;
}

static bool find_pieces(collapse *self, int *budget) {
    search_status status = connectivity_step(&self->connectivity, budget);
    for (; status == SEARCH_FOUND; status = connectivity_step(&self->connectivity, budget))
        if (!take_piece(self, budget))
            return false;
    if (status == SEARCH_DONE)
        self->phase = falling_is_over(&self->falling) ? phase_after_falling(self) : PHASE_FALL;
    return status != SEARCH_FAILED;
}

static bool drop_pieces(collapse *self, int *budget) {
    float speed = (float)self->falling.speed;
    bool fine = falling_tick(&self->falling, budget, &self->sand);
    if (!fine || !falling_is_over(&self->falling))
        return fine;
    self->phase = phase_after_falling(self);
    region landed = self->falling.landed;
    self->falling.landed = (region){0};
    return !self->listener.land || self->listener.land(self->listener.context, landed, speed);
}

static bool remove_stalk(collapse *self, const row_mask_list *stalk) {
    if ((self->listener.snap && !self->listener.snap(self->listener.context, stalk)) ||
        !stir_rows(self, stalk) || !world_remove_rows(self->sand.world, stalk))
        return false;
    for (size_t i = 0; i < stalk->count; i++) {
        row_mask near[FACE_COUNT + 1];
        rows_touching(stalk->items[i], near);
        for (int k = 0; k < COUNT_OF(near); k++) {
            near[k].bits &= world_row(self->sand.world, near[k]);
            if (near[k].bits != 0 && !collapse_shake(self, near[k]))
                return false;
        }
    }
    return true;
}

/* What a stalk held is searched for at once, and the other stalks wait for that. */
static bool snap_stalks(collapse *self, int *budget) {
    search_status status = stalks_step(&self->stalks, budget);
    if (status == SEARCH_DONE)
        self->phase = PHASE_SLIDE;
    if (status != SEARCH_FOUND)
        return status != SEARCH_FAILED;
    self->phase = PHASE_SEARCH;
    return remove_stalk(self, &self->stalks.weakest);
}

static bool slide(collapse *self, int *budget) {
    bool is_turn = self->ticks % TICKS_PER_TURN == 0;
    self->ticks++;
    bool fine = !is_turn || sand_step(&self->sand, budget, &self->connectivity.seeds);
    if (sand_is_still(&self->sand)) {
        bool flows = ground_is_still(self) && !flow_is_still(&self->flow);
        self->phase = flows ? PHASE_FLOW : PHASE_SEARCH;
        self->ticks = 0;
    }
    return fine;
}

/* Liquids hold nothing up, so nothing more can fall. */
static bool run_liquids(collapse *self, int *budget) {
    bool fine = flow_tick(&self->flow, budget);
    if (flow_is_still(&self->flow))
        self->phase = PHASE_SEARCH;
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
static bool tick(collapse *self, int allowed, int *spent, islet_error *error) {
    static bool (*const phases[])(collapse *, int *) = {find_pieces, drop_pieces, snap_stalks,
                                                        slide, run_liquids};
    int budget = allowed;
    bool fine = collapse_is_still(self) || phases[self->phase](self, &budget);
    *spent += allowed - budget + 1;
    self->spent += (uint64_t)(allowed - budget);
    estimate_progress(self);
    if (fine && !collapse_is_still(self))
        return true;
    collapse_stop(self);
    world_repack_step(self->sand.world);
    return fine || fail_memory(error, "the collapse");
}

bool collapse_tick(collapse *self, islet_error *error) {
    int spent = 0;
    return tick(self, TICK_BUDGET, &spent, error);
}

/* Those pieces that were falling are asked about again. */
static bool restart_search(collapse *self) {
    falling *pieces = &self->falling;
    if (!connectivity_restart(&self->connectivity) || !connectivity_restart(&self->stalks.cores))
        return false;
    for (size_t i = 0; i < pieces->rows.count; i++)
        if (!APPEND(&pieces->world->engine->memory, self->connectivity.seeds,
                    pieces->rows.items[i].row))
            return false;
    int speed = pieces->speed, accumulator = pieces->accumulator;
    falling_reset(pieces);
    pieces->speed = speed;
    pieces->accumulator = accumulator;
    self->phase = PHASE_SEARCH;
    return true;
}

/* Sand and liquids keep nothing between steps that a change could spoil. The rest has no budget,
 * or an edit in every tick would keep a large collapse from ever getting on. */
bool collapse_recover(collapse *self, islet_error *error) {
    if (self->phase == PHASE_SLIDE || self->phase == PHASE_FLOW)
        return collapse_tick(self, error);
    int spent = 0;
    if (self->phase == PHASE_FALL && falling_is_intact(&self->falling))
        return tick(self, INT_MAX / 4, &spent, error);
    if (!restart_search(self)) {
        collapse_stop(self);
        return fail_memory(error, "the collapse");
    }
    return tick(self, INT_MAX / 4, &spent, error) &&
           (self->phase == PHASE_SLIDE || tick(self, INT_MAX / 4, &spent, error));
}

bool collapse_hurry(collapse *self, islet_error *error) {
    for (int spent = 0; spent < 3 * TICK_BUDGET && !collapse_is_still(self);)
        if (!tick(self, TICK_BUDGET, &spent, error))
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
