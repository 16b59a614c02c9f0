/* A vector of points, directions or colours, and quick arithmetic that is good enough for light. */
#pragma once

#include "base/simd.h"
#include "base/vec.h"

typedef union triples {
    struct {
        floats x, y, z;
    };
    floats axis[3];
} triples;

#define TRIPLES(x, y, z) ((triples){{x, y, z}})

ALWAYS_INLINE triples splat3(vec3s value) {
    return TRIPLES(splat(value.x), splat(value.y), splat(value.z));
}

ALWAYS_INLINE triples add3(triples a, triples b) {
    return TRIPLES(a.x + b.x, a.y + b.y, a.z + b.z);
}

ALWAYS_INLINE triples times3(triples a, triples b) {
    return TRIPLES(a.x * b.x, a.y * b.y, a.z * b.z);
}

ALWAYS_INLINE triples scale3(triples a, floats by) {
    return TRIPLES(a.x * by, a.y * by, a.z * by);
}

/* a + b * amount */
ALWAYS_INLINE triples step3(triples a, triples b, floats amount) {
    return add3(a, scale3(b, amount));
}

ALWAYS_INLINE triples mix3(triples from, triples to, floats amount) {
    return TRIPLES(vmix(from.x, to.x, amount), vmix(from.y, to.y, amount),
                   vmix(from.z, to.z, amount));
}

ALWAYS_INLINE triples pick3(ints mask, triples yes, triples no) {
    return TRIPLES(vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y),
                   vselect(mask, yes.z, no.z));
}

ALWAYS_INLINE floats dot3(triples a, triples b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* These two are good to about 11 bits, and may differ between processors. */
ALWAYS_INLINE floats rough_inverse(floats value) {
#if defined(X86) && LANES == 16
    return _mm512_rcp14_ps(value);
#elif defined(X86)
    return X86(rcp_ps)(value);
#else
    return 1 / value;
#endif
}

ALWAYS_INLINE floats rough_inverse_root(floats value) {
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
ALWAYS_INLINE floats rough_decay(floats value) {
    floats x = vmin(value, splat(64));
    floats quarter = rough_inverse(1 + x * (0.25f + x * (0.03125f + x * 0.003f)));
    return quarter * quarter * (quarter * quarter);
}

ALWAYS_INLINE floats vfraction(floats value) {
#if defined(X86) && LANES >= 8
    return value - X86(floor_ps)(value);
#else
    return value - to_floats(vfloor_to_ints(value));
#endif
}

/* The same place in the first tile, along an axis on which tiles are `side` long. */
ALWAYS_INLINE floats within_tile(floats place, int side) {
    return vfraction(place * (1 / (float)side)) * (float)side;
}

/* Zero in the lanes outside the mask. */
ALWAYS_INLINE floats only(ints mask, floats value) {
    return (floats)(mask & (ints)value);
}

/* For the end of a row: these touch only the first `count` lanes' memory, if that is fewer. */
ALWAYS_INLINE words load_some(const void *from, int count) {
    if (count >= LANES)
        return load_words(from);
    uint32_t some[LANES] = {0};
    memcpy(some, from, 4 * (size_t)count);
    return load_words(some);
}

ALWAYS_INLINE void store_some(void *to, words value, int count) {
    if (count >= LANES) {
        store_words(to, value);
        return;
    }
#if defined(X86) && LANES == 8
    _mm256_maskstore_epi32(to, (__m256i)(lane_numbers() < count), (__m256i)value);
#else
    uint32_t some[LANES];
    store_words(some, value);
    memcpy(to, some, 4 * (size_t)count);
#endif
}
