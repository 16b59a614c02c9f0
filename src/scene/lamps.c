/* Follows edits in two steps. A dirty chunk's lamps are found again, and each of its octants is
 * hashed. Where a hash is new, the bricks that any lamp near it lights are stale, and are flooded
 * afresh. So the volume depends on the world alone, never on the order of edits. */
#include "scene/lamps.h"

#include "base/hash.h"
#include "scene/lamp_flood.h"
#include "scene/light.h"
#include "world/row_mask.h"

#include <string.h>

enum { LAMPS_ACROSS = CHUNK_SIDE / LAMP_SIDE };
enum { LAMPS_PER_CHUNK = LAMPS_ACROSS * LAMPS_ACROSS * LAMPS_ACROSS };

lamp_volume *lamps_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    lamp_volume *volume = NEW(memory, lamp_volume);
    if (!volume)
        return NULL;
    volume->id = engine_new_id(world->engine);
    volume->grid = cell_scaled(world->grid, 2);
    volume->chunks = NEW_ARRAY(memory, chunk_lamps, world_chunk_count(world));
    /* Kernels read a whole word at a slot. */
    volume->slots = NEW_ARRAY(memory, uint16_t, 8 * world_chunk_count(world) + 1);
    volume->bricks = NEW(memory, light_brick);
    volume->slot_count = 1;
    volume->stale.items = NEW_ARRAY(memory, int, world_chunk_count(world));
    volume->listed.items = NEW_ARRAY(memory, int, world_chunk_count(world));
    volume->spaces = NEW_ARRAY(memory, flood_space *, jobs_thread_count(world->engine->jobs));
    if (dirty_list_init(&volume->changes, world, DIRTY_CHUNKS) && volume->chunks && volume->slots &&
        volume->bricks && volume->stale.items && volume->listed.items && volume->spaces)
        return volume;
    lamps_destroy(volume);
    return NULL;
}

void lamps_destroy(lamp_volume *volume) {
    if (!volume)
        return;
    const islet_world *world = volume->changes.world;
    for (int i = 0; volume->chunks && i < world_chunk_count(world); i++)
        memory_free(volume->chunks[i].lamps);
    for (int i = 0; volume->spaces && i < jobs_thread_count(world->engine->jobs); i++)
        memory_free(volume->spaces[i]);
    dirty_list_free(&volume->changes);
    memory_free(volume->chunks);
    memory_free(volume->stale.items);
    memory_free(volume->slots);
    memory_free(volume->bricks);
    memory_free(volume->listed.items);
    memory_free(volume->spaces);
    memory_free(volume);
}

static chunk_lamps *lamps_of(const lamp_volume *volume, cell position) {
    return &volume->chunks[world_chunk_index(volume->changes.world, position)];
}

void lamps_near(const lamp_volume *volume, region voxels, lamp_visitor *visit, void *context) {
    region chunks = world_chunks_over(volume->changes.world, region_grow(voxels, LAMP_REACH));
    FOR_EACH_CELL (position, chunks) {
        const chunk_lamps *own = lamps_of(volume, position);
        for (int i = 0; i < own->count; i++)
            if (!region_is_empty(region_overlap(lamp_region(&own->lamps[i]), voxels)))
                visit(context, &own->lamps[i]);
    }
}

/* ---- Finding a chunk's lamps ---- */

typedef struct lamp_search {
    /* While the search lasts, a lamp's centre is the sum of its voxels' centres. */
    voxel_lamp lamps[LAMPS_PER_CHUNK];
    bool has_lamps; /* until it is set, they are not even cleared */
    uint64_t hashes[8];
} lamp_search;

static int octant_of(int x, int y, int z) {
    return x >> LIGHT_SHIFT | y >> LIGHT_SHIFT << 1 | z >> LIGHT_SHIFT << 2;
}

static void add_voxel(lamp_search *search, cell at, uint32_t colour, uint8_t glow) {
    if (!search->has_lamps)
        memset(search->lamps, 0, sizeof search->lamps);
    search->has_lamps = true;
    int x = at.x & CHUNK_MASK, y = at.y & CHUNK_MASK, z = at.z & CHUNK_MASK;
    int index = (y / LAMP_SIDE * LAMPS_ACROSS + z / LAMP_SIDE) * LAMPS_ACROSS + x / LAMP_SIDE;
    voxel_lamp *own = &search->lamps[index];
    own->corner = CELL(at.x & -LAMP_SIDE, at.y & -LAMP_SIDE, at.z & -LAMP_SIDE);
    own->voxels |= 1ull << (x % LAMP_SIDE + 4 * (z % LAMP_SIDE) + 16 * (y % LAMP_SIDE));
    own->centre = glms_vec3_add(own->centre, centre_of_cell(at));
    own->power = vec3_muladd(own->power, colour_to_linear(colour), glow_radiance(glow));
    uint64_t *hash = &search->hashes[octant_of(x, y, z)];
    *hash = hash_add(*hash, (uint64_t)(x | y << 5 | z << 10 | glow << 15) << 32 | colour);
}

