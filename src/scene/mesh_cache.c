/* Follows a world's edits into the octree and the pyramid, and keeps meshes in a pool with
 * least-recently-used eviction. A mesh that comes out the same keeps its version, so that it is not
 * uploaded again. */
#include "scene/mesh_cache.h"

#include <string.h>

enum {
    SMALL_WORLD = 256,         /* chunks: it is meshed whole, as most views need all of it */
    BYTES_PER_CHUNK = 1 << 17, /* of the pool at first, which is ample for land */
};

/* A few milliseconds' worth for one worker. */
enum { CHUNKS_PER_STEP = 128, SMOOTH_CHUNKS_PER_STEP = 32, BRICKS_PER_STEP = 16 };

/* What a range starts with. The vertices follow, and then any triangles. */
typedef union mesh_header {
    struct {
        uint32_t first[MESH_GROUPS + 1], vertex_count;
    };
    uint8_t room[POOL_UNIT / 4]; /* a whole number of any vertex */
} mesh_header;

static bool create_meshers(mesh_cache *cache) {
    const islet_world *world = cache->changes.world;
    quad_patterns_init(&cache->patterns);
    for (int i = 0; i < jobs_thread_count(world->engine->jobs); i++)
        if (!node_mesher_init(&cache->meshers[i], world, cache->surface,
                              cache->with_levels ? &cache->levels : NULL, &cache->patterns))
            return false;
    return true;
}

static bool create_store(mesh_cache *cache) {
    const islet_world *world = cache->changes.world;
    allocator *memory = &world->engine->memory;
    size_t room = cache->budget / BYTES_PER_CHUNK > (size_t)world_chunk_count(world)
                      ? (size_t)world_chunk_count(world) * BYTES_PER_CHUNK
                      : cache->budget;
    cache->meshes = NEW_ARRAY(memory, cached_mesh, cache->tree.count);
    cache->residents = memory_alloc(memory, (size_t)cache->tree.count, sizeof *cache->residents);
    return cache->meshes && cache->residents &&
           pool_init(&cache->pool, memory, cache->tree.count) &&
           pool_grow(&cache->pool, pool_units(room));
}

mesh_cache *mesh_cache_create(const islet_world *world, islet_surface surface, bool with_levels,
                              size_t budget) {
    mesh_cache *cache = NEW(&world->engine->memory, mesh_cache);
    if (!cache)
        return NULL;
    mutex_init(&cache->lock);
    cache->id = engine_new_id(world->engine);
    cache->surface = surface;
    cache->with_levels = with_levels;
    cache->keeps_chunks = !with_levels || world_chunk_count(world) <= SMALL_WORLD;
    cache->is_being_founded = !cache->keeps_chunks;
    cache->budget = budget;
    dirty_unit unit = surface == ISLET_SURFACE_BLOCKS ? DIRTY_CHUNKS : DIRTY_CHUNKS_AND_CROSSINGS;
    if (dirty_list_init(&cache->changes, world, unit) && octree_init(&cache->tree, world) &&
        ground_init(&cache->ground, world) &&
        (!with_levels || pyramid_init(&cache->levels, &cache->tree, surface)) &&
        create_store(cache) && create_meshers(cache))
        return cache;
    mesh_cache_destroy(cache);
    return NULL;
}

void mesh_cache_destroy(mesh_cache *cache) {
    if (!cache)
        return;
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        node_mesher_free(&cache->meshers[i]);
    pool_free(&cache->pool);
    memory_free(cache->residents);
    memory_free(cache->meshes);
    pyramid_free(&cache->levels);
    ground_free(&cache->ground);
    octree_free(&cache->tree);
    dirty_list_free(&cache->changes);
    mutex_free(&cache->lock);
    memory_free(cache);
}

/* ---- Storing ---- */

static size_t vertex_bytes(const mesh_cache *cache, uint32_t count) {
    return count * vertex_size(cache->surface, cache->with_levels);
}

static size_t triangle_bytes(const node_mesh *mesh) {
    return mesh->triangles ? mesh->first[MESH_GROUPS] * sizeof(triangle) : 0;
}

static node_mesh read_mesh(const mesh_cache *cache, pool_range range) {
    node_mesh mesh = {0};
    if (range.count == 0)
        return mesh;
    const mesh_header *header = (const void *)(cache->pool.bytes + (size_t)range.start * POOL_UNIT);
    memcpy(mesh.first, header->first, sizeof mesh.first);
    mesh.vertex_count = header->vertex_count;
    mesh.vertices = header + 1;
    if (cache->surface != ISLET_SURFACE_BLOCKS)
        mesh.triangles = (const void *)((const smooth_vertex *)mesh.vertices + mesh.vertex_count);
    return mesh;
}

