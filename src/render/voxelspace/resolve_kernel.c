#include "render/voxelspace/resolve.h"

#include "base/simd.h"

#include <assert.h>

static void resolve_row(const resolve_job *job, const wedge *part, const entry *lines, int y,
                        int left, int right) {
    const fan_layout *layout = job->layout;
    float down = (float)(y - layout->centre[1]), centre = (float)layout->centre[0],
          from = (float)part->from;
    float lines_per_slope = (float)(part->line_count / (part->to - part->from)),
          last_line = (float)part->line_count - 1;
    int major = part->major, stride = job->stride, sign = part->reversed ? -1 : 1;
    size_t start = (size_t)y * (size_t)layout->size[0];
    uint32_t *low = job->low + start, *high = job->high + start;
    const entry *rays =
        lines + (part->reversed ? layout->size[major] - 1 : 0) + (major ? sign * y : 0);
    assert(0 <= left && right <= layout->size[0] && right <= ISLET_MAX_RESOLUTION);
    int indices[ISLET_MAX_RESOLUTION + LANES];
    for (int x = left; x < right; x += LANES) {
        floats across = to_floats(lane_numbers() + x) - centre;
        floats slope = major ? across * (1 / fabsf(down)) : down / vabs(across);
        ints index = to_ints(vclamp((slope - from) * lines_per_slope, 0, last_line)) * stride;
        store_words(indices + x - left,
                    (words)(major ? index : index + sign * (lane_numbers() + x)));
        /* Rows this short defeat the processor's own prefetching. */
        __builtin_prefetch(low + x + 6 * layout->size[0], 1);
        __builtin_prefetch(high + x + 6 * layout->size[0], 1);
    }
#pragma GCC unroll 4
    for (int x = left; x < right; x++) {
        entry found = rays[indices[x - left]];
        low[x] = (uint32_t)found;
        high[x] = (uint32_t)(found >> 32);
    }
}

void KERNEL(resolve_wedge)(const resolve_job *job, const wedge *part, const entry *lines) {
    for (int y = 0; y < job->layout->size[1]; y++) {
        int left, right;
        wedge_row(job->layout, part, y, &left, &right);
        if (left < right)
            resolve_row(job, part, lines, y, left, right);
    }
}