static void search_chunk(lamp_search *search, const islet_world *world, cell position) {
    const chunk *part = world_chunk(world, position);
    const palette *colours = &world->palette;
    bool may_glow = part->cells || colours->finishes[part->fill].glow > 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            uint32_t row = chunk_row(part, y, z);
            uint64_t *hashes = &search->hashes[octant_of(0, y, z)];
            hashes[0] = hash_add(hashes[0], row & 0xffff);
            hashes[1] = hash_add(hashes[1], row >> 16);
            cell start = cell_add(chunk_region(position).min, CELL(0, y, z));
            row_mask solid = {(int16_t)position.x, (int16_t)start.y, (int16_t)start.z, row};
            FOR_EACH_BIT (x, may_glow && row ? world_exposed_in_row(world, solid) : 0) {
                voxel entry = chunk_get(part, x, y, z);
                if (colours->finishes[entry].glow > 0)
                    add_voxel(search, cell_step(start, 0, x), colours->colours[entry],
                              colours->finishes[entry].glow);
            }
        }
}

static bool find_lamps(void *context, cell position, int worker) {
    (void)worker;
    lamp_volume *volume = context;
    const islet_world *world = volume->changes.world;
    lamp_search search;
    search.has_lamps = false;
    memset(search.hashes, 0, sizeof search.hashes);
    if (!chunk_is_air(world_chunk(world, position)))
        search_chunk(&search, world, position);
    int count = 0;
    for (int i = 0; search.has_lamps && i < LAMPS_PER_CHUNK; i++) {
        voxel_lamp each = search.lamps[i];
        if (each.voxels == 0)
            continue;
        each.centre = glms_vec3_divs(each.centre, (float)count_bits(each.voxels));
        search.lamps[count++] = each;
    }
    chunk_lamps *own = lamps_of(volume, position);
    if (count > 0 && !RESERVE(&world->engine->memory, own->lamps, (size_t)count))
        return false;
    for (own->count = 0; own->count < count; own->count++)
        own->lamps[own->count] = search.lamps[own->count];
    for (int i = 0; i < 8; i++) {
        own->changed |= (uint8_t)((own->hashes[i] != (uint32_t)search.hashes[i]) << i);
        own->hashes[i] = (uint32_t)search.hashes[i];
    }
    return true;
}

/* ---- Marking bricks stale ---- */

/* The list has room for every chunk. */
static void mark_stale(lamp_volume *volume, cell brick) {
    cell position = CELL(brick.x / 2, brick.y / 2, brick.z / 2);
    chunk_lamps *own = lamps_of(volume, position);
    if (own->stale == 0)
        volume->stale.items[volume->stale.count++] =
            world_chunk_index(volume->changes.world, position);
    own->stale |= (uint8_t)(1 << (brick.x % 2 | brick.y % 2 << 1 | brick.z % 2 << 2));
}

/* Those with a sample on a corner of any of these voxels. */
static region bricks_touching(const lamp_volume *volume, region voxels) {
    region bricks;
    for (int i = 0; i < 3; i++) {
        bricks.min.axis[i] = max_int(voxels.min.axis[i] - 1, 0) >> LIGHT_SHIFT;
        bricks.max.axis[i] = min_int((voxels.max.axis[i] >> LIGHT_SHIFT) + 1, volume->grid.axis[i]);
    }
    return bricks;
}

static void mark_lit_by(void *context, const voxel_lamp *each) {
    region bricks = bricks_touching(context, lamp_region(each));
    FOR_EACH_CELL (brick, bricks)
        mark_stale(context, brick);
}

