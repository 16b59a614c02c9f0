/* Packet traversal of a BVH: a vector of rays enters each node that any of them meets. */
#pragma once

#include "render/cpu/wide_vec3.inl"
#include "render/photo/bvh.h"
#include "world/ray.h"

typedef struct bvh_rays {
    wide_vec3 origin, direction, inverse;
    floats time;   /* of the nearest hit so far, or the reach; 0 leaves a ray out */
    ints found[2]; /* what that hit is; the first is -1 for none */
    int backward;  /* a bit for each axis that most of them run down */
} bvh_rays;

ALWAYS_INLINE bvh_rays bvh_rays_from(wide_vec3 origin, wide_vec3 direction, floats reach) {
    bvh_rays rays = {origin, direction, .time = reach, .found = {splat_int(-1)}};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats along = direction.axis[i];
        rays.inverse.axis[i] = 1 / vselect(vabs(along) < RAY_TINY, splat(RAY_TINY), along);
        rays.backward |= (2 * count_bits(lane_bits(along < 0)) > LANES) << i;
    }
    return rays;
}

/* The slab test. A ray that starts inside enters at 0. */
ALWAYS_INLINE ints meets_box(const bvh_rays *rays, const bvh_box *box, floats *enter) {
    floats leave = rays->time;
    *enter = splat(0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats low = (box->low.raw[i] - rays->origin.axis[i]) * rays->inverse.axis[i];
        floats high = (box->high.raw[i] - rays->origin.axis[i]) * rays->inverse.axis[i];
        *enter = vmax(vmin(low, high), *enter);
        leave = vmin(vmax(low, high), leave);
    }
    return (*enter <= leave * 1.000001f) & (leave > 0); /* with room for a flat box's rounding */
}

/* `enter` is when the rays of `mask` meet the leaf's box. */
typedef void leaf_visitor(const void *context, const bvh_box *leaf, ints mask, floats enter,
                          bvh_rays *rays);

ALWAYS_INLINE void bvh_walk(const bvh_box *nodes, bvh_rays *rays, leaf_visitor *visit,
                            const void *context) {
    uint32_t stack[BVH_MAX_DEPTH], next = 0;
    for (int depth = 0;;) {
        const bvh_box *node = &nodes[next];
        floats enter;
        ints mask = meets_box(rays, node, &enter);
        if (any_lane(mask) && bvh_count(node) == 0) {
            uint32_t nearer = (uint32_t)(rays->backward >> bvh_axis(node) & 1);
            assert(depth < BVH_MAX_DEPTH);
            stack[depth++] = bvh_first(node) + 1 - nearer;
            next = bvh_first(node) + nearer;
            continue;
        }
        if (any_lane(mask))
            visit(context, node, mask, enter, rays);
        if (depth == 0)
            return;
        next = stack[--depth];
    }
}

/* A box is seen only from outside. */
ALWAYS_INLINE void visit_box(const void *context, const bvh_box *leaf, ints mask, floats enter,
                             bvh_rays *rays) {
    const bvh_box *item = &((const bvh *)context)->items.items[bvh_first(leaf)];
    mask &= enter > 0;
    rays->time = vselect(mask, enter, rays->time);
    rays->found[0] = vselect_ints(mask, splat_int((int32_t)item->link), rays->found[0]);
}

/* For a tree whose leaves are single boxes. It finds the link of the nearest. */
ALWAYS_INLINE void find_boxes(const bvh *tree, bvh_rays *rays) {
    if (tree->nodes.count > 0)
        bvh_walk(tree->nodes.items, rays, visit_box, tree);
}
