/* islet_mesher: one chunk's mesh at a time, for another engine's renderer. Level 0 is made as an
 * export is, a layer of glass at a time. Coarser levels are the hulls that our own renderers draw.
 */
#include "base/error.h"
#include "io/mesh_export/glass_layers.h"
#include "io/mesh_export/mesh_arrays.h"
#include "io/mesh_export/submesh_sort.h"
#include "io/mesh_export/submesh_stream.h"
#include "scene/node_mesher.h"

/* Made when a level above 0 is first asked for. */
typedef struct coarse_levels {
    dirty_list changes;
    pyramid bricks;
    node_mesher mesher;
} coarse_levels;

struct islet_mesher {
    submesh_style style;
    islet_surface surface;
    srgb_table srgb;
    quad_patterns patterns;
    block_quad *quads;     /* for blocks */
    smooth_mesher *smooth; /* for the other surfaces */
    glass_layers layers;
    int layer;          /* the one being meshed */
    submesh made, kept; /* all of that layer's view, and the part that is the layer's own */
    submesh_sorter sorter;
    octree tree; /* kept up only once there are `coarse` levels */
    coarse_levels *coarse;
};

/* ---- Level 0 ---- */

static bool mesh_view(islet_mesher *self, const islet_world *view, cell position) {
    submesh_empty(&self->made);
    if (self->smooth) {
        smooth_chunk mesh;
        smooth_mesher_set_world(self->smooth, view);
        return smooth_mesher_run(self->smooth, position, &mesh) &&
               submesh_add_smooth(&self->made, &self->style, &mesh);
    }
    uint32_t first[FACE_COUNT + 1];
    block_mesher *mesher = KERNEL_FOR(view->engine->cpu, mesh_blocks);
    mesher(view, position, &self->patterns, self->quads, first);
    return submesh_add_quads(&self->made, &self->style, self->quads, first[FACE_COUNT]);
}

static submesh *place_for(void *context, voxel entry) {
    islet_mesher *self = context;
    return glass_layer_keeps(&self->layers, self->layer, entry) ? &self->kept : NULL;
}

static bool append(mesh_arrays *all, const submesh *sub) {
    return sub->triangles.count == 0 || mesh_arrays_append(all, sub);
}

static bool mesh_layer(islet_mesher *self, cell position, mesh_arrays *all) {
    const islet_world *view = glass_layers_view(&self->layers, self->layer);
    if (!view || !mesh_view(self, view, position))
        return false;
    if (self->layer == 0)
        return append(all, &self->made);
    submesh_empty(&self->kept);
    return submesh_sort(&self->sorter, view, &self->made, place_for, self) &&
           append(all, &self->kept);
}

static bool mesh_chunk(islet_mesher *self, cell position, mesh_arrays *all) {
    region around = region_grow(region_of_cell(position), 1);
    bool meshed = glass_layers_find(&self->layers, self->style.world, around);
    for (self->layer = 0; meshed && self->layer < self->layers.count; self->layer++)
        meshed = mesh_layer(self, position, all);
    glass_layers_drop_view(&self->layers);
    return meshed;
}

/* ---- Coarser levels ---- */

static void coarse_destroy(coarse_levels *coarse) {
    if (!coarse)
        return;
    node_mesher_free(&coarse->mesher);
    pyramid_free(&coarse->bricks);
    dirty_list_free(&coarse->changes);
    memory_free(coarse);
}

static coarse_levels *coarse_create(const islet_mesher *self) {
    const islet_world *world = self->style.world;
    coarse_levels *coarse = NEW(&world->engine->memory, coarse_levels);
    if (coarse && dirty_list_init(&coarse->changes, world, DIRTY_CHUNKS) &&
        pyramid_init(&coarse->bricks, &self->tree, self->surface) &&
        node_mesher_init(&coarse->mesher, world, self->surface, &coarse->bricks, &self->patterns))
        return coarse;
    coarse_destroy(coarse);
    return NULL;
}

static bool measure_chunk(void *context, cell position, int worker) {
    (void)worker;
    islet_mesher *self = context;
    octree_measure_chunk(&self->tree, position, self->surface);
    return true;
}