static void write_mesh(const mesh_cache *cache, pool_range range, const node_mesh *mesh) {
    mesh_header *header = (void *)(cache->pool.bytes + (size_t)range.start * POOL_UNIT);
    memcpy(header->first, mesh->first, sizeof mesh->first);
    header->vertex_count = mesh->vertex_count;
    uint8_t *vertices = memcpy(header + 1, mesh->vertices, vertex_bytes(cache, mesh->vertex_count));
    if (mesh->triangles)
        memcpy(vertices + vertex_bytes(cache, mesh->vertex_count), mesh->triangles,
               triangle_bytes(mesh));
}

static bool is_same(const mesh_cache *cache, const node_mesh *a, const node_mesh *b) {
    if (memcmp(a->first, b->first, sizeof a->first) != 0)
        return false;
    if (a->first[MESH_GROUPS] == 0)
        return true;
    assert(a->vertices && b->vertices);
    if (a->vertex_count != b->vertex_count ||
        memcmp(a->vertices, b->vertices, vertex_bytes(cache, a->vertex_count)) != 0)
        return false;
    return !a->triangles || !b->triangles ||
           memcmp(a->triangles, b->triangles, triangle_bytes(a)) == 0;
}

static void drop_resident(mesh_cache *cache, int nth) {
    cached_mesh *kept = &cache->meshes[cache->residents[nth]];
    pool_give_back(&cache->pool, kept->range);
    *kept = (cached_mesh){.last_used = kept->last_used};
    cache->residents[nth] = cache->residents[--cache->resident_count];
}

static bool may_evict(const mesh_cache *cache, int index) {
    return cache->meshes[index].last_used < cache->frame &&
           !(cache->keeps_chunks && index < cache->changes.count);
}

/* Drops all that were last used in one frame, the longest ago. False if none may go. */
static bool evict_oldest(mesh_cache *cache) {
    uint64_t oldest = UINT64_MAX;
    for (int i = 0; cache->with_levels && i < cache->resident_count; i++)
        if (may_evict(cache, cache->residents[i]) &&
            cache->meshes[cache->residents[i]].last_used < oldest)
            oldest = cache->meshes[cache->residents[i]].last_used;
    for (int i = cache->resident_count; oldest != UINT64_MAX && i-- > 0;)
        if (may_evict(cache, cache->residents[i]) &&
            cache->meshes[cache->residents[i]].last_used == oldest)
            drop_resident(cache, i);
    return oldest != UINT64_MAX;
}

static bool take_range(mesh_cache *cache, uint32_t units, pool_range *taken) {
    range_pool *pool = &cache->pool;
    while (!pool_take(pool, units, taken)) {
        bool is_at_budget = pool->capacity >= pool_units(cache->budget);
        if (is_at_budget && evict_oldest(cache))
            continue;
        size_t extra = cache->with_levels && is_at_budget ? pool->capacity / 4 : pool->capacity;
        if (!pool_grow(pool, pool->capacity + extra + units))
            return false;
    }
    return true;
}

static void release(mesh_cache *cache, int index) {
    int nth = cache->resident_count - 1;
    while (cache->residents[nth] != index)
        nth--;
    drop_resident(cache, nth);
}

/* A mesh that is made again gets room to spare, as the next edit is likely to be near the last. */
static bool store(mesh_cache *cache, int index, const node_mesh *mesh) {
    cached_mesh *kept = &cache->meshes[index];
    node_mesh old = read_mesh(cache, kept->range);
    if (!is_same(cache, &old, mesh)) {
        size_t units = pool_units(sizeof(mesh_header) + vertex_bytes(cache, mesh->vertex_count) +
                                  triangle_bytes(mesh));
        bool is_empty = mesh->first[MESH_GROUPS] == 0, had_range = kept->range.count > 0;
        if (had_range && (is_empty || units > kept->range.count || 2 * units < kept->range.count))
            release(cache, index);
        if (!is_empty && kept->range.count == 0) {
            if (!take_range(cache, (uint32_t)(had_range ? round_up_capacity(units) : units),
                            &kept->range))
                return false;
            cache->residents[cache->resident_count++] = index;
        }
        if (!is_empty)
            write_mesh(cache, kept->range, mesh);
        kept->version = ++cache->versions;
    }
    kept->last_used = cache->frame & INT64_MAX;
    kept->is_current = true;
    return true;
}

