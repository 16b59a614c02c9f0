/* The meshes of a world's nodes, for one surface. With levels of detail, they are made when a frame
 * asks for them, and the least recently used give way to keep within a budget. Without, every
 * chunk's is kept up to date. */
#pragma once

#include "base/os/thread.h"
#include "scene/change_log.h"
#include "scene/ground_map.h"
#include "scene/node_mesher.h"
#include "scene/range_pool.h"

typedef struct cached_mesh {
    pool_range range; /* empty for a mesh with nothing in it */
    uint64_t version; /* changes with what is in the range, and is never 0 while there is one */
    uint64_t last_used : 63;
    uint64_t is_current : 1;
} cached_mesh;

typedef struct mesh_cache {
    dirty_list changes;
    uint64_t id; /* tells a renderer that this is not the cache it saw last */
    islet_surface surface;
    bool with_levels;
    bool keeps_chunks;     /* every chunk is meshed as soon as it changes */
    bool is_being_founded; /* its first steps also build the pyramid, if the world is large */
    octree tree;
    ground_map ground;
    pyramid levels;
    change_log log; /* of the chunks that have changed */

    cached_mesh *meshes; /* by the octree's index */
    int *residents;      /* those that have a range */
    int resident_count;
    range_pool pool;
    size_t budget;     /* in bytes. The pool outgrows it only to hold what one frame uses */
    uint64_t frame;    /* meshes used in this one stay */
    uint64_t versions; /* the last that was given out, and so how many meshes have been stored */
    mutex lock;        /* over the pool and the residents, while meshing */

    quad_patterns patterns;
    node_mesher meshers[ISLET_MAX_THREADS];
} mesh_cache;

/* In bytes: what a 1080p view from among the largest world's hills needs, with its shadows. */
enum { MESH_BUDGET = 128 << 20 };

/* Starts empty: mesh_cache_step() fills it. NULL when out of memory. */
mesh_cache *mesh_cache_create(const islet_world *world, islet_surface surface, bool with_levels,
                              size_t budget);
void mesh_cache_destroy(mesh_cache *cache);

/* Takes in a few milliseconds' worth of what has changed. False when out of memory. */
bool mesh_cache_step(mesh_cache *cache);

static inline bool mesh_cache_is_current(const mesh_cache *cache) {
    return dirty_list_is_empty(&cache->changes) && !cache->is_being_founded;
}

float mesh_cache_progress(const mesh_cache *cache);

/* ---- For a frame, once the cache is current ---- */

static inline void mesh_cache_begin_frame(mesh_cache *cache) {
    cache->frame++;
}

/* Whether the node's mesh is ready. If so, it stays until the next frame. */
static inline bool mesh_cache_use(mesh_cache *cache, octree_node node) {
    cached_mesh *kept = &cache->meshes[octree_index(&cache->tree, node)];
    kept->last_used = cache->frame & INT64_MAX;
    return kept->is_current;
}

/* Makes these nodes' meshes, in parallel. No node may be listed twice. False when out of memory. */
bool mesh_cache_build(mesh_cache *cache, const octree_node *nodes, int count);

/* Of a node that is ready. Its arrays lie in the pool, and last until the next build or step. */
node_mesh mesh_cache_get(const mesh_cache *cache, octree_node node);

/* How far a node's mesh may reach out of its bounds, or out of the voxels that it depends on. */
static inline int mesh_overhang(int level) {
    return level == 0 ? 0 : HULL_REACH << level;
}
