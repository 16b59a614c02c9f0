/* Between a voxel's whole-number place and points in space. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

/* Its lowest corner, or the same as a direction. */
static inline vec3s cell_to_vec3(cell at) {
    return VEC3((float)at.x, (float)at.y, (float)at.z);
}

static inline vec3s centre_of_cell(cell at) {
    return VEC3((float)at.x + 0.5f, (float)at.y + 0.5f, (float)at.z + 0.5f);
}

static inline vec3s region_centre(region box) {
    return glms_vec3_center(cell_to_vec3(box.min), cell_to_vec3(box.max));
}

static inline cell cell_holding(vec3s point) {
    return CELL(floor_to_int(point.x), floor_to_int(point.y), floor_to_int(point.z));
}

static inline voxel voxel_holding(const islet_world *world, vec3s point) {
    return world_get(world, cell_holding(point));
}
