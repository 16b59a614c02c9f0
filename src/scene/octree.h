/* An octree over the chunks, with a box round each node's surface. It serves for culling, for
 * front-to-back order and for the choice of level, so that no frame visits every chunk. */
#pragma once

#include "base/vec.h"
#include "mesh/brick.h"

/* 32 cells a side, each of 2^level voxels. Those of level 0 are the chunks. */
typedef struct octree_node {
    cell position; /* among the nodes of its level */
    int level;
} octree_node;

enum { OCTREE_LEVELS = 8 };

_Static_assert(CHUNK_SIDE << (OCTREE_LEVELS - 1) >= ISLET_MAX_SIZE, "one node can hold a world");

typedef struct packed_region {
    uint16_t min[3], max[3];
} packed_region;

typedef struct octree {
    const islet_world *world;
    int top; /* the level of the root */
    cell grids[OCTREE_LEVELS];
    int first[OCTREE_LEVELS]; /* the index of each level's first node */
    int count;
    packed_region *bounds; /* by index; empty where there is no surface */
} octree;

/* Every node starts empty. False when out of memory; free it either way. */
bool octree_init(octree *tree, const islet_world *world);
void octree_free(octree *tree);

static inline bool octree_has(const octree *tree, octree_node node) {
    return region_holds((region){.max = tree->grids[node.level]}, node.position);
}

static inline int octree_index(const octree *tree, octree_node node) {
    assert(node.level <= tree->top && octree_has(tree, node));
    cell grid = tree->grids[node.level], at = node.position;
    return tree->first[node.level] + (at.y * grid.z + at.z) * grid.x + at.x;
}

static inline octree_node node_parent(octree_node node) {
    cell at = node.position;
    return (octree_node){CELL(at.x >> 1, at.y >> 1, at.z >> 1), node.level + 1};
}

static inline octree_node node_child(octree_node node, int octant) {
    return (octree_node){cell_add(cell_scaled(node.position, 2), octant_offset(octant)),
                         node.level - 1};
}

/* In voxels. */
static inline region node_region(octree_node node) {
    region box = chunk_region(node.position);
    return (region){cell_scaled(box.min, 1 << node.level), cell_scaled(box.max, 1 << node.level)};
}

/* Holds the node's mesh of level 0. Empty for a node outside the world. */
region octree_bounds(const octree *tree, octree_node node);

/* The positions of the nodes of a level that hold any of these voxels. */
region octree_nodes_over(const islet_world *world, int level, region voxels);

/* Measures a chunk again. Several threads may, each with its own chunk. */
void octree_measure_chunk(octree *tree, cell position, islet_surface surface);

/* Then, on one thread, this brings the nodes above it up to date. */
void octree_refit(octree *tree, cell position);

/* Returns whether to go on into the node's children. */
typedef bool node_visitor(void *context, octree_node node, region bounds);

/* Visits nodes that have a surface, from the root down. A node comes after all that can hide it
 * from `viewpoint`. */
void octree_walk(const octree *tree, vec3s viewpoint, node_visitor *visit, void *context);

/* From a point to the nearest voxel, or `limit` if none is nearer. */
float octree_clearance(const octree *tree, vec3s point, float limit);

/* From a point to the nearest point of a box. */
static inline float region_distance(region box, vec3s point) {
    float squared = 0;
    for (int i = 0; i < 3; i++) {
        float gap =
            point.raw[i] - clamp(point.raw[i], (float)box.min.axis[i], (float)box.max.axis[i]);
        squared += gap * gap;
    }
    return sqrtf(squared);
}
