/* Whole-number places, boxes of them, and the six faces of a voxel. */
#pragma once

#include "base/maths.h"

#include <stdbool.h>

typedef union cell {
    struct {
        int x, y, z;
    };
    int axis[3];
} cell;

/* From `min` up to, but without, `max`. */
typedef struct region {
    cell min, max;
} region;

/* A face's axis is face / 2, and odd faces look toward the positive side. */
enum { FACE_WEST, FACE_EAST, FACE_DOWN, FACE_UP, FACE_NORTH, FACE_SOUTH, FACE_COUNT };

#define CELL(x, y, z) ((cell){{x, y, z}})

/* Visits a region in storage order: X fastest, then Z, then Y. */
#define FOR_EACH_CELL(at, box)                               \
    for (cell at = (box).min; at.y < (box).max.y; at.y++)    \
        for (at.z = (box).min.z; at.z < (box).max.z; at.z++) \
            for (at.x = (box).min.x; at.x < (box).max.x; at.x++)

static inline cell cell_from(const int values[3]) {
    return CELL(values[0], values[1], values[2]);
}

static inline cell cell_add(cell a, cell b) {
    return CELL(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline cell cell_sub(cell a, cell b) {
    return CELL(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline cell cell_scaled(cell at, int factor) {
    return CELL(at.x * factor, at.y * factor, at.z * factor);
}

static inline cell cell_step(cell at, int axis, int length) {
    return CELL(at.x + (axis == 0) * length, at.y + (axis == 1) * length,
                at.z + (axis == 2) * length);
}

static inline cell face_normal(int face) {
    int sign = face % 2 ? 1 : -1;
    return CELL(face / 2 == 0 ? sign : 0, face / 2 == 1 ? sign : 0, face / 2 == 2 ? sign : 0);
}

static inline cell cell_above(cell at) {
    return cell_step(at, 1, 1);
}

static inline cell cell_beneath(cell at) {
    return cell_step(at, 1, -1);
}

/* The four level ways come in two orders here, and in a third in the settlement's COMPASS. Released
 * worlds depend on each. */
enum { WAY_COUNT = 4 };

/* In turn round the compass: east, south, west and north. */
static const cell SIDES[WAY_COUNT] = {{{1, 0, 0}}, {{0, 0, 1}}, {{-1, 0, 0}}, {{0, 0, -1}}};

/* By opposites: west, east, north and south. */
static inline cell cell_along(cell at, int way, int distance) {
    return cell_step(at, way & 2, way & 1 ? distance : -distance);
}

/* Orders a world's cells by y, then z, then x. */
static inline uint64_t cell_key(cell at) {
    return (uint64_t)at.y << 32 | (uint64_t)at.z << 16 | (uint64_t)at.x;
}

static inline cell cell_with_key(uint64_t key) {
    return CELL((uint16_t)key, (uint16_t)(key >> 32), (uint16_t)(key >> 16));
}

/* The eighth of a cube that is numbered x + 2y + 4z. */
static inline cell octant_offset(int octant) {
    return CELL(octant & 1, octant >> 1 & 1, octant >> 2);
}

static inline bool region_is_empty(region box) {
    return box.min.x >= box.max.x || box.min.y >= box.max.y || box.min.z >= box.max.z;
}

static inline bool region_holds(region box, cell at) {
    return at.x >= box.min.x && at.x < box.max.x && at.y >= box.min.y && at.y < box.max.y &&
           at.z >= box.min.z && at.z < box.max.z;
}

static inline region region_overlap(region a, region b) {
    for (int i = 0; i < 3; i++) {
        a.min.axis[i] = max_int(a.min.axis[i], b.min.axis[i]);
        a.max.axis[i] = min_int(a.max.axis[i], b.max.axis[i]);
    }
    return a;
}

static inline region region_union(region a, region b) {
    if (region_is_empty(a) || region_is_empty(b))
        return region_is_empty(a) ? b : a;
    for (int i = 0; i < 3; i++) {
        a.min.axis[i] = min_int(a.min.axis[i], b.min.axis[i]);
        a.max.axis[i] = max_int(a.max.axis[i], b.max.axis[i]);
    }
    return a;
}

static inline region region_grow(region box, int margin) {
    return (region){cell_add(box.min, CELL(-margin, -margin, -margin)),
                    cell_add(box.max, CELL(margin, margin, margin))};
}

static inline region region_moved(region box, cell by) {
    return (region){cell_add(box.min, by), cell_add(box.max, by)};
}

static inline cell region_sides(region box) {
    return CELL(box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z);
}

static inline region region_of_cell(cell at) {
    return (region){at, cell_add(at, CELL(1, 1, 1))};
}

/* `number` is from 0 to 7. */
static inline cell region_corner(region box, int number) {
    return CELL(number & 1 ? box.max.x : box.min.x, number & 2 ? box.max.y : box.min.y,
                number & 4 ? box.max.z : box.min.z);
}

/* For a region that is not empty. */
static inline int64_t region_volume(region box) {
    return (int64_t)(box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
}
