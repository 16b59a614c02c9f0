#include "edit/stamp.h"

#include "world/field.h"

#include "base/error.h"

#include <math.h>

typedef struct stamp {
    islet_world *world;
    islet_edit_mode mode;
    const islet_shape *shape;
    bool true_distance;
    voxel value;
    islet_error *error;
} stamp;

static float distance_at_middle(const stamp *job, region box) {
    cell sum = cell_add(box.min, box.max);
    const float middle[3] = {(float)sum.x / 2, (float)sum.y / 2, (float)sum.z / 2};
    return job->shape->distance(job->shape->context, middle);
}

/* Of a cube of this side, or any part of one. The margin of a whole side is more than enough. */
static cover cover_of(const stamp *job, region box, int side) {
    float depth = job->true_distance ? distance_at_middle(job, box) : 0;
    return depth > (float)side ? COVERS_ALL : depth < (float)-side ? COVERS_NONE : COVERS_PART;
}

static bool stamp_voxels(const stamp *job, region box, bool all_inside) {
    FOR_EACH_CELL (at, box) {
        voxel old = world_get(job->world, at);
        if (old == job->value || (job->mode == ISLET_PAINT && old == AIR))
            continue;
        float depth = all_inside ? 1 : distance_at_middle(job, region_of_cell(at));
        if (isnan(depth))
            return fail(job->error, ISLET_ERROR_ARGUMENT,
                        "the shape's distance is NaN at voxel %d, %d, %d", at.x, at.y, at.z);
        if (depth > 0 && !world_set(job->world, at, job->value))
            return fail_memory(job->error, "the edit");
    }
    return true;
}

static bool stamp_blocks(const stamp *job, region box) {
    enum { SIDE = 4 };
    region blocks = {.max = CELL(divide_up(box.max.x - box.min.x, SIDE),
                                 divide_up(box.max.y - box.min.y, SIDE),
                                 divide_up(box.max.z - box.min.z, SIDE))};
    FOR_EACH_CELL (nth, blocks) {
        cell min = cell_add(box.min, CELL(SIDE * nth.x, SIDE * nth.y, SIDE * nth.z));
        region block = region_overlap((region){min, cell_add(min, CELL(SIDE, SIDE, SIDE))}, box);
        cover covered = cover_of(job, block, SIDE);
        if (covered != COVERS_NONE && !stamp_voxels(job, block, covered == COVERS_ALL))
            return false;
    }
    return true;
}

static bool stamp_chunk(const stamp *job, cell position, region bounds) {
    chunk *part = &job->world->parts[world_chunk_index(job->world, position)];
    region whole = chunk_region(position), box = region_overlap(whole, bounds);
    cover covered = cover_of(job, box, CHUNK_SIDE);
    if (covered == COVERS_NONE || (job->mode != ISLET_ADD && chunk_is_air(part)))
        return true;
    bool all_of_it = covered == COVERS_ALL && region_volume(box) == region_volume(whole);
    bool done = true;
    if (!all_of_it || (job->mode == ISLET_PAINT && part->cells))
        done = stamp_blocks(job, box);
    else if (world_open(job->world, position))
        chunk_fill(part, job->value);
    else
        done = fail_memory(job->error, "the edit");
    chunk_compact(part);
    world_touch(job->world, box);
    return done;
}

static bool find_bounds(const islet_world *world, const islet_shape *shape, region *bounds,
                        islet_error *error) {
    for (int i = 0; i < 3; i++) {
        if (isnan(shape->min[i]) || isnan(shape->max[i]))
            return fail(error, ISLET_ERROR_ARGUMENT, "the shape's bounds are NaN");
        float side = (float)world->size.axis[i];
        bounds->min.axis[i] = (int)floorf(clamp(shape->min[i], 0, side));
        bounds->max.axis[i] = (int)ceilf(clamp(shape->max[i], 0, side));
    }
    return true;
}

bool stamp_shape(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                 bool true_distance, uint32_t colour, islet_error *error) {
    stamp job = {world, mode, shape, true_distance, AIR, error};
    region bounds;
    if (!find_bounds(world, shape, &bounds, error))
        return false;
    if (mode != ISLET_CARVE &&
        !palette_entry(&world->palette, &world->engine->memory, colour, &job.value, error))
        return false;
    region chunks = world_chunks_over(world, bounds);
    FOR_EACH_CELL (position, chunks)
        if (!stamp_chunk(&job, position, bounds))
            return false;
    return true;
}

bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error) {
    return stamp_shape(world, mode, shape, false, colour, error);
}
