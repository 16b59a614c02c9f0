/* The models that a renderer has been shown, as grids for rays and perhaps as meshes. Each is known
 * by its world's id, and the world itself is read only during a frame that shows it. */
#pragma once

#include "render/instances/model_grid.h"
#include "render/instances/model_mesh.h"
#include "render/instances/outline.h"
#include "scene/range_pool.h"

enum { POOL_UNIT_WORDS = POOL_UNIT / sizeof(uint32_t) };

/* Quads or rectangles, sorted by face. */
typedef struct model_level {
    pool_range range;
    uint32_t first[FACE_COUNT + 1];
} model_level;

typedef struct cached_model {
    uint64_t id, revision;
    uint64_t last_shown, last_built; /* numbers of updates; 0 for never */
    region bounds;                   /* of its solid voxels */
    cell grid;                       /* in bricks */
    pool_range range;                /* the grid's cells, and then a pool_range for each brick */
    model_level outline;             /* among the grids; with an empty range if it has none */
    int level_count;
    model_level levels[MODEL_LEVELS];
    size_t units; /* in both pools */
} cached_model;

/* It has its room, and is yet to be filled. */
typedef struct new_brick {
    const islet_world *world;
    cell position;
    pool_range range;
} new_brick;

/* A zeroed one is empty. */
typedef struct model_cache {
    bool keeps_meshes; /* set before the first update */
    range_pool grids, meshes;
    LIST(cached_model) models; /* by id */
    LIST(new_brick) new_bricks;
    uint64_t updates;
    model_mesher *mesher;
} model_cache;

/* Builds what is new or edited among the instances' models. Others are kept for a later frame, as
 * long as they take little memory. False when out of memory. */
bool model_cache_update(model_cache *cache, islet_engine *engine, const islet_instance *instances,
                        int count);
void model_cache_free(model_cache *cache);

/* Of a world that was in the last update. */
const cached_model *model_cache_find(const model_cache *cache, const islet_world *world);

static inline uint32_t *model_cache_words(const model_cache *cache) {
    return (uint32_t *)cache->grids.bytes;
}

static inline uint32_t range_first_word(pool_range range) {
    return range.start * POOL_UNIT_WORDS;
}
