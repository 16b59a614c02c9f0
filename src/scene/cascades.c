/* A cascade's window is round the bounding sphere of its part of the view, so its texels keep their
 * size, and it moves only in large steps of whole texels, so shadows cannot crawl. Between steps
 * its tile is a cache. A node is drawn into it when its shadow first may come into view: depths
 * only ever fall, so the order makes no difference. */
#include "scene/cascades.h"

#include <string.h>

enum {
    RIM_TEXELS = 12,   /* empty, so that a lookup clamped to the edge is lit */
    STEPS_ACROSS = 4,  /* a window moves by this part of its side */
    NEAR_ZOOM = 5,     /* from one of level 0's windows to the next */
    MIN_WINDOW = 24,   /* in voxels: a smaller one would sharpen nothing worth the time */
    LOOKUP_TEXELS = 4, /* how far from its surface a lookup may fall */
    ATLAS_UNITS = 6,
};

/* A node's diagonal, in its own cells, with its overhang. */
static const float NODE_DIAGONAL = 1.7321f * (CHUNK_SIDE + 2 * HULL_REACH);

/* The corner and the side of each tile, in ATLAS_UNITS. */
static const int tiles[CASCADE_COUNT][3] = {{0, 0, 4},
                                            {4, 0, 2},
                                            {4, 2, 2},
                                            {4, 4, 1},
                                            {5, 4, 1},
                                            {4, 5, 1},
                                            {5, 5, 1},
                                            [CASCADE_NEAR] = {0, 4, 2},
                                            [CASCADE_NEAREST] = {2, 4, 2}};

bool cascades_init(cascade_set *set, const mesh_cache *cache, int largest_atlas) {
    const islet_world *world = cache->tree.world;
    allocator *memory = &world->engine->memory;
    int unit = world_span(world) > 256 ? 1024 : 512;
    while (ATLAS_UNITS * unit > largest_atlas)
        unit /= 2;
    *set = (cascade_set){.atlas_side = ATLAS_UNITS * unit};
    for (int i = 0; i < CASCADE_COUNT; i++) {
        cell corner = CELL(tiles[i][0] * unit, tiles[i][1] * unit, 0);
        set->each[i].tile =
            (region){corner, cell_add(corner, CELL(tiles[i][2] * unit, tiles[i][2] * unit, 1))};
    }
    for (int i = 0; i < COUNT_OF(set->drawn_in); i++)
        set->drawn_in[i] = NEW_ARRAY(memory, uint32_t, cache->tree.count);
    set->casters.items = memory_alloc(memory, (size_t)cache->tree.count, sizeof(drawn_node));
    set->missing = memory_alloc(memory, (size_t)cache->tree.count, sizeof(octree_node));
    return set->drawn_in[0] && set->drawn_in[1] && set->drawn_in[2] && set->casters.items &&
           set->missing;
}

void cascades_free(cascade_set *set) {
    for (int i = 0; i < COUNT_OF(set->drawn_in); i++)
        memory_free(set->drawn_in[i]);
    memory_free(set->casters.items);
    memory_free(set->missing);
    *set = (cascade_set){0};
}

static void start_afresh(cascade *self) {
    self->epoch++;
    self->is_cleared = false;
}

void cascades_forget(cascade_set *set) {
    for (int i = 0; i < CASCADE_COUNT; i++)
        start_afresh(&set->each[i]);
}

/* ---- Aiming ---- */

vec3s cascades_light(const islet_world *world, const islet_frame *frame, float step_degrees) {
    double steps_an_hour = round(15 / (double)step_degrees);
    islet_frame stepped = *frame;
    stepped.hour = (float)(round(frame->hour * steps_an_hour) / steps_an_hour);
    return light_for(world, &stepped).key_direction;
}

static void turn_to(cascade_set *set, const islet_world *world, vec3s direction) {
    islet_camera camera = {.eye = {direction.x, direction.y, direction.z}, .fov = DEFAULT_FOV};
    pinhole basis = pinhole_for(&camera, 1, 1);
    region box = region_grow(world_region(world), 2);
    float behind = region_reach(box, VEC3(0, 0, 0), glms_vec3_negate(basis.forward));
    float range = behind + region_reach(box, VEC3(0, 0, 0), basis.forward);
    set->direction = direction;
    set->axes[0] = basis.right;
    set->axes[1] = basis.up;
    set->axes[2] = glms_vec3_divs(basis.forward, range);
    set->depth_offset = behind / range;
    cascades_forget(set);
}

