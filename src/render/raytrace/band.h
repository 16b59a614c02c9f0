/* The ray tracer's kernel, which traces and shades a band of the picture one packet high. */
#pragma once

#include "render/cpu/raster.h"
#include "render/raytrace/packet.h"
#include "render/renderer.h"

typedef struct trace_pass {
    const frame_data *current;
    raster_camera camera;
    bool depth_only; /* the band's depths get distances, as islet_render_depth() gives them */
} trace_pass;

typedef void trace_band_function(const trace_pass *pass, pixel_band rows);
DECLARE_KERNEL(trace_band_function, trace_band);
