/* From entries back to points on faces. */
#pragma once

#include "render/cpu/shading.h"
#include "render/voxelspace/entry.h"

typedef struct entries {
    words low, high;
} entries;

ALWAYS_INLINE entries gather_entries(const entry *base, ints index) {
#if defined(X86) && LANES == 8
    _Alignas(32) uint32_t at[LANES];
    store_words(at, (words)index);
    __asm__("" : "+m"(at)); /* reading the indices back is quicker than extracting them */
    typedef entry four __attribute__((vector_size(32)));
    __m256 a = (__m256)(four){base[at[0]], base[at[1]], base[at[4]], base[at[5]]};
    __m256 b = (__m256)(four){base[at[2]], base[at[3]], base[at[6]], base[at[7]]};
    return (entries){(words)_mm256_shuffle_ps(a, b, 0x88), (words)_mm256_shuffle_ps(a, b, 0xdd)};
#else
    return (entries){gather(base, index, sizeof *base),
                     gather((const uint32_t *)base + 1, index, sizeof *base)};
#endif
}

/* A pixel's ray may pass up to half a pixel from the ray that was marched, and so just miss the
 * face. A top's plane still gives a good depth; a side's, seen edge on, would not, so there the
 * depth is held to the stretch that the ray spends nearest the column. */
ALWAYS_INLINE surface locate(entries found, triples origin, triples ray) {
    ints axis = (ints)(found.low & 3);
    surface face = {.hit = axis > 0, .along_x = axis == 1, .along_y = axis == 2, .look = found.low};
    words y = found.high >> ENTRY_Y_SHIFT | (found.low & 256) | (found.low >> 7 & 512);
    triples corner = TRIPLES(to_floats((ints)(found.high & 4095)), to_floats((ints)y),
                             to_floats((ints)(found.high >> ENTRY_Z_SHIFT & 4095)));
    floats enter[3], leave[3];
    for (int i = 0; i < 3; i++) {
        floats inverse = 1 / ray.axis[i], low = (corner.axis[i] - origin.axis[i]) * inverse;
        enter[i] = low + vmin(inverse, splat(0));
        leave[i] = low + vmax(inverse, splat(0));
    }
    floats side = vmin(vmax(enter[0], enter[2]), vmin(leave[0], leave[2]));
    face.depth = only(face.hit, vclamp(pick(face.along_y, enter[1], side), 0, 1e7f));
    face.position = step3(origin, ray, face.depth);
    for (int i = 0; i < 3; i++)
        face.within.axis[i] = vclamp(face.position.axis[i] - corner.axis[i], 0, 1);
    face.position.x = corner.x + face.within.x;
    face.position.z = corner.z + face.within.z;
    return face;
}
