#include "world/follower.h"

typedef struct batch {
    const follower *self;
    follower_task *task;
    void *context;
    atomic_bool failed;
} batch;

bool follower_init(follower *self, const islet_world *world, follower_unit unit) {
    int count = world_chunk_count(world) / (unit == FOLLOW_COLUMNS ? world->chunks.y : 1);
    *self = (follower){.world = world, .unit = unit, .count = count};
    self->queue = NEW_ARRAY(&world->engine->memory, int, count);
    return self->queue != NULL;
}

void follower_free(follower *self) {
    memory_free(self->queue);
}

/* A column's chunks lie `count` apart; for single chunks that stride leaves the world at once. */
static void queue_changes(follower *self) {
    const chunk *parts = self->world->parts;
    int chunks = world_chunk_count(self->world), count = self->count, queued = 0;
    uint32_t seen = self->revision;
    for (int unit = 0; unit < count; unit++)
        for (int i = unit; i < chunks; i += count)
            if (parts[i].revision > seen) {
                self->queue[queued++] = unit;
                break;
            }
    self->queued = queued;
    self->done = 0;
    self->revision = self->world->revision;
}

static void run_unit(void *context, int item, int worker) {
    batch *work = context;
    const follower *self = work->self;
    cell position = world_chunk_position(self->world, self->queue[self->done + item]);
    if (!work->task(work->context, position, worker))
        work->failed = true;
}

bool follower_step(follower *self, int limit, follower_task *task, void *context) {
    if (self->done == self->queued && self->revision != self->world->revision)
        queue_changes(self);
    self->step_start = self->done;
    batch work = {self, task, context, false};
    int count = min_int(limit, self->queued - self->done);
    pool_for(self->world->engine->pool, count, run_unit, &work);
    if (!work.failed)
        self->done += count;
    return !work.failed;
}

float follower_progress(const follower *self) {
    if (self->done < self->queued)
        return (float)self->done / (float)self->queued;
    return follower_is_current(self) ? 1 : 0;
}