/* Level 1 is made straight from the chunks, and needs no bricks. */
static bool follow_edits(islet_mesher *self, int level) {
    dirty_list *changes = &self->coarse->changes;
    pyramid *bricks = &self->coarse->bricks;
    dirty_list_rebuild(changes, INT32_MAX, measure_chunk, self);
    for (int i = changes->step_start; i < changes->done; i++) {
        cell position = world_chunk_position(changes->world, changes->queue[i]);
        octree_refit(&self->tree, position);
        pyramid_mark_stale(bricks, position);
    }
    while (level > 1 && bricks->stale_count > 0)
        if (!pyramid_step(bricks, INT32_MAX))
            return false;
    return true;
}

static bool mesh_coarse(islet_mesher *self, octree_node node, unsigned skirts, mesh_arrays *all) {
    if (!self->coarse)
        self->coarse = coarse_create(self);
    unsigned groups = bit_run(0, GROUP_SKIRTS) | skirts << GROUP_SKIRTS;
    node_mesh mesh;
    submesh_empty(&self->made);
    return self->coarse && follow_edits(self, node.level) &&
           node_mesher_run(&self->coarse->mesher, node, 0, &mesh) &&
           submesh_add_coarse(&self->made, &self->style, &mesh, groups) && append(all, &self->made);
}

/* ---- The mesher ---- */

static bool check_desc(const islet_export_desc *desc, islet_error *error) {
    if (desc->sea)
        return fail(error, ISLET_ERROR_ARGUMENT, "a chunk's mesh takes no `sea`");
    return mesh_options_check(desc, error);
}

static bool mesher_init(islet_mesher *self, const islet_world *world,
                        const islet_export_desc *desc) {
    self->style = submesh_style_for(world, desc);
    self->surface = desc->surface;
    srgb_table_init(&self->srgb);
    quad_patterns_init(&self->patterns);
    if (desc->surface == ISLET_SURFACE_BLOCKS)
        self->quads =
            memory_alloc_sparse(&world->engine->memory, MAX_CHUNK_QUADS, sizeof *self->quads);
    else
        self->smooth = smooth_mesher_create(world, desc->surface);
    return (self->quads || self->smooth) && octree_init(&self->tree, world);
}

islet_mesher *islet_mesher_create(const islet_world *world, const islet_export_desc *desc,
                                  islet_error *error) {
    islet_export_desc wanted = desc ? *desc : islet_export_defaults();
    if (!check_desc(&wanted, error))
        return NULL;
    islet_mesher *self = NEW(&world->engine->memory, islet_mesher);
    if (self && mesher_init(self, world, &wanted))
        return self;
    islet_mesher_destroy(self);
    fail_memory(error, "the mesher");
    return NULL;
}

void islet_mesher_destroy(islet_mesher *mesher) {
    if (!mesher)
        return;
    coarse_destroy(mesher->coarse);
    octree_free(&mesher->tree);
    submesh_sorter_free(&mesher->sorter);
    submesh_free(&mesher->made);
    submesh_free(&mesher->kept);
    glass_layers_free(&mesher->layers);
    smooth_mesher_destroy(mesher->smooth);
    memory_free(mesher->quads);
    memory_free(mesher);
}

static bool check_node(const octree *tree, octree_node node, unsigned skirts, islet_error *error) {
    int top = min_int(tree->top, MAX_LEVEL);
    if (node.level < 0 || node.level > top)
        return fail(error, ISLET_ERROR_LIMIT, "level %d is outside this world's 0 to %d",
                    node.level, top);
    cell at = node.position, grid = tree->grids[node.level];
    if (!octree_has(tree, node))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "chunk %d,%d,%d is outside the %dx%dx%d of level %d", at.x, at.y, at.z, grid.x,
                    grid.y, grid.z, node.level);
    return skirts < 1 << FACE_COUNT ||
           fail(error, ISLET_ERROR_ARGUMENT, "`skirts` is %u, outside 0 to 63", skirts);
}

islet_mesh *islet_mesher_run(islet_mesher *mesher, islet_chunk part, unsigned skirts,
                             islet_error *error) {
    octree_node node = {cell_from(part.position), part.level};
    if (!check_node(&mesher->tree, node, skirts, error))
        return NULL;
    mesh_arrays all = {.memory = &mesher->style.world->engine->memory, .srgb = &mesher->srgb};
    bool whole = node.level == 0 ? mesh_chunk(mesher, node.position, &all)
                                 : mesh_coarse(mesher, node, skirts, &all);
    islet_mesh *mesh = mesh_arrays_finish(&all, whole);
    if (!mesh)
        fail_memory(error, "the mesh");
    return mesh;
}
