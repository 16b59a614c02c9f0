/* The fixed-step loop of a world in play: shells fly, strokes are applied in turn, each one's
 * collapse runs, and bodies tumble.
 *
 * A stroke waits until the last one's collapse is still, and hurries it along. So with no bodies,
 * the same strokes give the same world however they are timed. It does not wait for bodies, which
 * it may hit. */
#include "sim/simulation.h"

#include "base/error.h"

#include <string.h>

static const float BLAST_SPEED = 13, DIG_SPEED = 5; /* of the chips */

enum {
    /* A piece that is found later than this was not freed by the blast itself. */
    TICKS_TO_THROW = 12,
    /* Sand may slide from under a body that has landed, and free it again. That must end. */
    TICKS_TO_LIFT = 30 * ISLET_TICKS_PER_SECOND,
    HURRIED_TICKS = 8, /* of bodies, in each tick that a stroke waits for them */
    DRAGGED_PER_TICK = 8,
};

/* ---- Listening to the collapse ---- */

static bool lift_piece(void *context, const row_mask_list *rows) {
    islet_sim *self = context;
    body *made = self->ticks_since_stroke < TICKS_TO_LIFT ? bodies_lift(&self->bodies, rows) : NULL;
    if (made && self->latest.kind == STROKE_BLAST && self->ticks_since_stroke < TICKS_TO_THROW)
        body_throw(made, self->latest.where);
    return made != NULL;
}

static islet_event event_over(islet_event_kind kind, region voxels) {
    vec3s low = centre_of_cell(voxels.min), high = glms_vec3_subs(centre_of_cell(voxels.max), 1);
    return event_at(kind, glms_vec3_center(low, high), glms_vec3_distance(low, high) / 2 + 0.5f);
}

static bool report_snap(void *context, const row_mask_list *stalk) {
    islet_sim *self = context;
    return effects_remove_rows(&self->effects, self->world, NULL, stalk) &&
           effects_report(&self->effects, event_over(ISLET_EVENT_SNAP, row_list_bounds(stalk)));
}

static bool report_landing(void *context, region pieces, float speed) {
    islet_event landing = event_over(ISLET_EVENT_LANDING, pieces);
    landing.speed = speed;
    return effects_report(&((islet_sim *)context)->effects, landing);
}

/* ---- Making one ---- */

islet_sim_desc islet_sim_defaults(void) {
    return (islet_sim_desc){.gravity = ISLET_GRAVITY_TUMBLE, .events = true};
}

static bool check_desc(const islet_world *world, const islet_sim_desc *desc, islet_error *error) {
    if ((unsigned)desc->gravity > ISLET_GRAVITY_TUMBLE)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no gravity %d", (int)desc->gravity);
    return !desc->history || (world->watcher && world->watcher_context == desc->history) ||
           fail(error, ISLET_ERROR_ARGUMENT, "the history is of another world");
}

islet_sim *islet_sim_create(islet_world *world, const islet_sim_desc *desc, islet_error *error) {
    islet_sim_desc wanted = desc ? *desc : islet_sim_defaults();
    if (!check_desc(world, &wanted, error))
        return NULL;
    islet_sim *self = NEW(&world->engine->memory, islet_sim);
    if (self && wanted.gravity != ISLET_GRAVITY_OFF)
        self->collapse = collapse_create(world);
    if (!self || (wanted.gravity != ISLET_GRAVITY_OFF && !self->collapse)) {
        memory_free(self);
        fail_memory(error, "the simulation");
        return NULL;
    }
    self->effects.world = self->bodies.world = self->world = world;
    self->effects.lists_events = wanted.events;
    self->bodies.effects = &self->effects;
    self->history = wanted.history;
    if (self->collapse)
        self->collapse->listener =
            (collapse_listener){self, wanted.gravity == ISLET_GRAVITY_TUMBLE ? lift_piece : NULL,
                                report_snap, report_landing};
    return self;
}

islet_sim *islet_sim_move(islet_sim *sim, islet_world *grown, islet_error *error) {
    islet_sim_desc rules = {.events = sim->effects.lists_events};
    rules.gravity = !sim->collapse                    ? ISLET_GRAVITY_OFF
                    : collapse_tumbles(sim->collapse) ? ISLET_GRAVITY_TUMBLE
                                                      : ISLET_GRAVITY_ON;
    islet_sim *moved = islet_sim_create(grown, &rules, error);
    if (!moved || (sim->history && !islet_history_move(sim->history, grown, error))) {
        islet_sim_destroy(moved);
        return NULL;
    }
    moved->history = sim->history;
    moved->step_is_drawn = sim->step_is_drawn;
    sim->history = NULL;
    return moved;
}

