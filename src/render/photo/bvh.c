/* Builds a BVH from the top down, by halving each node's longest side. That suits items of much the
 * same size. Nodes are split in the order that they are made, so the work can stop after any. */
#include "render/photo/bvh.h"

#include <assert.h>

/* Below this depth, nodes are halved by count, which bounds the depth whatever the items. */
enum { DEEPEST_SORTED = BVH_MAX_DEPTH - 28 };

void bvh_clear(bvh *tree) {
    tree->items.count = tree->nodes.count = tree->ranges.count = 0;
}

void bvh_free(bvh *tree) {
    memory_free(tree->items.items);
    memory_free(tree->nodes.items);
    memory_free(tree->ranges.items);
    *tree = (bvh){0};
}

bool bvh_start(bvh *tree, allocator *memory, uint32_t leaf_size) {
    assert(leaf_size >= 1 && leaf_size <= 15);
    size_t count = tree->items.count;
    tree->leaf_size = leaf_size;
    tree->nodes.count = tree->ranges.count = 0;
    if (count == 0)
        return true;
    if (count > BVH_MAX_ITEMS || !RESERVE(memory, tree->nodes.items, 2 * count) ||
        !RESERVE(memory, tree->ranges.items, 2 * count))
        return false;
    tree->ranges.items[tree->ranges.count++] = (bvh_range){0, (uint32_t)count, 0};
    return true;
}

/* Twice the middle. */
static vec3s centre_of(const bvh_box *item) {
    return glms_vec3_add(item->low, item->high);
}

static void enclose(bvh_box *box, vec3s low, vec3s high) {
    for (int i = 0; i < 3; i++) {
        box->low.raw[i] = min_float(box->low.raw[i], low.raw[i]);
        box->high.raw[i] = max_float(box->high.raw[i], high.raw[i]);
    }
}

static int longest_axis(const bvh_box *box) {
    vec3s sides = glms_vec3_sub(box->high, box->low);
    return sides.x >= max_float(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
}

/* Moves the items whose centres are below `middle` to the front, and returns how many there are. */
static uint32_t partition(bvh_box *items, uint32_t count, int axis, float middle) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        bvh_box item = items[i];
        if (centre_of(&item).raw[axis] < middle) {
            items[i] = items[below];
            items[below++] = item;
        }
    }
    return below;
}

static bvh_box split(bvh *tree, bvh_range range) {
    bvh_box *items = tree->items.items + range.first;
    bvh_box node = items[0], centres = {.low = centre_of(items), .high = centre_of(items)};
    double weight = 0;
    for (const bvh_box *item = items; item < items + range.count; item++) {
        enclose(&node, item->low, item->high);
        enclose(&centres, centre_of(item), centre_of(item));
        weight += item->weight;
    }
    node.weight = (float)weight;
    node.link = range.first << BVH_FIRST_SHIFT | range.count;
    if (range.count <= tree->leaf_size)
        return node;

    int axis = longest_axis(&centres);
    uint32_t below = partition(items, range.count, axis, centre_of(&centres).raw[axis] / 2);
    if (below == 0 || below == range.count || range.depth >= DEEPEST_SORTED)
        below = range.count / 2;
    node.link = (uint32_t)tree->ranges.count << BVH_FIRST_SHIFT | (uint32_t)axis << 4;
    bvh_range *children = tree->ranges.items + tree->ranges.count;
    children[0] = (bvh_range){range.first, below, range.depth + 1};
    children[1] = (bvh_range){range.first + below, range.count - below, range.depth + 1};
    tree->ranges.count += 2;
    return node;
}

bool bvh_step(bvh *tree, size_t effort) {
    for (size_t spent = 0; tree->nodes.count < tree->ranges.count && spent < effort;) {
        bvh_range range = tree->ranges.items[tree->nodes.count];
        tree->nodes.items[tree->nodes.count++] = split(tree, range);
        spent += range.count;
    }
    return tree->nodes.count == tree->ranges.count;
}

bool bvh_build(bvh *tree, allocator *memory, uint32_t leaf_size) {
    return bvh_start(tree, memory, leaf_size) && bvh_step(tree, SIZE_MAX);
}
