/* An update first finds room for each brick whose chunk has changed, and the workers then fill them
 * all. Once the pool is large enough, models come and go with no allocation. */
#include "render/instances/model_cache.h"

#include <string.h>

enum {
    MOST_UNITS = MOST_POOL_WORDS / POOL_UNIT_WORDS,
    FIRST_UNITS = (1 << 20) / POOL_UNIT,
    /* Of the models that are not on show: */
    MOST_IDLE_MODELS = 1024,
    MOST_IDLE_UNITS = (16 << 20) / POOL_UNIT,
    MOST_RANGES = MOST_POOL_WORDS / MODEL_BRICK_WORDS + 2 * ISLET_MAX_INSTANCES + MOST_IDLE_MODELS,
};

void model_cache_free(model_cache *cache) {
    pool_free(&cache->pool);
    memory_free(cache->models.items);
    memory_free(cache->changes.items);
    memory_free(cache->patterns);
    *cache = (model_cache){.updates = cache->updates};
}

static bool open_cache(model_cache *cache, allocator *memory) {
    cache->patterns = NEW(memory, quad_patterns);
    if (!cache->patterns || !pool_init(&cache->pool, memory, MOST_RANGES))
        return false;
    quad_patterns_init(cache->patterns);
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

static bool take_room(model_cache *cache, cached_model *model, size_t words, pool_range *taken) {
    range_pool *pool = &cache->pool;
    int units = (int)pool_units(words * sizeof(uint32_t));
    while (!pool_take(pool, (uint32_t)units, taken)) {
        int larger = clamp_int(2 * (int)pool->capacity, FIRST_UNITS, MOST_UNITS);
        if (pool->capacity == MOST_UNITS || !pool_grow(pool, (size_t)larger))
            return false;
    }
    model->units += taken->count;
    return true;
}

static void give_back(model_cache *cache, cached_model *model, pool_range range) {
    if (range.count > 0)
        pool_give_back(&cache->pool, range);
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

/* ---- Models that come and go ---- */

static bool mark_shown(model_cache *cache, const islet_world *world) {
    size_t place = place_of(cache, world->id);
    if (place == cache->models.count || cache->models.items[place].id != world->id) {
        if (!LIST_RESERVE(cache->pool.memory, cache->models, 1))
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
    return count > MOST_IDLE_MODELS || units > MOST_IDLE_UNITS;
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
            give_back(cache, model, bricks_of(cache, model)[n]);
        give_back(cache, model, model->range);
    }
    cache->models.count = kept;
}

/* ---- Building ---- */

static bool renew_brick(model_cache *cache, cached_model *model, const islet_world *world,
                        cell position, size_t index) {
    give_back(cache, model, bricks_of(cache, model)[index]);
    pool_change brick = {.world = world, .position = position};
    size_t words = model_brick_words(world, position);
    if (words > 0 && !take_room(cache, model, words, &brick.range))
        return false;
    bricks_of(cache, model)[index] = brick.range;
    return words == 0 || APPEND(cache->pool.memory, cache->changes, brick);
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

/* It leaves the bricks to be filled. */
static bool follow_world(model_cache *cache, const islet_world *world) {
    cached_model *model = &cache->models.items[place_of(cache, world->id)];
    if (model->is_built && model->revision == world->revision)
        return true;
    if (!model->is_built) {
        if (!take_room(cache, model, 3 * brick_count(model), &model->range))
            return false;
        memset(bricks_of(cache, model), 0, brick_count(model) * sizeof(pool_range));
    }
    size_t index = 0;
    FOR_EACH_CELL (position, ((region){.max = model->grid})) {
        const chunk *part =
            world_chunk(world, chunk_holding(cell_scaled(position, MODEL_BRICK_SIDE)));
        bool is_stale = !model->is_built || part->revision > model->revision;
        if (is_stale && !renew_brick(cache, model, world, position, index))
            return false;
        index++;
    }
    fill_grid(cache, model);
    model->bounds = world_solid_bounds(world);
    model->revision = world->revision;
    model->is_built = true;
    return APPEND(cache->pool.memory, cache->changes, (pool_change){.range = model->range});
}

static void fill_brick(void *context, int item, int worker) {
    (void)worker;
    const model_cache *cache = context;
    const pool_change *brick = &cache->changes.items[item];
    if (brick->world)
        model_brick_fill(brick->world, brick->position, cache->patterns, model_cache_words(cache),
                         range_first_word(brick->range));
}

static bool update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                   int count) {
    if (!cache->patterns && !open_cache(cache, &engine->memory))
        return false;
    for (int i = 0; i < count; i++)
        if (!mark_shown(cache, instances[i].model))
            return false;
    if (has_too_much_idle(cache))
        drop_idle(cache);
    for (int i = 0; i < count; i++)
        if (!follow_world(cache, instances[i].model))
            return false;
    parallel_for(engine->jobs, (int)cache->changes.count, fill_brick, cache);
    return true;
}

bool model_cache_update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                        int count) {
    cache->updates++;
    cache->changes.count = 0;
    if (count == 0 && !has_too_much_idle(cache))
        return true;
    bool is_updated = count == 0 || update(cache, engine, instances, count);
    if (!is_updated || count == 0) /* what is half built, or all idle, is not worth keeping */
        model_cache_free(cache);
    return is_updated;
}
