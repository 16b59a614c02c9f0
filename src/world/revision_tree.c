/* The max-tree of revisions, as an array for each level. */
#include "world/revision_tree.h"

static int nodes_at(int count, int level) {
    return divide_up(count, 1 << level * REVISION_SHIFT);
}

bool revision_tree_init(revision_tree *tree, allocator *memory, int count) {
    int total = 0;
    for (int level = 0; level < REVISION_LEVELS; level++)
        total += nodes_at(count, level);
    *tree = (revision_tree){{NEW_ARRAY(memory, uint64_t, total)}, count};
    if (!tree->levels[0])
        return false;
    for (int level = 1; level < REVISION_LEVELS; level++)
        tree->levels[level] = tree->levels[level - 1] + nodes_at(count, level - 1);
    return true;
}

void revision_tree_free(revision_tree *tree) {
    memory_free(tree->levels[0]);
}

/* That of the largest node whose first item is this one. */
static int level_starting_at(int item) {
    return lowest_bit((uint64_t)item | 1u << (REVISION_LEVELS - 1) * REVISION_SHIFT) /
           REVISION_SHIFT;
}

/* Steps over each node that has not changed, and down into each that has. */
int revision_walk_next(revision_walk *walk) {
    const revision_tree *tree = walk->tree;
    int item = walk->next, level = level_starting_at(item), read = 0;
    for (; item < tree->count; read++) {
        int shift = level * REVISION_SHIFT;
        if (tree->levels[level][item >> shift] <= walk->since) {
            item += 1 << shift;
            if ((item >> shift) % (1 << REVISION_SHIFT) == 0)
                level = level_starting_at(item);
        } else if (level-- == 0) {
            break;
        }
    }
    bool found = item < tree->count;
    walk->nodes_read += read + found;
    walk->next = found ? item + 1 : tree->count;
    return found ? item : -1;
}
