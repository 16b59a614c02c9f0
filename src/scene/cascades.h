/* Cascaded shadow maps: how the tiles of one atlas see the world from the key light, and which
 * nodes each has yet to draw. Each level of detail has a cascade, cast by meshes of that same
 * level, so that no coarse hull can shade the finer land inside it. Two more sharpen level 0 near
 * the eye. */
#pragma once

#include "scene/light.h"
#include "scene/lod_selection.h"

/* A level's cascade goes by the level's number. */
enum { CASCADE_NEAR = MAX_LEVEL + 1, CASCADE_NEAREST, CASCADE_COUNT };

/* A point p of light space lands on the texel (p.x, p.y) / texel - corner of its tile. */
typedef struct shadow_window {
    float texel[2]; /* in voxels */
    int corner[2];
} shadow_window;

typedef struct cascade {
    region tile; /* in the atlas, with z from 0 to 1 */
    shadow_window window;
    bool is_used;
    float depths[2];  /* it serves the sea between these depths of view */
    float reach;      /* and nothing that it serves is farther from the eye */
    region instances; /* round those that it serves; aiming empties it */
    uint32_t epoch;   /* rises whenever the tile is to start afresh */
    bool is_cleared;  /* since then */
    uint64_t changes_seen;
} cascade;

typedef struct cascade_set {
    int atlas_side;
    vec3s direction; /* toward the light */
    /* A point p lands in light space at dot(axes[i], p), with depth_offset added to the last. The
     * first two are in voxels, and the depth is from 0 to 1. */
    vec3s axes[3];
    float depth_offset;
    frustum sight;
    const lod_selection *selection; /* borrowed: what the shadows fall on */
    cascade each[CASCADE_COUNT];

    /* By index, the epoch in which a node was last drawn: for its level, then the two near ones. */
    uint32_t *drawn_in[3];
    node_list casters;
    octree_node *missing;
} cascade_set;

/* For one cache. False when out of memory; free it either way. */
bool cascades_init(cascade_set *set, const mesh_cache *cache, int largest_atlas);
void cascades_free(cascade_set *set);

/* The key light at the frame's hour, rounded to whole steps. Maps stay good through a step, and
 * still depend on nothing but the frame. */
vec3s cascades_light(const islet_world *world, const islet_frame *frame, float step_degrees);

/* Places the cascades for a view whose nodes have been selected. */
void cascades_aim(cascade_set *set, const mesh_cache *cache, const lod_view *view,
                  const lod_selection *selection, vec3s direction);

/* Whether the whole atlas must be cleared, as when the light has moved. It then counts as clear. */
bool cascades_take_all_stale(cascade_set *set, const mesh_cache *cache);

/* The texels of a cascade that must be cleared before it is drawn to. Returns how many boxes. */
int cascades_take_stale(cascade_set *set, const mesh_cache *cache, int which,
                        region texels[LOGGED_CHANGES]);

/* Appends to `casters` the nodes that a cascade needs and lacks, and readies their meshes. They
 * then count as drawn. False when out of memory. */
bool cascades_take_casters(cascade_set *set, mesh_cache *cache, int which);

/* Makes every cascade start afresh, as when what was taken could not be drawn. */
void cascades_forget(cascade_set *set);
