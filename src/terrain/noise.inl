/* Value noise, a vector of places at a time. Only + - * and integers, so it is the same anywhere.
 */
#pragma once

#include "base/hash.h"
#include "base/simd.h"

typedef struct map_points {
    floats x, z;
} map_points;

static inline uint32_t noise_key(uint64_t seed, uint32_t salt) {
    return hash_at(seed, salt, 0, 0);
}

/* From -1 to 1. */
ALWAYS_INLINE floats lattice_value(words x_part, words z_part) {
    words hash = x_part ^ z_part;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    hash = (hash ^ hash >> 13) * 0xac564b05u;
    return to_floats((ints)hash >> 8) * 0x1p-23f;
}

/* Lanes with different keys lie in unrelated planes. */
ALWAYS_INLINE floats plane_noise(words key, map_points at) {
    const uint32_t x_stride = 0x9e3779b1u, z_stride = 0x85ebca6bu;
    ints x = vfloor_to_ints(at.x), z = vfloor_to_ints(at.z);
    floats across = vsmoothstep(0, 1, at.x - to_floats(x));
    floats down = vsmoothstep(0, 1, at.z - to_floats(z));
    words west = (words)x * x_stride + key, east = west + x_stride;
    words north = (words)z * z_stride + (key >> 7), south = north + z_stride;
    return vmix(vmix(lattice_value(west, north), lattice_value(east, north), across),
                vmix(lattice_value(west, south), lattice_value(east, south), across), down);
}

/* From -1 to 1, with one lattice point for each unit. */
ALWAYS_INLINE floats value_noise(uint32_t key, map_points at) {
    return plane_noise(key + (words){0}, at);
}

/* One level plane of the lattice of value_noise_3d(). */
ALWAYS_INLINE floats level_noise(uint32_t key, map_points at, ints level) {
    const uint32_t y_stride = 0xc2b2ae35u;
    return plane_noise((words)level * y_stride + key, at);
}

/* Value noise in three dimensions. */
ALWAYS_INLINE floats value_noise_3d(uint32_t key, map_points at, floats height) {
    ints y = vfloor_to_ints(height);
    return vmix(level_noise(key, at, y), level_noise(key, at, y + 1),
                vsmoothstep(0, 1, height - to_floats(y)));
}

ALWAYS_INLINE map_points scaled(map_points at, float frequency) {
    return (map_points){at.x * frequency, at.z * frequency};
}

/* Twice as fine, and turned, so that the lattices of the octaves never line up. */
ALWAYS_INLINE map_points next_octave(map_points at) {
    return (map_points){1.6f * at.x - 1.2f * at.z + 17.3f, 1.2f * at.x + 1.6f * at.z - 9.1f};
}

/* Roughly from -1 to 1. More octaves add detail to the same shape. */
static inline floats fractal_noise(uint32_t key, map_points at, int octaves, float persistence) {
    floats sum = {0};
    float weight = 0.65f;
    for (int i = 0; i < octaves; i++) {
        sum += weight * value_noise(key, at);
        at = next_octave(at);
        weight *= persistence;
    }
    return sum;
}

/* Roughly from 0 to 1, with sharp crests. Detail gathers on the crests and leaves valleys smooth.
 */
static inline floats ridged_noise(uint32_t key, map_points at, int octaves) {
    floats sum = {0}, weight = splat(0.55f);
    for (int i = 0; i < octaves; i++) {
        floats crest = 1 - vabs(value_noise(key, at));
        sum += weight * crest * crest;
        weight *= 0.38f + 0.26f * crest;
        at = next_octave(at);
    }
    return sum;
}
