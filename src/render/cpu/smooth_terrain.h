/* A smooth surface on the CPU: hands the rasteriser the nodes that the camera sees, or those that
 * cast some pages of shadow. */
#pragma once

#include "render/cpu/rasteriser.h"
#include "render/cpu/shadow_map.h"
#include "scene/lod_selection.h"

typedef struct smooth_terrain {
    rasteriser raster;
    lod_selection selection;
    uint64_t cache_id; /* that the selection is for */
} smooth_terrain;

void smooth_terrain_free(smooth_terrain *self);

/* A frame calls these three in order, and the second any number of times. They fail only for want
 * of memory. After the last, `raster` is ready to draw bands. */
bool smooth_terrain_select(smooth_terrain *self, const frame_data *current, double patience);
bool smooth_terrain_cast(smooth_terrain *self, const islet_scene *scene, const shadow_page *pages,
                         int count);
/* What lies wholly below `floor` is left out. */
bool smooth_terrain_bin(smooth_terrain *self, const islet_scene *scene, const raster_camera *camera,
                        float floor);
