/* A world repeated without end along X and Z. */
#pragma once

#include "base/vec.h"
#include "world/dirty_list.h"

/* The draw distance over the ground, in voxels: of the land, and of the clouds. */
enum { TILED_REACH = 2040, TILED_CLOUD_REACH = 3500 };

/* From 0 up to `side`, for negative places too. */
static inline int wrap_int(int place, int side) {
    return (place % side + side) % side;
}

static inline cell tiled_cell(const islet_world *world, cell at) {
    return CELL(wrap_int(at.x, world->size.x), at.y, wrap_int(at.z, world->size.z));
}

/* The highest of the sea and the column under a point. */
float tiled_ground(const islet_world *world, vec3s point);

/* The whole number of tiles, in voxels along one axis, after which even the clouds repeat. */
static inline float tiled_period(int side) {
    return (float)(divide_up(2 * TILED_CLOUD_REACH, side) * side);
}

/* A floating origin: the shift, by whole periods, that brings a point nearest the origin. It
 * changes no picture. */
vec3s tiled_origin_shift(const islet_world *world, vec3s point);

/* Whether a layer of a scene sees the opposite side of the world past each side, or air. */
typedef struct seam_state {
    bool joined;
    uint64_t revision; /* of the world, when they were last brought up to date */
} seam_state;

/* Queues the columns of chunks that joining or parting the seams changes, or that an edit across
 * them has. The dirty list must be empty. */
void seams_queue(seam_state *self, dirty_list *changes, bool joined);

/* Whether any column within DIRTY_MARGIN of this column of chunks is outside the world. */
bool is_by_a_seam(const islet_world *world, cell position);
