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
ALWAYS_INLINE model_rays rays_into(const placed_instance *instance, wide_vec3 origin,
                                   wide_vec3 direction, floats from, floats to) {
    const int side = mirror_side(instance);
    const float margin = 2 * nudge_for(instance);
    model_rays rays = {.entered = from, .end = splat(INFINITY)};
    wide_vec3 low, high;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int least = instance->bounds.min.axis[i], most = instance->bounds.max.axis[i];
        ints runs_down = direction.axis[i] < 0;
        rays.flips[i] = runs_down & (side - 1);
        rays.octant_shift |= (words)(runs_down & LEAP_BITS << i);
        rays.direction.axis[i] = vmax(vabs(direction.axis[i]), splat(RAY_TINY));
        rays.inverse.axis[i] = 1 / rays.direction.axis[i];
        origin.axis[i] = vselect(runs_down, (float)side - origin.axis[i], origin.axis[i]);
        low.axis[i] = vselect(runs_down, splat((float)(side - most)), splat((float)least));
        high.axis[i] = low.axis[i] + ((float)(most - least) - margin);
        rays.entered = vmax((low.axis[i] - origin.axis[i]) * rays.inverse.axis[i], rays.entered);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rays.start.axis[i] =
            vmin(vmax(origin.axis[i] + rays.direction.axis[i] * rays.entered, low.axis[i]),
                 high.axis[i]);
        rays.end = vmin((high.axis[i] - rays.start.axis[i]) * rays.inverse.axis[i], rays.end);
    }
    rays.end = vmin(to - rays.entered, rays.end);
    rays.is_live = rays.end > 0;
    return rays;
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

typedef struct model_faces {
    wide_vec3 normal; /* in the world */
    floats ao;
    words colour, grain; /* as for albedo_of() */
    words finish;        /* a voxel_finish */
} model_faces;

/* Up close, fine grain goes into the colour itself, as only here is its place in the model known.
 */
ALWAYS_INLINE words with_fine_grain(words colour, floats factor) {
    return pack_colour(scale3(unpack_colour(colour), vsqrt(factor)));
}

/* `pixel` is the width of one there, in the world. */
ALWAYS_INLINE model_faces faces_hit(const uint32_t *pool, const placed_instance *instance,
                                    const model_rays *rays, floats pixel) {
    wide_vec3 within, enters, own_normal, point;
    words at[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints cell_at = cell_along(instance, rays, i);
        floats ahead = to_floats(cell_at) - rays->start.axis[i];
        floats past = vclamp(rays->direction.axis[i] * rays->time - ahead, 0, 1);
        enters.axis[i] = ahead * rays->inverse.axis[i];
        within.axis[i] = vselect(rays->flips[i] != 0, 1 - past, past);
        at[i] = (words)(cell_at ^ rays->flips[i]) + (uint32_t)instance->grain_origin.axis[i];
    }
    ints along[3] = {enters.x >= vmax(enters.y, enters.z)}, looks_up = {0};
    along[1] = ~along[0] & (enters.y >= enters.z);
    along[2] = ~(along[0] | along[1]);
    model_faces faces = {.grain = (words)splat_int(1 << (GRAIN_BITS - 1))};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        looks_up |= along[i] & (rays->flips[i] != 0);
        own_normal.axis[i] =
            zero_unless(along[i], vselect(rays->flips[i] != 0, splat(1), splat(-1)));
        faces.normal = muladd3(faces.normal, splat3(instance->axes[i]), own_normal.axis[i]);
        point.axis[i] = to_floats((ints)at[i]) + within.axis[i];
    }
    _Alignas(floats) int32_t look[LANES];
    store_words(look, (rays->word >> LEAP_BITS & (words)rays->is_hit) - (words)looks_up);
    words pair[2];
    gather_pairs(pool, look, sizeof *pool, pair);
    words first = (words)vselect_ints(looks_up, (ints)pair[0], (ints)pair[1]),
          corners = first ^ pair[0] ^ pair[1];
    faces.colour = first & 0xffffff;
    faces.finish = first >> 24 << 8 * offsetof(voxel_finish, glow) |
                   corners >> 24 << 8 * offsetof(voxel_finish, metal);
    faces.ao = interpolate_ao(corners >> (words)((along[1] & 8) | (along[2] & 16)),
                              vselect(along[0], within.z, within.x),
                              vselect(along[1], within.z, within.y));
    if (!instance->has_grain)
        return faces;
    faces.grain = GRAIN_OF(at[0], at[1], at[2]);
    pixel *= 1 / instance->scale;
    if (any_lane(rays->is_hit & (pixel < FINE_GRAIN_PIXEL)))
        faces.colour = with_fine_grain(faces.colour, fine_grain(point, own_normal, pixel));
    return faces;
}
