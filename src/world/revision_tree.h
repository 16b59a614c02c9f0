/* A max-tree of revisions: each node has the highest of the 32 below it. It lists the items that
 * have changed since any revision, in rising order, at a cost that follows how many have. So any
 * number of readers can share it, and none can fall too far behind. */
#pragma once

#include "base/memory.h"

#include <assert.h>

enum { REVISION_SHIFT = 5, REVISION_LEVELS = 4 };

typedef struct revision_tree {
    uint64_t *levels[REVISION_LEVELS]; /* in one block; level 0 has each item's own revision */
    int count;                         /* of items */
} revision_tree;

/* Every item starts at revision 0. False when out of memory. Free it either way. */
bool revision_tree_init(revision_tree *tree, allocator *memory, int count);
void revision_tree_free(revision_tree *tree);

/* `revision` must be as high as any before it. */
static inline void revision_tree_set(revision_tree *tree, int item, uint64_t revision) {
    assert(item >= 0 && item < tree->count && revision >= tree->levels[0][item]);
#pragma GCC unroll 4
    for (int level = 0; level < REVISION_LEVELS; level++)
        tree->levels[level][item >> level * REVISION_SHIFT] = revision;
}

static inline uint64_t revision_tree_get(const revision_tree *tree, int item) {
    assert(item >= 0 && item < tree->count);
    return tree->levels[0][item];
}

/* A walk through the items that have changed since a revision. Set the first two fields. */
typedef struct revision_walk {
    const revision_tree *tree;
    uint64_t since;
    int next;       /* the lowest item not yet passed */
    int nodes_read; /* the cost so far */
} revision_walk;

/* The next such item, or -1. */
int revision_walk_next(revision_walk *walk);