void islet_sim_destroy(islet_sim *sim) {
    if (!sim)
        return;
    for (int i = 0; i < sim->waiting_count; i++)
        stroke_free(&sim->waiting[i]);
    collapse_destroy(sim->collapse);
    bodies_free(&sim->bodies);
    effects_free(&sim->effects);
    memory_free(sim);
}

/* ---- What is going on ---- */

static bool is_collapsing(const islet_sim *self) {
    return self->collapse && !collapse_is_still(self->collapse);
}

static bool has_pieces(const islet_sim *self) {
    return bodies_count_pieces(&self->bodies) > 0;
}

static bool step_is_open(const islet_sim *self) {
    return is_collapsing(self) || has_pieces(self);
}

islet_activity islet_sim_activity(const islet_sim *sim) {
    if (sim->waiting_count > 0 || step_is_open(sim))
        return ISLET_SIM_CHANGING;
    if (sim->shell_count > 0)
        return ISLET_SIM_SHELLING;
    bool stirs = sim->effects.particles.count > 0 || bodies_are_moving(&sim->bodies);
    return stirs ? ISLET_SIM_STIRRING : ISLET_SIM_QUIET;
}

static bool can_tumble(const islet_sim *self) {
    return self->bodies.list.count > 0 || (self->collapse && collapse_tumbles(self->collapse));
}

/* Nothing tells how long a body will roll, so that goes by the time: half way in three seconds. */
float islet_sim_progress(const islet_sim *sim) {
    float ticks = (float)sim->ticks_since_stroke;
    if (!step_is_open(sim))
        return 1;
    return can_tumble(sim) ? ticks / (ticks + 3 * ISLET_TICKS_PER_SECOND)
                           : collapse_progress(sim->collapse);
}

const islet_event *islet_sim_events(const islet_sim *sim, size_t *count) {
    *count = sim->effects.events.count;
    return sim->effects.events.items;
}

/* ---- Strokes ---- */

bool sim_check_room(const islet_sim *self, islet_error *error) {
    return self->waiting_count + self->shell_count < ISLET_MAX_STROKES ||
           fail(error, ISLET_ERROR_LIMIT, "%d shells and strokes are waiting already",
                ISLET_MAX_STROKES);
}

void sim_enqueue(islet_sim *self, stroke change) {
    assert(self->waiting_count < COUNT_OF(self->waiting));
    self->waiting[self->waiting_count++] = change;
}

static bool add_stroke(islet_sim *self, stroke change, const float centre[3], islet_error *error) {
    if (!is_in_range(centre) || !(change.where.radius > 0 && change.where.radius <= LARGEST_PART))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a stroke's radius must be above 0, and it and its centre within +/-%d",
                    LARGEST_PART);
    if (!sim_check_room(self, error))
        return false;
    memcpy(change.where.centre, centre, sizeof change.where.centre);
    sim_forget_withdrawn(self);
    sim_enqueue(self, change);
    return true;
}

bool islet_sim_blast(islet_sim *sim, const float centre[3], float radius, islet_error *error) {
    return add_stroke(sim, (stroke){STROKE_BLAST, ISLET_CARVE, .where.radius = radius}, centre,
                      error);
}

bool islet_sim_brush(islet_sim *sim, islet_edit_mode mode, const float centre[3], float radius,
                     islet_voxel what, islet_error *error) {
    if ((unsigned)mode > ISLET_PAINT)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no edit mode %d", (int)mode);
    if (mode != ISLET_CARVE && what.colour == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "a brush cannot add or paint air: carve instead");
    stroke change = {STROKE_BALL, mode, .where.radius = radius,
                     .what = substance_from_public(what)};
    return voxel_check(what, error) && add_stroke(sim, change, centre, error);
}

void sim_begin_step(islet_sim *self) {
    if (step_is_open(self))
        return;
    self->in_step_count = self->ticks_since_stroke = 0;
    self->step_is_drawn = false;
    if (self->history)
        islet_history_begin(self->history);
}

/* All that carving does, but to the world's own voxels. */
static bool strike(islet_sim *self, stroke next) {
    bool is_blast = next.kind == STROKE_BLAST;
    particle_system *particles = &self->effects.particles;
    particles_emit_chips(particles, self->world, next.where, is_blast ? BLAST_SPEED : DIG_SPEED);
    if (is_blast)
        particles_emit_blast(particles, self->world, next.where);
    if (!effects_remove_sphere(&self->effects, self->world, NULL, next.where) ||
        !bodies_carve(&self->bodies, next.where, is_blast))
        return false;
    for (size_t i = 0; is_blast && i < self->bodies.list.count; i++)
        body_throw(self->bodies.list.items[i], next.where);
    islet_event impact =
        event_at(ISLET_EVENT_IMPACT, vec3_from(next.where.centre), next.where.radius);
    impact.body = next.body;
    impact.tag = next.tag;
    return effects_report(&self->effects, impact);
}

