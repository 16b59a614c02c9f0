/* What frames cost: a sample of each, a summary of many, and their graph. The statistics and the
 * benchmark share it. */
#pragma once

#include "render/renderer.h"
#include "ui/form.h"

typedef struct frame_sample {
    float ms; /* the sum of its stages */
    float stage_ms[FRAME_STAGES];
    float gpu_ms;     /* 0 where there is no GPU, or it has no timer */
    int level;        /* of quality, as the governor counts */
    bool is_fallback; /* the governor has put Voxel Space in place of a GPU */
    render_stats drawn;
    uint64_t allocations;
} frame_sample;

/* Fills in the times, and what the renderer last drew. */
frame_sample frame_sample_of(stage_clock lap, const islet_renderer *renderer);

typedef struct stage_description {
    const char *name; /* in files */
    const char *label;
    uint32_t colour;
} stage_description;

extern const stage_description stage_descriptions[FRAME_STAGES];

/* ---- Summaries ---- */

typedef struct percentiles {
    float p50, p95, p99, max, mean;
} percentiles;

/* By nearest rank. Sorts the values. */
percentiles percentiles_of(float *values, int count);

/* Unless it says otherwise, each figure is a mean. All are 0 for no frames. */
typedef struct frame_summary {
    percentiles ms;
    percentiles work_ms; /* without the waiting; or the GPU's time, where that is longer */
    float fps;
    float low_fps; /* the 1% low: the rate over the slowest hundredth of the frames */
    float stage_ms[FRAME_STAGES];
    float gpu_ms;   /* of the frames that were timed */
    int draw_calls; /* the most in any frame */
    double triangles, rays, allocations;
} frame_summary;

/* `scratch` has room for `count`. */
frame_summary frames_summarise(const frame_sample *frames, int count, float *scratch);

typedef struct figure_text {
    char text[96];
} figure_text;

/* A whole number, with commas between its thousands. */
figure_text describe_count(double count);

/* Draw calls and triangles; or for a CPU renderer, which makes no calls, its triangles and rays. */
figure_text describe_drawing(const frame_summary *summary);

/* ---- The graph ---- */

enum { MAX_GRAPH_BARS = 240 };

/* It points into itself, so fill it where it is to stay. */
typedef struct frame_graph {
    graph shown;
    graph_bar bars[MAX_GRAPH_BARS];
} frame_graph;

/* With more frames than bars, a bar is the slowest of its frames. With fewer, the first are empty.
 * The scale fits the highest bar, and also the budget unless that would flatten the bars. */
void frame_graph_fill(frame_graph *self, int bars, const frame_sample *frames, int count,
                      const frame_summary *summary, float budget_ms);
