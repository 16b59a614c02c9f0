/* A bounding volume hierarchy (BVH): a binary tree of boxes. It serves for a frame's boxes,
 * instances, triangles and emitters. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

typedef struct bvh_box {
    vec3s low, high;
    uint32_t link; /* an item's is its owner's to use; for a node's, see bvh_first() */
    float weight;  /* a node has the sum of its items' */
} bvh_box;

enum {
    BVH_MAX_ITEMS = 1 << 25,
    BVH_MAX_DEPTH = 64,
};

/* The items of a node that has yet to be split. */
typedef struct bvh_range {
    uint32_t first, count, depth;
} bvh_range;

/* A zeroed one is empty. Node 0 is the root. */
typedef struct bvh {
    LIST(bvh_box) items; /* building puts each leaf's together */
    LIST(bvh_box) nodes;
    LIST(bvh_range) ranges; /* while building, one for each node that is begun */
    uint32_t leaf_size;
} bvh;

/* Of a leaf's items; 0 for an inner node. */
static inline uint32_t bvh_count(const bvh_box *node) {
    return node->link & 15;
}

/* Along which an inner node's second child lies beyond its first. */
static inline int bvh_axis(const bvh_box *node) {
    return (int)(node->link >> 4 & 3);
}

enum { BVH_FIRST_SHIFT = 6 };

/* A leaf's first item, or the first of an inner node's two children. */
static inline uint32_t bvh_first(const bvh_box *node) {
    return node->link >> BVH_FIRST_SHIFT;
}

/* Leaves it with no items, but keeps its memory. */
void bvh_clear(bvh *tree);
void bvh_free(bvh *tree);

/* Once the items are all there. `leaf_size` is at most 15. False when out of memory. */
bool bvh_start(bvh *tree, allocator *memory, uint32_t leaf_size);

/* Splits nodes until it has sorted about `effort` items. Returns whether the tree is finished. */
bool bvh_step(bvh *tree, size_t effort);

/* Both of those, to the end. */
bool bvh_build(bvh *tree, allocator *memory, uint32_t leaf_size);
