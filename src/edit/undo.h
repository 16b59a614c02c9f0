/* Undo and redo. A step holds a packed copy of each chunk that it changed, taken just before the
 * first change, so it covers whatever made the change. Undoing swaps the copies in, and cannot
 * fail. */
#pragma once

#include "world/world.h"

#include <islet/edit.h>

typedef struct islet_history history;

/* Undoes the changes since islet_history_begin(), for good. */
void history_roll_back(history *self);

/* As islet_world_cast(), without the changes since islet_history_begin(). */
bool history_cast_before(const history *self, const float origin[3], const float direction[3],
                         float reach, islet_hit *hit);
