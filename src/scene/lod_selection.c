/* Walks the octree from the root, and splits each node whose cells would be too wide on screen. The
 * test is by distance and not by depth, so that turning the camera changes no level. */
#include "scene/lod_selection.h"

#include "base/os/system.h"

/* The widest that a cell may be at its node's centre. At 1080p, those on the node's near side are
 * up to a tenth wider. */
static const float CELL_PIXELS = 4;

/* In a small picture, four pixels are so wide an angle that the land would lose its shape. */
static const float MIN_CELL_RANGE = 200;

/* Meshes are made ahead for a view this much wider, and this much nearer, and for what is about to
 * rise over the skyline. */
static const float PREFETCH_WIDENING = 1.4f, PREFETCH_RANGE = 1.08f;
enum { PREFETCH_HEADROOM = 8 };

/* How far from a voxel an eye may see into it: by clipping, or from under a smooth surface. */
static const float NEAR_PLANE_REACH = 0.125f, SMOOTH_SKIN = 1;

enum { MAX_LEVELS_BEHIND = 2 }; /* of a node that stands in */

typedef enum node_fate { FATE_DRAWN, FATE_SPLIT } node_fate;

lod_view lod_view_for(const pinhole *camera, int height) {
    float pixel_angle = pixel_angle_of(camera, height);
    return (lod_view){*camera, max_float(1 / (CELL_PIXELS * pixel_angle), MIN_CELL_RANGE), 0, 0};
}

bool lod_selection_init(lod_selection *self, const mesh_cache *cache) {
    allocator *memory = &cache->tree.world->engine->memory;
    size_t nodes = (size_t)cache->tree.count;
    *self = (lod_selection){.drawn.items = memory_alloc(memory, nodes, sizeof(drawn_node)),
                            .hills = memory_alloc(memory, 1, sizeof(skyline)),
                            .missing = memory_alloc(memory, nodes, sizeof(octree_node)),
                            .marks = NEW_ARRAY(memory, uint32_t, nodes)};
    return self->drawn.items && self->hills && self->missing && self->marks;
}

void lod_selection_free(lod_selection *self) {
    memory_free(self->drawn.items);
    memory_free(self->hills);
    memory_free(self->missing);
    memory_free(self->marks);
    *self = (lod_selection){0};
}

typedef struct selecting {
    lod_selection *out;
    mesh_cache *cache;
    lod_view view;
    frustum sight;
    int headroom; /* a node counts as this much taller against the skyline */
    int missing_count;
} selecting;

static uint32_t mark_of(uint32_t pass, node_fate fate) {
    return 2 * pass + fate;
}

static uint32_t *mark_at(const selecting *self, octree_node node) {
    return &self->out->marks[octree_index(&self->cache->tree, node)];
}

static bool is_in_sight(const selecting *self, octree_node node, region bounds) {
    if (region_is_empty(bounds))
        return false;
    region box = mesh_bounds(&self->cache->tree, node, bounds);
    if (!frustum_meets(&self->sight, box, VEC3(0, 0, 0), 0))
        return false;
    if (self->view.lowest > 0)
        return box.max.y > self->view.lowest;
    box.max.y += self->headroom;
    return !skyline_hides(self->out->hills, box);
}

/* Whether it would be too coarse even if it were `levels` finer. */
static bool is_too_coarse(const selecting *self, octree_node node, region bounds, int levels) {
    if (node.level > top_mesh_level(self->cache))
        return true;
    float distance = glms_vec3_distance(region_centre(bounds), self->sight.eye);
    return node.level > levels && distance < level_start(&self->view, node.level - levels);
}

static void ask_for(selecting *self, octree_node node) {
    if (!mesh_cache_use(self->cache, node))
        self->out->missing[self->missing_count++] = node;
}

/* ---- Meshing ahead, for as long as a frame can spare ---- */

static bool list_wanted(void *context, octree_node node, region bounds) {
    selecting *self = context;
    if (!is_in_sight(self, node, bounds))
        return false;
    if (is_too_coarse(self, node, bounds, 0))
        return true;
    ask_for(self, node);
    return false;
}

/* It builds `least` of them even if time is up, so that a slow machine still gets there. */
static bool build_until(selecting *self, double deadline, int least) {
    int batch = 2 * jobs_thread_count(self->cache->tree.world->engine->jobs);
    self->missing_count = 0;
    octree_walk(&self->cache->tree, self->sight.eye, list_wanted, self);
    for (int i = 0; i < self->missing_count && (i < least || system_seconds() < deadline);
         i += batch)
        if (!mesh_cache_build(self->cache, self->out->missing + i,
                              min_int(batch, self->missing_count - i)))
            return false;
    return true;
}

static bool prefetch(selecting ahead, double deadline) {
    ahead.sight = frustum_of(&ahead.view.camera, PREFETCH_WIDENING);
    if (!build_until(&ahead, deadline, 0))
        return false;
    ahead.sight = frustum_of(&ahead.view.camera, 1);
    ahead.headroom = PREFETCH_HEADROOM;
    ahead.view.cell_range *= PREFETCH_RANGE;
    return build_until(&ahead, deadline, 0);
}

/* ---- Selecting ---- */