static int tile_side(const cascade *self) {
    return self->tile.max.x - self->tile.min.x;
}

/* The smallest sphere round a view out to a distance of 1: how far ahead its centre lies, and its
 * radius. */
typedef struct view_sphere {
    float ahead, radius;
} view_sphere;

static view_sphere sphere_round(const frustum *sight) {
    float cosine = 1 / sight->corner;
    if (2 * cosine * cosine > 1)
        return (view_sphere){0.5f / cosine, 0.5f / cosine};
    return (view_sphere){cosine, sqrtf(1 - cosine * cosine)};
}

/* What is left of a window for the sphere, after the slack for its steps. */
static float useful_share(void) {
    return 1 - 1.0f / STEPS_ACROSS - 0.02f;
}

/* `width` is in voxels. Along an axis where the whole world is no wider, it fits the world. */
static void place_window(cascade_set *set, cascade *self, const islet_world *world, float width) {
    vec3s centre = vec3_muladd(set->sight.eye, set->sight.forward,
                               sphere_round(&set->sight).ahead * min_float(self->reach, 1e7f));
    int side = tile_side(self), step = side / STEPS_ACROSS;
    shadow_window placed;
    for (int i = 0; i < 2; i++) {
        float low =
            -region_reach(world_region(world), VEC3(0, 0, 0), glms_vec3_negate(set->axes[i]));
        float high = region_reach(world_region(world), VEC3(0, 0, 0), set->axes[i]);
        float whole = (high - low) / (float)(side - 2 * RIM_TEXELS - 2);
        float texel = min_float(whole, width / (float)side);
        int first = floor_to_int(low / texel) - RIM_TEXELS;
        int last = floor_to_int(high / texel) + 1 + RIM_TEXELS - side;
        float middle = clamp(glms_vec3_dot(set->axes[i], centre), low, high) / texel;
        int corner = step * floor_to_int(middle / (float)step + 0.5f) - side / 2;
        placed.texel[i] = texel;
        placed.corner[i] = texel == whole ? first : max_int(min_int(corner, last), first);
    }
    const shadow_window *old = &self->window;
    for (int i = 0; i < 2; i++)
        if (placed.texel[i] != old->texel[i] || placed.corner[i] != old->corner[i])
            start_afresh(self);
    self->window = placed;
}

/* A level's nodes lie within their parents, whose centres were too near for the next level.
 * The window has a margin of a whole node, so that all levels can go in one draw with nothing to
 * clip. */
static void aim_level(cascade_set *set, const mesh_cache *cache, const lod_view *view, int level,
                      float from_depth) {
    cascade *self = &set->each[level];
    float next_start = level < top_mesh_level(cache) ? level_start(view, level + 1) : INFINITY;
    float diagonal = NODE_DIAGONAL * (float)(1 << level);
    self->depths[0] = from_depth;
    self->depths[1] = next_start / set->sight.corner;
    self->reach = next_start + diagonal;
    float needed = 2 * (sphere_round(&set->sight).radius * self->reach + diagonal);
    place_window(set, self, cache->tree.world, needed / useful_share());
}

static float widest_texel(const cascade *self) {
    return max_float(self->window.texel[0], self->window.texel[1]);
}

/* Each takes the nearest part of the sea from the next wider one. */
static void aim_near(cascade_set *set, const islet_world *world, const lod_selection *selection) {
    cascade *wider = &set->each[0];
    float width = widest_texel(wider) * (float)tile_side(wider);
    for (int i = CASCADE_NEAR; i <= CASCADE_NEAREST; i++) {
        cascade *self = &set->each[i];
        width /= NEAR_ZOOM;
        self->reach = width * useful_share() / (2 * sphere_round(&set->sight).radius);
        self->is_used = wider->is_used && width >= MIN_WINDOW && selection->nearest < self->reach;
        self->depths[0] = 0;
        self->depths[1] = self->is_used ? self->reach / set->sight.corner : 0;
        if (self->is_used)
            place_window(set, self, world, width);
        wider->depths[0] = self->depths[1];
        wider = self;
    }
}

