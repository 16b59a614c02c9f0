/* Which chunks of a level have changed since a revision, from the world's tree of revisions. */
#include "mesh/coarse_hull.h"
#include "scene/octree.h"

_Static_assert((int)ISLET_MAX_LEVEL == MAX_LEVEL && (int)ISLET_CHUNK_SIDE == CHUNK_SIDE,
               "the public limits are these");

/* Of level 1 or above, along X or Z, and in all. */
enum {
    MAX_ACROSS = ISLET_MAX_SIZE / CHUNK_SIDE / 2,
    MAX_COARSE = MAX_ACROSS * MAX_ACROSS * ISLET_MAX_HEIGHT / CHUNK_SIDE / 2,
};

typedef struct change_list {
    islet_chunk *chunks;
    int capacity, count, level;
    uint64_t listed[MAX_COARSE / 64]; /* a bit for each coarse one, as many chunks lead to it */
} change_list;

static void list(change_list *self, cell at) {
    if (self->count < self->capacity)
        self->chunks[self->count] = (islet_chunk){{at.x, at.y, at.z}, self->level};
    self->count++;
}

/* A coarse mesh depends on the cells up to HULL_REACH outside it. */
static void list_coarse(change_list *self, const islet_world *world, cell position) {
    region voxels = region_grow(chunk_region(position), HULL_REACH << self->level);
    region near = octree_nodes_over(world, self->level, voxels);
    FOR_EACH_CELL (at, near) {
        int bit = (at.y * MAX_ACROSS + at.z) * MAX_ACROSS + at.x;
        if (!(self->listed[bit / 64] >> bit % 64 & 1))
            list(self, at);
        self->listed[bit / 64] |= 1ull << bit % 64;
    }
}

int islet_world_changes(const islet_world *world, uint64_t since, int level, islet_chunk *chunks,
                        int capacity) {
    if (level < 0 || level > MAX_LEVEL)
        return 0;
    change_list self = {.chunks = chunks, .capacity = chunks ? capacity : 0, .level = level};
    revision_walk walk = {.tree = &world->chunk_revisions, .since = since};
    for (int index; (index = revision_walk_next(&walk)) >= 0;)
        if (level == 0)
            list(&self, world_chunk_position(world, index));
        else
            list_coarse(&self, world, world_chunk_position(world, index));
    return self.count;
}