/* Whether what is in sight of a node can be drawn from meshes of its descendants. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool are_children_ready(const selecting *self, octree_node node) {
    for (int octant = 0; octant < 8; octant++) {
        octree_node child = node_child(node, octant);
        region bounds = octree_bounds(&self->cache->tree, child);
        if (is_in_sight(self, child, bounds) && !mesh_cache_use(self->cache, child) &&
            !(is_too_coarse(self, child, bounds, 0) && are_children_ready(self, child)))
            return false;
    }
    return true;
}

/* What was shown finely a frame ago never goes back to being coarse. */
static bool may_stand_in(const selecting *self, octree_node node, region bounds) {
    return self->view.patience > 0 && self->out->passes > 1 &&
           !is_too_coarse(self, node, bounds, MAX_LEVELS_BEHIND) &&
           *mark_at(self, node) != mark_of(self->out->passes - 1, FATE_SPLIT) &&
           !are_children_ready(self, node);
}

static bool select_node(void *context, octree_node node, region bounds) {
    selecting *self = context;
    lod_selection *out = self->out;
    if (!is_in_sight(self, node, bounds))
        return false;
    if (is_too_coarse(self, node, bounds, 0)) {
        if (!may_stand_in(self, node, bounds)) {
            *mark_at(self, node) = mark_of(out->passes, FATE_SPLIT);
            return true;
        }
        out->is_waiting = true;
    }
    region box = mesh_bounds(&self->cache->tree, node, bounds);
    *mark_at(self, node) = mark_of(out->passes, FATE_DRAWN);
    out->drawn.items[out->drawn.count++] =
        (drawn_node){node, groups_facing(self->sight.eye, 1, box)};
    out->finest_level = min_int(out->finest_level, node.level);
    out->nearest = min_float(out->nearest, region_distance(box, self->sight.eye));
    ask_for(self, node);
    return false;
}

/* A node needs a skirt on each side where the next is not drawn at the same level. Skirts lean, so
 * even those on the far sides may show. */
static void add_skirts(const selecting *self, drawn_node *drawn) {
    for (int face = 0; drawn->node.level > 0 && face < FACE_COUNT; face++) {
        octree_node next = {cell_add(drawn->node.position, face_normal(face)), drawn->node.level};
        if (octree_has(&self->cache->tree, next) &&
            *mark_at(self, next) != mark_of(self->out->passes, FATE_DRAWN))
            drawn->groups |= 1u << (GROUP_SKIRTS + face);
    }
}

static selecting begin_pass(lod_selection *self, mesh_cache *cache, const lod_view *view) {
    if (view->lowest == 0) /* a mirror's view is part of the picture's frame */
        mesh_cache_begin_frame(cache);
    skyline_begin(self->hills, &cache->ground, view->camera.eye,
                  cache->surface == ISLET_SURFACE_BLOCKS ? NEAR_PLANE_REACH : SMOOTH_SKIN);
    return (selecting){self, cache, *view, .sight = frustum_of(&view->camera, 1)};
}

bool lod_prefetch(mesh_cache *cache, const lod_view *view, bool *is_ready) {
    double deadline = system_seconds() + view->patience;
    lod_selection scratch;
    bool worked = lod_selection_init(&scratch, cache);
    if (worked) {
        selecting state = begin_pass(&scratch, cache, view);
        worked = build_until(&state, deadline, 1);
        *is_ready = state.missing_count <= 1 || system_seconds() < deadline;
    }
    lod_selection_free(&scratch);
    return worked;
}

bool lod_select(lod_selection *self, mesh_cache *cache, const lod_view *view) {
    bool looks_ahead = view->patience > 0 && cache->with_levels;
    double deadline = system_seconds() + view->patience;
    selecting state = begin_pass(self, cache, view);
    if (looks_ahead && !build_until(&state, deadline, 1))
        return false;
    self->passes++;
    self->drawn.count = state.missing_count = 0;
    self->finest_level = MAX_LEVEL + 1;
    self->nearest = INFINITY;
    self->is_waiting = false;
    octree_walk(&cache->tree, view->camera.eye, select_node, &state);
    for (int i = 0; i < self->drawn.count; i++)
        add_skirts(&state, &self->drawn.items[i]);
    return mesh_cache_build(cache, self->missing, state.missing_count) &&
           (!looks_ahead || prefetch(state, deadline));
}

/* ---- Searching what was selected ---- */

typedef struct sweep_search {
    const lod_selection *selection;
    const octree *tree;
    int level;
    region box;
    vec3s sweep;
    bool is_met;
} sweep_search;

/* The slab test: along each axis the two boxes overlap for one stretch of the sweep. */
static bool sweep_touches(region box, vec3s sweep, region target) {
    float enters = 0, leaves = 1;
    for (int i = 0; i < 3; i++) {
        float per_voxel = 1 / (sweep.raw[i] != 0 ? sweep.raw[i] : 1e-9f);
        float first = (float)(target.min.axis[i] - box.max.axis[i]) * per_voxel;
        float second = (float)(target.max.axis[i] - box.min.axis[i]) * per_voxel;
        enters = max_float(enters, min_float(first, second));
        leaves = min_float(leaves, max_float(first, second));
    }
    return enters <= leaves;
}

static bool search_selected(void *context, octree_node node, region bounds) {
    sweep_search *search = context;
    const lod_selection *selection = search->selection;
    node_fate wanted = node.level == search->level ? FATE_DRAWN : FATE_SPLIT;
    if (search->is_met ||
        selection->marks[octree_index(search->tree, node)] != mark_of(selection->passes, wanted) ||
        !sweep_touches(search->box, search->sweep, bounds))
        return false;
    search->is_met = wanted == FATE_DRAWN;
    return !search->is_met;
}

bool lod_selection_meets(const lod_selection *self, const octree *tree, int level, region box,
                         vec3s sweep) {
    sweep_search search = {self, tree, level, region_grow(box, mesh_overhang(level)), sweep, false};
    octree_walk(tree, cell_to_vec3(box.min), search_selected, &search);
    return search.is_met;
}
