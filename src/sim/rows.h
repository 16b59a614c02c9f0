/* What the parts of the simulation do with rows of voxels. */
#pragma once

#include "world/row_mask.h"

typedef struct sphere {
    float centre[3];
    float radius;
} sphere;

/* From a sphere's centre to a voxel's, along an axis. */
static inline float offset_from(sphere where, int axis, int voxel_place) {
    return (float)voxel_place + 0.5f - where.centre[axis];
}

static inline sphere sphere_grown(sphere where, float margin) {
    where.radius += margin;
    return where;
}

/* Clipped to the world. */
region sphere_bounds(const islet_world *world, sphere where);

/* False stops the visit. */
typedef bool row_visitor(void *context, row_mask row);

/* Visits the solid voxels whose centres are in the sphere, and returns whether it was not stopped.
 */
bool visit_sphere(const islet_world *world, sphere where, row_visitor *visit, void *context);

bool visit_region(const islet_world *world, region box, row_visitor *visit, void *context);

/* All the solid voxels of a row. `at.x` is in chunks. */
static inline row_mask world_whole_row(const islet_world *world, cell at) {
    row_mask row = {(int16_t)at.x, (int16_t)at.y, (int16_t)at.z, 0};
    row.bits = world_row(world, row);
    return row;
}

/* The voxels of the six other rows that share a face with the mask's. The way down is last. */
static inline void rows_beside(row_mask row, row_mask near[FACE_COUNT]) {
    near[0] = row_mask_moved(row, CELL(0, 1, 0));
    near[1] = row_mask_moved(row, CELL(-1, 0, 0));
    near[2] = row_mask_moved(row, CELL(1, 0, 0));
    near[3] = row_mask_moved(row, CELL(0, 0, -1));
    near[4] = row_mask_moved(row, CELL(0, 0, 1));
    near[5] = row_mask_moved(row, CELL(0, -1, 0));
    near[1].bits <<= CHUNK_MASK;
    near[2].bits >>= CHUNK_MASK;
}

/* Those six, and then the voxels beside them in their own row. */
static inline void rows_touching(row_mask row, row_mask near[FACE_COUNT + 1]) {
    rows_beside(row, near);
    near[FACE_COUNT] = row;
    near[FACE_COUNT].bits = row.bits << 1 | row.bits >> 1;
}

size_t row_list_volume(const row_mask_list *rows);
region row_list_bounds(const row_mask_list *rows);

/* Makes them air. False, with no voxel changed, when out of memory. */
bool world_remove_rows(islet_world *world, const row_mask_list *rows);
