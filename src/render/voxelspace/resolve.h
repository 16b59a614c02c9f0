/* From a wedge's marched lines to its pixels. */
#pragma once

#include "render/renderer.h"
#include "render/voxelspace/shadows.h"
#include "render/voxelspace/wedges.h"

typedef struct resolve_job {
    const shot *view;
    const fan_layout *layout;
    const shadow_map *shadows; /* NULL for none */
    int stride;                /* entries from one line to the next */
    canvas rows;               /* the whole picture. With no pixels, its depths get distances */
} resolve_job;

typedef void wedge_resolver(const resolve_job *job, const wedge *part, const entry *lines);
DECLARE_KERNEL(wedge_resolver, resolve_wedge);
