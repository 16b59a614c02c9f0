/* The world as Voxel Space sees it: a pyramid of height maps for all of it, and exact columns of
 * surface voxels wherever a frame comes close enough to need them. */
#pragma once

#include "scene/change_log.h"
#include "scene/height_pyramid.h"
#include "scene/surface_cache.h"
#include "scene/tiling.h"

/* Changes are logged by square patches of columns. */
enum { PATCH_SIDE = 8, PATCHES_ACROSS = CHUNK_SIDE / PATCH_SIDE };

/* What belongs to one column of chunks. */
typedef struct chunk_column {
    uint64_t hashes[PATCHES_ACROSS * PATCHES_ACROSS]; /* of each patch's surface */
    region changed;                                   /* the columns that differ, until logged */
    bool has_sunk; /* its top is lower than before it was last built */
} chunk_column;

/* Between which all exposed faces lie, but for the world's underside. */
typedef struct height_range {
    uint16_t bottom, top;
    uint8_t slab_levels; /* a bit for each level of the pyramid that has slabs there */
} height_range;

typedef struct column_map {
    dirty_list changes;
    height_pyramid pyramid;
    surface_cache cache;
    chunk_column *chunk_columns;
    height_range *ranges; /* for each column of chunks */
    int highest;          /* of their tops */
    change_log log;       /* of changed columns, as boxes one voxel high */
    seam_state seams;
    struct column_builder *builders; /* one for each worker */
    atomic_bool lacked_memory;       /* set when columns_surface() fails; its caller clears it */
} column_map;

/* Starts empty: columns_step() fills it. Both fail only for want of memory. */
column_map *columns_create(const islet_world *world);
bool columns_step(column_map *map, int limit);
void columns_destroy(column_map *map);

/* The range over the columns from `low` to `high`, both included. They may lie outside the world,
 * which is tiled if its seams are joined. With no faces, the top is 0. */
height_range columns_range(const column_map *map, cell low, cell high);

/* As columns_surface(), for one that is not in the cache. */
const chunk_surface *columns_find_surface(column_map *map, cell position, int worker);

/* The exact surface of a column of chunks, by its lowest chunk's position. Any worker may ask
 * during a frame. NULL when out of memory. */
static inline const chunk_surface *columns_surface(column_map *map, cell position, int worker) {
    const chunk_surface *kept =
        surface_cache_find(&map->cache, world_chunk_index(map->changes.world, position));
    return kept ? kept : columns_find_surface(map, position, worker);
}
