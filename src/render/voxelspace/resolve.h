/* From marched lines to pixels. Each pixel takes the hit of the nearest line, and is then shaded
 * along its own ray, so only the edges of faces are resampled. */
#pragma once

#include "render/renderer.h"
#include "render/voxelspace/shadows.h"
#include "render/voxelspace/wedges.h"

typedef struct resolve_pass {
    const frame_data *current;
    const wedge_layout *layout;
    const shadow_map *shadows; /* NULL for none */
    const wrap_area *area;     /* NULL unless the world is tiled */
    int stride;                /* hits from one line to the next */
    /* The two words of each pixel's packed hit, until shading replaces them. */
    uint32_t *low, *high;
} resolve_pass;

typedef void resolve_wedge_function(const resolve_pass *pass, const wedge *slice,
                                    const packed_hit *lines);
DECLARE_KERNEL(resolve_wedge_function, resolve_wedge);

/* shade_row leaves colours in `low`, depths in `high`; distance_row, distances in `low`. */
typedef void finish_row_function(const resolve_pass *pass, int y);
DECLARE_KERNEL(finish_row_function, shade_row);
DECLARE_KERNEL(finish_row_function, distance_row);
