/* Builds each chunk's leaps by dynamic programming: the empty cube ahead of a brick is one larger
 * than the least of those of its seven neighbours ahead. */
#include "render/raytrace/leap_map.h"

#include <string.h>

enum { BRICK_SIDE = 4, SIDE_BRICKS = CHUNK_SIDE / BRICK_SIDE };

static bool is_ahead(int octant, int from, int to) {
    for (int axis = 0; axis < 3; axis++) {
        int step = (to >> child_bit(axis) & 3) - (from >> child_bit(axis) & 3);
        if (octant >> axis & 1 ? step > 0 : step < 0)
            return false;
    }
    return to != from;
}

leap_map *leap_map_create(const islet_world *world) {
    static const int air_sides[] = {CHUNK_SIDE, 64, 256};
    allocator *memory = &world->engine->memory;
    leap_map *map = NEW(memory, leap_map);
    if (!map)
        return NULL;
    for (int i = 0; i < COUNT_OF(air_sides); i++)
        memset(&map->in_air[i], air_sides[i] - 1, sizeof(chunk_leaps));
    for (int i = 0; i < COUNT_OF(map->ahead); i++)
        for (int to = 0; to < 64; to++)
            map->ahead[i] |= (uint64_t)is_ahead(i / 64, i % 64, to) << to;
    map->own = NEW_ARRAY(memory, chunk_leaps *, world_chunk_count(world));
    map->lookups = NEW_ARRAY(memory, chunk_lookup, world_chunk_count(world));
    if (dirty_list_init(&map->changes, world, DIRTY_CHUNKS) && map->own && map->lookups)
        return map;
    leap_map_destroy(map);
    return NULL;
}

void leap_map_destroy(leap_map *map) {
    if (!map)
        return;
    for (int i = 0; map->own && i < map->changes.count; i++)
        memory_free(map->own[i]);
    dirty_list_free(&map->changes);
    memory_free(map->own);
    memory_free(map->lookups);
    memory_free(map);
}

/* `cubes` holds each one's side in bricks. It counts from 1 against the rays, so that those ahead
 * come first, and beyond the chunk all is taken to be empty. */
static void fill_octant(const chunk_nodes *nodes, int octant, chunk_leaps *leaps) {
    uint8_t cubes[SIDE_BRICKS + 1][SIDE_BRICKS + 1][SIDE_BRICKS + 1];
    memset(cubes, SIDE_BRICKS, sizeof cubes);
    FOR_EACH_CELL (nth, ((region){.max = CELL(SIDE_BRICKS, SIDE_BRICKS, SIDE_BRICKS)})) {
        int least = SIDE_BRICKS - 1;
#pragma GCC unroll 7
        for (int i = 0; i < 7; i++)
            least = min_int(least, cubes[nth.y + (i >> 2)][nth.z + (i >> 1 & 1)][nth.x + (i & 1)]);
        cell at;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            at.axis[i] =
                BRICK_SIDE * (octant >> i & 1 ? nth.axis[i] : SIDE_BRICKS - 1 - nth.axis[i]);
        bool is_empty = nodes->lower[chunk_octant(at)][child_number(at, 1)] == 0;
        cubes[nth.y + 1][nth.z + 1][nth.x + 1] = (uint8_t)(is_empty * (least + 1));
        leaps->from[64 * chunk_octant(at) + child_number(at, 1)][octant] =
            (uint8_t)(BRICK_SIDE * least);
    }
}

static bool build_chunk(void *context, cell position, int worker) {
    (void)worker;
    leap_map *map = context;
    const islet_world *world = map->changes.world;
    int index = world_chunk_index(world, position);
    const chunk_nodes *nodes = map->tree->chunks[index];
    if (!nodes || nodes == &map->tree->full) {
        memory_free(map->own[index]);
        map->own[index] = NULL;
        return true;
    }
    if (!RESERVE(&world->engine->memory, map->own[index], 1))
        return false;
    for (int octant = 0; octant < OCTANTS; octant++)
        fill_octant(nodes, octant, map->own[index]);
    return true;
}

/* No ray leaps from a filled chunk, so any leaps will do there. */
static chunk_lookup lookup_for(const leap_map *map, cell position, int index) {
    const occupancy_tree *tree = map->tree;
    const chunk_nodes *nodes = tree->chunks[index];
    const chunk_leaps *leaps = map->own[index] ? map->own[index] : map->in_air;
    if (nodes)
        return (chunk_lookup){(const uint64_t *)nodes->lower, (const uint8_t *)leaps};
    cell origin = chunk_region(position).min;
    for (int level = CHUNK_LEVELS; level <= min_int(tree->top, CHUNK_LEVELS + 1); level++)
        leaps += *tree_grid_node(tree, origin, level) == 0;
    return (chunk_lookup){map->no_bricks, (const uint8_t *)leaps};
}

bool leap_map_step(leap_map *map, const occupancy_tree *tree, int limit) {
    map->tree = tree;
    if (!dirty_list_rebuild(&map->changes, limit, build_chunk, map))
        return false;
    if (!dirty_list_is_empty(&map->changes))
        return true;
    int index = 0;
    FOR_EACH_CELL (position, world_chunk_grid(map->changes.world)) {
        map->lookups[index] = lookup_for(map, position, index);
        index++;
    }
    return true;
}
