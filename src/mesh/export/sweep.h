/* Greedy merging by colour alone, over a whole plane of the world. A line sweeps along V. Each open
 * rectangle grows while the next row matches it, and what is left of that row opens new ones. */
#pragma once

#include "base/memory.h"
#include "world/world.h"

/* Along face_u_axis() and face_v_axis(). */
typedef struct rectangle {
    uint16_t u, v, width, height;
    voxel entry;
} rectangle;

typedef LIST(rectangle) rectangle_list;

/* The faces of one layer of voxels that look one way. */
typedef struct sweep {
    int face, layer;
    int v; /* the next row */
    rectangle_list open, closed;
} sweep;

int sweep_plane_count(const islet_world *world);

/* `self` is zeroed or done. */
void sweep_start(sweep *self, const islet_world *world, int plane);

/* Passes a chunk's worth of rows, and leaves in `closed` what ended there. False when out of
 * memory. */
bool sweep_step(sweep *self, const islet_world *world);
bool sweep_is_done(const sweep *self, const islet_world *world);
void sweep_free(sweep *self);
