/* Wrapping points into the first tile, and keeping the seams up to date. A dirty list does not know
 * that opposite sides touch, so the columns of chunks along them are queued here. */
#include "scene/tiling.h"

#include <assert.h>

float tiled_ground(const islet_world *world, vec3s point) {
    cell at = tiled_cell(world, CELL(floor_to_int(point.x), 0, floor_to_int(point.z)));
    return (float)max_int(world_column_top(world, at.x, at.z), world->sea_level);
}

vec3s tiled_origin_shift(const islet_world *world, vec3s point) {
    float x = tiled_period(world->size.x), z = tiled_period(world->size.z);
    return VEC3(-x * roundf(point.x / x), 0, -z * roundf(point.z / z));
}

bool is_by_a_seam(const islet_world *world, cell position) {
    region around = region_grow(chunk_region(position), DIRTY_MARGIN);
    return around.min.x < 0 || around.min.z < 0 || around.max.x > world->size.x ||
           around.max.z > world->size.z;
}

static bool changed_since(const islet_world *world, cell column, uint64_t revision) {
    int index = world_chunk_index(world, chunk_holding(column));
    return revision_tree_get(&world->column_revisions, index) > revision;
}

static bool changed_across(const islet_world *world, cell position, uint64_t revision) {
    region own = world_columns_of(world, position.x, position.z);
    const int xs[] = {own.min.x - 1, own.min.x, own.max.x},
              zs[] = {own.min.z - 1, own.min.z, own.max.z};
    for (int i = 0; i < 9; i++) {
        /* A narrow last chunk may lie between this one and the seam. */
        cell at = CELL(xs[i % 3], 0, zs[i / 3]);
        for (int axis = 0; axis < 3; axis += 2)
            if (at.axis[axis] == own.max.axis[axis] &&
                at.axis[axis] + DIRTY_MARGIN > world->size.axis[axis])
                at.axis[axis] = world->size.axis[axis];
        if (!region_holds(world_region(world), at) &&
            changed_since(world, tiled_cell(world, at), revision))
            return true;
    }
    return false;
}

static bool changed_by_a_seam(const islet_world *world, uint64_t revision) {
    revision_walk walk = {.tree = &world->column_revisions, .since = revision};
    for (int unit; (unit = revision_walk_next(&walk)) >= 0;)
        if (is_by_a_seam(world, world_chunk_position(world, unit)))
            return true;
    return false;
}

/* Goes round the world's edge in rising order. The last two columns of a row may be by a seam. */
static void queue_edge(dirty_list *changes, bool all, uint64_t revision) {
    const islet_world *world = changes->world;
    changes->queued = changes->done = 0;
    for (int z = 0; z < world->grid.z; z++)
        for (int x = 0; x < world->grid.x; x++) {
            cell position = CELL(x, 0, z);
            if (!is_by_a_seam(world, position))
                x = max_int(x, world->grid.x - 3);
            else if (all || changed_across(world, position, revision))
                changes->queue[changes->queued++] = world_chunk_index(world, position);
        }
}

void seams_queue(seam_state *self, dirty_list *changes, bool joined) {
    assert(dirty_list_is_empty(changes) && changes->unit == DIRTY_COLUMNS);
    const islet_world *world = changes->world;
    bool switched = self->joined != joined;
    if (switched || (joined && changed_by_a_seam(world, self->revision)))
        queue_edge(changes, switched, self->revision);
    *self = (seam_state){joined, world->revision};
}
