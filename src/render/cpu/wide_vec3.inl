/* A point, direction or colour in each SIMD lane (a structure of arrays), and approximate
 * arithmetic that is good enough for shading. */
#pragma once

#include "base/simd.h"
#include "base/vec.h"

typedef union wide_vec3 {
    struct {
        floats x, y, z;
    };
    floats axis[3];
} wide_vec3;

#define WIDE_VEC3(x, y, z) ((wide_vec3){{x, y, z}})

ALWAYS_INLINE wide_vec3 splat3(vec3s value) {
    return WIDE_VEC3(splat(value.x), splat(value.y), splat(value.z));
}

/* From three arrays that lie `stride` floats apart. */
ALWAYS_INLINE wide_vec3 load3(const void *from, size_t stride) {
    const float *first = from;
    return WIDE_VEC3(load_floats(first), load_floats(first + stride),
                     load_floats(first + 2 * stride));
}

ALWAYS_INLINE void store3(void *to, size_t stride, wide_vec3 value) {
    float *first = to;
    store_floats(first, value.x);
    store_floats(first + stride, value.y);
    store_floats(first + 2 * stride, value.z);
}

ALWAYS_INLINE wide_vec3 add3(wide_vec3 a, wide_vec3 b) {
    return WIDE_VEC3(a.x + b.x, a.y + b.y, a.z + b.z);
}

ALWAYS_INLINE wide_vec3 sub3(wide_vec3 a, wide_vec3 b) {
    return WIDE_VEC3(a.x - b.x, a.y - b.y, a.z - b.z);
}

ALWAYS_INLINE wide_vec3 mul3(wide_vec3 a, wide_vec3 b) {
    return WIDE_VEC3(a.x * b.x, a.y * b.y, a.z * b.z);
}

ALWAYS_INLINE wide_vec3 scale3(wide_vec3 a, floats by) {
    return WIDE_VEC3(a.x * by, a.y * by, a.z * by);
}

/* a + b * amount */
ALWAYS_INLINE wide_vec3 muladd3(wide_vec3 a, wide_vec3 b, floats amount) {
    return add3(a, scale3(b, amount));
}

ALWAYS_INLINE wide_vec3 mix3(wide_vec3 from, wide_vec3 to, floats amount) {
    return WIDE_VEC3(vmix(from.x, to.x, amount), vmix(from.y, to.y, amount),
                     vmix(from.z, to.z, amount));
}

ALWAYS_INLINE wide_vec3 select3(ints mask, wide_vec3 yes, wide_vec3 no) {
    return WIDE_VEC3(vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y),
                     vselect(mask, yes.z, no.z));
}

ALWAYS_INLINE floats dot3(wide_vec3 a, wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* `direction` goes toward the surface, and the result away from it. */
ALWAYS_INLINE wide_vec3 reflect3(wide_vec3 direction, wide_vec3 normal) {
    return muladd3(direction, normal, -2 * dot3(direction, normal));
}

/* These two are good to about 11 bits, and may differ between processors. */
ALWAYS_INLINE floats approx_reciprocal(floats value) {
#if defined(X86) && LANES == 16
    return _mm512_rcp14_ps(value);
#elif defined(X86)
    return X86(rcp_ps)(value);
#else
    return 1 / value;
#endif
}

ALWAYS_INLINE floats approx_rsqrt(floats value) {
#if defined(X86) && LANES == 16
    return _mm512_rsqrt14_ps(value);
#elif defined(X86)
    return X86(rsqrt_ps)(value);
#else
    return 1 / vsqrt(value);
#endif
}

/* e to the minus `value`, which must not be negative: a series for a quarter of it, squared twice.
 */
ALWAYS_INLINE floats approx_exp_negative(floats value) {
    floats x = vmin(value, splat(64));
    floats quarter = approx_reciprocal(1 + x * (0.25f + x * (0.03125f + x * 0.003f)));
    return quarter * quarter * (quarter * quarter);
}

ALWAYS_INLINE floats vfract(floats value) {
    return value - vfloor(value);
}

/* The same place in the first tile, along an axis on which tiles are `side` long. */
ALWAYS_INLINE floats within_tile(floats place, int side) {
    return vfract(place * (1 / (float)side)) * (float)side;
}

/* Zero in the lanes outside the mask. */
ALWAYS_INLINE floats zero_unless(ints mask, floats value) {
    return (floats)(mask & (ints)value);
}

/* For the end of a row: these touch the memory of at most `count` lanes. */
ALWAYS_INLINE words load_partial(const void *from, int count) {
    if (count >= LANES)
        return load_words(from);
    uint32_t some[LANES] = {0};
    memcpy(some, from, 4 * (size_t)count);
    return load_words(some);
}

ALWAYS_INLINE void store_partial(void *to, words value, int count) {
    if (count >= LANES) {
        store_words(to, value);
        return;
    }
#if defined(X86) && LANES == 16
    _mm512_mask_storeu_epi32(to, (__mmask16)bit_run(0, count), (__m512i)value);
#elif defined(X86) && LANES == 8
    _mm256_maskstore_epi32(to, (__m256i)(lane_numbers() < count), (__m256i)value);
#else
    uint32_t some[LANES];
    store_words(some, value);
    memcpy(to, some, 4 * (size_t)count);
#endif
}
