/* Quasi-random numbers. Each decision along a path takes a point of a rank-1 lattice, which covers
 * its square far more evenly than chance would. Every pixel and decision has the lattice in another
 * order and with another shift, so that none follows another. */
#pragma once

#include "render/photo/vectors.inl"

/* Added to a path's seed, which moves on by SEED_STEP at each bounce. */
enum { FOR_CAMERA, FOR_LENS, FOR_CHOICES, FOR_KEY, FOR_EMITTER, FOR_BOUNCE, SEED_STEP };

typedef struct lattice_point {
    floats u, v, w; /* from 0 up to 1 */
} lattice_point;

ALWAYS_INLINE words scramble(words value) {
    value = (value ^ value >> 16) * 0x21f0aaadu;
    value = (value ^ value >> 15) * 0x735a2d97u;
    return value ^ value >> 15;
}

/* A sample's number with its bits reversed, as a fraction of 2^32. The low half is zero. */
static inline uint32_t radical_inverse(int number) {
    uint32_t reversed = 0;
    FOR_EACH_BIT (bit, number)
        reversed |= 1u << (31 - bit);
    return reversed;
}

ALWAYS_INLINE floats to_fraction(words value) {
    return to_floats((ints)(value >> 8)) * 0x1p-24f;
}

/* `inverse` is from radical_inverse(). In the shuffle, which is of Laine and Karras's kind, no bit
 * depends on a higher one, so the first 2^n samples remain a whole lattice for every n. */
ALWAYS_INLINE lattice_point lattice_at(words inverse, words seed) {
    seed = scramble(seed);
    words order = inverse ^ inverse * 0x3d20adeau;
    order = (order + seed) * (seed >> 16 | 1);
    order ^= order * 0x05526c56u;
    return (lattice_point){to_fraction(order), to_fraction(order * 182667u + seed),
                           to_fraction(order * 469891u + seed * 0x9e3779b1u)};
}

/* A point of the unit circle, as its X and Y: two Taylor series for half the angle, doubled. */
ALWAYS_INLINE wide_vec3 on_circle(floats turn) {
    floats a = (turn - 0.5f) * PI, s = a * a;
    floats sine = a * (1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s / 362880))));
    floats cosine = 1 + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s / 40320)));
    return WIDE_VEC3(1 - 2 * sine * sine, 2 * sine * cosine, splat(0));
}

ALWAYS_INLINE wide_vec3 in_disc(lattice_point random) {
    return scale3(on_circle(random.v), vsqrt(random.u));
}

/* Three axes at right angles. */
typedef struct wide_basis {
    wide_vec3 x, y, z;
} wide_basis;

/* Duff and others' formula, which has no branch. */
ALWAYS_INLINE wide_basis basis_round(wide_vec3 z) {
    floats sign = sign_of(z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
    return (wide_basis){WIDE_VEC3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x),
                        WIDE_VEC3(b, sign + z.y * z.y * a, -z.y), z};
}

ALWAYS_INLINE wide_vec3 from_basis(const wide_basis *axes, wide_vec3 local) {
    return muladd3(muladd3(scale3(axes->x, local.x), axes->y, local.y), axes->z, local.z);
}

ALWAYS_INLINE wide_vec3 to_basis(const wide_basis *axes, wide_vec3 world) {
    return WIDE_VEC3(dot3(axes->x, world), dot3(axes->y, world), dot3(axes->z, world));
}