void cascades_aim(cascade_set *set, const mesh_cache *cache, const lod_view *view,
                  const lod_selection *selection, vec3s direction) {
    if (!glms_vec3_eqv(direction, set->direction))
        turn_to(set, cache->tree.world, direction);
    set->sight = frustum_of(&view->camera, 1);
    set->selection = selection;
    int first = min_int(selection->finest_level, top_mesh_level(cache));
    for (int level = 0; level <= MAX_LEVEL; level++) {
        set->each[level].instances = (region){0};
        set->each[level].is_used = level >= first && level <= top_mesh_level(cache);
        if (set->each[level].is_used)
            aim_level(set, cache, view, level, level == first ? 0 : set->each[level - 1].depths[1]);
    }
    aim_near(set, cache->tree.world, selection);
}

/* ---- What each tile lacks ---- */

static int level_of(int which) {
    return which <= MAX_LEVEL ? which : 0;
}

static uint32_t *drawn_in(const cascade_set *set, const octree *tree, int which, octree_node node) {
    return &set->drawn_in[max_int(which - MAX_LEVEL, 0)][octree_index(tree, node)];
}

/* Those of the atlas that a box of voxels may cover, were the tile endless. */
static region texels_under(const cascade_set *set, const cascade *self, region box) {
    region texels = {.max.z = 1};
    for (int i = 0; i < 2; i++) {
        float low = -region_reach(box, VEC3(0, 0, 0), glms_vec3_negate(set->axes[i]));
        float high = region_reach(box, VEC3(0, 0, 0), set->axes[i]);
        int shift = self->tile.min.axis[i] - self->window.corner[i];
        texels.min.axis[i] = floor_to_int(low / self->window.texel[i]) + shift - 1;
        texels.max.axis[i] = floor_to_int(high / self->window.texel[i]) + shift + 2;
    }
    return texels;
}

typedef struct caster_search {
    cascade_set *set;
    mesh_cache *cache;
    int which, missing_count;
} caster_search;

typedef struct stale_search {
    cascade_set *set;
    const octree *tree;
    int which;
    region texels;
} stale_search;

static bool forget_caster(void *context, octree_node node, region bounds) {
    const stale_search *search = context;
    int level = level_of(search->which);
    region texels = texels_under(search->set, &search->set->each[search->which],
                                 region_grow(bounds, mesh_overhang(level)));
    if (region_is_empty(region_overlap(texels, search->texels)))
        return false;
    if (node.level == level)
        *drawn_in(search->set, search->tree, search->which, node) = 0;
    return node.level > level;
}

/* The voxels in which a changed chunk may have changed the meshes of a level, or their bounds. */
static region meshes_touched(const octree *tree, int level, region chunk_voxels) {
    region nodes =
        octree_nodes_over(tree->world, level, region_grow(chunk_voxels, mesh_overhang(level)));
    region voxels = {node_region((octree_node){nodes.min, level}).min,
                     node_region((octree_node){nodes.max, level}).min};
    return region_overlap(region_grow(voxels, HULL_REACH << level), world_region(tree->world));
}

bool cascades_take_all_stale(cascade_set *set, const mesh_cache *cache) {
    for (int i = 0; i < CASCADE_COUNT; i++)
        if (set->each[i].is_cleared)
            return false;
    for (int i = 0; i < CASCADE_COUNT; i++) {
        set->each[i].is_cleared = true;
        set->each[i].changes_seen = cache->log.count;
    }
    return true;
}

int cascades_take_stale(cascade_set *set, const mesh_cache *cache, int which,
                        region texels[LOGGED_CHANGES]) {
    cascade *self = &set->each[which];
    uint64_t seen = self->changes_seen;
    self->changes_seen = cache->log.count;
    if (self->is_cleared && !change_log_reaches(&cache->log, seen))
        start_afresh(self);
    if (!self->is_cleared) {
        self->is_cleared = true;
        texels[0] = self->tile;
        return 1;
    }
    int count = 0;
    for (; seen < cache->log.count; seen++) {
        region voxels =
            meshes_touched(&cache->tree, level_of(which), change_log_at(&cache->log, seen));
        stale_search search = {set, &cache->tree, which,
                               region_overlap(texels_under(set, self, voxels), self->tile)};
        bool is_repeat =
            count > 0 && memcmp(&texels[count - 1], &search.texels, sizeof(region)) == 0;
        if (is_repeat || region_is_empty(search.texels))
            continue;
        texels[count++] = search.texels;
        octree_walk(&cache->tree, VEC3(0, 0, 0), forget_caster, &search);
    }
    return count;
}

/* A box on its way from the light to the world's floor. */
typedef struct shadow_volume {
    region box;
    vec3s sweep;
} shadow_volume;

