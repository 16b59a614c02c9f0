/* Casts a vector of rays through an instance, in its own space: a DDA that leaps over the empty
 * cubes of its grid. Each ray is mirrored so that it runs up every axis, and starts afresh where it
 * enters the bounds, so that its distance from the eye costs no precision. */
#pragma once

#include "render/cpu/shading.inl"
#include "render/instances/instances.h"
#include "world/ray.h"

typedef struct model_rays {
    wide_vec3 start, direction, inverse; /* mirrored */
    ints flips[3];                       /* XOR with these unmirrors a cell */
    words octant_shift;                  /* of the leap in a cell's word */
    floats entered;                      /* the time at `start` */
    floats time, end;                    /* since then */
    ints is_live, is_hit;
    words word; /* of the cell that it is in */
} model_rays;

/* The side of the cube that rays are mirrored in: a power of two. */
ALWAYS_INLINE int mirror_side(const placed_instance *instance) {
    cell most = instance->bounds.max;
    return 2 << highest_bit((uint32_t)(max_int(max_int(most.x, most.y), most.z) - 1) |
                            (MODEL_BRICK_SIDE - 1));
}

/* A place is looked up this far ahead. It is more than any rounding error, so a ray that has come
 * to a plane is past it. */
ALWAYS_INLINE float nudge_for(const placed_instance *instance) {
    return (float)mirror_side(instance) * (1.0f / (1 << 20));
}

/* Of the rays' parts between two times. */
ALWAYS_INLINE void rays_into(model_rays *rays, const placed_instance *instance, wide_vec3 origin,
                             wide_vec3 direction, floats from, floats to) {
    const int side = mirror_side(instance);
    const float margin = 2 * nudge_for(instance);
    ints octant_shift = {0};
    floats end = splat(INFINITY);
    wide_vec3 low, high;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int least = instance->bounds.min.axis[i], most = instance->bounds.max.axis[i];
        ints runs_down = direction.axis[i] < 0;
        rays->flips[i] = runs_down & (side - 1);
        octant_shift |= runs_down & LEAP_BITS << i;
        rays->direction.axis[i] = vmax(vabs(direction.axis[i]), splat(RAY_TINY));
        rays->inverse.axis[i] = 1 / rays->direction.axis[i];
        origin.axis[i] = vselect(runs_down, (float)side - origin.axis[i], origin.axis[i]);
        low.axis[i] = vselect(runs_down, splat((float)(side - most)), splat((float)least));
        high.axis[i] = low.axis[i] + ((float)(most - least) - margin);
        from = vmax((low.axis[i] - origin.axis[i]) * rays->inverse.axis[i], from);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rays->start.axis[i] =
            vmin(vmax(origin.axis[i] + rays->direction.axis[i] * from, low.axis[i]), high.axis[i]);
        end = vmin((high.axis[i] - rays->start.axis[i]) * rays->inverse.axis[i], end);
    }
    rays->octant_shift = (words)octant_shift;
    rays->entered = from;
    rays->time = splat(0);
    rays->end = vmin(to - from, end);
    rays->is_live = rays->end > 0;
    rays->is_hit = splat_int(0);
    rays->word = (words){0};
}

/* The mirrored cell that each is in. */
ALWAYS_INLINE ints cell_along(const placed_instance *instance, const model_rays *rays, int axis) {
    return to_ints(rays->start.axis[axis] + nudge_for(instance) +
                   rays->direction.axis[axis] * rays->time);
}

ALWAYS_INLINE ints is_occupied(words word) {
    return (word & LONGEST_LEAP) == 0;
}

ALWAYS_INLINE ints index_in_brick(const ints at[3]) {
    const int mask = MODEL_BRICK_SIDE - 1;
    return ((at[1] & mask) << MODEL_BRICK_SHIFT | (at[2] & mask)) << MODEL_BRICK_SHIFT |
           (at[0] & mask);
}

/* Reads each ray's word from the grid of bricks, and then from its brick. Returns those that have
 * one. */
ALWAYS_INLINE ints read_bricks(const uint32_t *pool, const placed_instance *instance,
                               const ints at[3], model_rays *rays) {
    ints index = ((at[1] >> MODEL_BRICK_SHIFT) * instance->grid.z + (at[2] >> MODEL_BRICK_SHIFT)) *
                     instance->grid.x +
                 (at[0] >> MODEL_BRICK_SHIFT);
    ints is_inside = rays->is_live | rays->is_hit;
    rays->word = gather(pool + instance->cells, index & is_inside, sizeof *pool);
    ints in_brick = is_occupied(rays->word) & is_inside;
    if (any_lane(in_brick)) {
        index = ((ints)(rays->word >> LEAP_BITS) + index_in_brick(at)) & in_brick;
        rays->word = (words)vselect_ints(in_brick, (ints)gather(pool, index, sizeof *pool),
                                         (ints)rays->word);
    }
    return in_brick;
}

