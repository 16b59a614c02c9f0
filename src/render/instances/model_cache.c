/* An update first finds room for each brick whose chunk has changed, and the workers then fill them
 * all. A model that has changed at all is meshed afresh, as that is far quicker. */
#include "render/instances/model_cache.h"

#include "base/simd.h"

#include <string.h>

enum {
    MAX_UNITS = MAX_POOL_WORDS / POOL_UNIT_WORDS,
    FIRST_UNITS = (1 << 20) / POOL_UNIT,
    /* Of the models that are not on show: */
    MAX_IDLE_MODELS = 1024,
    MAX_IDLE_UNITS = (16 << 20) / POOL_UNIT,
};

enum {
    MAX_MODELS = ISLET_MAX_INSTANCES + MAX_IDLE_MODELS,
    MAX_BRICKS = MAX_POOL_WORDS / MODEL_BRICK_WORDS,
    QUAD_WORDS = 4 * sizeof(model_vertex) / sizeof(uint32_t),
    FEW_QUADS = 48, /* a mesh of no more needs no coarser one */
};

void model_cache_free(model_cache *cache) {
    pool_free(&cache->grids);
    pool_free(&cache->meshes);
    memory_free(cache->models.items);
    memory_free(cache->new_bricks.items);
    memory_free(cache->mesher);
    *cache = (model_cache){.keeps_meshes = cache->keeps_meshes, .updates = cache->updates};
}

static bool open_cache(model_cache *cache, allocator *memory) {
    cache->mesher = memory_alloc_sparse(memory, 1, sizeof *cache->mesher);
    if (!cache->mesher || !pool_init(&cache->grids, memory, 2 * MAX_MODELS + MAX_BRICKS) ||
        !pool_init(&cache->meshes, memory, MAX_MODELS * MODEL_LEVELS))
        return false;
    quad_patterns_init(&cache->mesher->patterns);
    return true;
}

