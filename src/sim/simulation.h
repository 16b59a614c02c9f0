/* What an islet_sim holds. For this folder, and for tests. */
#pragma once

#include "edit/undo.h"
#include "sim/blast.h"
#include "sim/bodies.h"

#include <islet/building.h>

/* A ball is islet_sim_brush()'s, and a drawn one is islet_sim_stroke()'s. */
typedef enum stroke_kind { STROKE_BALL, STROKE_BLAST, STROKE_DRAWN } stroke_kind;

/* One use of a brush, or a blast. */
typedef struct stroke {
    stroke_kind kind;
    islet_edit_mode mode;
    sphere where; /* of a drawn line, its end; the other drawn ones have no radius */
    substance what;
    uint32_t body, tag; /* of a shell's blast, for its event */
    islet_stroke drawn; /* it owns any model, and so is never withdrawn */
} stroke;

static inline void stroke_free(const stroke *self) {
    islet_world_destroy((islet_world *)self->drawn.model);
}

/* What undo took back before its effect was over, so that the history has no step for it. */
typedef struct withdrawal {
    bool was_flying;
    bool has_sequel; /* the next stroke was part of the same step */
    islet_shell fired;
    stroke change;
} withdrawal;

/* A stroke that is made while pieces tumble is part of their undo step, up to this many. */
enum { MAX_IN_STEP = 16, MAX_UNDER_WAY = ISLET_MAX_STROKES + MAX_IN_STEP };

struct islet_sim {
    islet_world *world;
    history *history;   /* may be NULL */
    collapse *collapse; /* NULL with no gravity */
    body_set bodies;
    effects effects;

    islet_shell shells[ISLET_MAX_SHELLS];
    int shell_count;
    stroke waiting[MAX_UNDER_WAY];
    int waiting_count;
    stroke in_step[MAX_IN_STEP]; /* those made since the history's step began */
    int in_step_count;
    bool step_is_drawn; /* it has drawn strokes, which are not among those */
    withdrawal withdrawn[MAX_UNDER_WAY];
    int withdrawn_count;
    int steps_undone; /* of the history, since the last withdrawal: they are redone first */

    stroke latest;
    int ticks_since_stroke;
    uint64_t revision;  /* of the world as it was left, to tell if something else has changed it */
    double accumulator; /* in ticks */

    particle_picture picture;
    islet_instance instances[ISLET_MAX_INSTANCES]; /* of the picture */
};

/* Moves the shells by a tick. Each that hits leaves a blast waiting. False when out of memory. */
bool sim_fly_shells(islet_sim *self);

/* Fails if a shell or a stroke could not be added. */
bool sim_check_room(const islet_sim *self, islet_error *error);

/* There must be room. */
void sim_enqueue(islet_sim *self, stroke change);

/* Call before anything new is done, which redo can no longer follow. */
static inline void sim_forget_withdrawn(islet_sim *self) {
    self->withdrawn_count = self->steps_undone = 0;
}

/* Changes from now on are a new undo step, unless pieces of the last are still on their way. */
void sim_begin_step(islet_sim *self);

/* Drops what is falling, and undoes the present step for good. It needs a history. */
void sim_roll_back(islet_sim *self);

/* As brush_apply(), for a stroke that has been checked. */
bool drawn_stroke_apply(islet_world *world, islet_stroke made, collapse *after, islet_error *error);

/* islet_sim_show(), given the linear light that falls on smoke and spray. */
bool sim_show(islet_sim *self, vec3s ambient, islet_frame *frame, islet_error *error);

/* Half the side of its box. */
static inline float shell_size(const islet_shell *fired) {
    return 0.2f * sqrtf(fired->radius);
}