static bool continues_step(const stroke *next) {
    return next->kind == STROKE_DRAWN && next->drawn.continues;
}

static bool make_stroke(islet_sim *self, stroke next, islet_error *error) {
    if (next.mode == ISLET_CARVE && next.where.radius > 0 && !strike(self, next))
        return fail_memory(error, "the stroke");
    if (next.kind == STROKE_DRAWN)
        return drawn_stroke_apply(self->world, next.drawn, self->collapse, error);
    return next.kind == STROKE_BLAST
               ? blast(self->world, next.where, self->collapse, error)
               : brush_apply(self->world, next.mode, next.where, next.what, self->collapse, error);
}

static bool make_next_stroke(islet_sim *self, islet_error *error) {
    assert(self->waiting_count > 0 && !is_collapsing(self));
    stroke next = self->waiting[0];
    self->waiting_count--;
    memmove(self->waiting, self->waiting + 1, (size_t)self->waiting_count * sizeof next);
    if (!continues_step(&next))
        sim_begin_step(self);
    if (next.kind == STROKE_DRAWN)
        self->step_is_drawn = true;
    else if (self->in_step_count < MAX_IN_STEP)
        self->in_step[self->in_step_count++] = next;
    self->latest = next;
    self->ticks_since_stroke = 0;
    bool made = make_stroke(self, next, error);
    stroke_free(&next);
    return made;
}

/* ---- Ticks ---- */

static bool run_collapse(islet_sim *self, bool is_hurried, islet_error *error) {
    if (!is_collapsing(self))
        return true;
    if (self->revision != self->world->revision)
        return collapse_recover(self->collapse, error);
    return is_hurried ? collapse_hurry(self->collapse, error)
                      : collapse_tick(self->collapse, error);
}

static bool land_bodies(islet_sim *self) {
    row_mask_list *grains = &self->bodies.grains;
    bool fine = bodies_land(&self->bodies);
    for (size_t i = 0; self->collapse && i < grains->count; i++)
        fine = fine && sand_wake(&self->collapse->sand, grains->items[i]) &&
               flow_stir(&self->collapse->flow, grains->items[i]);
    grains->count = 0;
    return fine;
}

/* A collapse cannot have the world change under it, so bodies land only between two. Out of memory
 * they stop, which brings the end nearer. */
static bool run_bodies(islet_sim *self) {
    bool moved = bodies_tick(&self->bodies);
    if (!moved)
        bodies_freeze(&self->bodies);
    return (is_collapsing(self) || land_bodies(self)) && moved;
}

/* Whether the next stroke needs a step of its own, while pieces of the last still tumble. */
static bool waits_for_pieces(const islet_sim *self) {
    if (!self->history || self->waiting_count == 0 || continues_step(&self->waiting[0]))
        return false;
    bool may_join = self->waiting[0].kind != STROKE_DRAWN && self->in_step_count < MAX_IN_STEP;
    return !may_join && has_pieces(self);
}

/* A quick drag makes more strokes than there are ticks. */
static bool keep_up_with_drag(islet_sim *self, islet_error *error) {
    for (int i = 0; i < DRAGGED_PER_TICK; i++) {
        if (self->waiting_count == 0 || !continues_step(&self->waiting[0]))
            break;
        if (!(is_collapsing(self) ? collapse_hurry(self->collapse, error)
                                  : make_next_stroke(self, error)))
            return false;
    }
    return true;
}

static bool tick(islet_sim *self, islet_error *error) {
    bool fine = sim_fly_shells(self);
    particles_tick(&self->effects.particles, self->world);
    self->ticks_since_stroke = min_int(self->ticks_since_stroke + 1, INT32_MAX - 1);
    if (!run_collapse(self, self->waiting_count > 0, error))
        return false;
    for (int i = 0; i < (waits_for_pieces(self) ? HURRIED_TICKS : 1); i++)
        fine &= run_bodies(self);
    bool is_next = self->waiting_count > 0 && !is_collapsing(self) && !waits_for_pieces(self);
    if (is_next && !(make_next_stroke(self, error) && keep_up_with_drag(self, error)))
        return false;
    self->revision = self->world->revision;
    return fine || fail_memory(error, "the simulation");
}

