/* Sand and rubble, as a cellular automaton. A grain drops if it can, else slips down a side. Only
 * grains that have been woken are looked at, and one that moves wakes those that it held up. */
#pragma once

#include "world/voxel_set.h"

typedef LIST(uint64_t) grain_list;

typedef struct sand {
    islet_world *world;
    grain_list turn, next_turn; /* a turn moves each waking grain once, from the lowest up */
    size_t done;                /* of this turn */
    voxel_set landed;           /* on top of something that they were no part of */
} sand;

/* Like the rest, false when out of memory. Free it either way. */
bool sand_init(sand *self, islet_world *world);

/* Wakes those of a row's voxels that are loose. */
bool sand_wake(sand *self, row_mask row);

/* Goes on with this turn, or starts the next, spending one of `budget` a grain. Voxels that may
 * have lost their hold are added to `shaken`. */
bool sand_step(sand *self, int *budget, row_mask_list *shaken);

static inline bool sand_is_still(const sand *self) {
    return self->done == self->turn.count && self->next_turn.count == 0;
}

void sand_reset(sand *self);
void sand_free(sand *self);
