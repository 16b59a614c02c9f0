/* A field given as one sample for each voxel. It is straight between them, so a crossing needs no
 * search, and its central differences come from the samples on either side. */
#include "base/error.h"
#include "base/simd.h"
#include "edit/edit.h"

#include <math.h>

typedef struct sample_grid {
    const float *values;
    cell size;
    ptrdiff_t strides[3];
    const float **bad; /* a row with a value that is not finite, once one is met */
} sample_grid;

static const float *sample_at(const sample_grid *grid, cell at) {
    return grid->values + at.x + at.y * grid->strides[1] + at.z * grid->strides[2];
}

static bool all_finite(const float *values, int count) {
    floats poison = {0}; /* infinity or NaN times 0 is NaN */
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        poison += load_floats(values + i) * 0;
    for (; i < count; i++)
        poison += values[i] * 0;
    return all_lanes(poison == 0);
}

/* A chunk's rows lie too far apart for the hardware prefetcher, so prefetch the next layer's. */
static uint64_t sampled_row(const void *context, cell first, int count) {
    const sample_grid *grid = context;
    const float *row = sample_at(grid, first);
    for (int x = 0; first.y + 1 < grid->size.y && x < count; x += 16)
        __builtin_prefetch(row + grid->strides[1] + x);
    if (!*grid->bad && !all_finite(row, count))
        *grid->bad = row;
    return *grid->bad ? 0 : bits_above_zero(row, count);
}

static void sampled_crossing(const void *context, cell at, crossing *edge) {
    const sample_grid *grid = context;
    int axis = crossing_axis(*edge);
    const float *first = sample_at(grid, at), *second = first + grid->strides[axis];
    float along = first[0] / (first[0] - second[0]), outward[3];
    for (int i = 0; i < 3; i++) {
        ptrdiff_t back = at.axis[i] > 0 ? grid->strides[i] : 0;
        ptrdiff_t on = at.axis[i] + 1 < grid->size.axis[i] ? grid->strides[i] : 0;
        outward[i] = i == axis ? first[0] - second[0]
                               : mix(first[-back] - first[on], second[-back] - second[on], along) /
                                     (back && on ? 2.0f : 1.0f);
    }
    edge->exact = edge->linear = crossing_parts(along);
    float largest = max_float(fabsf(outward[0]), max_float(fabsf(outward[1]), fabsf(outward[2])));
    if (largest > 1e-18f && isfinite(outward[0] + outward[1] + outward[2]) && largest < 1e18f)
        pack_normal(outward, edge->normal);
    else
        memcpy(edge->normal, crossing_at_face(edge->way).normal, sizeof edge->normal);
}

bool islet_world_edit_samples(islet_world *world, islet_edit_mode mode, const float *samples,
                              uint32_t colour, islet_error *error) {
    if (!samples)
        return fail(error, ISLET_ERROR_ARGUMENT, "the array of samples is NULL");
    cell size = world->size;
    const float *bad = NULL;
    sample_grid grid = {samples, size, {1, (ptrdiff_t)size.x * size.z, size.x}, &bad};
    field source = {.context = &grid, .row = sampled_row, .cross = sampled_crossing};
    if (!stamp_field(world, mode, &source, world_region(world), plain_colour(colour), error))
        return false;
    while (bad && isfinite(*bad))
        bad++;
    return !bad || fail(error, ISLET_ERROR_ARGUMENT, "sample %td is %s", bad - samples,
                        isnan(*bad) ? "NaN" : "infinite");
}
