/* Quasi-random numbers. Each decision along a path takes a point of Sobol's sequence, which covers
 * its square far more evenly than chance would. Every pixel and decision has the sequence in
 * another order and under another Owen scrambling, so that none follows another. */
#pragma once

#include "render/photo/vectors.inl"

/* Added to a path's seed, which moves on by SEED_STEP at each bounce. */
enum { FOR_CAMERA, FOR_LENS, FOR_CHOICES, FOR_KEY, FOR_EMITTER, FOR_BOUNCE, SEED_STEP };

typedef struct random_point {
    floats u, v, w; /* from 0 up to 1 */
} random_point;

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

/* A permutation of Laine and Karras's kind, in which no bit depends on a higher one. Between two
 * reversals of the bits, that is Owen scrambling. */
ALWAYS_INLINE words permute(words value, words seed) {
    value ^= value * 0x3d20adeau;
    value = (value + seed) * (seed >> 16 | 1);
    return value ^ value * 0x05526c56u;
}

/* Each half of the word by itself. */
ALWAYS_INLINE words reverse_halves(words value) {
    value = (value & 0x00ff00ff) << 8 | (value >> 8 & 0x00ff00ff);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    return (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
}

/* `inverse` is from radical_inverse(). Sixteen bits of `u` and `v` are Sobol's, and the rest are
 * chance. `w` is of a lattice, which is cheaper. */
ALWAYS_INLINE random_point sobol_point(words inverse, words seed) {
    seed = scramble(seed);
    words shuffled = permute(inverse, seed), first = reverse_halves(shuffled >> 16), second = first;
    second ^= second >> 8; /* its generator matrix is Pascal's triangle, modulo 2 */
    second ^= second >> 4 & 0x0f0f;
    second ^= second >> 2 & 0x3333;
    second ^= second >> 1 & 0x5555;
    words both = reverse_halves((permute(first, seed * 0x7feb352du) & 0xffff) |
                                permute(second, seed * 0x846ca68bu) << 16);
    words third = shuffled * 469891u + seed * 0x9e3779b1u;
    return (random_point){to_fraction(both << 16 | third >> 16), to_fraction(both),
                          to_fraction(third)};
}

/* A point of the unit circle, as its X and Y: two Taylor series for half the angle, doubled. */
ALWAYS_INLINE wide_vec3 on_circle(floats turn) {
    floats a = (turn - 0.5f) * PI, s = a * a;
    floats sine = a * (1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s / 362880))));
    floats cosine = 1 + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s / 40320)));
    return WIDE_VEC3(1 - 2 * sine * sine, 2 * sine * cosine, splat(0));
}

ALWAYS_INLINE wide_vec3 in_disc(random_point random) {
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
