/* Dirty tracking: which chunks have changed since something was derived from them, such as a mesh.
 * Each derived thing has a list of its own. */
#pragma once

#include "world/world.h"

/* Rebuilds what is derived from one chunk, or one column of chunks. False when out of memory. */
typedef bool rebuild_function(void *context, cell position, int worker);

/* The first two are of voxels alone, so it is no change to them when the world becomes smooth. */
typedef enum dirty_unit { DIRTY_CHUNKS, DIRTY_COLUMNS, DIRTY_CHUNKS_AND_CROSSINGS } dirty_unit;

typedef struct dirty_list {
    const islet_world *world;
    dirty_unit unit;
    int count;         /* of units */
    uint64_t revision; /* everything up to this revision of the world is done, or queued */
    int *queue;        /* chunk indices, rising; a column goes by its lowest chunk */
    int queued, done;
    int step_start; /* the last rebuild did the queue from here up to `done` */
    int nodes_read; /* of the tree of revisions, to fill the queue */
} dirty_list;

bool dirty_list_init(dirty_list *self, const islet_world *world, dirty_unit unit);
void dirty_list_free(dirty_list *self);

static inline bool dirty_list_is_empty(const dirty_list *self) {
    return self->done == self->queued && self->revision == self->world->revision;
}

/* Runs `rebuild` for up to `limit` units that have changed. If one fails, they all stay queued. */
bool dirty_list_rebuild(dirty_list *self, int limit, rebuild_function *rebuild, void *context);

/* The share that is rebuilt of what was last found dirty. */
float dirty_list_progress(const dirty_list *self);

/* Rounds a count up by at most a quarter, so that what is rebuilt a little larger seldom moves. */
static inline size_t round_up_capacity(size_t count) {
    size_t step = (size_t)1 << highest_bit(count / 4 | 1);
    return count + -count % step;
}
