/* Axis-aligned boxes against the voxels. A sweep is a DDA of the box's leading faces: each time one
 * crosses a plane of the grid, the slab of voxels that it has come to is searched. As with a ray,
 * each time comes from its plane alone and is never accumulated. */
#include "base/vec.h"
#include "world/world.h"

#include <math.h>

static bool find_solid_in_chunk(const chunk *part, region box, cell *found) {
    uint32_t within = bit_run(box.min.x & CHUNK_MASK, box.max.x - box.min.x);
    for (int y = box.min.y; y < box.max.y; y++)
        for (int z = box.min.z; z < box.max.z; z++) {
            uint32_t bits = chunk_row(part, y & CHUNK_MASK, z & CHUNK_MASK) & within;
            if (bits != 0) {
                *found = CELL((box.min.x & ~CHUNK_MASK) + lowest_bit(bits), y, z);
                return true;
            }
        }
    return false;
}

static bool find_solid(const islet_world *world, region box, cell *found) {
    region chunks = world_chunks_over(world, box);
    FOR_EACH_CELL (position, chunks) {
        const chunk *part = world_chunk(world, position);
        if (!chunk_is_air(part) &&
            find_solid_in_chunk(part, region_overlap(chunk_region(position), box), found))
            return true;
    }
    return false;
}

static bool is_box(const float min[3], const float max[3]) {
    for (int i = 0; i < 3; i++)
        if (!isfinite(min[i]) || !isfinite(max[i]) || max[i] < min[i])
            return false;
    return true;
}

/* The voxels that a box covers, held within the world. A flat box that lies between two layers
 * covers the one that it is moving into, or the higher. */
static region covered_by(const islet_world *world, const float min[3], const float max[3],
                         const float direction[3]) {
    region covered;
    for (int i = 0; i < 3; i++) {
        float low = floorf(min[i]), high = ceilf(max[i]), side = (float)world->size.axis[i];
        if (low == high && direction[i] < 0)
            low--;
        else if (low == high)
            high++;
        covered.min.axis[i] = (int)clamp(low, 0, side);
        covered.max.axis[i] = (int)clamp(high, 0, side);
    }
    return covered;
}

bool islet_world_overlaps(const islet_world *world, const float min[3], const float max[3]) {
    cell found;
    return is_box(min, max) &&
           find_solid(world, covered_by(world, min, max, (float[3]){0}), &found);
}

/* ---- Sweeping ---- */

typedef struct sweep {
    const float *min, *max, *direction;
    cell size;      /* of the world */
    region covered; /* at the time that it has come to */
} sweep;

/* When the leading face enters the next layer along an axis; infinity if it never does. */
static double time_to_enter(const sweep *self, int axis) {
    double speed = self->direction[axis];
    int low = self->covered.min.axis[axis], high = self->covered.max.axis[axis];
    if (speed > 0 && high < self->size.axis[axis])
        return (high - (double)self->max[axis]) / speed;
    return speed < 0 && low > 0 ? (low - (double)self->min[axis]) / speed : INFINITY;
}

/* Drops the layers that the trailing face has left by `time`. */
static void leave_layers(sweep *self, int axis, double time) {
    double speed = self->direction[axis];
    int *low = &self->covered.min.axis[axis], *high = &self->covered.max.axis[axis];
    while (speed > 0 && *low < *high && (*low + 1 - (double)self->min[axis]) / speed <= time)
        ++*low;
    while (speed < 0 && *low < *high && (*high - 1 - (double)self->max[axis]) / speed <= time)
        --*high;
}

/* Moves on to `time`, when it enters a layer along this axis. Returns the voxels that it gains. */
static region enter_layer(sweep *self, int axis, double time) {
    for (int i = 0; i < 3; i++)
        leave_layers(self, i, time);
    region slab = self->covered;
    if (self->direction[axis] > 0) {
        slab.min.axis[axis] = slab.max.axis[axis];
        slab.max.axis[axis] = ++self->covered.max.axis[axis];
    } else {
        slab.max.axis[axis] = slab.min.axis[axis];
        slab.min.axis[axis] = --self->covered.min.axis[axis];
    }
    return slab;
}

static int next_axis(const sweep *self) {
    int first = 0;
    for (int axis = 1; axis < 3; axis++)
        if (time_to_enter(self, axis) < time_to_enter(self, first))
            first = axis;
    return first;
}

bool islet_world_sweep(const islet_world *world, const float min[3], const float max[3],
                       const float direction[3], float reach, islet_hit *hit) {
    if (!is_box(min, max) || !glms_vec3_isvalid(vec3_from(direction)) || !(reach >= 0))
        return false;
    sweep self = {min, max, direction, world->size, covered_by(world, min, max, direction)};
    cell at, normal = {0};
    double time = 0;
    for (region slab = self.covered; !find_solid(world, slab, &at);) {
        int axis = next_axis(&self);
        time = time_to_enter(&self, axis);
        if (isinf(time) || time > reach)
            return false;
        slab = enter_layer(&self, axis, time);
        normal = face_normal(2 * axis + (direction[axis] < 0));
    }
    *hit = (islet_hit){{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, (float)fabs(time)};
    return true;
}
