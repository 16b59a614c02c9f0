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
    for (cell position = chunk_holding(column); position.y < world->grid.y; position.y++)
        if (world_chunk(world, position)->revision > revision)
            return true;
    return false;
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

void seams_queue(seam_state *self, dirty_list *changes, bool joined) {
    assert(dirty_list_is_empty(changes) && changes->unit == DIRTY_COLUMNS);
    const islet_world *world = changes->world;
    bool switched = self->joined != joined;
    if (!switched && (!joined || self->revision == world->revision))
        return;
    changes->queued = changes->done = 0;
    for (int unit = 0; unit < changes->count; unit++) {
        cell position = world_chunk_position(world, unit);
        if (is_by_a_seam(world, position) &&
            (switched || changed_across(world, position, self->revision)))
            changes->queue[changes->queued++] = unit;
    }
    *self = (seam_state){joined, world->revision};
}
