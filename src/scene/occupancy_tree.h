/* A 64-tree of occupancy masks, with which rays skip empty space. A node is one word with a bit for
 * each of 4 x 4 x 4 children, so nodes at level 0 are 4 voxels a side, at level 1 16, and so on. */
#pragma once

#include "world/dirty_list.h"

#include <assert.h>

enum { TREE_LEVELS = 6, CHUNK_LEVELS = 2 };

/* The two lowest levels of one chunk. */
typedef struct chunk_nodes {
    uint64_t upper[8];
    uint64_t lower[8][64];
} chunk_nodes;

typedef struct occupancy_tree {
    dirty_list changes;
    chunk_nodes **chunks; /* NULL for a chunk of air; `full` for a filled one */
    chunk_nodes full;
    int top;                      /* the level with one node over the whole world */
    uint64_t *grids[TREE_LEVELS]; /* from CHUNK_LEVELS up, every node, in FOR_EACH_CELL order */
    cell grid_sizes[TREE_LEVELS];
} occupancy_tree;

/* Starts empty: tree_step() fills it. Both fail only for want of memory. */
occupancy_tree *tree_create(const islet_world *world);
bool tree_step(occupancy_tree *tree, int limit);
void tree_destroy(occupancy_tree *tree);

/* The side of a node's children, as a power of two. */
static inline int child_shift(int level) {
    return 2 * level;
}

/* Where an axis's two bits start in a child's number. */
static inline int child_bit(int axis) {
    return axis == 0 ? 0 : axis == 1 ? 4 : 2;
}

/* Which child of its node at `level` holds a voxel. */
static inline int child_number(cell at, int level) {
    int shift = child_shift(level);
    return (at.x >> shift & 3) | (at.z >> shift & 3) << 2 | (at.y >> shift & 3) << 4;
}

static inline int chunk_octant(cell at) {
    return (at.x >> 4 & 1) | (at.z >> 4 & 1) << 1 | (at.y >> 4 & 1) << 2;
}

static inline uint64_t *tree_grid_node(const occupancy_tree *tree, cell at, int level) {
    assert(level >= CHUNK_LEVELS && level <= tree->top);
    int shift = child_shift(level + 1);
    cell size = tree->grid_sizes[level];
    return &tree->grids[level]
                       [((at.y >> shift) * size.z + (at.z >> shift)) * size.x + (at.x >> shift)];
}

static inline const chunk_nodes *tree_chunk(const occupancy_tree *tree, cell at) {
    return tree->chunks[world_chunk_index(tree->changes.world, chunk_holding(at))];
}

/* The node that holds a voxel. Its parent must say that it is occupied. */
static inline uint64_t tree_node(const occupancy_tree *tree, cell at, int level) {
    if (level >= CHUNK_LEVELS)
        return *tree_grid_node(tree, at, level);
    const chunk_nodes *nodes = tree_chunk(tree, at);
    assert(nodes);
    return level == 1 ? nodes->upper[chunk_octant(at)]
                      : nodes->lower[chunk_octant(at)][child_number(at, 1)];
}

/* For ray_walk(): the side of the largest empty cube known to hold a voxel, or 0 if it is solid. */
static inline int tree_empty_side(const void *context, cell at) {
    const occupancy_tree *tree = context;
    const chunk_nodes *nodes = tree_chunk(tree, at);
    if (!nodes)
        return *tree_grid_node(tree, at, CHUNK_LEVELS) ? CHUNK_SIDE : 2 * CHUNK_SIDE;
    uint64_t leaf = nodes->lower[chunk_octant(at)][child_number(at, 1)];
    if (leaf)
        return !(leaf >> child_number(at, 0) & 1);
    return nodes->upper[chunk_octant(at)] ? 4 : 16;
}
