#include "edit/stamp.h"

#include "base/error.h"
#include "edit/surface_csg.h"

#include <math.h>

typedef struct stamp {
    islet_world *world;
    islet_edit_mode mode;
    const field *source;
    region bounds;
    voxel value;
    splicer *surface; /* NULL if the surface data stays as it is */
    islet_error *error;
} stamp;

/* The voxels of a row that the stamp would change. */
static uint32_t changes_in(const stamp *job, const chunk *part, const signs *sampled, int y,
                           int z) {
    uint32_t inside = sampled->cover == COVERAGE_FULL ? UINT32_MAX : (uint32_t)sampled->rows[y][z];
    if (job->mode != ISLET_ADD)
        inside &= chunk_row(part, y, z);
    return inside ? inside & ~chunk_row_of(part, y, z, job->value) : 0;
}

static bool stamp_rows(const stamp *job, cell position, const signs *sampled, region box) {
    const chunk *part = world_chunk(job->world, position);
    chunk *opened = NULL;
    uint32_t within = bit_run(box.min.x & CHUNK_MASK, box.max.x - box.min.x);
    for (int y = box.min.y - sampled->origin.y; y < box.max.y - sampled->origin.y; y++)
        for (int z = box.min.z - sampled->origin.z; z < box.max.z - sampled->origin.z; z++) {
            uint32_t bits = changes_in(job, part, sampled, y, z) & within;
            if (bits &&
                !((opened || (opened = world_chunk_for_writing(job->world, position))) &&
                  chunk_set_row(opened, &job->world->engine->memory, y, z, bits, job->value)))
                return false;
        }
    if (opened)
        chunk_compact(opened);
    return true;
}

static bool stamp_voxels(const stamp *job, cell position, const signs *sampled) {
    const chunk *part = world_chunk(job->world, position);
    region whole = chunk_region(position), box = region_overlap(whole, job->bounds);
    if (region_is_empty(box) || (!part->cells && part->fill == job->value) ||
        (job->mode == ISLET_PAINT && chunk_is_air(part)))
        return true;
    if (sampled->cover != COVERAGE_FULL || region_volume(box) != region_volume(whole) ||
        (job->mode == ISLET_PAINT && part->cells))
        return stamp_rows(job, position, sampled, box);
    chunk *opened = world_chunk_for_writing(job->world, position);
    if (opened)
        chunk_fill(opened, job->value);
    return opened != NULL;
}

/* The surface goes first, as it needs the voxels as they were: this chunk's, and later ones'. */
static bool stamp_chunk(const stamp *job, cell position, region sampling) {
    region box = chunk_region(position);
    if (job->surface)
        box.max = cell_add(box.max, CELL(1, 1, 1));
    else if (job->mode != ISLET_ADD && chunk_is_air(world_chunk(job->world, position)))
        return true;
    box = region_overlap(box, sampling);
    signs sampled;
    if (!field_signs(job->source, box, &sampled, job->error))
        return false;
    if (sampled.cover == COVERAGE_NONE)
        return true;
    world_touch(job->world, box);
    return (!job->surface || splice_chunk(job->surface, &sampled, job->error)) &&
           (stamp_voxels(job, position, &sampled) || fail_memory(job->error, "the edit"));
}

bool stamp_field(islet_world *world, islet_edit_mode mode, const field *source, region bounds,
                 uint32_t colour, islet_error *error) {
    stamp job = {world, mode, source, region_overlap(bounds, world_region(world)), .error = error};
    if ((unsigned)mode > ISLET_PAINT)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no edit mode %d", (int)mode);
    if (mode != ISLET_CARVE &&
        !palette_entry(&world->palette, &world->engine->memory, colour, &job.value, error))
        return false;
    region sampling = job.bounds;
    if (world->is_smooth && mode != ISLET_PAINT) {
        sampling = region_overlap(region_grow(bounds, 1), world_region(world));
        if (!(job.surface = splicer_create(world, source, mode == ISLET_ADD)))
            return fail_memory(error, "the edit");
    }
    bool done = true;
    region chunks = world_chunks_over(world, sampling);
    FOR_EACH_CELL (position, chunks)
        done = done && stamp_chunk(&job, position, sampling);
    memory_free(job.surface);
    return done;
}

static region bounds_of(const islet_world *world, const islet_shape *shape) {
    region bounds;
    for (int i = 0; i < 3; i++) {
        float side = (float)world->size.axis[i];
        bounds.min.axis[i] = (int)floorf(clamp(shape->min[i], 0, side));
        bounds.max.axis[i] = (int)ceilf(clamp(shape->max[i], 0, side));
    }
    return bounds;
}

/* ---- Shapes that are true distances ---- */

static float distance_at_middle(const islet_shape *shape, region box) {
    cell sum = cell_add(box.min, box.max);
    const float middle[3] = {(float)sum.x / 2, (float)sum.y / 2, (float)sum.z / 2};
    return shape->field(shape->context, middle);
}

static float distance_at(const void *context, const float point[3]) {
    const islet_shape *shape = context;
    return shape->field(shape->context, point);
}

/* Each sample settles the voxels that are nearer to it than the surface is, less a little. */
static uint64_t distance_row(const void *shape, cell first, int count) {
    uint64_t bits = 0;
    for (int x = 0; x < count;) {
        float depth = distance_at_middle(shape, region_of_cell(cell_add(first, CELL(x, 0, 0))));
        int run = 1 + (int)clamp(fabsf(depth) - 0.25f, 0, (float)(count - x - 1));
        bits |= depth > 0 ? ((1ull << run) - 1) << x : 0;
        x += run;
    }
    return bits;
}

/* No voxel of a chunk is as far from its middle as its side is long. */
static cover distance_cover(const void *shape, region voxels) {
    float depth = distance_at_middle(shape, voxels);
    return depth > CHUNK_SIDE    ? COVERAGE_FULL
           : depth < -CHUNK_SIDE ? COVERAGE_NONE
                                 : COVERAGE_PARTIAL;
}

bool stamp_primitive(islet_world *world, islet_edit_mode mode, const primitive *body,
                     uint32_t colour, islet_error *error) {
    islet_shape shape = primitive_shape(body);
    field source = {&shape, distance_at, distance_row, distance_cover, NULL};
    return stamp_field(world, mode, &source, bounds_of(world, &shape), colour, error);
}

bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error) {
    for (int i = 0; i < 3; i++)
        if (isnan(shape->min[i]) || isnan(shape->max[i]))
            return fail(error, ISLET_ERROR_ARGUMENT, "the shape's bounds are NaN");

    field source = {.context = shape->context, .at = shape->field};
    return stamp_field(world, mode, &source, bounds_of(world, shape), colour, error);
}
