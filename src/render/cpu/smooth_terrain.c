/* Shadows are always cast by the finest meshes. A coarser one is a hull round the land, and would
 * shade all that it holds. */
#include "render/cpu/smooth_terrain.h"

void smooth_terrain_free(smooth_terrain *self) {
    rasteriser_free(&self->raster);
    lod_selection_free(&self->selection);
}

bool smooth_terrain_select(smooth_terrain *self, const frame_data *current, double patience) {
    mesh_cache *cache = current->scene->meshes;
    if (self->cache_id != cache->id) {
        self->cache_id = 0;
        lod_selection_free(&self->selection);
        if (!lod_selection_init(&self->selection, cache))
            return false;
        self->cache_id = cache->id;
    }
    lod_view view = lod_view_for(&current->pinhole, current->frame.height);
    view.patience = patience;
    return lod_select(&self->selection, cache, &view);
}

/* There is room for all that the cache can hold, so that moving the camera allocates nothing. */
static bool begin(smooth_terrain *self, const mesh_cache *cache,
                  const raster_projection *projection, pixel_box window) {
    size_t most = (size_t)cache->pool.capacity * POOL_UNIT / sizeof(triangle);
    rasteriser_begin(&self->raster, cache->tree.world->engine, projection, window);
    return rasteriser_reserve(&self->raster, (size_t)cache->tree.count, most);
}

static bool add_node(smooth_terrain *self, const mesh_cache *cache, drawn_node drawn) {
    node_mesh mesh = mesh_cache_get(cache, drawn.node);
    FOR_EACH_BIT (group, mesh.triangles ? drawn.groups : 0)
        if (!rasteriser_add(&self->raster, mesh.vertices, mesh.triangles + mesh.first[group],
                            mesh.first[group + 1] - mesh.first[group]))
            return false;
    return true;
}

bool smooth_terrain_bin(smooth_terrain *self, const islet_scene *scene, const raster_camera *camera,
                        float floor) {
    const mesh_cache *cache = scene->meshes;
    raster_projection projection = perspective_projection(camera);
    pixel_box window = {0, 0, (float)camera->width - 1, (float)camera->height - 1};
    if (!begin(self, cache, &projection, window))
        return false;
    for (int i = 0; i < self->selection.drawn.count; i++) {
        drawn_node drawn = self->selection.drawn.items[i];
        if ((float)octree_bounds(&cache->tree, drawn.node).max.y > floor &&
            !add_node(self, cache, drawn))
            return false;
    }
    rasteriser_bin(&self->raster);
    return true;
}

/* ---- Shadows ---- */

typedef struct casting {
    smooth_terrain *terrain;
    mesh_cache *cache;
    const shadow_page *pages;
    int page_count, missing_count;
    bool failed;
    vec3s to_texels[2];
    float ceiling; /* a depth is how far below this a point is */
} casting;

static pixel_box box_of(const shadow_page *page) {
    float left = (float)(page->number.across * (PAGE_LINES - 1)),
          top = (float)(page->number.up * (PAGE_RAYS - 1));
    return (pixel_box){left, top, left + PAGE_LINES - 1, top + PAGE_RAYS - 1};
}

static pixel_box texels_under(const casting *self, region box) {
    const vec3s zero = VEC3(0, 0, 0), *axes = self->to_texels;
    return (pixel_box){-region_reach(box, zero, glms_vec3_negate(axes[0])) - 1,
                       -region_reach(box, zero, glms_vec3_negate(axes[1])) - 1,
                       region_reach(box, zero, axes[0]) + 1, region_reach(box, zero, axes[1]) + 1};
}

static bool shades_a_page(const casting *self, region bounds) {
    pixel_box under = texels_under(self, bounds);
    for (int i = 0; i < self->page_count; i++)
        if (pixel_boxes_meet(under, box_of(&self->pages[i])))
            return (float)bounds.max.y > self->pages->map->setup.floor;
    return false;
}

static bool list_missing(void *context, octree_node node, region bounds) {
    casting *self = context;
    if (!shades_a_page(self, bounds))
        return false;
    if (node.level == 0 && !mesh_cache_use(self->cache, node))
        self->terrain->selection.missing[self->missing_count++] = node;
    return true;
}

static bool add_caster(void *context, octree_node node, region bounds) {
    casting *self = context;
    if (!shades_a_page(self, bounds))
        return false;
    if (node.level == 0)
        self->failed |=
            !add_node(self->terrain, self->cache, (drawn_node){node, bit_run(0, GROUP_FLOOR)});
    return true;
}

static void cast_page(void *context, int item, int worker) {
    (void)worker;
    const casting *self = context;
    const shadow_page *page = &self->pages[item];
    const rasteriser *raster = &self->terrain->raster;
    float depths[PAGE_TEXELS];
    KERNEL_FOR(raster->engine->cpu, rasterise_depths)(raster, box_of(page), depths);
    for (int i = 0; i < PAGE_TEXELS; i++)
        page->heights[i] =
            (uint16_t)(int)max_float((self->ceiling - depths[i]) * page->map->height_scale, 0);
}

bool smooth_terrain_cast(smooth_terrain *self, const islet_scene *scene, const shadow_page *pages,
                         int count) {
    const shadow_map *map = pages->map;
    mesh_cache *cache = scene->meshes;
    casting cast = {self,
                    cache,
                    pages,
                    count,
                    .ceiling = (float)scene->world->size.y + 1,
                    .to_texels = {glms_vec3_divs(map->across, pages->texel),
                                  glms_vec3_divs(map->up, pages->texel)}};
    raster_projection projection = {
        .rows = {cast.to_texels[0], cast.to_texels[1], [PART_DEPTH] = VEC3(0, -1, 0)},
        .offsets = {[PART_W] = 1, [PART_DEPTH] = cast.ceiling},
        .is_y_up = true};
    pixel_box window = box_of(pages);
    for (int i = 1; i < count; i++)
        window = pixel_box_union(window, box_of(&pages[i]));

    vec3s sun = glms_vec3_scale(map->setup.direction, 1e9f);
    octree_walk(&cache->tree, sun, list_missing, &cast);
    if (!mesh_cache_build(cache, self->selection.missing, cast.missing_count) ||
        !begin(self, cache, &projection, window))
        return false;
    octree_walk(&cache->tree, sun, add_caster, &cast);
    if (cast.failed)
        return false;
    rasteriser_bin(&self->raster);
    parallel_for(self->raster.engine->jobs, count, cast_page, &cast);
    return true;
}
