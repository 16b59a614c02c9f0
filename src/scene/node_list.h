/* The nodes that a pass draws, in order, and which groups of each one's mesh. */
#pragma once

#include "scene/mesh_cache.h"

typedef struct drawn_node {
    octree_node node;
    uint32_t groups; /* a bit for each */
} drawn_node;

/* It has room for every node of the octree. */
typedef struct node_list {
    drawn_node *items;
    int count;
} node_list;

/* Holds a node's own mesh, given its bounds in the octree. */
static inline region mesh_bounds(const octree *tree, octree_node node, region bounds) {
    return region_overlap(region_grow(bounds, mesh_overhang(node.level)),
                          world_region(tree->world));
}

/* Back-face culling for whole groups: those, skirts aside, that may face a viewer. With a `w` of 1
 * it looks from that point, and with 0 from that direction. */
static inline uint32_t groups_facing(vec3s from, float w, region box) {
    uint32_t groups = 1u << GROUP_TILTED | (uint32_t)(from.y < 0) << GROUP_FLOOR;
    for (int axis = 0; axis < 3; axis++) {
        groups |= (uint32_t)(from.raw[axis] < w * (float)box.max.axis[axis]) << 2 * axis;
        groups |= (uint32_t)(from.raw[axis] > w * (float)box.min.axis[axis]) << (2 * axis + 1);
    }
    return groups;
}
