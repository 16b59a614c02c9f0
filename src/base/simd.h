/* Vectors as wide as the instruction set that the including file is compiled for. Operators come
 * from the compilers' vector extensions; a comparison gives a mask, -1 in each lane where it holds.
 * Every function gives the same bits in a lane whatever the width. */
#pragma once

#include "base/maths.h"

#include <stdbool.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

/* Defining LANES beforehand selects the portable code at that width. */
#if defined(LANES)
#elif defined(__AVX512F__)
#define LANES 16
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
#define LANES 8
#define X86(name) _mm256_##name
#elif defined(__SSE2__)
#define LANES 4
#define X86(name) _mm_##name
#elif defined(__wasm_simd128__)
#define LANES 4
#define WASM(name) wasm_##name
#else
#define LANES 4
#endif

enum { MAX_LANES = 16 };

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));

ALWAYS_INLINE floats splat(float value) {
    return value - (floats){0};
}

ALWAYS_INLINE ints splat_int(int32_t value) {
    return value + (ints){0};
}

ALWAYS_INLINE words load_words(const void *from) {
    words value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE ints load_ints(const void *from) {
    return (ints)load_words(from);
}

ALWAYS_INLINE floats load_floats(const void *from) {
    return (floats)load_words(from);
}

ALWAYS_INLINE void store_words(void *to, words value) {
    memcpy(to, &value, sizeof value);
}

ALWAYS_INLINE void store_floats(void *to, floats value) {
    store_words(to, (words)value);
}

/* 0, 1, 2, ... */
ALWAYS_INLINE ints lane_numbers(void) {
    static const int32_t numbers[MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(numbers);
}

ALWAYS_INLINE floats to_floats(ints value) {
    return __builtin_convertvector(value, floats);
}

/* Rounds toward zero. */
ALWAYS_INLINE ints to_ints(floats value) {
    return __builtin_convertvector(value, ints);
}

ALWAYS_INLINE ints vselect_ints(ints mask, ints yes, ints no) {
#if defined(X86) && LANES == 8
    return (ints)_mm256_blendv_ps((floats)no, (floats)yes, (floats)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}

ALWAYS_INLINE floats vselect(ints mask, floats yes, floats no) {
    return (floats)vselect_ints(mask, (ints)yes, (ints)no);
}

/* One bit for each lane of a mask. */
ALWAYS_INLINE uint32_t lane_bits(ints mask) {
#if defined(X86) && LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((floats)mask);
#elif defined(WASM)
    return (uint32_t)WASM(i32x4_bitmask)((v128_t)mask);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)(mask[lane] < 0) << lane;
    return bits;
#endif
}

ALWAYS_INLINE bool any_lane(ints mask) {
    return lane_bits(mask) != 0;
}

ALWAYS_INLINE bool all_lanes(ints mask) {
    return lane_bits(mask) == bit_run(0, LANES);
}

/* As on x86, these two give `b` if either is NaN. */
ALWAYS_INLINE floats vmin(floats a, floats b) {
#ifdef X86
    return X86(min_ps)(a, b);
#elif defined(WASM)
    return (floats)WASM(f32x4_pmin)((v128_t)b, (v128_t)a);
#else
    return vselect(a < b, a, b);
#endif
}

ALWAYS_INLINE floats vmax(floats a, floats b) {
#ifdef X86
    return X86(max_ps)(a, b);
#elif defined(WASM)
    return (floats)WASM(f32x4_pmax)((v128_t)b, (v128_t)a);
#else
    return vselect(a > b, a, b);
#endif
}

ALWAYS_INLINE floats vclamp(floats value, float low, float high) {
    return vmin(vmax(value, splat(low)), splat(high));
}

ALWAYS_INLINE floats vabs(floats value) {
    return (floats)((ints)value & INT32_MAX);
}

ALWAYS_INLINE floats vsqrt(floats value) {
#ifdef X86
    return X86(sqrt_ps)(value);
#elif defined(WASM)
    return (floats)WASM(f32x4_sqrt)((v128_t)value);
#else
    for (int lane = 0; lane < LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

/* For values that fit an int32_t. */
ALWAYS_INLINE ints vfloor_to_ints(floats value) {
#if defined(X86) && LANES >= 8
    return to_ints(X86(floor_ps)(value));
#else
    ints whole = to_ints(value);
    return whole + (to_floats(whole) > value);
#endif
}

ALWAYS_INLINE floats vmix(floats from, floats to, floats amount) {
    return from + (to - from) * amount;
}

ALWAYS_INLINE floats vsmoothstep(float from, float to, floats value) {
    floats t = vclamp((value - from) * (1 / (to - from)), 0, 1);
    return t * t * (3 - 2 * t);
}

/* One bit for each of 32 bytes, set where the byte is `value`. */
ALWAYS_INLINE uint32_t bytes_equal_to(const uint8_t bytes[32], uint8_t value) {
#if defined(X86) && LANES >= 8
    __m256i all = _mm256_loadu_si256((const void *)bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(all, _mm256_set1_epi8((char)value)));
#elif defined(X86)
    __m128i wanted = _mm_set1_epi8((char)value);
    __m128i low = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)bytes), wanted);
    __m128i high = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(bytes + 16)), wanted);
    return (uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16;
#else
    uint32_t bits = 0;
    for (int i = 0; i < 32; i++)
        bits |= (uint32_t)(bytes[i] == value) << i;
    return bits;
#endif
}

/* Bit `bit` of each of four words. */
ALWAYS_INLINE uint32_t four_bits_at(const uint32_t four[4], int bit) {
#ifdef X86
    __m128i shifted =
        _mm_sll_epi32(_mm_loadu_si128((const void *)four), _mm_cvtsi32_si128(31 - bit));
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(shifted));
#else
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (four[i] >> bit & 1) << i;
    return bits;
#endif
}

ALWAYS_INLINE float least_lane(floats value) {
    typedef float four __attribute__((vector_size(16)));
    four parts[LANES / 4], least;
    memcpy(parts, &value, sizeof value);
    least = parts[0];
#ifdef X86
    for (int i = 1; i < LANES / 4; i++)
        least = _mm_min_ps(least, parts[i]);
    least = _mm_min_ps(least, _mm_movehl_ps(least, least));
#else
    for (int lane = 2; lane < LANES; lane++)
        least[lane % 2] = min_float(least[lane % 2], value[lane]);
#endif
    return min_float(least[0], least[1]);
}

/* The 32-bit word at each index times `stride` bytes. */
ALWAYS_INLINE words gather(const void *base, ints index, size_t stride) {
    words found = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t word;
        memcpy(&word, (const char *)base + (uint32_t)index[lane] * stride, sizeof word);
        found[lane] = word;
    }
    return found;
}
