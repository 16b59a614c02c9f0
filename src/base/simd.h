/* Vectors as wide as the instruction set that the including file is compiled for. Operators come
 * from the compilers' vector extensions; a comparison gives a mask, -1 in each lane where it holds.
 * Every function gives the same bits in a lane whatever the width. */
#pragma once

#include "base/maths.h"

#include <stdbool.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h> /* the other takes half a second to compile */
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

/* Four lanes, whatever the instruction set. */
typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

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

ALWAYS_INLINE ints vmax_ints(ints a, ints b) {
#if defined(X86) && LANES == 16
    return (ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined(X86) && LANES == 8
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return vselect_ints(a > b, a, b);
#endif
}

ALWAYS_INLINE ints vmin_ints(ints a, ints b) {
#if defined(X86) && LANES == 16
    return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif defined(X86) && LANES == 8
    return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return vselect_ints(a < b, a, b);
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

ALWAYS_INLINE floats vfloor(floats value) {
#if defined(X86) && LANES >= 8
    return X86(floor_ps)(value);
#else
    return to_floats(vfloor_to_ints(value));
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
    float4 parts[LANES / 4], least;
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

/* Stores only the lanes of a mask. The others must be writable, and no other thread's. */
ALWAYS_INLINE void store_where(void *to, ints mask, words value) {
#if defined(X86) && LANES == 16
    _mm512_mask_storeu_epi32(to, (__mmask16)lane_bits(mask), (__m512i)value);
#else
    store_words(to, (words)vselect_ints(mask, (ints)value, load_ints(to)));
#endif
}

/* The 32-bit word at each index times `stride` bytes. Many processors' own gathers are slower than
 * these plain loads. */
ALWAYS_INLINE words gather(const void *base, ints index, size_t stride) {
    typedef uint32_t four_words __attribute__((vector_size(16)));
    uint32_t indices[LANES];
    store_words(indices, (words)index);
#ifdef X86
    __asm__("" : "+m"(indices)); /* loading each is quicker than extracting it */
#endif
    four_words fours[LANES / 4];
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 4; i++) {
        uint32_t found[4];
#pragma GCC unroll 4
        for (int n = 0; n < 4; n++)
            memcpy(&found[n], (const char *)base + indices[4 * i + n] * stride, sizeof *found);
        fours[i] = (four_words){found[0], found[1], found[2], found[3]};
    }
#if defined(X86) && LANES == 16
    __m256i low = _mm256_setr_m128i((__m128i)fours[0], (__m128i)fours[1]),
            high = _mm256_setr_m128i((__m128i)fours[2], (__m128i)fours[3]);
    return (words)_mm512_inserti32x8(_mm512_castsi256_si512(low), high, 1);
#elif defined(X86) && LANES == 8
    return (words)_mm256_setr_m128i((__m128i)fours[0], (__m128i)fours[1]);
#else
    return load_words(fours);
#endif
}

/* The two words at each index times `stride` bytes. */
ALWAYS_INLINE void gather_pairs(const void *base, const int32_t index[LANES], size_t stride,
                                words out[2]) {
#if defined(X86)
    __m128 twos[LANES / 2];
#pragma GCC unroll 8
    for (int i = 0; i < LANES / 2; i++) {
        const void *one = (const char *)base + (uint32_t)index[2 * i] * stride,
                   *other = (const char *)base + (uint32_t)index[2 * i + 1] * stride;
        twos[i] = _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(one)), other);
    }
#if LANES == 16
    __m512 even = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_setr_m128(twos[0], twos[2])),
                                     _mm256_setr_m128(twos[4], twos[6]), 1),
           odd = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_setr_m128(twos[1], twos[3])),
                                    _mm256_setr_m128(twos[5], twos[7]), 1);
#elif LANES == 8
    __m256 even = _mm256_setr_m128(twos[0], twos[2]), odd = _mm256_setr_m128(twos[1], twos[3]);
#else
    __m128 even = twos[0], odd = twos[1];
#endif
    out[0] = (words)X86(shuffle_ps)(even, odd, _MM_SHUFFLE(2, 0, 2, 0));
    out[1] = (words)X86(shuffle_ps)(even, odd, _MM_SHUFFLE(3, 1, 3, 1));
#else
    out[0] = gather(base, load_ints(index), stride);
    out[1] = gather((const char *)base + sizeof(uint32_t), load_ints(index), stride);
#endif
}

/* As gather(), from among the first LANES words, all of which must be readable. */
ALWAYS_INLINE words pick_words(const void *from, ints index) {
#if defined(X86) && LANES == 16
    return (words)_mm512_permutexvar_epi32((__m512i)index, (__m512i)load_words(from));
#elif defined(X86) && LANES == 8
    return (words)_mm256_permutevar8x32_epi32((__m256i)load_words(from), (__m256i)index);
#else
    return gather(from, index, sizeof(uint32_t));
#endif
}

/* As gather(), but quicker if every index is below 32. That many words must be readable. */
ALWAYS_INLINE words look_up(const uint32_t *table, ints index) {
#if defined(X86) && LANES == 16
    if (!any_lane(index > 31))
        return (words)_mm512_permutex2var_epi32((__m512i)load_words(table), (__m512i)index,
                                                (__m512i)load_words(table + 16));
#elif defined(X86) && LANES == 8
    if (!any_lane(index > 31)) {
        floats halves[2];
        for (int i = 0; i < 2; i++)
            halves[i] = _mm256_blendv_ps((floats)pick_words(table + 16 * i, index),
                                         (floats)pick_words(table + 16 * i + 8, index),
                                         (floats)((words)index << 28));
        return (words)_mm256_blendv_ps(halves[0], halves[1], (floats)((words)index << 27));
    }
#endif
    return gather(table, index, sizeof *table);
}
