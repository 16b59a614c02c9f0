/* All that gravity does after a change: loose pieces are found, they fall, overloaded stalks snap,
 * then sand slides, which may loosen more. Last, liquids flow. A tick does a counted amount of
 * work, on one thread, so the outcome depends on nothing but the world. Any other edit that is made
 * before it is still must be followed by collapse_recover(). */
#pragma once

#include "sim/connectivity.h"
#include "sim/falling.h"
#include "sim/stalks.h"

typedef enum collapse_phase {
    PHASE_SEARCH,
    PHASE_FALL,
    PHASE_SNAP,
    PHASE_SLIDE,
    PHASE_FLOW
} collapse_phase;

/* What a collapse tells whoever runs it. Any of the functions may be NULL. */
typedef struct collapse_listener {
    void *context;
    /* Pieces tumble if this is set. It may take a loose piece out of the world, and returns whether
     * it did. If not, the piece falls straight. */
    bool (*lift)(void *context, const row_mask_list *rows);
    /* These two are false when out of memory. The stalk's voxels are about to be removed. */
    bool (*snap)(void *context, const row_mask_list *stalk);
    bool (*land)(void *context, region pieces, float speed);
} collapse_listener;

typedef struct collapse {
    connectivity connectivity;
    falling falling;
    stalks stalks;
    sand sand;
    flow flow;
    collapse_listener listener;
    collapse_phase phase;
    uint32_t ticks; /* spent sliding */
    uint64_t spent; /* of all its ticks' budgets */
    float progress;
} collapse;

/* NULL when out of memory. */
collapse *collapse_create(islet_world *world);
void collapse_destroy(collapse *self);

/* The pieces that hold these voxels will fall, unless they reach the floor, and those of them that
 * are loose will slide. False when out of memory. */
bool collapse_shake(collapse *self, row_mask row);

bool collapse_is_still(const collapse *self);

static inline bool collapse_tumbles(const collapse *self) {
    return self->listener.lift != NULL;
}

/* An estimate from 0 to 1, which never goes back until the collapse is still, and is then 1. */
float collapse_progress(const collapse *self);

/* Makes it still, with every voxel where it has got to. */
void collapse_stop(collapse *self);

/* On failure each of these leaves every voxel where it has got to, and the collapse still. */
bool collapse_tick(collapse *self, islet_error *error);

/* In place of a tick, after something else has changed the world. It finds its pieces again at
 * once, and they fall on at their speed. */
bool collapse_recover(collapse *self, islet_error *error);

/* As many ticks as cost no more than a few full ones. A small collapse ends at once. */
bool collapse_hurry(collapse *self, islet_error *error);
bool collapse_finish(collapse *self, islet_error *error);
