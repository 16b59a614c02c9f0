/* Sand and rubble, as a cellular automaton. A grain drops if it can, else slips down a side. Only
 * grains that have been woken are looked at, and one that moves wakes those that it held up. */
#pragma once

#include "sim/flow.h"

/* The voxels to look at in one turn, which moves each grain once, from the lowest up. */
typedef struct sand_turn {
    voxel_set awake;
    min_heap slabs; /* the layers of chunks that have any, each by the key of its first row */
} sand_turn;

typedef struct sand_slab sand_slab;

typedef struct sand {
    islet_world *world;
    flow *liquids; /* which grains sink through, and stir */
    sand_turn turn, next_turn;
    voxel_set in_flight; /* grains that moved when last looked at */
    voxel_set landed;    /* on top of something that they were no part of */
    sand_slab *strip;    /* room for a line of slabs across the world */
} sand;

/* Like the rest, false when out of memory. Free it either way. */
bool sand_init(sand *self, islet_world *world, flow *liquids);

/* Wakes those of a row's voxels that are loose. */
bool sand_wake(sand *self, row_mask row);

/* Goes on with this turn, or starts the next, spending from `budget`. Voxels that may have lost
 * their hold are added to `shaken`. */
bool sand_step(sand *self, int *budget, row_mask_list *shaken);

static inline size_t sand_slabs_awake(const sand *self) {
    return self->turn.slabs.count + self->next_turn.slabs.count;
}

static inline bool sand_is_still(const sand *self) {
    return sand_slabs_awake(self) == 0;
}

void sand_reset(sand *self);
void sand_free(sand *self);
