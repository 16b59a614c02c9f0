/* Finding the pieces that no chain of faces joins to the world's floor. It floods a row of bits at
 * a time, downward first, and stops at the floor or at anything already known to be held. In
 * ordinary ground that is one descent, and then one look for each seed. */
#pragma once

#include "sim/rows.h"
#include "world/voxel_set.h"

/* Which voxels of the whole row that a mask lies in count as solid. */
typedef uint32_t row_reader(const void *context, row_mask row);

typedef struct connectivity {
    const islet_world *world;
    row_reader *read; /* may be set, to search other voxels than the world's ground */
    const void *context;
    row_mask_list seeds;    /* the voxels to ask about */
    row_mask_list frontier; /* a stack */
    row_mask_list piece;    /* the voxels reached from the present seed */
    bool piece_is_held;     /* and is on its way into `held` */
    voxel_set seen, held;   /* each takes whole runs of solid voxels along a row */
} connectivity;

typedef enum search_status { SEARCH_GOING, SEARCH_FOUND, SEARCH_DONE, SEARCH_FAILED } search_status;

/* False when out of memory. Free it either way. */
bool connectivity_init(connectivity *self, const islet_world *world);
void connectivity_free(connectivity *self);

/* Spends from `budget`, one for each row looked at. The world must not change between the first
 * step and SEARCH_DONE. After SEARCH_FOUND, take the loose piece from `piece` and empty it, or it
 * is found again. */
search_status connectivity_step(connectivity *self, int *budget);

/* For when the world has changed: forgets all that it has learnt, and keeps its questions. False
 * when out of memory. */
bool connectivity_restart(connectivity *self);

/* Drops the seeds and all that it has learnt. */
void connectivity_reset(connectivity *self);
