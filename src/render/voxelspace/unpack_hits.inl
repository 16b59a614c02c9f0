/* From packed hits back to points on faces, by intersecting each pixel's own ray with the voxel
 * that the march found. */
#pragma once

#include "render/cpu/shading.inl"
#include "render/voxelspace/packed_hit.h"

typedef struct hit_words {
    words low, high;
} hit_words;

/* Splits a vector's worth of neighbouring hits into their words. */
ALWAYS_INLINE hit_words load_hits(const packed_hit *first) {
    typedef packed_hit wide __attribute__((vector_size(LANES * sizeof(packed_hit))));
    wide all;
    memcpy(&all, first, sizeof all);
    return (hit_words){__builtin_convertvector(all, words),
                       __builtin_convertvector(all >> 32, words)};
}

/* A pixel's ray may pass up to half a pixel from the ray that was marched, and so just miss the
 * face. A top's plane still gives a good depth. A side's, seen edge on, would not, so there the
 * depth is clamped to where the ray is nearest the column. A ray nearly along an axis may pass a
 * far column without coming near it, which shows in the thick fog of a tiled world; so `tiled` also
 * clamps the depth to the column along the axis that the ray mostly follows. */
ALWAYS_INLINE surface_hits unpack_hits(hit_words found, wide_vec3 origin, wide_vec3 ray,
                                       bool tiled) {
    ints axis = (ints)(found.low & 3);
    surface_hits face = {
        .hit = axis > 0, .along_x = axis == 1, .along_y = axis == 2, .baked = found.low};
    words y = found.high >> HIT_Y_SHIFT | (found.low & 256) | (found.low >> 7 & 512);
    wide_vec3 corner = WIDE_VEC3(to_floats((ints)(found.high & 4095)), to_floats((ints)y),
                                 to_floats((ints)(found.high >> HIT_Z_SHIFT & 4095)));
    floats enter[3], leave[3];
    for (int i = 0; i < 3; i++) {
        floats inverse = 1 / ray.axis[i], low = (corner.axis[i] - origin.axis[i]) * inverse;
        enter[i] = low + vmin(inverse, splat(0));
        leave[i] = low + vmax(inverse, splat(0));
    }
    floats side = vmin(vmax(enter[0], enter[2]), vmin(leave[0], leave[2]));
    if (tiled) {
        ints by_x = vabs(ray.x) > vabs(ray.z);
        side =
            vmin(vmax(side, vselect(by_x, enter[0], enter[2])), vselect(by_x, leave[0], leave[2]));
    }
    face.depth = zero_unless(face.hit, vclamp(vselect(face.along_y, enter[1], side), 0, 1e7f));
    face.position = muladd3(origin, ray, face.depth);
    for (int i = 0; i < 3; i++)
        face.within.axis[i] = vclamp(face.position.axis[i] - corner.axis[i], 0, 1);
    face.within.x = vselect(face.along_x, zero_unless(ray.x < 0, splat(1)), face.within.x);
    face.within.z = vselect(axis == 3, zero_unless(ray.z < 0, splat(1)), face.within.z);
    face.position.x = corner.x + face.within.x;
    face.position.z = corner.z + face.within.z;
    return face;
}
