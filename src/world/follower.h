/* Keeping something derived from a world in step with it, chunk by chunk, on the thread pool. */
#pragma once

#include "world/world.h"

/* Rebuilds what is derived from one chunk, or one column of chunks. False when out of memory. */
typedef bool follower_task(void *context, cell position, int worker);

typedef enum follower_unit { FOLLOW_CHUNKS, FOLLOW_COLUMNS } follower_unit;

typedef struct follower {
    const islet_world *world;
    follower_unit unit;
    int count;         /* of units */
    uint32_t revision; /* everything up to this revision of the world is done, or queued */
    int *queue;        /* chunk indices; a column goes by its lowest chunk */
    int queued, done;
    int step_start; /* the last step did the queue from here up to `done` */
} follower;

bool follower_init(follower *self, const islet_world *world, follower_unit unit);
void follower_free(follower *self);

static inline bool follower_is_current(const follower *self) {
    return self->done == self->queued && self->revision == self->world->revision;
}

/* Runs `task` for up to `limit` units that have changed. If one fails, they all stay queued. */
bool follower_step(follower *self, int limit, follower_task *task, void *context);

/* From 0 to 1. */
float follower_progress(const follower *self);

/* Rounds a count up by at most a quarter, so that what is rebuilt a little larger seldom moves. */
static inline size_t with_room_to_grow(size_t count) {
    size_t step = (size_t)1 << highest_bit(count / 4 | 1);
    return count + -count % step;
}