static bool build_node(mesh_cache *cache, octree_node node, int worker) {
    node_mesh made = {0};
    if (!region_is_empty(octree_bounds(&cache->tree, node)) &&
        !node_mesher_run(&cache->meshers[worker], node, worker, &made))
        return false;
    mutex_lock(&cache->lock);
    bool stored = store(cache, octree_index(&cache->tree, node), &made);
    mutex_unlock(&cache->lock);
    return stored;
}

node_mesh mesh_cache_get(const mesh_cache *cache, octree_node node) {
    const cached_mesh *kept = &cache->meshes[octree_index(&cache->tree, node)];
    assert(kept->is_current);
    return read_mesh(cache, kept->range);
}

/* ---- Meshing on demand ---- */

typedef struct mesh_batch {
    mesh_cache *cache;
    const octree_node *nodes;
    atomic_bool failed;
} mesh_batch;

static void build_listed(void *context, int item, int worker) {
    mesh_batch *batch = context;
    if (!batch->failed && !build_node(batch->cache, batch->nodes[item], worker))
        batch->failed = true;
}

bool mesh_cache_build(mesh_cache *cache, const octree_node *nodes, int count) {
    assert(mesh_cache_is_current(cache));
    for (int i = 0; i < count; i++)
        while (nodes[i].level > 1 && cache->levels.stale_count > 0)
            if (!pyramid_step(&cache->levels, INT32_MAX))
                return false;
    mesh_batch batch = {cache, nodes, false};
    parallel_for(cache->changes.world->engine->jobs, count, build_listed, &batch);
    return !batch.failed;
}

/* ---- Following edits ---- */

static bool take_in_chunk(void *context, cell position, int worker) {
    mesh_cache *cache = context;
    octree_measure_chunk(&cache->tree, position, cache->surface);
    return !cache->keeps_chunks || build_node(cache, (octree_node){position, 0}, worker);
}

static void mark_meshes_stale(mesh_cache *cache, region voxels) {
    for (int level = cache->keeps_chunks; level <= min_int(cache->tree.top, MAX_LEVEL); level++) {
        region nodes =
            octree_nodes_over(cache->tree.world, level, region_grow(voxels, mesh_overhang(level)));
        FOR_EACH_CELL (position, nodes)
            cache->meshes[octree_index(&cache->tree, (octree_node){position, level})].is_current =
                false;
    }
}

static void spread_change(mesh_cache *cache, cell position) {
    octree_refit(&cache->tree, position);
    ground_measure_chunk(&cache->ground, position);
    change_log_add(&cache->log, chunk_region(position));
    if (!cache->with_levels)
        return;
    pyramid_mark_stale(&cache->levels, position);
    if (cache->frame > 0) /* until then nothing has been meshed on demand */
        mark_meshes_stale(cache, chunk_region(position));
}

bool mesh_cache_step(mesh_cache *cache) {
    dirty_list *changes = &cache->changes;
    int threads = jobs_thread_count(changes->world->engine->jobs);
    bool is_slow = cache->keeps_chunks && cache->surface != ISLET_SURFACE_BLOCKS;
    int limit = threads * (is_slow ? SMOOTH_CHUNKS_PER_STEP : CHUNKS_PER_STEP);
    if (dirty_list_is_empty(changes)) {
        if (cache->is_being_founded && !pyramid_step(&cache->levels, threads * BRICKS_PER_STEP))
            return false;
        cache->is_being_founded &= cache->levels.stale_count > 0;
        return true;
    }
    if (!dirty_list_rebuild(changes, limit, take_in_chunk, cache))
        return false;
    for (int i = changes->step_start; i < changes->done; i++)
        spread_change(cache, world_chunk_position(changes->world, changes->queue[i]));
    return true;
}

float mesh_cache_progress(const mesh_cache *cache) {
    float chunks = dirty_list_progress(&cache->changes);
    if (!cache->is_being_founded)
        return chunks;
    const pyramid *levels = &cache->levels;
    float bricks =
        chunks < 1 ? 0 : 1 - (float)levels->stale_count / (float)max_int(levels->most_stale, 1);
    return 0.1f * chunks + 0.9f * bricks;
}
