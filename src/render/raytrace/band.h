/* Tracing and shading a band of the picture, one packet high. */
#pragma once

#include "render/cpu/raster.h"
#include "render/raytrace/packet.h"
#include "render/renderer.h"
#include "scene/baked_face.h"

enum { PLAIN_PICTURE = -1 };

typedef struct trace_job {
    const frame_data *view;
    screen camera;
    int sample;      /* which of a photograph's, or PLAIN_PICTURE */
    bool depth_only; /* the canvas's depths get distances, as islet_render_depth() gives them */
} trace_job;

typedef void band_tracer(const trace_job *job, canvas rows);
DECLARE_KERNEL(band_tracer, trace_band);
