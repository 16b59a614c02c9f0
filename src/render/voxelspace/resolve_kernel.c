/* Nearest-neighbour resampling from a wedge's lines to the picture's rows: a pixel's slope from the
 * vanishing point gives its line, and its row or column gives the ray. */
#include "render/voxelspace/resolve.h"

#include "base/simd.h"

#include <assert.h>

static void resolve_row(const resolve_pass *pass, const wedge *slice, const packed_hit *lines,
                        int y, int left, int right) {
    const wedge_layout *layout = pass->layout;
    float down = (float)(y - layout->centre[1]), centre = (float)layout->centre[0],
          from = (float)slice->from;
    float lines_per_slope = (float)(slice->line_count / (slice->to - slice->from)),
          last_line = (float)slice->line_count - 1;
    int major = slice->major, stride = pass->stride, sign = slice->reversed ? -1 : 1;
    size_t start = (size_t)y * (size_t)layout->size[0];
    uint32_t *low = pass->low + start, *high = pass->high + start;
    const packed_hit *rays =
        lines + (slice->reversed ? layout->size[major] - 1 : 0) + (major ? sign * y : 0);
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
        packed_hit found = rays[indices[x - left]];
        low[x] = (uint32_t)found;
        high[x] = (uint32_t)(found >> 32);
    }
}

void KERNEL(resolve_wedge)(const resolve_pass *pass, const wedge *slice, const packed_hit *lines) {
    for (int y = 0; y < pass->layout->size[1]; y++) {
        int left, right;
        wedge_row(pass->layout, slice, y, &left, &right);
        if (left < right)
            resolve_row(pass, slice, lines, y, left, right);
    }
}
