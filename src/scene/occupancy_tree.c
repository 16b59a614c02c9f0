/* Builds the sparse 64-tree. The two lowest levels belong to one chunk and are rebuilt in parallel;
 * the levels above are shared between chunks, so one thread updates them afterwards. */
#include "scene/occupancy_tree.h"

#include <assert.h>
#include <string.h>

static bool add_grids(occupancy_tree *tree, const islet_world *world) {
    for (tree->top = CHUNK_LEVELS;; tree->top++) {
        assert(tree->top < TREE_LEVELS);
        int side = 1 << child_shift(tree->top + 1);
        cell size = CELL(divide_up(world->size.x, side), divide_up(world->size.y, side),
                         divide_up(world->size.z, side));
        int count = size.x * size.y * size.z;
        tree->grid_sizes[tree->top] = size;
        tree->grids[tree->top] = NEW_ARRAY(&world->engine->memory, uint64_t, count);
        if (!tree->grids[tree->top])
            return false;
        if (count == 1)
            return true;
    }
}

occupancy_tree *tree_create(const islet_world *world) {
    occupancy_tree *tree = NEW(&world->engine->memory, occupancy_tree);
    if (!tree)
        return NULL;
    memset(&tree->full, 0xff, sizeof tree->full);
    tree->chunks = NEW_ARRAY(&world->engine->memory, chunk_nodes *, world_chunk_count(world));
    if (dirty_list_init(&tree->changes, world, DIRTY_CHUNKS) && tree->chunks &&
        add_grids(tree, world))
        return tree;
    tree_destroy(tree);
    return NULL;
}

static void replace_nodes(occupancy_tree *tree, int index, chunk_nodes *nodes) {
    if (tree->chunks[index] != &tree->full)
        memory_free(tree->chunks[index]);
    tree->chunks[index] = nodes;
}

void tree_destroy(occupancy_tree *tree) {
    if (!tree)
        return;
    for (int i = 0; tree->chunks && i < tree->changes.count; i++)
        replace_nodes(tree, i, NULL);
    for (int level = 0; level < TREE_LEVELS; level++)
        memory_free(tree->grids[level]);
    dirty_list_free(&tree->changes);
    memory_free(tree->chunks);
    memory_free(tree);
}

static uint64_t leaf_at(const chunk_cells *cells, cell at) {
    uint64_t leaf = 0;
    for (int row = 0; row < 16; row++)
        leaf |= (uint64_t)(cells->solid[at.y + row / 4][at.z + row % 4] >> at.x & 15) << 4 * row;
    return leaf;
}

static bool build_chunk(void *context, cell position, int worker) {
    (void)worker;
    occupancy_tree *tree = context;
    const islet_world *world = tree->changes.world;
    const chunk *part = world_chunk(world, position);
    int index = world_chunk_index(world, position);
    if (!part->cells) {
        replace_nodes(tree, index, chunk_is_filled(part) ? &tree->full : NULL);
        return true;
    }
    chunk_nodes *nodes = NEW(&world->engine->memory, chunk_nodes);
    replace_nodes(tree, index, nodes);
    if (!nodes)
        return false;
    region leaves = {.max = CELL(8, 8, 8)};
    FOR_EACH_CELL (nth, leaves) {
        cell at = CELL(4 * nth.x, 4 * nth.y, 4 * nth.z);
        uint64_t leaf = leaf_at(part->cells, at);
        nodes->lower[chunk_octant(at)][child_number(at, 1)] = leaf;
        nodes->upper[chunk_octant(at)] |= (uint64_t)(leaf != 0) << child_number(at, 1);
    }
    return true;
}

/* Propagates a chunk's occupancy up through the levels that chunks share. */
static void update_grids(occupancy_tree *tree, int index) {
    const chunk_nodes *nodes = tree->chunks[index];
    cell origin = chunk_region(world_chunk_position(tree->changes.world, index)).min;
    for (int octant = 0; octant < 8; octant++) {
        cell at =
            cell_add(origin, CELL(octant & 1 ? 16 : 0, octant & 4 ? 16 : 0, octant & 2 ? 16 : 0));
        bool occupied = nodes && nodes->upper[octant];
        for (int level = CHUNK_LEVELS; level <= tree->top; level++) {
            uint64_t *node = tree_grid_node(tree, at, level), bit = 1ull << child_number(at, level);
            *node = occupied ? *node | bit : *node & ~bit;
            occupied = *node != 0;
        }
    }
}

bool tree_step(occupancy_tree *tree, int limit) {
    dirty_list *changes = &tree->changes;
    bool built = dirty_list_rebuild(changes, limit, build_chunk, tree);
    for (int i = changes->step_start; i < changes->done; i++)
        update_grids(tree, changes->queue[i]);
    return built;
}
