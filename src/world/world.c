/* Creating worlds, changing and asking about single voxels, and marking chunks dirty. */
#include "world/world.h"

#include "base/error.h"
#include "world/cast.h"

#include <assert.h>

static bool check_size(cell size, islet_error *error) {
    region allowed = {CELL(1, 1, 1),
                      CELL(ISLET_MAX_SIZE + 1, ISLET_MAX_HEIGHT + 1, ISLET_MAX_SIZE + 1)};
    return region_holds(allowed, size) ||
           fail(error, ISLET_ERROR_LIMIT, "a world of %dx%dx%d is outside 1x1x1 to %dx%dx%d",
                size.x, size.y, size.z, ISLET_MAX_SIZE, ISLET_MAX_HEIGHT, ISLET_MAX_SIZE);
}

static bool allocate_parts(islet_world *world) {
    allocator *memory = &world->engine->memory;
    world->chunks = NEW_ARRAY(memory, chunk, world_chunk_count(world));
    return world->chunks && palette_init(&world->palette, memory) &&
           revision_tree_init(&world->chunk_revisions, memory, world_chunk_count(world)) &&
           revision_tree_init(&world->column_revisions, memory, world_column_count(world));
}

islet_world *world_create(islet_engine *engine, cell size, islet_error *error) {
    if (!check_size(size, error))
        return NULL;
    islet_world *world = NEW(&engine->memory, islet_world);
    if (world) {
        world->engine = engine;
        world->id = engine_new_id(engine);
        world->size = size;
        world->grid = chunk_holding(cell_add(size, CELL(CHUNK_MASK, CHUNK_MASK, CHUNK_MASK)));
    }
    if (!world || !allocate_parts(world)) {
        islet_world_destroy(world);
        fail_memory(error, "the world");
        return NULL;
    }
    world_mark_all_dirty(world);
    return world;
}

/* It has the same palette, so an edit changes its voxels just as it would the world's. */
islet_world *islet_world_copy(const islet_world *world, islet_error *error) {
    islet_world *copy = world_create(world->engine, world->size, error);
    if (!copy)
        return NULL;
    allocator *memory = &world->engine->memory;
    copy->sea_level = world->sea_level;
    copy->seed = world->seed;
    copy->is_model = world->is_model;
    copy->origin = world->origin;
    palette_free(&copy->palette);
    bool copied = palette_copy(&copy->palette, &world->palette, memory);
    for (int i = 0; copied && i < world_chunk_count(world); i++) {
        chunk voxels = world->chunks[i];
        voxels.surface = NULL;
        copied = chunk_copy(&copy->chunks[i], &voxels, memory);
    }
    if (copied) {
        world_mark_all_dirty(copy);
        return copy;
    }
    islet_world_destroy(copy);
    fail_memory(error, "a copy of the world");
    return NULL;
}

islet_world *islet_world_create(islet_engine *engine, const int size[3], islet_error *error) {
    return world_create(engine, cell_from(size), error);
}

void islet_world_destroy(islet_world *world) {
    if (!world)
        return;
    for (int i = 0; world->chunks && i < world_chunk_count(world); i++)
        chunk_clear(&world->chunks[i]);
    memory_free(world->chunks);
    revision_tree_free(&world->chunk_revisions);
    revision_tree_free(&world->column_revisions);
    memory_free(world->heights);
    palette_free(&world->palette);
    memory_free(world);
}

const char *islet_world_code(const islet_world *world) {
    return world->code;
}

void islet_world_set_seed(islet_world *world, uint64_t seed) {
    world->seed = seed;
}

void islet_world_size(const islet_world *world, int size[3]) {
    for (int i = 0; i < 3; i++)
        size[i] = world->size.axis[i];
}

int islet_world_sea_level(const islet_world *world) {
    return world->sea_level;
}

uint32_t islet_world_colour(const islet_world *world, int x, int y, int z) {
    return world->palette.colours[world_get(world, CELL(x, y, z))];
}

islet_voxel islet_world_get(const islet_world *world, int x, int y, int z) {
    return substance_to_public(palette_substance(&world->palette, world_get(world, CELL(x, y, z))));
}

