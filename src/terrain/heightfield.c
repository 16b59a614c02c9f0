/* Samples a heightfield bilinearly, and answers for whole rows and boxes from the heights alone. */
#include "terrain/heightfield.h"

#include <limits.h>

static const float *row_of(const heightfield *map, int z) {
    return heightfield_row(map, clamp_int(z, 0, map->depth - 1));
}

static int voxels_in(float height) {
    return (int)(height + 0.5f);
}

/* A height right at a voxel's centre includes that voxel, so the field must be above 0 there. */
static float past_centre(float height) {
    return max_float(height, (float)voxels_in(height) - 0.499f);
}

static float height_along(const float *row, lerp_index x) {
    return mix(past_centre(row[x.before]), past_centre(row[x.after]), x.share);
}

static float ground_at(const void *context, const float point[3]) {
    const heightfield *map = context;
    lerp_index x = lerp_index_at(point[0], map->width), z = lerp_index_at(point[2], map->depth);
    float north = height_along(row_of(map, z.before), x);
    float south = height_along(row_of(map, z.after), x);
    return mix(north, south, z.share) - point[1];
}

static uint64_t ground_row(const void *context, cell first, int count) {
    const heightfield *map = context;
    const float *row = row_of(map, first.z);
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= (uint64_t)(first.y < voxels_in(row[clamp_int(first.x + i, 0, map->width - 1)]))
                << i;
    return bits;
}

static coverage ground_coverage(const void *context, region voxels) {
    const heightfield *map = context;
    int west = clamp_int(voxels.min.x, 0, map->width - 1);
    int east = clamp_int(voxels.max.x - 1, 0, map->width - 1);
    int lowest = INT_MAX, highest = INT_MIN;
    for (int z = voxels.min.z; z < voxels.max.z; z++) {
        const float *row = row_of(map, z);
        for (int x = west; x <= east; x++) {
            lowest = min_int(lowest, voxels_in(row[x]));
            highest = max_int(highest, voxels_in(row[x]));
        }
    }
    return coverage_between(voxels, lowest, highest);
}

field heightfield_as_field(const heightfield *map) {
    return (field){map, ground_at, ground_row, ground_coverage, NULL};
}
