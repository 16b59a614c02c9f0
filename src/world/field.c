/* Sampling a field: its signs at voxel centres, then on each edge where the sign changes the root
 * and the gradient, which are that edge's Hermite data. */
#include "world/field.h"

#include "base/error.h"
#include "base/simd.h"

#include <assert.h>
#include <math.h>

static const float NORMAL_WIDTH = 0.01f, ROOT_TOLERANCE = 0.5f / EDGE_PARTS;

/* A field, and the first thing that it did wrong. */
typedef struct field_sampler {
    const field *source;
    islet_error *error;
    bool failed;
} field_sampler;

typedef struct sample_point {
    float axis[3];
} sample_point;

static float report_not_finite(field_sampler *self, sample_point at, float value) {
    if (!self->failed)
        error_set(self->error, ISLET_ERROR_ARGUMENT, "the field is %s at %g, %g, %g",
                  isnan(value) ? "NaN" : "infinite", at.axis[0], at.axis[1], at.axis[2]);
    self->failed = true;
    return 0;
}

ALWAYS_INLINE float sample(field_sampler *self, const sample_point *at) {
    float value = self->source->at(self->source->context, at->axis);
    return isfinite(value) ? value : report_not_finite(self, *at, value);
}

static sample_point centre_of(cell at) {
    return (sample_point){{(float)at.x + 0.5f, (float)at.y + 0.5f, (float)at.z + 0.5f}};
}