/* Bodies go tick by tick, so that hurrying changes nothing of where they end. */
static bool hurry(islet_sim *self, islet_error *error) {
    if (can_tumble(self))
        return tick(self, error);
    bool fine = is_collapsing(self) ? run_collapse(self, true, error)
                : self->waiting_count > 0
                    ? make_next_stroke(self, error)
                    : sim_fly_shells(self) || fail_memory(error, "the shells");
    self->revision = self->world->revision;
    return fine;
}

bool islet_sim_step(islet_sim *sim, double seconds, islet_error *error) {
    if (!(seconds >= 0 && seconds <= 3600))
        return fail(error, ISLET_ERROR_ARGUMENT, "a step of %g seconds is outside 0 to 3600",
                    seconds);
    effects_forget_events(&sim->effects);
    sim->accumulator += seconds * ISLET_TICKS_PER_SECOND;
    int ticks = (int)(sim->accumulator + 1e-4); /* so that a float's 1/60 is always one tick */
    sim->accumulator -= ticks;
    bool fine = true;
    while (fine && ticks-- > 0)
        fine = tick(sim, error);
    effects_publish(&sim->effects);
    return fine;
}

bool islet_sim_hurry(islet_sim *sim, islet_error *error) {
    effects_forget_events(&sim->effects);
    bool fine = hurry(sim, error);
    effects_publish(&sim->effects);
    return fine;
}

void islet_sim_stop(islet_sim *sim) {
    effects_forget_events(&sim->effects);
    while (islet_sim_activity(sim) > ISLET_SIM_STIRRING)
        if (is_collapsing(sim)) {
            collapse_stop(sim->collapse);
        } else if (has_pieces(sim)) {
            bodies_freeze(&sim->bodies);
            land_bodies(sim);
        } else if (sim->waiting_count > 0) {
            make_next_stroke(sim, NULL);
        } else {
            sim_fly_shells(sim);
        }
    effects_publish(&sim->effects);
}

bool islet_sim_begin_edit(islet_sim *sim, islet_error *error) {
    effects_forget_events(&sim->effects);
    bool fine = true;
    while (islet_sim_activity(sim) == ISLET_SIM_CHANGING)
        fine &= hurry(sim, fine ? error : NULL);
    effects_publish(&sim->effects);
    sim_forget_withdrawn(sim);
    sim_begin_step(sim);
    return fine;
}

/* ---- Undo ---- */

static void withdraw(islet_sim *self, withdrawal taken) {
    assert(self->withdrawn_count < COUNT_OF(self->withdrawn));
    self->withdrawn[self->withdrawn_count++] = taken;
    self->steps_undone = 0;
}

void sim_roll_back(islet_sim *self) {
    if (self->collapse)
        collapse_stop(self->collapse);
    for (size_t i = self->bodies.list.count; i-- > 0;)
        if (!self->bodies.list.items[i]->is_permanent)
            bodies_remove(&self->bodies, i);
    history_roll_back(self->history);
}

static void withdraw_open_step(islet_sim *self) {
    sim_roll_back(self);
    for (int i = self->in_step_count; i-- > 0;)
        withdraw(self, (withdrawal){.has_sequel = i + 1 < self->in_step_count,
                                    .change = self->in_step[i]});
    self->in_step_count = 0;
}

/* Whether undo would come to a drawn stroke that is not over. Those cannot be made again, so they
 * must end as a step of the history. */
static bool is_drawing(const islet_sim *self) {
    if (self->shell_count > 0)
        return false;
    if (self->waiting_count > 0)
        return self->waiting[self->waiting_count - 1].kind == STROKE_DRAWN;
    return self->step_is_drawn && step_is_open(self);
}

bool islet_sim_undo(islet_sim *sim) {
    if (!sim->history)
        return false;
    if (is_drawing(sim))
        islet_sim_stop(sim);
    if (sim->shell_count > 0)
        withdraw(sim, (withdrawal){.was_flying = true, .fired = sim->shells[--sim->shell_count]});
    else if (sim->waiting_count > 0)
        withdraw(sim, (withdrawal){.change = sim->waiting[--sim->waiting_count]});
    else if (step_is_open(sim))
        withdraw_open_step(sim);
    else if (islet_history_undo(sim->history))
        sim->steps_undone++;
    else
        return false;
    return true;
}

bool islet_sim_redo(islet_sim *sim) {
    if (sim->steps_undone > 0 || sim->withdrawn_count == 0) {
        sim->steps_undone = max_int(sim->steps_undone - 1, 0);
        return sim->history && !step_is_open(sim) && islet_history_redo(sim->history);
    }
    withdrawal taken;
    do {
        taken = sim->withdrawn[--sim->withdrawn_count];
        if (taken.was_flying)
            sim->shells[sim->shell_count++] = taken.fired;
        else
            sim_enqueue(sim, taken.change);
    } while (taken.has_sequel);
    return true;
}
