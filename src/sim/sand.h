/* Sand and rubble, as a cellular automaton. A grain drops if it can, else slips down a side. Only
 * grains that have been woken are looked at, and one that moves wakes those that it held up. */
#pragma once

#include "world/voxel_set.h"

typedef LIST(uint64_t) grain_list;

typedef struct grains {
    islet_world *world;
    grain_list turn, next_turn; /* a turn moves each waking grain once, from the lowest up */
    size_t done;                /* of this turn */
    voxel_set newcomers;        /* on top of something that they were no part of */
} grains;

/* Like the rest, false when out of memory. Free it either way. */
bool grains_init(grains *self, islet_world *world);

/* Wakes those of a strip's voxels that are loose. */
bool grains_wake(grains *self, row_mask row);

/* Goes on with this turn, or starts the next, spending one of `budget` a grain. Voxels that may
 * have lost their hold are added to `shaken`. */
bool grains_step(grains *self, int *budget, row_mask_list *shaken);

static inline bool grains_are_still(const grains *self) {
    return self->done == self->turn.count && self->next_turn.count == 0;
}

void grains_reset(grains *self);
void grains_free(grains *self);
