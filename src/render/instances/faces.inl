/* The faces that rays have met in an instance: which they are, and then how they look. */
#pragma once

#include "render/cpu/visibility.h"
#include "render/instances/cast.inl"

/* In the instance's own space. */
typedef struct voxel_hits {
    ints mask;
    floats time;
    ints at[3];
    words word;       /* of that cell */
    wide_vec3 within; /* the voxel */
    ints along[3];    /* which axis the normal is on */
    ints looks_up;    /* that axis */
} voxel_hits;

/* After a cast. A ray has entered by the plane that it came to last. */
ALWAYS_INLINE void hits_of_rays(voxel_hits *hits, const placed_instance *instance,
                                const model_rays *rays) {
    wide_vec3 enters;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints at = mirrored_cell(instance, rays, i);
        floats ahead = to_floats(at) - rays->start.axis[i];
        floats past = vclamp(rays->direction.axis[i] * rays->time - ahead, 0, 1);
        enters.axis[i] = ahead * rays->inverse.axis[i];
        hits->within.axis[i] = vselect(rays->flips[i] != 0, 1 - past, past);
        hits->at[i] = at ^ rays->flips[i];
    }
    hits->mask = rays->is_hit;
    hits->time = rays->entered + rays->time;
    hits->word = rays->word;
    hits->along[0] = enters.x >= vmax(enters.y, enters.z);
    hits->along[1] = ~hits->along[0] & (enters.y >= enters.z);
    hits->along[2] = ~(hits->along[0] | hits->along[1]);
    hits->looks_up = ((hits->along[0] & rays->flips[0]) | (hits->along[1] & rays->flips[1]) |
                      (hits->along[2] & rays->flips[2])) != 0;
}

/* For hits whose mask and time are known, and the axis of each face. False if rounding has put any
 * beside its voxel. */
ALWAYS_INLINE bool hits_on_planes(voxel_hits *hits, const uint32_t *pool,
                                  const placed_instance *instance, wide_vec3 origin,
                                  wide_vec3 direction, ints axis) {
    hits->looks_up = splat_int(0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats point = origin.axis[i] + direction.axis[i] * hits->time;
        floats inward = (floats)(((ints)direction.axis[i] & INT32_MIN) | (ints)splat(0.5f));
        hits->along[i] = axis == i;
        hits->looks_up |= hits->along[i] & (ints)inward >> 31;
        hits->at[i] = to_ints(vclamp(point + zero_unless(hits->along[i], inward),
                                     (float)instance->bounds.min.axis[i],
                                     (float)instance->bounds.max.axis[i] - 1));
        hits->within.axis[i] = vclamp(point - to_floats(hits->at[i]), 0, 1);
    }
    ints in_brick;
    hits->word = read_cells(pool, instance, hits->at, hits->mask, &in_brick);
    return !any_lane(hits->mask & ~is_occupied(hits->word));
}

typedef struct model_faces {
    wide_vec3 normal; /* in the world */
    floats ao;
    words colour, grain; /* as for albedo_of() */
    words finish;        /* a voxel_finish */
} model_faces;

ALWAYS_INLINE void read_looks(model_faces *faces, const uint32_t *pool, const voxel_hits *hits) {
    _Alignas(floats) int32_t first[LANES];
    store_words(first, (hits->word >> LEAP_BITS & (words)hits->mask) - (words)hits->looks_up);
    words pair[2];
    gather_pairs(pool, first, sizeof *pool, pair);
    words colour = (words)vselect_ints(hits->looks_up, (ints)pair[0], (ints)pair[1]),
          corners = colour ^ pair[0] ^ pair[1];
    faces->colour = colour & 0xffffff;
    faces->finish = colour >> 24 << 8 * offsetof(voxel_finish, glow) |
                    corners >> 24 << 8 * offsetof(voxel_finish, metal);
    faces->ao = interpolate_ao(corners >> (words)((hits->along[1] & 8) | (hits->along[2] & 16)),
                               vselect(hits->along[0], hits->within.z, hits->within.x),
                               vselect(hits->along[1], hits->within.z, hits->within.y));
}

/* Up close, fine grain goes into the colour itself, as only here is its place in the model known.
 */
ALWAYS_INLINE void add_grain(model_faces *faces, const placed_instance *instance,
                             const voxel_hits *hits, wide_vec3 own_normal, float pixel_angle) {
    words at[3];
    wide_vec3 point;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        at[i] = (words)(hits->at[i] + instance->grain_origin.axis[i]);
        point.axis[i] = to_floats((ints)at[i]) + hits->within.axis[i];
    }
    faces->grain = GRAIN_OF(at[0], at[1], at[2]);
    floats pixel = hits->time * (pixel_angle / instance->scale);
    if (any_lane(hits->mask & (pixel < FINE_GRAIN_PIXEL)))
        faces->colour = pack_colour(
            scale3(unpack_colour(faces->colour), vsqrt(fine_grain(point, own_normal, pixel))));
}

/* `pixel_angle` is how wide a pixel is at a time of 1. */
ALWAYS_INLINE void find_faces(model_faces *faces, const uint32_t *pool,
                              const placed_instance *instance, const voxel_hits *hits,
                              float pixel_angle) {
    read_looks(faces, pool, hits);
    wide_vec3 own_normal, normal = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        own_normal.axis[i] =
            zero_unless(hits->along[i], vselect(hits->looks_up, splat(1), splat(-1)));
        normal = muladd3(normal, splat3(instance->axes[i]), own_normal.axis[i]);
    }
    faces->normal = WIDE_VEC3(normal.x, normal.y, normal.z); /* quicker than a copy */
    faces->grain = (words)splat_int(PLAIN_GRAIN);
    if (instance->has_grain)
        add_grain(faces, instance, hits, own_normal, pixel_angle);
}