static shadow_volume shadow_of(const cascade_set *set, const cascade *self, region box) {
    box = region_grow(box, 1 + (int)(LOOKUP_TEXELS * widest_texel(self)));
    return (shadow_volume){box,
                           glms_vec3_scale(set->direction, -(float)box.max.y / set->direction.y)};
}

/* A quick test, which serves for whole branches of the octree. */
static bool may_be_in_view(const cascade_set *set, const cascade *self, shadow_volume shadow) {
    if (!frustum_meets(&set->sight, shadow.box, shadow.sweep, 0))
        return false;
    vec3s eye = set->sight.eye, centre = region_centre(shadow.box);
    float along =
        glms_vec3_dot(glms_vec3_sub(eye, centre), shadow.sweep) / glms_vec3_norm2(shadow.sweep);
    return glms_vec3_distance(eye, vec3_muladd(centre, shadow.sweep, clamp(along, 0, 1))) <
           self->reach + glms_vec3_distance(centre, cell_to_vec3(shadow.box.max));
}

static bool falls_on_sea(const cascade_set *set, const cascade *self, const islet_world *world,
                         shadow_volume shadow) {
    if (world->sea_level == 0 || shadow.box.max.y < world->sea_level)
        return false;
    region patch = {.min.y = world->sea_level - 1, .max.y = world->sea_level};
    float drops[2] = {(float)max_int(shadow.box.min.y - patch.max.y, 0),
                      (float)(shadow.box.max.y - patch.min.y)};
    for (int i = 0; i < 3; i += 2) {
        float run = shadow.sweep.raw[i] / -shadow.sweep.y;
        patch.min.axis[i] = shadow.box.min.axis[i] + floor_to_int(run * drops[run < 0]);
        patch.max.axis[i] = shadow.box.max.axis[i] + floor_to_int(run * drops[run >= 0]) + 1;
    }
    skyline *hills = set->selection->hills;
    return frustum_meets(&set->sight, patch, VEC3(0, 0, 0), self->depths[0]) &&
           !skyline_buries(hills, patch) && !skyline_hides(hills, patch);
}

static bool falls_on_instances(region instances, shadow_volume shadow) {
    if (region_is_empty(instances))
        return false;
    float share = ((float)shadow.box.max.y - (float)instances.min.y) / -shadow.sweep.y;
    vec3s way = glms_vec3_clamp(glms_vec3_scale(shadow.sweep, max_float(share, 0)), -1e6f, 1e6f);
    region moved = region_moved(shadow.box, CELL((int)way.x, (int)way.y, (int)way.z));
    return !region_is_empty(region_overlap(region_union(shadow.box, moved), instances));
}

static bool take_caster(void *context, octree_node node, region bounds) {
    caster_search *search = context;
    cascade_set *set = search->set;
    const cascade *self = &set->each[search->which];
    const octree *tree = &search->cache->tree;
    int level = level_of(search->which);
    if (node.level == level && *drawn_in(set, tree, search->which, node) == self->epoch)
        return false;
    region box = mesh_bounds(tree, (octree_node){.level = level}, bounds);
    region texels = texels_under(set, self, box), within = region_overlap(texels, self->tile);
    shadow_volume shadow = shadow_of(set, self, box);
    if (region_is_empty(within) || !may_be_in_view(set, self, shadow))
        return false;
    if (node.level > level)
        return true;
    if (search->which <= MAX_LEVEL && region_volume(within) < region_volume(texels))
        return false;
    if (!lod_selection_meets(set->selection, tree, level, shadow.box, shadow.sweep) &&
        !falls_on_sea(set, self, tree->world, shadow) &&
        !falls_on_instances(set->each[level].instances, shadow))
        return false;
    *drawn_in(set, tree, search->which, node) = self->epoch;
    set->casters.items[set->casters.count++] =
        (drawn_node){node, groups_facing(set->direction, 0, box)};
    if (!mesh_cache_use(search->cache, node))
        set->missing[search->missing_count++] = node;
    return false;
}

bool cascades_take_casters(cascade_set *set, mesh_cache *cache, int which) {
    assert(set->each[which].is_used && set->each[which].is_cleared);
    caster_search search = {set, cache, which, 0};
    octree_walk(&cache->tree, glms_vec3_scale(set->direction, 1e9f), take_caster, &search);
    return mesh_cache_build(cache, set->missing, search.missing_count);
}
