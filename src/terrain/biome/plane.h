/* Points, noise and grids in the plane of the map. Only + - * / and sqrt go into them. */
#pragma once

#include "base/hash.h"
#include "terrain/heightfield.h"

#include <math.h>

typedef struct point {
    float x, z;
} point;

static inline point point_muladd(point a, point b, float amount) {
    return (point){a.x + b.x * amount, a.z + b.z * amount};
}

static inline point point_scaled(point a, float amount) {
    return (point){a.x * amount, a.z * amount};
}

static inline float point_length(point a) {
    return sqrtf(a.x * a.x + a.z * a.z);
}

static inline float point_distance(point a, point b) {
    return point_length(point_muladd(a, b, -1));
}

static inline point point_of_column(int x, int z) {
    return (point){(float)x + 0.5f, (float)z + 0.5f};
}

/* How far along a line its nearest point to `at` is, from 0 to 1. */
static inline float line_share(point at, point from, point to) {
    point way = point_muladd(to, from, -1), off = point_muladd(at, from, -1);
    return clamp((off.x * way.x + off.z * way.z) / (way.x * way.x + way.z * way.z + 1e-6f), 0, 1);
}

static inline float line_distance(point at, point from, point to) {
    return point_distance(at,
                          point_muladd(from, point_muladd(to, from, -1), line_share(at, from, to)));
}

/* Of unit length. It uses the key's first two numbers. */
static inline point random_direction(random_key key) {
    point way = {random_range(key, 0, -1, 1), random_range(key, 1, -1, 1) + 1e-6f};
    return point_scaled(way, 1 / point_length(way));
}

/* ---- Noise ---- */

ALWAYS_INLINE uint32_t lattice_hash(uint32_t key, int x, int z) {
    uint32_t hash = ((uint32_t)x * 0x9e3779b1u + key) ^ (uint32_t)z * 0x85ebca6bu;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    return (hash ^ hash >> 13) * 0xac564b05u;
}

ALWAYS_INLINE float lattice_slope(uint32_t key, int x, int z, float east, float south) {
    uint32_t hash = lattice_hash(key, x, z);
    return ((float)(hash >> 24) - 127.5f) * east + ((float)(hash >> 16 & 255) - 127.5f) * south;
}

/* Perlin's gradient noise, mostly from -1 to 1, with a lattice point every `wavelength`. */
static inline float gradient_noise(uint32_t key, point at, float wavelength) {
    at = point_scaled(at, 1 / wavelength);
    int x = floor_to_int(at.x), z = floor_to_int(at.z);
    float u = at.x - (float)x, v = at.z - (float)z;
    float across = u * u * (3 - 2 * u), down = v * v * (3 - 2 * v);
    float north =
        mix(lattice_slope(key, x, z, u, v), lattice_slope(key, x + 1, z, u - 1, v), across);
    float south = mix(lattice_slope(key, x, z + 1, u, v - 1),
                      lattice_slope(key, x + 1, z + 1, u - 1, v - 1), across);
    return mix(north, south, down) / 56;
}

/* Octaves of it, down to the `finest` wavelength. Each is turned, so that no lattices line up. */
static inline float fractal(uint32_t key, point at, float wavelength, float finest) {
    float sum = 0, weight = 0.75f;
    do {
        sum += weight * gradient_noise(key, at, wavelength);
        at = (point){0.8f * at.x - 0.6f * at.z + 31.7f, 0.6f * at.x + 0.8f * at.z - 17.3f};
        wavelength /= 2;
        weight *= 0.52f;
    } while (wavelength >= finest);
    return sum;
}

/* The Voronoi cell that holds a point, of sites on a jittered, staggered lattice. */
typedef struct voronoi_cell {
    point site;
    uint32_t hash;
    float margin; /* how much nearer its site is than the next */
} voronoi_cell;

voronoi_cell voronoi_at(uint32_t key, point at, float spacing, float jitter);

/* ---- A coarse grid of numbers over the whole map ---- */

enum { MAX_GRID_SIDE = 512 };

typedef struct grid {
    float *values;
    int side;
    float spacing; /* in voxels */
} grid;

static inline int grid_area(const grid *self) {
    return self->side * self->side;
}

/* The middle of a cell. */
static inline point grid_point(const grid *self, int index) {
    return point_scaled(point_of_column(index % self->side, index / self->side), self->spacing);
}

static inline int grid_index(const grid *self, point at) {
    return clamp_int((int)(at.z / self->spacing), 0, self->side - 1) * self->side +
           clamp_int((int)(at.x / self->spacing), 0, self->side - 1);
}

/* All 0. False when out of memory. Free it with memory_free(self.values). */
bool grid_init(grid *self, allocator *memory, int side, int map_size);

/* Bilinear. */
float grid_sample(const grid *self, point at);

/* By Catmull-Rom splines, which keep crests high and leave no creases. */
float grid_sample_smoothly(const grid *self, point at);

/* Each pass is a binomial blur of three cells each way. */
void grid_blur(grid *self, int passes);

float grid_highest(const grid *self);

/* The value that `share` of the cells exceed. */
float grid_threshold(const grid *self, float share);

/* Turns a field into the distance in voxels from where it is 0, with the same sign. */
void grid_make_distance(grid *self);
