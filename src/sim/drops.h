/* Liquid that keeps its volume, as a cellular automaton. A drop falls if it can, else runs to the
 * nearest way down that it can see, else is pressed sideways by those above it. Each move takes one
 * voxel lower or out of the world, so there are at most as many as the moving voxels' heights. */
#pragma once

#include "sim/springs.h"

typedef struct drops {
    islet_world *world;
    springs *springs;
    voxel_set visited;        /* the places that drops have moved to */
    min_heap turn, next_turn; /* the keys of those that are awake, perhaps more than once each */
    uint32_t ticks, turns;
    int extra_hops; /* in each move of this turn */
} drops;

/* Like the rest, false when out of memory. Free it either way. */
bool drops_init(drops *self, springs *sources);

/* What is not a drop stays asleep. */
bool drops_wake(drops *self, cell at);
bool drops_tick(drops *self, int *budget);

static inline bool drops_are_still(const drops *self) {
    return self->turn.count + self->next_turn.count == 0;
}

void drops_reset(drops *self);
void drops_free(drops *self);
