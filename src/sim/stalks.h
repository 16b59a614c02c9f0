/* Finding a stalk that holds more than it could: a heavy mass joined to the ground by a few voxels.
 */
#pragma once

#include "sim/connectivity.h"

typedef struct stalks {
    connectivity cores;  /* of the voxels that are solid all round */
    connectivity beyond; /* of those outside `load` */
    voxel_set load, bearing;
    row_mask_list layers;  /* round one mass, each a step farther from it */
    row_mask_list weakest; /* the stalk that was found */
} stalks;

/* False when out of memory. Free it either way. It must not move. */
bool stalks_init(stalks *self, const islet_world *world);
void stalks_free(stalks *self);
void stalks_reset(stalks *self);

/* Asks about the masses round a hole that has been carved. False when out of memory. */
bool stalks_watch(stalks *self, sphere hole);

static inline bool stalks_are_done(const stalks *self) {
    return self->cores.seeds.count + self->cores.seen.chunks.count == 0;
}

/* As connectivity_step(). After SEARCH_FOUND, remove the voxels of `weakest`; the world may then
 * change before the next step. */
search_status stalks_step(stalks *self, int *budget);
