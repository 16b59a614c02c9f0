/* The world as Voxel Space sees it: each column as solid spans from the bottom up (run-length
 * encoding), and for the far field a height map with colours. Baked faces are as tag_baked_face()
 * gives them. */
#pragma once

#include "scene/change_log.h"
#include "scene/tiling.h"

#include <assert.h>

/* A voxel with at least one exposed side. */
typedef struct wall {
    uint32_t y;
    uint32_t baked_sides[4]; /* west, east, north, south; 0 where hidden */
} wall;

/* A column's first span is its ground, which starts at 0 and may be empty. The next follows this
 * one's last wall in memory. */
typedef struct column_span {
    uint16_t bottom, top;
    uint16_t wall_count, spans_above;
    uint32_t baked_top, baked_bottom;
    wall walls[];
} column_span;

static inline const column_span *next_span(const column_span *below) {
    return (const column_span *)(below->walls + below->wall_count);
}

/* A column in the far field: one span, with the small gaps under trees closed. */
typedef struct far_column {
    uint32_t baked_top;
    uint32_t side; /* the height, the sides' mean colour, and whether a large gap was closed */
} far_column;

enum { FAR_HEIGHT_SHIFT = 21, FAR_HAS_GAP = 1 };

/* What belongs to one column of chunks. */
typedef struct chunk_column {
    void *spans;
    int highest;
    region changed; /* the columns that differ, until that is logged */
} chunk_column;

typedef struct column_map {
    dirty_list changes;
    const column_span **grounds; /* [z][x] */
    far_column *far;             /* [z][x] */
    int stride;                  /* of those two */
    chunk_column *chunk_columns;
    int highest;    /* the top of the highest span */
    change_log log; /* of changed columns, as boxes one voxel high */
    seam_state seams;
    struct column_builder *builders; /* one for each worker */
    uint8_t ring_lights[1 << 9];
} column_map;

/* Starts empty: columns_step() fills it. Both fail only for want of memory. */
column_map *columns_create(const islet_world *world);
bool columns_step(column_map *map, int limit);
void columns_destroy(column_map *map);

static inline int column_index(const column_map *map, int x, int z) {
    assert(x >= 0 && x < map->changes.world->size.x && z >= 0 && z < map->changes.world->size.z);
    return z * map->stride + x;
}

/* `side` packs a height of 11 bits over a colour of 7, 7 and 6, over FAR_HAS_GAP. */
static inline int far_height(far_column column) {
    return (int)(column.side >> FAR_HEIGHT_SHIFT);
}

static inline uint32_t far_side(int height, uint32_t rgb, bool has_gap) {
    return (uint32_t)height << FAR_HEIGHT_SHIFT | (rgb & 0xfe0000) >> 3 | (rgb & 0xfe00) >> 2 |
           (rgb & 0xfc) >> 1 | has_gap;
}
