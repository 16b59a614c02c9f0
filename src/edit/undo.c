/* Copy-on-write history: the world tells it of each chunk just before a change. */
#include "edit/undo.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/cast.h"
#include "world/growth.h"

#include <islet/building.h>

#include <string.h>

enum { USUAL_BYTES = 256 << 20 };

typedef struct kept_chunk {
    int index;
    chunk part;
} kept_chunk;

typedef struct undo_step {
    LIST(kept_chunk) chunks;
    size_t bytes;
    bool was_smooth; /* if not, the crossings are the generator's, before and after the step */
} undo_step;

struct islet_history {
    islet_world *world;
    LIST(undo_step) steps;
    size_t done;    /* the steps after these are for redoing */
    bool recording; /* into the last step */
    uint32_t serial;
    uint32_t *kept_in; /* for each chunk, the serial of the last step to copy it */
    size_t bytes, byte_limit;
};

static void forget(history *self, undo_step *old) {
    for (size_t i = 0; i < old->chunks.count; i++)
        chunk_clear(&old->chunks.items[i].part);
    memory_free(old->chunks.items);
    self->bytes -= old->bytes;
}

static void forget_from(history *self, size_t first) {
    while (self->steps.count > first)
        forget(self, &self->steps.items[--self->steps.count]);
}

static void keep_within_limit(history *self) {
    undo_step *steps = self->steps.items;
    for (; self->bytes > self->byte_limit && self->done > 1; self->done--) {
        forget(self, &steps[0]);
        self->steps.count--;
        memmove(steps, steps + 1, self->steps.count * sizeof *steps);
    }
}

static bool start_recording(history *self) {
    forget_from(self, self->done);
    self->recording = APPEND(&self->world->engine->memory, self->steps,
                             (undo_step){.was_smooth = self->world->is_smooth});
    self->done = self->steps.count;
    return self->recording;
}

static bool keep_chunk(void *context, int index) {
    history *self = context;
    if (self->kept_in[index] == self->serial)
        return true;
    if (!self->recording && !start_recording(self))
        return false;
    assert(self->done > 0 && self->done == self->steps.count);
    allocator *memory = &self->world->engine->memory;
    undo_step *newest = &self->steps.items[self->done - 1];
    kept_chunk copy = {.index = index};
    if (!LIST_RESERVE(memory, newest->chunks, 1) ||
        !chunk_copy(&copy.part, &self->world->chunks[index], memory))
        return false;
    newest->chunks.items[newest->chunks.count++] = copy;
    self->kept_in[index] = self->serial;

    /* Undoing only trades chunks with the world, and redoing trades them back, so the count stands.
     * A uniform chunk counts as the least packed one, which bounds the number of steps. */
    size_t bytes = chunk_bytes(&copy.part) + (copy.part.cells ? 0 : sizeof(chunk_cells));
    newest->bytes += bytes;
    self->bytes += bytes;
    keep_within_limit(self);
    return true;
}

static void mark_entries(void *context, entry_set *used) {
    const history *self = context;
    for (size_t step = 0; step < self->steps.count; step++)
        for (size_t i = 0; i < self->steps.items[step].chunks.count; i++)
            entry_set_add_chunk(used, &self->steps.items[step].chunks.items[i].part);
}

static void watch(history *self, islet_world *world) {
    assert(!world->watcher);
    self->world = world;
    world->watcher = keep_chunk;
    world->mark_watched = mark_entries;
    world->watcher_context = self;
}

history *islet_history_create(islet_world *world, size_t byte_limit, islet_error *error) {
    if (world->watcher) {
        error_set(error, ISLET_ERROR_ARGUMENT, "the world has a history already");
        return NULL;
    }
    history *self = NEW(&world->engine->memory, history);
    uint32_t *kept_in = NEW_ARRAY(&world->engine->memory, uint32_t, world_chunk_count(world));
    if (!self || !kept_in) {
        memory_free(self);
        memory_free(kept_in);
        fail_memory(error, "the history");
        return NULL;
    }
    *self = (history){
        .serial = 1, .kept_in = kept_in, .byte_limit = byte_limit > 0 ? byte_limit : USUAL_BYTES};
    watch(self, world);
    return self;
}

void islet_history_destroy(history *steps) {
    if (!steps)
        return;
    steps->world->watcher = NULL;
    forget_from(steps, 0);
    memory_free(steps->steps.items);
    memory_free(steps->kept_in);
    memory_free(steps);
}

void islet_history_begin(history *steps) {
    steps->recording = false;
    steps->serial++;
}

static void swap_in(history *self, const undo_step *change) {
    islet_world *world = self->world;
    for (size_t i = 0; i < change->chunks.count; i++) {
        kept_chunk *kept = &change->chunks.items[i];
        chunk_compact(&world->chunks[kept->index], &world->engine->memory);
        chunk present = world->chunks[kept->index];
        chunk restored = kept->part;
        if (!change->was_smooth) {
            restored.surface = present.surface;
            present.surface = kept->part.surface; /* from smoothing that was under way, or NULL */
        }
        world->chunks[kept->index] = restored;
        kept->part = present;
        world_mark_dirty(world, chunk_region(world_chunk_position(world, kept->index)));
    }
    islet_history_begin(self);
}

bool islet_history_undo(history *steps) {
    if (steps->done == 0)
        return false;
    swap_in(steps, &steps->steps.items[--steps->done]);
    return true;
}

void history_roll_back(history *self) {
    if (self->recording && islet_history_undo(self))
        forget_from(self, self->done);
}

bool islet_history_redo(history *steps) {
    if (steps->done == steps->steps.count)
        return false;
    swap_in(steps, &steps->steps.items[steps->done++]);
    return true;
}

/* ---- Looking back ---- */

static int empty_side_before(const void *context, cell at) {
    const history *self = context;
    int index = world_chunk_index(self->world, chunk_holding(at));
    if (self->kept_in[index] != self->serial)
        return chunk_empty_side(&self->world->chunks[index], at);
    const kept_chunk *kept = self->steps.items[self->done - 1].chunks.items;
    while (kept->index != index)
        kept++;
    return chunk_empty_side(&kept->part, at);
}

bool history_cast_before(const history *self, const float origin[3], const float direction[3],
                         float reach, islet_hit *hit) {
    return ray_cast(self->world->size, empty_side_before, self, origin, direction, reach, hit);
}

/* ---- Growing ---- */

/* A step that is being recorded goes on in the new world. */
bool islet_history_move(islet_history *steps, islet_world *grown, islet_error *error) {
    islet_world *world = steps->world;
    if (grown->watcher || !is_grown_size(world->size, grown->size) ||
        grown->revision != world->revision + 1)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a history can move only to a fresh, grown copy of its world");
    uint32_t *kept_in = NEW_ARRAY(&world->engine->memory, uint32_t, world_chunk_count(grown));
    if (!kept_in)
        return fail_memory(error, "the history");
    for (int i = 0; i < world_chunk_count(world); i++)
        kept_in[grown_chunk_index(world, grown, i)] = steps->kept_in[i];
    for (size_t step = 0; step < steps->steps.count; step++)
        for (size_t i = 0; i < steps->steps.items[step].chunks.count; i++) {
            kept_chunk *kept = &steps->steps.items[step].chunks.items[i];
            kept->index = grown_chunk_index(world, grown, kept->index);
        }
    memory_free(steps->kept_in);
    steps->kept_in = kept_in;
    world->watcher = NULL;
    watch(steps, grown);
    return true;
}
