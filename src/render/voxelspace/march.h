/* Marching one line of the screen, which is a fan of rays in one vertical plane, numbered from the
 * lowest up. */
#pragma once

#include "render/voxelspace/packed_hit.h"
#include "render/voxelspace/wrap_area.h"
#include "scene/columns.h"

/* constant + by_height * y + by_distance * d, for a point at height y and distance d over the
 * ground. */
typedef struct affine_form {
    float constant, by_height, by_distance;
} affine_form;

typedef struct ray_fan {
    float x, z, step_x, step_z; /* where it starts on the ground, and its unit direction */
    float eye_height;
    /* The ray through a point is number `first` + over / under. */
    affine_form over, under;
    int first, last;       /* without `last` */
    float far_distance;    /* from here on, columns are taken from the height map */
    float coarse_distance; /* from here on every second column, from twice as far every fourth... */
    /* For a tiled world: the area that `x`, `z` and the hits are in, and the distances to march. */
    const wrap_area *area;
    float from, to;
} ray_fan;

static inline void fan_over_tiles(ray_fan *fan, const wrap_area *area, float from, float to) {
    fan->x -= area->corner.x;
    fan->z -= area->corner.z;
    fan->area = area;
    fan->from = from;
    fan->to = to;
}

/* Of the columns that a line may cross. */
ALWAYS_INLINE cell march_bounds(const column_map *map, const wrap_area *area) {
    return area ? CELL(WRAP_AREA_SIDE, 0, WRAP_AREA_SIDE) : map->changes.world->size;
}

/* A span off the ground, deferred until the ground is drawn. */
typedef struct floating_span {
    const column_span *span;
    packed_hit column;
    float near, far;
    int lowest_ray; /* those below are taken by nearer ground */
    int side;       /* which of a wall's sides faces the eye; -1 in the eye's own column */
} floating_span;

/* Past this many on one line, the farthest are left out. */
enum { MAX_FLOATING_SPANS = 1 << 15 };

/* Filling may write this many hits past `last`. */
enum { LINE_OVERRUN = 16 };

/* Sets hits[first] up to hits[last]. `floating` is room for MAX_FLOATING_SPANS. */
typedef void march_line_function(const column_map *map, const ray_fan *fan, packed_hit *hits,
                                 floating_span *floating);
DECLARE_KERNEL(march_line_function, march_line);