static sample_point moved(sample_point from, int axis, float distance) {
    static const sample_point steps[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    const float *step = steps[axis].axis;
    return (sample_point){{from.axis[0] + step[0] * distance, from.axis[1] + step[1] * distance,
                           from.axis[2] + step[2] * distance}};
}

/* ---- Signs ---- */

uint64_t bits_above_zero(const float *values, int count) {
    assert(count <= 64);
    uint64_t bits = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        bits |= (uint64_t)lane_bits(load_floats(values + i) > 0) << i;
    for (; i < count; i++)
        bits |= (uint64_t)(values[i] > 0) << i;
    return bits;
}

static uint64_t sample_row(field_sampler *self, cell first, int count) {
    if (self->source->row)
        return self->source->row(self->source->context, first, count);
    float values[CHUNK_SIDE + 1];
    for (int i = 0; i < count; i++) {
        sample_point centre = centre_of(cell_add(first, CELL(i, 0, 0)));
        values[i] = sample(self, &centre);
    }
    return bits_above_zero(values, count);
}

bool field_signs(const field *source, region box, sign_grid *out, islet_error *error) {
    out->origin = chunk_region(chunk_holding(box.min)).min;
    assert(region_sides(box).x <= CHUNK_SIDE + 1);
    out->box = box;
    out->coverage = source->coverage ? source->coverage(source->context, box) : COVERAGE_PARTIAL;
    if (out->coverage != COVERAGE_PARTIAL)
        return true;
    field_sampler sampler = {source, error, false};
    int count = box.max.x - box.min.x;
    uint64_t any = 0, all = (1ull << count) - 1, full = all;
    for (cell at = box.min; at.y < box.max.y && !sampler.failed; at.y++)
        for (at.z = box.min.z; at.z < box.max.z; at.z++) {
            uint64_t bits = sample_row(&sampler, at, count);
            out->rows[at.y - out->origin.y][at.z - out->origin.z] = bits << (at.x - out->origin.x);
            any |= bits;
            all &= bits;
        }
    out->coverage = !any ? COVERAGE_NONE : all == full ? COVERAGE_FULL : COVERAGE_PARTIAL;
    return !sampler.failed;
}

/* ---- Crossings ---- */

/* A part of an edge that has a root in it. */
typedef struct bracket {
    float low, high, low_value, high_value;
} bracket;

static float secant_root(bracket span) {
    float share = span.low_value / (span.low_value - span.high_value);
    return mix(span.low, span.high, isfinite(share) ? clamp(share, 0, 1) : 0.5f);
}

/* False position, which is quick on a smooth field, in turn with bisection, which is sure on any.
 * It ends early once the value is so small beside the ends' that the root is within tolerance. */
static float refine_root(field_sampler *self, sample_point start, int axis, bracket span,
                         float along, float value) {
    bool starts_inside = span.low_value > span.high_value;
    float smallest = min_float(fabsf(span.low_value), fabsf(span.high_value));
    for (int step = 1; fabsf(value) > smallest * ROOT_TOLERANCE; step++) {
        if ((value > 0) == starts_inside) {
            span.low = along;
            span.low_value = value;
        } else {
            span.high = along;
            span.high_value = value;
        }
        if (span.high - span.low <= ROOT_TOLERANCE)
            return secant_root(span);
        along = step % 3 < 2 ? secant_root(span) : (span.low + span.high) / 2;
        sample_point next = moved(start, axis, along);
        value = sample(self, &next);
    }
    return along;
}

/* Edges are worked on a batch at a time, each stage for all of them before the next. The samples of
 * a stage do not wait for each other, so the processor overlaps them. */
enum { BATCH = 64 };

typedef struct edge_batch {
    crossing *edges;
    int count;
    sample_point starts[BATCH];
    sample_point points[BATCH * 6]; /* what a stage asks for */
    float values[BATCH * 6];
    bracket spans[BATCH];
    float roots[BATCH];
} edge_batch;

static void sample_points(field_sampler *self, edge_batch *work, int each) {
    for (int i = 0; i < each * work->count; i++)
        work->values[i] = sample(self, &work->points[i]);
}

static void bracket_edges(field_sampler *self, edge_batch *work, cell origin) {
    for (int n = 0; n < work->count; n++) {
        work->starts[n] = centre_of(cell_add(origin, crossing_cell(work->edges[n])));
        work->points[2 * n] = work->starts[n];
        work->points[2 * n + 1] = moved(work->starts[n], crossing_axis(work->edges[n]), 1);
    }
    sample_points(self, work, 2);
    for (int n = 0; n < work->count; n++) {
        work->spans[n] = (bracket){0, 1, work->values[2 * n], work->values[2 * n + 1]};
        work->roots[n] = secant_root(work->spans[n]);
        work->edges[n].linear = crossing_parts(work->roots[n]);
    }
}

static void find_roots(field_sampler *self, edge_batch *work) {
    for (int n = 0; n < work->count; n++)
        work->points[n] = moved(work->starts[n], crossing_axis(work->edges[n]), work->roots[n]);
    sample_points(self, work, 1);
    for (int n = 0; n < work->count; n++) {
        work->roots[n] = refine_root(self, work->starts[n], crossing_axis(work->edges[n]),
                                     work->spans[n], work->roots[n], work->values[n]);
        work->edges[n].exact = crossing_parts(work->roots[n]);
    }
}

/* Far from the origin a float cannot step by exactly the width, so divide by the step it took. */
ALWAYS_INLINE floats negative_gradient(const edge_batch *work, int first, int axis) {
    floats fall, step;
    for (int lane = 0; lane < LANES; lane++) {
        int before = 6 * min_int(first + lane, work->count - 1) + 2 * axis;
        fall[lane] = work->values[before] - work->values[before + 1];
        step[lane] = work->points[before + 1].axis[axis] - work->points[before].axis[axis];
    }
    return fall / step;
}

/* The largest part is brought to 1 first, so that no square overflows. With no slope to be had, the
 * normal is the face's. */
static void pack_normals(edge_batch *work, int first) {
    floats parts[3] = {negative_gradient(work, first, 0), negative_gradient(work, first, 1),
                       negative_gradient(work, first, 2)};
    floats inverse = 1 / vmax(vabs(parts[0]), vmax(vabs(parts[1]), vabs(parts[2]))), squared = {0};
    for (int i = 0; i < 3; i++) {
        parts[i] *= inverse;
        squared += parts[i] * parts[i];
    }
    ints usable = (squared > 0.5f) & (squared < 4), packed[3];
    floats scale = (float)NORMAL_UNIT / vsqrt(squared);
    for (int i = 0; i < 3; i++)
        packed[i] = to_ints(vselect(usable, parts[i] * scale + 128.5f, splat(0))) - 128;
    for (int lane = 0; lane < min_int(LANES, work->count - first); lane++) {
        crossing *edge = &work->edges[first + lane];
        for (int i = 0; i < 3; i++)
            edge->normal[i] = (int8_t)packed[i][lane];
        if (!usable[lane])
            memcpy(edge->normal, crossing_at_face(edge->way).normal, sizeof edge->normal);
    }
}

static void find_normals(field_sampler *self, edge_batch *work) {
    for (int n = 0; n < work->count; n++) {
        sample_point root = moved(work->starts[n], crossing_axis(work->edges[n]), work->roots[n]);
#pragma GCC unroll 6
        for (int face = 0; face < FACE_COUNT; face++)
            work->points[6 * n + face] =
                moved(root, face / 2, NORMAL_WIDTH * (face % 2 ? 0.5f : -0.5f));
    }
    sample_points(self, work, 6);
    for (int n = 0; n < work->count; n += LANES)
        pack_normals(work, n);
}

static void list_edges(const sign_grid *sampled, cell at, crossing_list *found) {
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
                    (crossing){.place = crossing_place(CELL(x, y, z)),
                               .way = (uint8_t)(2 * axis + (int)(row >> x & 1))};
}

bool field_crossings(const field *source, const sign_grid *sampled, crossing_list *found,
                     islet_error *error) {
    field_sampler sampler = {source, error, false};
    region own = region_overlap(sampled->box, chunk_region(chunk_holding(sampled->origin)));
    found->count = 0;
    for (cell at = own.min; sampled->coverage == COVERAGE_PARTIAL && at.y < own.max.y; at.y++)
        for (at.z = own.min.z; at.z < own.max.z; at.z++)
            list_edges(sampled, at, found);
    if (source->cross) {
        for (crossing *edge = found->items; edge < found->items + found->count; edge++)
            source->cross(source->context, cell_add(sampled->origin, crossing_cell(*edge)), edge);
        return true;
    }
    edge_batch work;
    for (int first = 0; first < (int)found->count && !sampler.failed; first += BATCH) {
        work.edges = found->items + first;
        work.count = min_int((int)found->count - first, BATCH);
        bracket_edges(&sampler, &work, sampled->origin);
        find_roots(&sampler, &work);
        find_normals(&sampler, &work);
    }
    return !sampler.failed;
}

static bool crossings_within(const field *source, region extent, cell position,
                             crossing_list *found, islet_error *error) {
    region box = chunk_region(position);
    box.max = cell_add(box.max, CELL(1, 1, 1));
    sign_grid sampled;
    return field_signs(source, region_overlap(box, extent), &sampled, error) &&
           field_crossings(source, &sampled, found, error);
}

bool field_chunk_crossings(const field *source, const islet_world *world, cell position,
                           crossing_list *found, islet_error *error) {
    return crossings_within(source, world_region(world), position, found, error);
}

bool field_extract_chunk(const field *source, region part, islet_world *world, cell position,
                         crossing_list *scratch, islet_error *error) {
    cell own = cell_sub(position, chunk_holding(part.min));
    return crossings_within(source, (region){.max = region_sides(part)}, own, scratch, error) &&
           (chunk_set_surface(&world->chunks[world_chunk_index(world, position)],
                              &world->engine->memory, scratch) ||
            fail_memory(error, "the smooth surface"));
}
