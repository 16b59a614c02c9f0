/* Small arithmetic. None of it calls libm, so world shaping may use it all. */
#pragma once

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PI 3.14159265358979323846f

/* With a sanitizer's checks in every copy, a kernel would take minutes to compile. */
#ifdef ISLET_SANITIZED
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

/* Visits the index of each set bit of a 32-bit mask, lowest first. */
#define FOR_EACH_BIT(index, mask)                                            \
    for (int rest_##index = (int)(mask), index = 0;                          \
         rest_##index && (index = __builtin_ctz((unsigned)rest_##index), 1); \
         rest_##index = (int)((unsigned)rest_##index & ((unsigned)rest_##index - 1)))

static inline int lowest_bit(uint64_t mask) {
    return __builtin_ctzll(mask);
}

static inline int lowest_bit_or_32(uint32_t mask) {
#ifdef __BMI__
    return (int)__builtin_ia32_tzcnt_u32(mask);
#else
    return lowest_bit(mask | 1ull << 32);
#endif
}

static inline int highest_bit(uint64_t mask) {
    return 63 - __builtin_clzll(mask);
}

static inline int count_bits(uint64_t mask) {
    return __builtin_popcountll(mask);
}

/* `count` set bits from bit `first` up; together at most 32. */
static inline uint32_t bit_run(int first, int count) {
    return (uint32_t)(((1ull << count) - 1) << first);
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

static inline int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

/* Euclid's algorithm. */
static inline uint32_t greatest_common_divisor(uint32_t one, uint32_t other) {
    while (other != 0) {
        uint32_t rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}

/* Rounds a row's length up to an odd number of cache lines. Rows a power of two apart would all
 * fall in the same few sets of the cache, and a walk down a column would keep missing. */
static inline int odd_cache_lines(int count, int item_size) {
    return (divide_up(count * item_size, 64) | 1) * (64 / item_size);
}

static inline int floor_to_int(float value) {
    int whole = (int)value;
    return whole - ((float)whole > value);
}

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

static inline float mix(float from, float to, float amount) {
    return from + (to - from) * amount;
}

/* 0 at `from`, 1 at `to`, eased between. */
static inline float smoothstep(float from, float to, float value) {
    float t = clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}
