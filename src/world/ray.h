/* Walking one ray through the grid: a 3D DDA that leaps over whatever its caller knows is empty.
 *
 * Every decision compares times from ray_time(), which depend on the plane alone and are never
 * accumulated. So any method that uses the same formula, by packets or by brute force, agrees with
 * this one to the bit. A ray passes through a voxel if it spends some time in it. */
#pragma once

#include "world/world.h"

#include <math.h>

/* A direction component below this is 0: the ray then keeps to the layer that holds its origin. */
#define RAY_TINY 1e-20f
#define RAY_NEVER 1e30f

typedef struct ray {
    float origin[3]; /* moved to the middle of its layer along an axis that it never crosses */
    float direction[3];
    float inverse[3];
} ray;

enum { AXIS_INSIDE = 3 };

typedef struct ray_hit {
    cell at;
    int axis; /* of the face entered, the lowest if several are at once; or AXIS_INSIDE */
    float time;
} ray_hit;

ALWAYS_INLINE ray ray_from(const float origin[3], const float direction[3]) {
    ray line;
    for (int i = 0; i < 3; i++) {
        bool still = fabsf(direction[i]) < RAY_TINY;
        line.origin[i] = still ? (float)floor_to_int(origin[i]) + 0.5f : origin[i];
        line.direction[i] = still ? 0 : direction[i];
        line.inverse[i] = still ? RAY_NEVER : 1 / direction[i];
    }
    return line;
}

ALWAYS_INLINE float ray_time(const ray *line, int axis, int plane) {
    return ((float)plane - line->origin[axis]) * line->inverse[axis];
}

/* When the ray enters, and leaves, the layers from `low` up to `high` along an axis. */
ALWAYS_INLINE float ray_enters(const ray *line, int axis, int low, int high) {
    return ray_time(line, axis, line->inverse[axis] < 0 ? high : low);
}

ALWAYS_INLINE float ray_leaves(const ray *line, int axis, int low, int high) {
    return ray_time(line, axis, line->inverse[axis] < 0 ? low : high);
}

/* The layer that the ray is in just after `time`: an estimate, put right by the planes' times. */
ALWAYS_INLINE int ray_layer(const ray *line, int axis, float time) {
    int layer = floor_to_int(line->origin[axis] + line->direction[axis] * time);
    int step = line->inverse[axis] < 0 ? -1 : 1;
    while (ray_leaves(line, axis, layer, layer + 1) <= time)
        layer += step;
    while (ray_enters(line, axis, layer, layer + 1) > time)
        layer -= step;
    return layer;
}

ALWAYS_INLINE ray_hit ray_hit_at(const ray *line, cell at, float time) {
    int axis = 0;
    while (axis < AXIS_INSIDE && ray_enters(line, axis, at.axis[axis], at.axis[axis] + 1) != time)
        axis++;
    return (ray_hit){at, axis, time};
}

/* The side of the largest aligned cube round a voxel that is known to be air; 0 if it is solid. */
typedef int empty_side_at(const void *context, cell at);

ALWAYS_INLINE bool ray_walk(const ray *line, cell size, float reach, empty_side_at *empty_side,
                            const void *context, ray_hit *hit) {
    float time = 0, end = RAY_NEVER / 4;
    for (int i = 0; i < 3; i++) {
        time = max_float(ray_enters(line, i, 0, size.axis[i]), time);
        end = min_float(ray_leaves(line, i, 0, size.axis[i]), end);
    }
    while (time < end && time <= reach) {
        cell at =
            CELL(ray_layer(line, 0, time), ray_layer(line, 1, time), ray_layer(line, 2, time));
        int side = empty_side(context, at);
        if (side == 0) {
            *hit = ray_hit_at(line, at, time);
            return true;
        }
        time = end;
        for (int i = 0; i < 3; i++) {
            int low = at.axis[i] & -side;
            time = min_float(ray_leaves(line, i, low, low + side), time);
        }
    }
    return false;
}
