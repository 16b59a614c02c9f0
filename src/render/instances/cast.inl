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
ALWAYS_INLINE ints mirrored_cell(const placed_instance *instance, const model_rays *rays,
                                 int axis) {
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

/* The words of some cells, of which only those in the mask need be within the bounds. `in_brick`
 * gets the lanes where that is a voxel's, and not an empty brick's. */
ALWAYS_INLINE words read_cells(const uint32_t *pool, const placed_instance *instance,
                               const ints at[3], ints mask, ints *in_brick) {
    *in_brick = mask;
    if (!instance->has_bricks)
        return gather(pool + instance->cells, index_in_brick(at), sizeof *pool);
    const cell grid = instance->model->grid;
    ints index = ((at[1] >> MODEL_BRICK_SHIFT) * grid.z + (at[2] >> MODEL_BRICK_SHIFT)) * grid.x +
                 (at[0] >> MODEL_BRICK_SHIFT);
    words word = gather(pool + instance->cells, index & mask, sizeof *pool);
    *in_brick &= is_occupied(word);
    if (!any_lane(*in_brick))
        return word;
    index = ((ints)(word >> LEAP_BITS) + index_in_brick(at)) & *in_brick;
    return (words)vselect_ints(*in_brick, (ints)gather(pool, index, sizeof *pool), (ints)word);
}

/* Each live ray stops at the voxel that it is in, or else leaves the empty cube ahead of it. */
ALWAYS_INLINE void leap(const uint32_t *pool, const placed_instance *instance, model_rays *rays) {
    ints cells[3], at[3], in_brick;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        cells[i] = mirrored_cell(instance, rays, i);
        at[i] = cells[i] ^ rays->flips[i];
    }
    rays->word = read_cells(pool, instance, at, rays->is_live | rays->is_hit, &in_brick);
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