uint64_t islet_world_revision(const islet_world *world) {
    return world->revision;
}

bool islet_world_set_sea_level(islet_world *world, int level, islet_error *error) {
    if (level < 0 || level > world->size.y)
        return fail(error, ISLET_ERROR_LIMIT, "a sea level of %d is outside 0 to %d", level,
                    world->size.y);
    /* One layer reaches every column, which is all that the shore map needs. */
    if (level != world->sea_level)
        world_mark_dirty(world, (region){.max = CELL(world->size.x, 1, world->size.z)});
    world->sea_level = level;
    return true;
}

region world_chunks_over(const islet_world *world, region voxels) {
    voxels = region_overlap(voxels, world_region(world));
    if (region_is_empty(voxels))
        return (region){0};
    cell rounded_up = cell_add(voxels.max, CELL(CHUNK_MASK, CHUNK_MASK, CHUNK_MASK));
    return (region){chunk_holding(voxels.min), chunk_holding(rounded_up)};
}

bool world_set(islet_world *world, cell at, voxel value) {
    assert(region_holds(world_region(world), at));
    chunk *part = world_chunk_for_writing(world, chunk_holding(at));
    return part && chunk_set(part, &world->engine->memory, at.x & CHUNK_MASK, at.y & CHUNK_MASK,
                             at.z & CHUNK_MASK, value);
}

void world_mark_dirty(islet_world *world, region changed) {
    region touched = world_chunks_over(world, region_grow(changed, DIRTY_MARGIN));
    uint64_t revision = ++world->revision;
    for (int z = touched.min.z; z < touched.max.z; z++)
        for (int x = touched.min.x; x < touched.max.x; x++) {
            revision_tree_set(&world->column_revisions, world_chunk_index(world, CELL(x, 0, z)),
                              revision);
            for (int y = touched.min.y; y < touched.max.y; y++) {
                int index = world_chunk_index(world, CELL(x, y, z));
                world->chunks[index].revision = revision;
                revision_tree_set(&world->chunk_revisions, index, revision);
            }
        }
}

void world_mark_all_dirty(islet_world *world) {
    bool was_searched = world->unpacked.revision == world->revision;
    world_mark_dirty(world, world_region(world));
    if (was_searched)
        world->unpacked.revision = world->revision;
}

void world_reclaim_colours(islet_world *world) {
    if (world->palette.first_free < PALETTE_LIMIT || (world->watcher && !world->mark_watched))
        return;
    entry_set used = {0};
    for (int i = 0; i < world_chunk_count(world); i++)
        entry_set_add_chunk(&used, &world->chunks[i]);
    if (world->watcher)
        world->mark_watched(world->watcher_context, &used);
    palette_sweep(&world->palette, &used);
}

bool world_find_entry(islet_world *world, substance what, voxel *entry, islet_error *error) {
    allocator *memory = &world->engine->memory;
    if (palette_find(&world->palette, memory, what, entry, NULL))
        return true;
    world_reclaim_colours(world);
    return palette_find(&world->palette, memory, what, entry, error);
}

int world_column_top(const islet_world *world, int x, int z) {
    for (int y = world->size.y - 1; y >= 0; y--) {
        const chunk *part = world_chunk(world, chunk_holding(CELL(x, y, z)));
        if (chunk_is_air(part))
            y &= ~CHUNK_MASK;
        else if (chunk_row(part, y & CHUNK_MASK, z & CHUNK_MASK) >> (x & CHUNK_MASK) & 1)
            return y + 1;
    }
    return 0;
}

int islet_world_ground(const islet_world *world, int x, int z) {
    return world_column_top(world, x, z);
}

static int empty_side_in_world(const void *world, cell at) {
    return chunk_empty_side(world_chunk(world, chunk_holding(at)), at);
}

bool islet_world_cast(const islet_world *world, const float origin[3], const float direction[3],
                      float reach, islet_hit *hit) {
    return ray_cast(world->size, empty_side_in_world, world, origin, direction, reach, hit);
}
