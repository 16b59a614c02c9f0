/* Undo and redo. A step holds a packed copy of each chunk that it changed, taken just before the
 * first change, so it covers whatever made the change. Undoing swaps the copies in, and cannot
 * fail. */
#pragma once

#include "world/world.h"

typedef struct islet_history history;

#define HISTORY_BYTES ((size_t)256 << 20)

/* Watches the world until destroyed. Past `byte_limit` it forgets its oldest steps, though never
 * the newest. NULL when out of memory. */
history *history_create(islet_world *world, size_t byte_limit);
void history_destroy(history *self);

/* Changes from now on belong to a new step. A step that changes nothing is not kept. */
void history_begin(history *self);

/* Undoes the changes since history_begin(), for good. */
void history_roll_back(history *self);

/* Each is false if there is no such step. */
bool history_undo(history *self);
bool history_redo(history *self);

/* As islet_world_cast(), without the changes since history_begin(). */
bool history_cast_before(const history *self, const float origin[3], const float direction[3],
                         float reach, islet_hit *hit);
