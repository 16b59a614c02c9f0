/* Shading: from a visibility buffer to pixels, with shadows, fog, the sea and the sky. */
#pragma once

#include "render/cpu/effect_tiles.h"
#include "render/cpu/shadow_map.h"

typedef struct shade_pass {
    const frame_data *current;
    raster_camera camera;
    const shadow_map *shadows; /* NULL for none */
    bool is_smooth;            /* the normals are a smooth surface's, and not those of faces */
    bool is_mirror;            /* this is the picture for `mirror`, and has only terrain */
    sea_mirror mirror;
    const effect_tiles *tiles;
    unsigned soft_effects; /* TILE_LAMPS and TILE_LAND_CLOUDS, if the pass has any of each */
} shade_pass;

/* `pixels` is the band's first row. */
typedef void shade_band_function(const shade_pass *pass, const visibility_band *band,
                                 uint32_t *pixels);
DECLARE_KERNEL(shade_band_function, shade_band);

/* As islet_render_depth() gives them. */
typedef void band_distances_function(const raster_camera *camera, const visibility_band *band,
                                     float *distances);
DECLARE_KERNEL(band_distances_function, band_distances);
