/* All that gravity does after a change: loose pieces are found, they fall, then sand slides, which
 * may loosen more. A tick does a counted amount of work, on one thread, so the outcome depends on
 * nothing but the world. No other edit may be made until it is still. */
#pragma once

#include "sim/connectivity.h"
#include "sim/falling.h"

enum { TICKS_PER_SECOND = 60 };

typedef enum collapse_phase { PHASE_SEARCH, PHASE_FALL, PHASE_SLIDE } collapse_phase;

typedef struct collapse {
    connectivity connectivity;
    falling falling;
    sand sand;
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

/* An estimate from 0 to 1, which never goes back until the collapse is still, and is then 1. */
float collapse_progress(const collapse *self);

/* Makes it still, with every voxel where it has got to. */
void collapse_stop(collapse *self);

/* On failure each of these leaves every voxel where it has got to, and the collapse still. */
bool collapse_tick(collapse *self, islet_error *error);

/* As many ticks as cost no more than a few full ones. A small collapse ends at once. */
bool collapse_hurry(collapse *self, islet_error *error);
bool collapse_finish(collapse *self, islet_error *error);
