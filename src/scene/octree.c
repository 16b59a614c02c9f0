/* A complete octree, stored level by level, so that a node's place in it is arithmetic. */
#include "scene/octree.h"

#include "mesh/block_mesh.h"
#include "mesh/smooth_mesh.h"

#include <string.h>

bool octree_init(octree *tree, const islet_world *world) {
    *tree = (octree){.world = world};
    for (cell grid = world->grid;; tree->top++) {
        tree->grids[tree->top] = grid;
        tree->first[tree->top] = tree->count;
        tree->count += grid.x * grid.y * grid.z;
        if (grid.x * grid.y * grid.z == 1)
            break;
        grid = CELL(divide_up(grid.x, 2), divide_up(grid.y, 2), divide_up(grid.z, 2));
    }
    tree->bounds = NEW_ARRAY(&world->engine->memory, packed_region, tree->count);
    return tree->bounds != NULL;
}

void octree_free(octree *tree) {
    memory_free(tree->bounds);
}

region octree_bounds(const octree *tree, octree_node node) {
    if (!octree_has(tree, node))
        return (region){0};
    const packed_region *box = &tree->bounds[octree_index(tree, node)];
    return (region){CELL(box->min[0], box->min[1], box->min[2]),
                    CELL(box->max[0], box->max[1], box->max[2])};
}

region octree_nodes_over(const islet_world *world, int level, region voxels) {
    region chunks = world_chunks_over(world, voxels);
    for (int i = 0; i < 3; i++) {
        chunks.min.axis[i] >>= level;
        chunks.max.axis[i] = divide_up(chunks.max.axis[i], 1 << level);
    }
    return chunks;
}

/* ---- Bounds ---- */

/* Returns whether they changed. */
static bool set_bounds(octree *tree, octree_node node, region box) {
    packed_region packed = {0}, *kept = &tree->bounds[octree_index(tree, node)];
    for (int i = 0; i < 3 && !region_is_empty(box); i++) {
        packed.min[i] = (uint16_t)box.min.axis[i];
        packed.max[i] = (uint16_t)box.max.axis[i];
    }
    bool changed = memcmp(&packed, kept, sizeof packed) != 0;
    *kept = packed;
    return changed;
}

/* Only the height is worth fitting: land fills nearly every chunk that it is in from side to side.
 */
static region solid_layers(const chunk *part, cell position) {
    uint32_t layers = part->cells ? 0 : UINT32_MAX;
    for (int y = 0; part->cells && y < CHUNK_SIDE; y++) {
        uint32_t any = 0;
        for (int z = 0; z < CHUNK_SIDE; z++)
            any |= part->cells->solid[y][z];
        layers |= (uint32_t)(any != 0) << y;
    }
    if (layers == 0)
        return (region){0};
    region box = chunk_region(position);
    box.max.y = box.min.y + highest_bit(layers) + 1;
    box.min.y += lowest_bit(layers);
    return box;
}

void octree_measure_chunk(octree *tree, cell position, islet_surface surface) {
    enum { SMOOTH_OVERHANG = 2 };
    const islet_world *world = tree->world;
    region box = {0};
    if (may_have_faces(world, position))
        box = solid_layers(world_chunk(world, position), position);
    if (surface != ISLET_SURFACE_BLOCKS && may_have_surface(world, position))
        box = region_grow(chunk_region(position), SMOOTH_OVERHANG);
    set_bounds(tree, (octree_node){position, 0}, region_overlap(box, world_region(world)));
}

void octree_refit(octree *tree, cell position) {
    for (octree_node node = {position, 0}; node.level < tree->top;) {
        node = node_parent(node);
        region box = {0};
        for (int octant = 0; octant < 8; octant++)
            box = region_union(box, octree_bounds(tree, node_child(node, octant)));
        if (!set_bounds(tree, node, box))
            return;
    }
}

/* ---- Walking ---- */

typedef struct walk {
    const octree *tree;
    vec3s viewpoint;
    node_visitor *visit;
    void *context;
} walk;

/* Counting up from the viewpoint's own octant, with its bits flipped, goes from front to back. */
static void walk_from(const walk *self, octree_node node) { // NOLINT(misc-no-recursion)
    region bounds = octree_bounds(self->tree, node);
    if (region_is_empty(bounds) || !self->visit(self->context, node, bounds) || node.level == 0)
        return;
    cell middle = node_region(node_child(node, 7)).min;
    int nearest = 0;
    for (int i = 0; i < 3; i++)
        nearest |= (self->viewpoint.raw[i] >= (float)middle.axis[i]) << i;
    for (int nth = 0; nth < 8; nth++)
        walk_from(self, node_child(node, nth ^ nearest));
}

void octree_walk(const octree *tree, vec3s viewpoint, node_visitor *visit, void *context) {
    walk_from(&(walk){tree, viewpoint, visit, context}, (octree_node){.level = tree->top});
}

/* ---- The nearest voxel, by branch and bound ---- */

typedef struct clearance_search {
    const islet_world *world;
    vec3s point;
    float nearest;
} clearance_search;

static void search_row(clearance_search *search, cell first, uint32_t solid) {
    int x = (int)clamp(search->point.x - (float)first.x, 0, CHUNK_MASK);
    uint32_t from_x = solid & UINT32_MAX << x, before_x = solid & ~from_x;
    int sides[2] = {from_x ? lowest_bit(from_x) : -1, before_x ? highest_bit(before_x) : -1};
    for (int i = 0; i < 2; i++)
        if (sides[i] >= 0)
            search->nearest = min_float(
                search->nearest,
                region_distance(region_of_cell(cell_step(first, 0, sides[i])), search->point));
}

static bool search_node(void *context, octree_node node, region bounds) {
    clearance_search *search = context;
    if (region_distance(bounds, search->point) >= search->nearest)
        return false;
    if (node.level > 0)
        return true;
    const chunk *part = world_chunk(search->world, node.position);
    cell corner = chunk_region(node.position).min;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            if (chunk_row(part, y, z) != 0 &&
                fabsf((float)(corner.y + y) + 0.5f - search->point.y) < search->nearest + 0.5f)
                search_row(search, cell_add(corner, CELL(0, y, z)), chunk_row(part, y, z));
    return false;
}

float octree_clearance(const octree *tree, vec3s point, float limit) {
    clearance_search search = {tree->world, point, limit};
    octree_walk(tree, point, search_node, &search);
    return search.nearest;
}
