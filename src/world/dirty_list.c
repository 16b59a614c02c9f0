/* Finds dirty chunks in the world's trees of revisions, and rebuilds them in parallel. */
#include "world/dirty_list.h"

#include <assert.h>

typedef struct rebuild_batch {
    const dirty_list *list;
    rebuild_function *rebuild;
    void *context;
    atomic_bool failed;
} rebuild_batch;

bool dirty_list_init(dirty_list *self, const islet_world *world, dirty_unit unit) {
    int count = unit == DIRTY_COLUMNS ? world_column_count(world) : world_chunk_count(world);
    *self = (dirty_list){.world = world, .unit = unit, .count = count};
    self->queue = NEW_ARRAY(&world->engine->memory, int, count);
    return self->queue != NULL;
}

void dirty_list_free(dirty_list *self) {
    memory_free(self->queue);
}

static void queue_changes(dirty_list *self) {
    const islet_world *world = self->world;
    if (self->unit != DIRTY_CHUNKS_AND_CROSSINGS && self->revision + 1 == world->smoothed_revision)
        self->revision++;
    revision_walk walk = {.tree = self->unit == DIRTY_COLUMNS ? &world->column_revisions
                                                              : &world->chunk_revisions,
                          .since = self->revision};
    self->queued = 0;
    for (int unit; (unit = revision_walk_next(&walk)) >= 0;)
        self->queue[self->queued++] = unit;
    self->nodes_read = walk.nodes_read;
    self->done = 0;
    self->revision = self->world->revision;
}

static void run_unit(void *context, int item, int worker) {
    rebuild_batch *batch = context;
    const dirty_list *self = batch->list;
    cell position = world_chunk_position(self->world, self->queue[self->done + item]);
    if (!batch->rebuild(batch->context, position, worker))
        batch->failed = true;
}

bool dirty_list_rebuild(dirty_list *self, int limit, rebuild_function *rebuild, void *context) {
    assert(limit > 0 && self->done <= self->queued);
    if (self->done == self->queued && self->revision != self->world->revision)
        queue_changes(self);
    self->step_start = self->done;
    rebuild_batch work = {self, rebuild, context, false};
    int count = min_int(limit, self->queued - self->done);
    parallel_for(self->world->engine->jobs, count, run_unit, &work);
    if (!work.failed)
        self->done += count;
    return !work.failed;
}

float dirty_list_progress(const dirty_list *self) {
    if (self->done < self->queued)
        return (float)self->done / (float)self->queued;
    return dirty_list_is_empty(self) ? 1 : 0;
}
