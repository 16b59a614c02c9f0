/* Water and lava flow into the places that a change has emptied. There are two sorts.
 *
 * A generated river is a staircase of voxels that stands for moving water. If its volume were
 * conserved, one crater would drain it from there to its source. So a liquid with a colour of its
 * own is a spring: it never moves, and pours copies of itself (springs.h). But a ball of water that
 * someone has built must fall, and must not become a fountain. So plain `water` and `lava`, and all
 * that a brush adds, are drops, which move and keep their volume (drops.h).
 *
 * Afterwards no liquid that the change reached has air beneath it, or stands as a wall. A wall is
 * two voxels, one on the other, with air on the same side of both and dry ground under that air.
 * A waterfall is no wall: that is a column that is fed from beside the cell above its top.
 *
 * Nothing is kept that another edit could spoil, as each cell is read again before it is written.
 */
#pragma once

#include "sim/drops.h"
#include "sim/springs.h"

typedef struct flow {
    islet_world *world;
    row_mask_list stirred; /* the liquids in and round these are yet to be woken */
    springs springs;
    drops drops;
} flow;

/* Like the rest, false when out of memory. Free it either way. */
bool flow_init(flow *self, islet_world *world);

/* Tells it of voxels that are about to be emptied, or have been, or have just become liquid. */
bool flow_stir(flow *self, row_mask row);

/* A sixtieth of a second, spending from `budget`. */
bool flow_tick(flow *self, int *budget);

static inline bool flow_is_still(const flow *self) {
    return self->stirred.count == 0 && springs_are_still(&self->springs) &&
           drops_are_still(&self->drops);
}

/* What is left behind by ground that moves to a place. A drop changes places with it. A spring is
 * lost, or it would be lifted above its lake; that lake fills the hole later. */
static inline voxel flow_displaced(const islet_world *world, cell to) {
    voxel value = world_get(world, to);
    return is_drop(world, value) ? value : AIR;
}

void flow_reset(flow *self);
void flow_free(flow *self);
