/* The light tree: a BVH of the glowing voxels that light can leave, weighted by their power. */
#pragma once

#include "render/photo/bvh.h"
#include "world/world.h"

/* An item's link has a bit for each of its faces that shows, and then its palette entry. */
enum { EMITTER_ENTRY_SHIFT = FACE_COUNT };

/* A zeroed one has yet to look at any chunk. */
typedef struct emitter_tree {
    bvh tree; /* with one voxel in each leaf */
    int chunks_searched;
    bool is_finished;
} emitter_tree;

void emitters_restart(emitter_tree *self);

/* Works for about a millisecond. False when out of memory. */
bool emitters_step(emitter_tree *self, const islet_world *world, allocator *memory);

static inline bool emitters_exist(const emitter_tree *self) {
    return self->tree.items.count > 0;
}
