/* Marching one line: a fan of rays that lie in one vertical plane, numbered from the lowest up. */
#pragma once

#include "render/voxelspace/packed_hit.h"
#include "render/voxelspace/wrap_area.h"
#include "scene/columns.h"

/* constant + by_height * y + by_distance * d, for a point at height y and distance d over the
 * ground. */
typedef struct affine {
    float constant, by_height, by_distance;
} affine;

typedef struct line {
    float x, z, step_x, step_z; /* where it starts on the ground, and its unit direction */
    float eye_height;
    /* The ray through a point is number `first` + over / under. */
    affine over, under;
    int first, last;       /* without `last` */
    float far_distance;    /* from here on, columns are taken from the height map */
    float coarse_distance; /* from here on every second column, from twice as far every fourth... */
    /* For a tiled world: the window that `x`, `z` and the entries are in, and the stretch to march.
     */
    const tile_window *window;
    float from, to;
} line;

static inline void line_through_tiles(line *fan, const tile_window *window, float from, float to) {
    fan->x -= window->corner.x;
    fan->z -= window->corner.z;
    fan->window = window;
    fan->from = from;
    fan->to = to;
}

/* Of the columns that a line may cross. */
ALWAYS_INLINE cell line_bounds(const column_map *map, const tile_window *window) {
    return window ? CELL(WINDOW_SIDE, 0, WINDOW_SIDE) : map->changes.world->size;
}

/* A span off the ground, put by until the ground is drawn. */
typedef struct floater {
    const column_span *span;
    entry column;
    float near, far;
    int lowest_ray; /* those below are taken by nearer ground */
    int side;       /* which of a wall's looks faces the eye; -1 in the eye's own column */
} floater;

/* Past this many on one line, the farthest are left out. */
enum { MAX_FLOATERS = 1 << 15 };

/* Filling may run this many entries past `last`. */
enum { LINE_OVERRUN = 16 };

/* Sets entries[first] up to entries[last]. `floaters` is room for MAX_FLOATERS. */
typedef void line_marcher(const column_map *map, const line *fan, entry *entries,
                          floater *floaters);
DECLARE_KERNEL(line_marcher, march_line);
