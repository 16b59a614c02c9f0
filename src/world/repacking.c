/* Packing chunks again after edits. A chunk that was just edited is likely to be edited again, so
 * the last few stay unpacked, in a first-in, first-out ring. */
#include "world/world.h"

/* A millisecond or two. */
enum { PACKS_PER_STEP = 256 };

static void compact(islet_world *world, int index) {
    chunk_compact(&world->chunks[index], &world->engine->memory);
}

void world_compact(islet_world *world, region voxels) {
    region chunks = world_chunks_over(world, voxels);
    FOR_EACH_CELL (position, chunks)
        compact(world, world_chunk_index(world, position));
}

void world_compact_column(islet_world *world, int chunk_x, int chunk_z) {
    for (int y = 0; y < world->grid.y; y++)
        compact(world, world_chunk_index(world, CELL(chunk_x, y, chunk_z)));
}

static bool ring_holds(const unpacked_ring *ring, int index) {
    for (int i = 0; i < ring->count; i++)
        if (ring->indices[i] == index)
            return true;
    return false;
}

static void ring_add(islet_world *world, int index) {
    unpacked_ring *ring = &world->unpacked;
    if (ring->count == MAX_UNPACKED)
        compact(world, ring->indices[ring->next]);
    else
        ring->count++;
    ring->indices[ring->next] = index;
    ring->next = (ring->next + 1) % MAX_UNPACKED;
}

bool world_repack_step(islet_world *world) {
    unpacked_ring *ring = &world->unpacked;
    revision_walk walk = {.tree = &world->chunk_revisions, .since = ring->revision};
    int added = 0;
    for (int index; (index = revision_walk_next(&walk)) >= 0;) {
        if (!chunk_is_unpacked(&world->chunks[index]) || ring_holds(ring, index))
            continue;
        if (added++ == PACKS_PER_STEP)
            return true;
        ring_add(world, index);
    }
    ring->revision = world->revision;
    ring->unlisted = 0;
    return false;
}
