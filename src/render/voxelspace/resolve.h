/* From marched lines to pixels. Each pixel takes the entry of the nearest line, and is then shaded
 * along its own ray, so only the edges of faces are resampled. */
#pragma once

#include "render/renderer.h"
#include "render/voxelspace/shadows.h"
#include "render/voxelspace/wedges.h"

typedef struct resolve_job {
    const frame_data *view;
    const fan_layout *layout;
    const shadow_map *shadows; /* NULL for none */
    const tile_window *window; /* NULL unless the world is tiled */
    int stride;                /* entries from one line to the next */
    /* The two words of each pixel's entry. Shading then replaces `low` with its result. */
    uint32_t *low, *high;
} resolve_job;

typedef void wedge_resolver(const resolve_job *job, const wedge *part, const entry *lines);
DECLARE_KERNEL(wedge_resolver, resolve_wedge);

/* Leaves colours in `low` and depths in `high`, or else distances in `low`. */
typedef void row_finisher(const resolve_job *job, int y);
DECLARE_KERNEL(row_finisher, shade_row);
DECLARE_KERNEL(row_finisher, measure_row);
