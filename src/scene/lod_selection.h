/* Level of detail: which nodes a camera sees, each at the coarsest level that is still fine on
 * screen. It knows nothing of how they are drawn. */
#pragma once

#include "scene/frustum.h"
#include "scene/node_list.h"
#include "scene/skyline.h"

typedef struct lod_view {
    pinhole camera;
    float cell_range; /* a node's centre must be this many of its cells from the eye */
    /* Seconds to spend on meshes that can wait, while coarser ones stand in for them. With 0 none
     * waits, and the selection depends on nothing but the world and the view. */
    double patience;
    int lowest; /* above 0 for the view in a mirror: nothing below this layer is there */
} lod_view;

/* For a picture of that height. */
lod_view lod_view_for(const pinhole *camera, int height);

typedef struct lod_selection {
    node_list drawn;      /* from front to back */
    int finest_level;     /* among them; MAX_LEVEL + 1 if there are none */
    float nearest;        /* the distance to the nearest one's bounds */
    bool is_waiting;      /* some stand in for finer ones */
    skyline *hills;       /* what the ground hides from the view */
    octree_node *missing; /* scratch, with room for every node */
    uint32_t *marks;      /* by index: what became of a node, and when */
    uint32_t passes;
} lod_selection;

/* For one cache. False when out of memory; free it either way. */
bool lod_selection_init(lod_selection *self, const mesh_cache *cache);
void lod_selection_free(lod_selection *self);

/* Selects, and readies the meshes of what it selected. False when out of memory. */
bool lod_select(lod_selection *self, mesh_cache *cache, const lod_view *view);

/* Readies meshes that the view would select, for as long as its patience. False when out of memory.
 */
bool lod_prefetch(mesh_cache *cache, const lod_view *view, bool *is_ready);

/* Whether a box that moves by `sweep` touches a node that was selected at this level. */
bool lod_selection_meets(const lod_selection *self, const octree *tree, int level, region box,
                         vec3s sweep);

/* The coarsest level that there is. */
static inline int top_mesh_level(const mesh_cache *cache) {
    return cache->with_levels ? min_int(cache->tree.top, MAX_LEVEL) : 0;
}

/* No node of a level, from 1 up, is selected with its centre nearer than this, unless it stands
 * in. */
static inline float level_start(const lod_view *view, int level) {
    return view->cell_range * (float)(1 << level);
}
