/* Keeps the bricks up with edits, from the bottom up. A stale node's ancestors are stale too, so
 * finding the work visits nothing that is up to date. */
#include "scene/pyramid.h"

#include <string.h>

enum { MAX_IN_BATCH = 256 };

static int slot_count(const octree *tree) {
    return tree->count - world_chunk_count(tree->world);
}

static int slot_of(const pyramid *levels, octree_node node) {
    assert(node.level >= 1);
    return octree_index(levels->tree, node) - levels->tree->first[1];
}

bool pyramid_init(pyramid *levels, const octree *tree, islet_surface surface) {
    islet_engine *engine = tree->world->engine;
    *levels = (pyramid){tree, surface != ISLET_SURFACE_BLOCKS,
                        .bricks = NEW_ARRAY(&engine->memory, coarse_brick *, slot_count(tree)),
                        .is_stale = NEW_ARRAY(&engine->memory, bool, slot_count(tree))};
    for (int i = 0; i < 2 * jobs_thread_count(engine->jobs); i++) {
        levels->scratch[i / 2][i % 2] = memory_alloc(&engine->memory, 1, brick_bytes(BRICK_CELLS));
        if (!levels->scratch[i / 2][i % 2])
            return false;
    }
    return levels->bricks && levels->is_stale;
}

void pyramid_free(pyramid *levels) {
    for (int i = 0; levels->bricks && i < slot_count(levels->tree); i++)
        memory_free(levels->bricks[i]);
    for (int i = 0; i < 2 * ISLET_MAX_THREADS; i++)
        memory_free(levels->scratch[i / 2][i % 2]);
    memory_free(levels->bricks);
    memory_free(levels->is_stale);
}

void pyramid_mark_stale(pyramid *levels, cell position) {
    for (octree_node node = {position, 0}; node.level < levels->tree->top;) {
        node = node_parent(node);
        if (levels->is_stale[slot_of(levels, node)])
            return;
        levels->is_stale[slot_of(levels, node)] = true;
        levels->most_stale = max_int(levels->most_stale, ++levels->stale_count);
    }
}

/* ---- Reading ---- */

/* NULL if it is all air or all solid. A chunk's has only the `wanted` cells, in `scratch`. */
static const coarse_brick *brick_of(const pyramid *levels, octree_node node, region wanted,
                                    coarse_brick *scratch) {
    if (region_is_empty(octree_bounds(levels->tree, node)))
        return NULL;
    if (node.level > 0) {
        assert(!levels->is_stale[slot_of(levels, node)]);
        return levels->bricks[slot_of(levels, node)];
    }
    brick_from_chunk(scratch, levels->tree->world, node.position, wanted, levels->hidden_by_turf);
    return scratch;
}

/* For a node with no brick. */
static bool is_solid(const pyramid *levels, octree_node node) {
    return world_get(levels->tree->world, node_region(node).min) != AIR;
}

static region whole_brick(void) {
    return (region){.max = CELL(BRICK_SIDE, BRICK_SIDE, BRICK_SIDE)};
}

void pyramid_gather(const pyramid *levels, octree_node node, coarse_hull *hull, int worker) {
    hull_begin(hull, node.level, node.position);
    FOR_EACH_CELL (step, ((region){CELL(-1, -1, -1), CELL(3, 3, 3)})) {
        octree_node part = {cell_add(cell_scaled(node.position, 2), step), node.level - 1};
        cell corner = cell_scaled(step, BRICK_SIDE);
        region wanted =
            region_overlap(whole_brick(), region_moved(hull_window(), cell_scaled(corner, -1)));
        const coarse_brick *cells = brick_of(levels, part, wanted, levels->scratch[worker][0]);
        if (cells)
            hull_add_brick(hull, cells, corner);
        else if (is_solid(levels, part))
            hull_add_solid(hull, region_moved(whole_brick(), corner));
    }
}

/* ---- Building ---- */

typedef struct brick_batch {
    pyramid *levels;
    int count, limit;
    octree_node nodes[MAX_IN_BATCH];
    atomic_bool failed;
} brick_batch;

/* Lists the stale nodes that have no stale child. Returns whether this one is stale. */
static bool list_ready(brick_batch *batch, octree_node node) { // NOLINT(misc-no-recursion)
    const pyramid *levels = batch->levels;
    if (node.level == 0 || !octree_has(levels->tree, node) ||
        !levels->is_stale[slot_of(levels, node)])
        return false;
    bool must_wait = false;
    for (int octant = 0; octant < 8 && batch->count < batch->limit; octant++)
        must_wait |= list_ready(batch, node_child(node, octant));
    if (!must_wait && batch->count < batch->limit)
        batch->nodes[batch->count++] = node;
    return true;
}

static void reduce_children(const pyramid *levels, octree_node node, coarse_brick *made,
                            coarse_brick *scratch) {
    for (int octant = 0; octant < 8; octant++) {
        octree_node child = node_child(node, octant);
        const coarse_brick *finer = brick_of(levels, child, whole_brick(), scratch);
        if (finer)
            brick_add_octant(made, octant, finer, node.level);
        else if (is_solid(levels, child))
            brick_fill_octant(made, octant);
    }
}

static void build_brick(void *context, int item, int worker) {
    brick_batch *batch = context;
    pyramid *levels = batch->levels;
    octree_node node = batch->nodes[item];
    coarse_brick *made = levels->scratch[worker][1],
                 **kept = &levels->bricks[slot_of(levels, node)];
    memset(made, 0, sizeof *made);
    if (node.level < MAX_LEVEL && !region_is_empty(octree_bounds(levels->tree, node)))
        reduce_children(levels, node, made, levels->scratch[worker][0]);
    if (made->count == 0) {
        memory_free(*kept);
        *kept = NULL;
    } else if (memory_reserve(&levels->tree->world->engine->memory, kept, 1,
                              brick_bytes(made->count))) {
        memcpy(*kept, made, brick_bytes(made->count));
    } else {
        batch->failed = true;
    }
}

bool pyramid_step(pyramid *levels, int limit) {
    brick_batch batch = {levels, .limit = min_int(limit, MAX_IN_BATCH)};
    list_ready(&batch, (octree_node){.level = levels->tree->top});
    parallel_for(levels->tree->world->engine->jobs, batch.count, build_brick, &batch);
    if (batch.failed)
        return false;
    for (int i = 0; i < batch.count; i++)
        levels->is_stale[slot_of(levels, batch.nodes[i])] = false;
    levels->stale_count -= batch.count;
    if (levels->stale_count == 0)
        levels->most_stale = 0;
    return true;
}
