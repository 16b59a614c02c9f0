/* Keeps the height pyramid up with the world, a column of chunks at a time. A hash of each patch
 * tells which columns really differ, so that only their shadows are drawn again. */
#include "scene/columns.h"

#include "base/hash.h"

#include <assert.h>

typedef struct column_builder {
    surface_finder finder;
    height_builder *pyramid;
} column_builder;

static int worker_count(const column_map *map) {
    return jobs_thread_count(map->changes.world->engine->jobs);
}

column_map *columns_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    column_map *map = NEW(memory, column_map);
    if (!map)
        return NULL;
    bool ready = dirty_list_init(&map->changes, world, DIRTY_COLUMNS);
    ready &= surface_cache_init(&map->cache, world);
    map->chunk_columns = NEW_ARRAY(memory, chunk_column, world_column_count(world));
    map->ranges = NEW_ARRAY(memory, height_range, world_column_count(world));
    map->builders = NEW_ARRAY(memory, column_builder, worker_count(map));
    ready &= map->chunk_columns && map->ranges && map->builders;
    for (int i = 0; ready && i < worker_count(map); i++) {
        map->builders[i].pyramid = height_builder_create(memory);
        ready = map->builders[i].pyramid && surface_finder_init(&map->builders[i].finder, world);
    }
    if (ready && height_pyramid_init(&map->pyramid, world))
        return map;
    columns_destroy(map);
    return NULL;
}

void columns_destroy(column_map *map) {
    if (!map)
        return;
    for (int i = 0; map->builders && i < worker_count(map); i++) {
        surface_finder_free(&map->builders[i].finder);
        height_builder_destroy(map->builders[i].pyramid);
    }
    height_pyramid_free(&map->pyramid);
    surface_cache_free(&map->cache);
    dirty_list_free(&map->changes);
    memory_free(map->builders);
    memory_free(map->chunk_columns);
    memory_free(map->ranges);
    memory_free(map);
}

static const chunk_surface *find_surface(column_map *map, cell position, int worker) {
    assert(worker < worker_count(map));
    return find_surface_voxels(&map->builders[worker].finder, map->changes.world, position,
                               map->seams.joined);
}

const chunk_surface *columns_find_surface(column_map *map, cell position, int worker) {
    const chunk_surface *surface = find_surface(map, position, worker);
    if (surface)
        surface = surface_cache_add(&map->cache, world_chunk_index(map->changes.world, position),
                                    surface);
    if (!surface)
        map->lacked_memory = true;
    return surface;
}

/* `corner` is the patch's first column, within its chunk. */
static uint64_t hash_patch(const chunk_surface *surface, cell corner) {
    uint64_t hash = 0;
    for (int i = 0; i < PATCH_SIDE * PATCH_SIDE; i++) {
        const surface_column *column =
            &surface->columns[(corner.z + i / PATCH_SIDE) * CHUNK_SIDE + corner.x + i % PATCH_SIDE];
        for (uint32_t n = column[0].first; n < column[1].first; n++) {
            const surface_voxel *each = &surface->voxels[n];
            hash += hash_add((uint64_t)(i << 16 | each->y),
                             (uint32_t)each->exposed << 16 | each->entry);
        }
    }
    return hash;
}

static void find_changes(chunk_column *owner, const chunk_surface *surface, cell position) {
    for (int i = 0; i < COUNT_OF(owner->hashes); i++) {
        cell corner = CELL(i % PATCHES_ACROSS * PATCH_SIDE, 0, i / PATCHES_ACROSS * PATCH_SIDE);
        region patch = {corner, cell_add(corner, CELL(PATCH_SIDE, 1, PATCH_SIDE))};
        uint64_t hash = hash_patch(surface, corner);
        if (hash != owner->hashes[i])
            owner->changed =
                region_union(owner->changed, region_moved(patch, chunk_region(position).min));
        owner->hashes[i] = hash;
    }
}

static height_range range_of(const chunk_surface *surface) {
    int bottom = ISLET_MAX_HEIGHT, top = 0;
    for (uint32_t i = 0; i < surface->columns[CHUNK_COLUMNS].first; i++) {
        bottom = min_int(bottom, surface->voxels[i].y);
        top = max_int(top, surface->voxels[i].y + 1);
    }
    return (height_range){(uint16_t)bottom, (uint16_t)top, 0};
}

static bool build_chunk_column(void *context, cell position, int worker) {
    column_map *map = context;
    const islet_world *world = map->changes.world;
    int index = world_chunk_index(world, position);
    surface_cache_forget(&map->cache, index);
    const chunk_surface *surface = find_surface(map, position, worker);
    if (!surface)
        return false;
    height_range range = range_of(surface);
    if (!height_pyramid_build(&map->pyramid, map->builders[worker].pyramid, world, position,
                              surface, &range.slab_levels))
        return false;
    map->chunk_columns[index].has_sunk = range.top < map->ranges[index].top;
    map->ranges[index] = range;
    find_changes(&map->chunk_columns[index], surface, position);
    return true;
}

bool columns_step(column_map *map, int limit) {
    dirty_list *changes = &map->changes;
    bool built = dirty_list_rebuild(changes, limit, build_chunk_column, map), has_sunk = false;
    for (int i = changes->step_start; i < changes->done; i++) {
        chunk_column *owner = &map->chunk_columns[changes->queue[i]];
        change_log_add(&map->log, owner->changed);
        owner->changed = (region){0};
        has_sunk |= owner->has_sunk;
        map->highest = max_int(map->highest, map->ranges[changes->queue[i]].top);
    }
    if (has_sunk)
        map->highest = columns_range(map, CELL(0, 0, 0), changes->world->size).top;
    return built;
}

/* Inclusive, and within the world; or for a tiled one, at most a tile long and starting within. */
static void clip_span(int *low, int *high, int side, bool is_tiled) {
    int length = min_int(*high - *low, side - 1);
    *low = is_tiled ? wrap_int(*low, side) : max_int(*low, 0);
    *high = is_tiled ? *low + length : min_int(*high, side - 1);
}

/* The first place in the next chunk or tile. */
static int next_chunk(int place, int side) {
    int tile = place < side ? 0 : side;
    return tile + min_int(((place - tile) | CHUNK_MASK) + 1, side);
}

height_range columns_range(const column_map *map, cell low, cell high) {
    const islet_world *world = map->changes.world;
    cell size = world->size;
    clip_span(&low.x, &high.x, size.x, map->seams.joined);
    clip_span(&low.z, &high.z, size.z, map->seams.joined);
    int bottom = ISLET_MAX_HEIGHT, top = 0, slab_levels = 0;
    for (int z = low.z; z <= high.z; z = next_chunk(z, size.z))
        for (int x = low.x; x <= high.x; x = next_chunk(x, size.x)) {
            cell at = CELL(x < size.x ? x : x - size.x, 0, z < size.z ? z : z - size.z);
            height_range each = map->ranges[world_chunk_index(world, chunk_holding(at))];
            bottom = min_int(bottom, each.bottom);
            top = max_int(top, each.top);
            slab_levels |= each.slab_levels;
        }
    return (height_range){(uint16_t)bottom, (uint16_t)top, (uint8_t)slab_levels};
}
