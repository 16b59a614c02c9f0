/* Flooding the light of lamps into bricks. */
#pragma once

#include "scene/lamps.h"

/* One thread's scratch space. Free it with memory_free(). */
typedef struct flood_space flood_space;

flood_space *flood_space_create(allocator *memory);

/* Fills in the bricks of some of a chunk's octants, where they have slots. Returns the octants that
 * have any light. */
uint8_t flood_octants(flood_space *space, const lamp_volume *volume, cell position,
                      uint8_t octants);