/* A lamp that has gone from the octant is not listed, so all light within its reach is stale. */
static void mark_round_changes(lamp_volume *volume, int index) {
    cell position = world_chunk_position(volume->changes.world, index);
    FOR_EACH_BIT (octant, volume->chunks[index].changed) {
        region voxels = light_brick_region(octant_brick(position, octant));
        region bricks = bricks_touching(volume, region_grow(voxels, LAMP_REACH));
        FOR_EACH_CELL (brick, bricks)
            if (*lamps_slot(volume, brick) != 0)
                mark_stale(volume, brick);
        lamps_near(volume, region_grow(voxels, 1), mark_lit_by, volume);
    }
    volume->chunks[index].changed = 0;
}

/* The list has room for every chunk. One that has lost its lamps stays on it. */
static void list_lamps(lamp_volume *volume, int index) {
    chunk_lamps *own = &volume->chunks[index];
    own->reach = (region){0};
    own->has_beacon = false;
    for (int i = 0; i < own->count; i++) {
        own->reach = region_union(own->reach, lamp_region(&own->lamps[i]));
        own->has_beacon |= lamp_is_beacon(&own->lamps[i]);
    }
    if (own->count > 0 && !own->is_listed) {
        own->is_listed = true;
        volume->listed.items[volume->listed.count++] = index;
    }
}

static bool follow_changes(lamp_volume *volume, int limit) {
    dirty_list *changes = &volume->changes;
    if (!dirty_list_rebuild(changes, limit, find_lamps, volume))
        return false;
    for (int i = changes->step_start; i < changes->done; i++) {
        mark_round_changes(volume, changes->queue[i]);
        list_lamps(volume, changes->queue[i]);
    }
    return true;
}

/* ---- Flooding ---- */

typedef struct flood_batch {
    lamp_volume *volume;
    const int *chunks;
} flood_batch;

static void flood_stale(void *context, int item, int worker) {
    const flood_batch *batch = context;
    const lamp_volume *volume = batch->volume;
    chunk_lamps *own = &volume->chunks[batch->chunks[item]];
    own->lit =
        flood_octants(volume->spaces[worker], volume,
                      world_chunk_position(volume->changes.world, batch->chunks[item]), own->stale);
}

/* Past the limit, a brick gets no slot and stays dark. */
static bool take_slot(lamp_volume *volume, uint16_t *slot) {
    if (*slot != 0)
        return true;
    if (volume->free_count > 0) {
        *slot = volume->free_slots[--volume->free_count];
    } else if (volume->slot_count < MAX_LIGHT_BRICKS) {
        size_t room = round_up_capacity((size_t)volume->slot_count + 1);
        if (!RESERVE(&volume->changes.world->engine->memory, volume->bricks, room))
            return false;
        *slot = (uint16_t)volume->slot_count++;
    }
    return true;
}

static void finish_chunk(lamp_volume *volume, int index) {
    chunk_lamps *own = &volume->chunks[index];
    FOR_EACH_BIT (octant, own->stale) {
        cell brick = octant_brick(world_chunk_position(volume->changes.world, index), octant);
        uint16_t *slot = lamps_slot(volume, brick);
        change_log_add(&volume->log, region_of_cell(brick));
        if (*slot != 0 && !(own->lit >> octant & 1)) {
            volume->free_slots[volume->free_count++] = *slot;
            *slot = 0;
        }
    }
    own->stale = 0;
}

static bool flood_some(lamp_volume *volume) {
    islet_engine *engine = volume->changes.world->engine;
    int threads = jobs_thread_count(engine->jobs);
    int count = min_int(2 * threads, (int)volume->stale.count);
    flood_batch batch = {volume, volume->stale.items + volume->stale.count - count};
    for (int i = 0; i < threads; i++) {
        if (!volume->spaces[i])
            volume->spaces[i] = flood_space_create(&engine->memory);
        if (!volume->spaces[i])
            return false;
    }
    for (int i = 0; i < count; i++) {
        cell position = world_chunk_position(volume->changes.world, batch.chunks[i]);
        FOR_EACH_BIT (octant, volume->chunks[batch.chunks[i]].stale)
            if (!take_slot(volume, lamps_slot(volume, octant_brick(position, octant))))
                return false;
    }
    parallel_for(engine->jobs, count, flood_stale, &batch);
    for (int i = 0; i < count; i++)
        finish_chunk(volume, batch.chunks[i]);
    volume->stale.count -= (size_t)count;
    return true;
}

bool lamps_step(lamp_volume *volume, int limit) {
    if (!dirty_list_is_empty(&volume->changes))
        return follow_changes(volume, limit);
    return volume->stale.count == 0 || flood_some(volume);
}
