/* Liquid that never runs dry. Each face of a spring that a change lays bare is a leak, and pours
 * one stream, by fill and spill. The stream falls, and searches the layer where it lands for the
 * nearest way down. If there is one it runs there. If not it fills the layer, and tries the next
 * above, up to the spring's own level. It ends where it meets the sea or another liquid.
 *
 * Between them the streams search at most 65,536 cells, and 4 for each that the change opened, and
 * they wet only those. After that a leak gives just the fall that hides it. */
#pragma once

#include "base/min_heap.h"
#include "sim/liquids.h"
#include "world/voxel_set.h"

typedef enum stream_phase { STREAM_NONE, STREAM_FALL, STREAM_SEARCH, STREAM_FILL } stream_phase;

/* A cell that a search has come to, and the index of the one before it; its own, if it is first. */
typedef struct stream_step {
    cell at;
    uint32_t parent;
} stream_step;

typedef struct springs {
    islet_world *world;
    voxel_set opened; /* by the change */
    voxel_set poured; /* by all the streams */
    size_t opened_count, searched_count;
    min_heap leaks; /* the highest comes first */
    /* Of the water and of the lava that leak. Pools take these, so that none is white foam. */
    voxel darkest[2];
    int credit; /* how much more may be poured in this tick */

    /* One stream at a time: */
    stream_phase phase;
    cell source, head;
    voxel liquid;
    voxel_set stream, seen;
    LIST(stream_step) steps; /* in one layer */
    min_heap frontier;       /* those that are yet to be looked at, nearest to the head first */
    LIST(cell) layer;        /* those that have been */
    size_t filled;           /* of those */
} springs;

/* Like the rest, false when out of memory. Free it either way. */
bool springs_init(springs *self, islet_world *world);

/* Adds cells to `opened`. */
bool springs_open(springs *self, row_mask row);

/* This spring will leak into any opened cell that it touches. */
bool springs_wake(springs *self, cell at);

/* Opens one cell, if it is not open yet and has springs round it, and wakes them. */
bool springs_uncover(springs *self, cell at);

bool springs_tick(springs *self, int *budget);

static inline bool springs_are_still(const springs *self) {
    return self->phase == STREAM_NONE && self->leaks.count == 0;
}

void springs_reset(springs *self);
void springs_free(springs *self);
