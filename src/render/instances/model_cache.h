/* The models that a renderer has been shown, as grids in one pool. Each is known by its world's id,
 * and the world itself is read only during a frame that shows it. */
#pragma once

#include "render/instances/model_grid.h"
#include "scene/range_pool.h"

enum { POOL_UNIT_WORDS = POOL_UNIT / sizeof(uint32_t) };

typedef struct cached_model {
    uint64_t id, revision;
    uint64_t last_shown; /* the number of an update */
    bool is_built;       /* and so `revision` says what it was built from */
    region bounds;       /* of its solid voxels */
    cell grid;           /* in bricks */
    pool_range range;    /* the grid's cells, and then a pool_range for each brick */
    size_t units;        /* with its bricks */
} cached_model;

/* Some of the pool that an update has written. */
typedef struct pool_change {
    pool_range range;
    const islet_world *world; /* NULL for a grid; else it is this world's brick at `position` */
    cell position;
} pool_change;

/* A zeroed one is empty. */
typedef struct model_cache {
    range_pool pool;
    LIST(cached_model) models; /* by id */
    LIST(pool_change) changes; /* made by the last update */
    uint64_t updates;
    quad_patterns *patterns;
} model_cache;

/* Builds what is new or edited among the instances' models. Others are kept for a later frame, as
 * long as they take little memory. False when out of memory. */
bool model_cache_update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                        int count);
void model_cache_free(model_cache *cache);

/* Of a world that was in the last update. */
const cached_model *model_cache_find(const model_cache *cache, const islet_world *world);

static inline uint32_t *model_cache_words(const model_cache *cache) {
    return (uint32_t *)cache->pool.bytes;
}

static inline uint32_t range_first_word(pool_range range) {
    return range.start * POOL_UNIT_WORDS;
}