/* Each live ray stops at the voxel that it is in, or else leaves the empty cube ahead of it. */
ALWAYS_INLINE void leap(const uint32_t *pool, const placed_instance *instance, model_rays *rays) {
    ints cells[3], at[3], in_brick = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        cells[i] = cell_along(instance, rays, i);
        at[i] = cells[i] ^ rays->flips[i];
    }
    if (instance->has_bricks)
        in_brick = read_bricks(pool, instance, at, rays);
    else
        rays->word = gather(pool + instance->cells, index_in_brick(at), sizeof *pool);
    rays->is_hit |= rays->is_live & is_occupied(rays->word);
    rays->is_live &= ~rays->is_hit;
    if (!any_lane(rays->is_live))
        return;
    ints side = (ints)(rays->word >> rays->octant_shift & LONGEST_LEAP);
    floats leaves = splat(INFINITY);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints plane = cells[i] + side, brick = cells[i] & -MODEL_BRICK_SIDE;
        if (instance->has_bricks)
            plane = vselect_ints(in_brick, vmin_ints(plane, brick + MODEL_BRICK_SIDE),
                                 brick + (side << MODEL_BRICK_SHIFT));
        leaves = vmin((to_floats(plane) - rays->start.axis[i]) * rays->inverse.axis[i], leaves);
    }
    rays->is_live &= leaves < rays->end;
    rays->time = vselect(rays->is_live, leaves, rays->time);
}

/* Returns the lanes that hit a voxel. */
ALWAYS_INLINE ints cast(const uint32_t *pool, const placed_instance *instance, model_rays *rays) {
    while (any_lane(rays->is_live))
        leap(pool, instance, rays);
    return rays->is_hit;
}

/* ---- What they have hit ---- */

ALWAYS_INLINE floats time_of_hits(const model_rays *rays) {
    return rays->entered + rays->time;
}

typedef struct model_faces {
    wide_vec3 normal; /* in the world */
    floats ao;
    words colour, grain; /* as for albedo_of() */
    words finish;        /* a voxel_finish */
} model_faces;

/* Of the voxels that rays have stopped at, in the instance's own space. */
typedef struct entered_faces {
    words at[3];      /* with its grain's origin added */
    wide_vec3 within; /* the voxel */
    ints along[3];    /* the normal's axis */
    ints looks_up;    /* that axis */
} entered_faces;

/* A ray has entered by the plane that it came to last. */
ALWAYS_INLINE void find_entered(entered_faces *face, const placed_instance *instance,
                                const model_rays *rays) {
    wide_vec3 enters;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints at = cell_along(instance, rays, i);
        floats ahead = to_floats(at) - rays->start.axis[i];
        floats past = vclamp(rays->direction.axis[i] * rays->time - ahead, 0, 1);
        enters.axis[i] = ahead * rays->inverse.axis[i];
        face->within.axis[i] = vselect(rays->flips[i] != 0, 1 - past, past);
        face->at[i] = (words)(at ^ rays->flips[i]) + (uint32_t)instance->grain_origin.axis[i];
    }
    face->along[0] = enters.x >= vmax(enters.y, enters.z);
    face->along[1] = ~face->along[0] & (enters.y >= enters.z);
    face->along[2] = ~(face->along[0] | face->along[1]);
    face->looks_up = ((face->along[0] & rays->flips[0]) | (face->along[1] & rays->flips[1]) |
                      (face->along[2] & rays->flips[2])) != 0;
}

ALWAYS_INLINE void read_looks(model_faces *faces, const uint32_t *pool, const model_rays *rays,
                              const entered_faces *face) {
    _Alignas(floats) int32_t first[LANES];
    store_words(first, (rays->word >> LEAP_BITS & (words)rays->is_hit) - (words)face->looks_up);
    words pair[2];
    gather_pairs(pool, first, sizeof *pool, pair);
    words colour = (words)vselect_ints(face->looks_up, (ints)pair[0], (ints)pair[1]),
          corners = colour ^ pair[0] ^ pair[1];
    faces->colour = colour & 0xffffff;
    faces->finish = colour >> 24 << 8 * offsetof(voxel_finish, glow) |
                    corners >> 24 << 8 * offsetof(voxel_finish, metal);
    faces->ao = interpolate_ao(corners >> (words)((face->along[1] & 8) | (face->along[2] & 16)),
                               vselect(face->along[0], face->within.z, face->within.x),
                               vselect(face->along[1], face->within.z, face->within.y));
}

/* Up close, fine grain goes into the colour itself, as only here is its place in the model known.
 */
ALWAYS_INLINE words with_fine_grain(words colour, const entered_faces *face, wide_vec3 normal,
                                    floats pixel) {
    wide_vec3 point;
    for (int i = 0; i < 3; i++)
        point.axis[i] = to_floats((ints)face->at[i]) + face->within.axis[i];
    return pack_colour(scale3(unpack_colour(colour), vsqrt(fine_grain(point, normal, pixel))));
}

/* `pixel_angle` is how wide a pixel is at a time of 1. */
ALWAYS_INLINE void find_faces(model_faces *faces, const uint32_t *pool,
                              const placed_instance *instance, const model_rays *rays,
                              float pixel_angle) {
    entered_faces face;
    find_entered(&face, instance, rays);
    read_looks(faces, pool, rays, &face);
    wide_vec3 own_normal, normal = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        own_normal.axis[i] =
            zero_unless(face.along[i], vselect(face.looks_up, splat(1), splat(-1)));
        normal = muladd3(normal, splat3(instance->axes[i]), own_normal.axis[i]);
    }
    faces->normal = WIDE_VEC3(normal.x, normal.y, normal.z); /* quicker than a copy */
    faces->grain = (words)splat_int(1 << (GRAIN_BITS - 1));
    if (!instance->has_grain)
        return;
    faces->grain = GRAIN_OF(face.at[0], face.at[1], face.at[2]);
    floats pixel = time_of_hits(rays) * (pixel_angle / instance->scale);
    if (any_lane(rays->is_hit & (pixel < FINE_GRAIN_PIXEL)))
        faces->colour = with_fine_grain(faces->colour, &face, own_normal, pixel);
}