/* Where a model is in the list, or would go. */
static size_t place_of(const model_cache *cache, uint64_t id) {
    size_t low = 0;
    for (size_t high = cache->models.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (cache->models.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const cached_model *model_cache_find(const model_cache *cache, const islet_world *world) {
    const cached_model *model = &cache->models.items[place_of(cache, world->id)];
    assert(model->id == world->id && model->last_shown == cache->updates);
    return model;
}

/* ---- Room in the pool ---- */

static bool take_room(range_pool *pool, cached_model *model, size_t word_count, pool_range *taken) {
    while (!pool_take(pool, (uint32_t)pool_units(word_count * sizeof(uint32_t)), taken)) {
        int larger = clamp_int(2 * (int)pool->capacity, FIRST_UNITS, MAX_UNITS);
        if (pool->capacity == MAX_UNITS || !pool_grow(pool, (size_t)larger))
            return false;
    }
    model->units += taken->count;
    return true;
}

static void give_back(range_pool *pool, cached_model *model, pool_range range) {
    if (range.count > 0)
        pool_give_back(pool, range);
    model->units -= range.count;
}

static size_t brick_count(const cached_model *model) {
    return (size_t)region_volume((region){.max = model->grid});
}

/* These two move when the pool grows. */
static uint32_t *cells_of(const model_cache *cache, const cached_model *model) {
    return model_cache_words(cache) + range_first_word(model->range);
}

static pool_range *bricks_of(const model_cache *cache, const cached_model *model) {
    return (pool_range *)(cells_of(cache, model) + brick_count(model));
}

static void drop_meshes(model_cache *cache, cached_model *model) {
    give_back(&cache->grids, model, model->outline.range);
    model->outline.range = (pool_range){0};
    while (model->level_count > 0)
        give_back(&cache->meshes, model, model->levels[--model->level_count].range);
}

/* ---- Models that come and go ---- */

static bool mark_shown(model_cache *cache, const islet_world *world) {
    size_t place = place_of(cache, world->id);
    if (place == cache->models.count || cache->models.items[place].id != world->id) {
        if (!LIST_RESERVE(cache->grids.memory, cache->models, 1))
            return false;
        cached_model *added = &cache->models.items[place];
        memmove(added + 1, added, (cache->models.count++ - place) * sizeof *added);
        *added = (cached_model){.id = world->id};
        for (int i = 0; i < 3; i++)
            added->grid.axis[i] = divide_up(world->size.axis[i], MODEL_BRICK_SIDE);
    }
    cache->models.items[place].last_shown = cache->updates;
    return true;
}

static bool has_too_much_idle(const model_cache *cache) {
    size_t count = 0, units = 0;
    for (size_t i = 0; i < cache->models.count; i++) {
        const cached_model *model = &cache->models.items[i];
        count += model->last_shown != cache->updates;
        units += model->last_shown != cache->updates ? model->units : 0;
    }
    return count > MAX_IDLE_MODELS || units > MAX_IDLE_UNITS;
}

static void drop_idle(model_cache *cache) {
    size_t kept = 0;
    for (size_t i = 0; i < cache->models.count; i++) {
        cached_model *model = &cache->models.items[i];
        if (model->last_shown == cache->updates) {
            cache->models.items[kept++] = *model;
            continue;
        }
        for (size_t n = 0; n < brick_count(model); n++)
            give_back(&cache->grids, model, bricks_of(cache, model)[n]);
        give_back(&cache->grids, model, model->range);
        drop_meshes(cache, model);
    }
    cache->models.count = kept;
}

/* ---- Building ---- */

static bool renew_brick(model_cache *cache, cached_model *model, const islet_world *world,
                        cell position, size_t index) {
    give_back(&cache->grids, model, bricks_of(cache, model)[index]);
    new_brick brick = {world, position, {0}};
    size_t word_count = model_brick_words(world, position);
    if (word_count > 0 && !take_room(&cache->grids, model, word_count, &brick.range))
        return false;
    bricks_of(cache, model)[index] = brick.range;
    return word_count == 0 || APPEND(cache->grids.memory, cache->new_bricks, brick);
}

static void fill_grid(const model_cache *cache, const cached_model *model) {
    uint32_t *cells = cells_of(cache, model);
    const pool_range *bricks = bricks_of(cache, model);
    for (size_t i = 0; i < brick_count(model); i++)
        cells[i] = bricks[i].count > 0 ? 0 : UINT32_MAX;
    model_grid_find_leaps(cells, model->grid);
    for (size_t i = 0; i < brick_count(model); i++)
        cells[i] |= range_first_word(bricks[i]) << LEAP_BITS;
}

static bool add_outline(model_cache *cache, cached_model *model, const islet_world *world) {
    uint32_t rectangles[MAX_RECTANGLES];
    model_level *outline = &model->outline;
    if (!outline_find(world, model->bounds, rectangles, outline->first))
        return true;
    size_t count = outline->first[FACE_COUNT]; /* kernels read a whole vector from the last */
    if (!take_room(&cache->grids, model, count + MAX_LANES, &outline->range))
        return false;
    memcpy(model_cache_words(cache) + range_first_word(outline->range), rectangles,
           count * sizeof *rectangles);
    return true;
}

static bool add_level(model_cache *cache, cached_model *model, const islet_world *world) {
    model_level *level = &model->levels[model->level_count++];
    model_mesh_count(cache->mesher, world, level->first);
    size_t quads = level->first[FACE_COUNT];
    if (quads > MAX_POOL_WORDS / QUAD_WORDS ||
        !take_room(&cache->meshes, model, quads * QUAD_WORDS, &level->range))
        return false;
    model_mesh_write(
        cache->mesher, world, level->first,
        (model_vertex *)(cache->meshes.bytes + (size_t)level->range.start * POOL_UNIT));
    return true;
}

/* Its own mesh, and those of ever coarser copies. */
static bool add_levels(model_cache *cache, cached_model *model, const islet_world *world) {
    islet_world *copy = NULL;
    bool is_added = add_level(cache, model, world);
    while (is_added && model->level_count < MODEL_LEVELS &&
           model->levels[model->level_count - 1].first[FACE_COUNT] > FEW_QUADS) {
        islet_world *half = model_halved(copy ? copy : world);
        islet_world_destroy(copy);
        copy = half;
        is_added = copy && add_level(cache, model, copy);
    }
    islet_world_destroy(copy);
    return is_added;
}

/* It leaves the bricks to be filled. */
static bool follow_world(model_cache *cache, const islet_world *world) {
    cached_model *model = &cache->models.items[place_of(cache, world->id)];
    if (model->last_built > 0 && model->revision == world->revision)
        return true;
    if (model->last_built == 0) {
        if (!take_room(&cache->grids, model, 3 * brick_count(model), &model->range))
            return false;
        memset(bricks_of(cache, model), 0, brick_count(model) * sizeof(pool_range));
    }
    size_t index = 0;
    FOR_EACH_CELL (position, ((region){.max = model->grid})) {
        const chunk *part =
            world_chunk(world, chunk_holding(cell_scaled(position, MODEL_BRICK_SIDE)));
        bool is_stale = model->last_built == 0 || part->revision > model->revision;
        if (is_stale && !renew_brick(cache, model, world, position, index))
            return false;
        index++;
    }
    fill_grid(cache, model);
    model->bounds = world_solid_bounds(world);
    model->revision = world->revision;
    model->last_built = cache->updates;
    drop_meshes(cache, model);
    if (region_is_empty(model->bounds))
        return true;
    return add_outline(cache, model, world) &&
           (!cache->keeps_meshes || add_levels(cache, model, world));
}

static void fill_brick(void *context, int item, int worker) {
    (void)worker;
    const model_cache *cache = context;
    const new_brick *brick = &cache->new_bricks.items[item];
    model_brick_fill(brick->world, brick->position, &cache->mesher->patterns,
                     model_cache_words(cache), range_first_word(brick->range));
}

static bool update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                   int count) {
    if (!cache->mesher && !open_cache(cache, &engine->memory))
        return false;
    for (int i = 0; i < count; i++)
        if (!mark_shown(cache, instances[i].model))
            return false;
    if (has_too_much_idle(cache))
        drop_idle(cache);
    for (int i = 0; i < count; i++)
        if (!follow_world(cache, instances[i].model))
            return false;
    parallel_for(engine->jobs, (int)cache->new_bricks.count, fill_brick, cache);
    return true;
}

bool model_cache_update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                        int count) {
    cache->updates++;
    cache->new_bricks.count = 0;
    if (count == 0 && !has_too_much_idle(cache))
        return true;
    bool is_updated = count == 0 || update(cache, engine, instances, count);
    if (!is_updated || count == 0) /* what is half built, or all idle, is not worth keeping */
        model_cache_free(cache);
    return is_updated;
}
