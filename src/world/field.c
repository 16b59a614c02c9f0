#include "world/field.h"

#include "base/error.h"
#include "base/simd.h"

#include <math.h>

static const float NORMAL_WIDTH = 0.01f, ROOT_TOLERANCE = 0.5f / EDGE_PARTS;

enum { MOST_ROOT_STEPS = 24 };

/* A field, and the first thing that it did wrong. */
typedef struct probe {
    const field *source;
    islet_error *error;
    bool failed;
} probe;

typedef struct point {
    float axis[3];
} point;

static float sample(probe *self, point at) {
    float value = self->source->at(self->source->context, at.axis);
    if (isfinite(value))
        return value;
    if (!self->failed)
        error_set(self->error, ISLET_ERROR_ARGUMENT, "the field is %s at %g, %g, %g",
                  isnan(value) ? "NaN" : "infinite", at.axis[0], at.axis[1], at.axis[2]);
    self->failed = true;
    return 0;
}

static point centre_of(cell at) {
    return (point){{(float)at.x + 0.5f, (float)at.y + 0.5f, (float)at.z + 0.5f}};
}

static point moved(point from, int axis, float distance) {
    from.axis[axis] += distance;
    return from;
}

/* ---- Signs ---- */

uint64_t bits_above_zero(const float *values, int count) {
    uint64_t bits = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        bits |= (uint64_t)lane_bits(load_floats(values + i) > 0) << i;
    for (; i < count; i++)
        bits |= (uint64_t)(values[i] > 0) << i;
    return bits;
}

static uint64_t sample_row(probe *self, cell first, int count) {
    if (self->source->row)
        return self->source->row(self->source->context, first, count);
    float values[CHUNK_SIDE + 1];
    for (int i = 0; i < count; i++)
        values[i] = sample(self, centre_of(cell_add(first, CELL(i, 0, 0))));
    return bits_above_zero(values, count);
}

bool field_signs(const field *source, region box, signs *out, islet_error *error) {
    out->origin = chunk_region(chunk_holding(box.min)).min;
    out->box = box;
    out->cover = source->cover ? source->cover(source->context, box) : COVERS_PART;
    if (out->cover != COVERS_PART)
        return true;
    probe sampler = {source, error, false};
    int count = box.max.x - box.min.x;
    uint64_t any = 0, all = (1ull << count) - 1, full = all;
    for (cell at = box.min; at.y < box.max.y && !sampler.failed; at.y++)
        for (at.z = box.min.z; at.z < box.max.z; at.z++) {
            uint64_t bits = sample_row(&sampler, at, count);
            out->rows[at.y - out->origin.y][at.z - out->origin.z] = bits << (at.x - out->origin.x);
            any |= bits;
            all &= bits;
        }
    out->cover = !any ? COVERS_NONE : all == full ? COVERS_ALL : COVERS_PART;
    return !sampler.failed;
}

/* ---- Crossings ---- */

/* A stretch of an edge with the surface in it. */
typedef struct bracket {
    float low, high, low_value, high_value;
} bracket;

static float straight_zero(bracket span) {
    float share = span.low_value / (span.low_value - span.high_value);
    return mix(span.low, span.high, isfinite(share) ? clamp(share, 0, 1) : 0.5f);
}

/* False position, which is quick on a smooth field, in turn with halving, which is sure on any. It
 * ends early where the field, were it straight to the farther end, would be zero within tolerance.
 */
static float find_root(probe *self, point start, int axis, bracket span) {
    bool starts_inside = span.low_value > span.high_value;
    float smallest = min_float(fabsf(span.low_value), fabsf(span.high_value));
    for (int step = 0; step < MOST_ROOT_STEPS && span.high - span.low > ROOT_TOLERANCE; step++) {
        float along = step % 3 < 2 ? straight_zero(span) : (span.low + span.high) / 2;
        float value = sample(self, moved(start, axis, along));
        if (fabsf(value) < smallest * ROOT_TOLERANCE)
            return along;
        if ((value > 0) == starts_inside)
            span.low = along, span.low_value = value;
        else
            span.high = along, span.high_value = value;
    }
    return straight_zero(span);
}

/* Far from the origin a float cannot step by exactly the width, so divide by the step it took. */
static float slope_along(probe *self, point at, int axis) {
    point before = moved(at, axis, -NORMAL_WIDTH / 2), after = moved(at, axis, NORMAL_WIDTH / 2);
    return (sample(self, after) - sample(self, before)) / (after.axis[axis] - before.axis[axis]);
}

static uint8_t in_parts(float along) {
    return (uint8_t)clamp(along * EDGE_PARTS + 0.5f, 1, EDGE_PARTS - 1);
}

static crossing cross_edge(probe *self, cell at, int axis, bool starts_solid) {
    point start = centre_of(at);
    bracket span = {0, 1, sample(self, start), sample(self, moved(start, axis, 1))};
    float root = find_root(self, start, axis, span), outward[3];
    for (int i = 0; i < 3; i++)
        outward[i] = -slope_along(self, moved(start, axis, root), i);
    crossing cut = {crossing_place(at),
                    (uint8_t)(2 * axis + starts_solid),
                    in_parts(root),
                    in_parts(straight_zero(span)),
                    {0}};
    if (!pack_normal(outward, cut.normal))
        cut.normal[axis] = starts_solid ? NORMAL_UNIT : -NORMAL_UNIT;
    return cut;
}

static void cross_row(probe *self, const signs *sampled, cell at, crossing_list *found) {
    region box = sampled->box;
    int y = at.y - sampled->origin.y, z = at.z - sampled->origin.z;
    uint64_t row = sampled->rows[y][z], within = (1ull << (box.max.x - sampled->origin.x)) - 1;
    within &= UINT64_MAX << (box.min.x - sampled->origin.x);
    uint32_t changes[3] = {(uint32_t)((row ^ row >> 1) & within & within >> 1),
                           at.y + 1 < box.max.y ? (uint32_t)(row ^ sampled->rows[y + 1][z]) : 0,
                           at.z + 1 < box.max.z ? (uint32_t)(row ^ sampled->rows[y][z + 1]) : 0};
    FOR_EACH_BIT (x, changes[0] | changes[1] | changes[2])
        for (int axis = 0; axis < 3; axis++)
            if (changes[axis] >> x & 1)
                found->items[found->count++] =
                    cross_edge(self, CELL(sampled->origin.x + x, at.y, at.z), axis, row >> x & 1);
}

bool field_crossings(const field *source, const signs *sampled, crossing_list *found,
                     islet_error *error) {
    probe sampler = {source, error, false};
    region own = region_overlap(sampled->box, chunk_region(chunk_holding(sampled->origin)));
    found->count = 0;
    for (cell at = own.min; sampled->cover == COVERS_PART && at.y < own.max.y; at.y++)
        for (at.z = own.min.z; at.z < own.max.z; at.z++)
            cross_row(&sampler, sampled, at, found);
    return !sampler.failed;
}

bool field_trace_chunk(const field *source, islet_world *world, cell position,
                       crossing_list *scratch, islet_error *error) {
    region box = chunk_region(position);
    box.max = cell_add(box.max, CELL(1, 1, 1));
    signs sampled;
    return field_signs(source, region_overlap(box, world_region(world)), &sampled, error) &&
           field_crossings(source, &sampled, scratch, error) &&
           (chunk_set_surface(&world->parts[world_chunk_index(world, position)],
                              &world->engine->memory, scratch) ||
            fail_memory(error, "the smooth surface"));
}
