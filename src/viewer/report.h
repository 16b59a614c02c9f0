/* The measurements of a benchmark run. */
#pragma once

#include "render/renderer.h"
#include "viewer/build.h"

#include <stdio.h>

typedef struct spread {
    float p50, p95, p99, max, mean;
} spread;

/* By nearest rank. Sorts the values. */
spread spread_of(float *values, int count);

typedef struct report {
    float *times; /* in milliseconds */
    int count, wanted;
    int draw_calls;     /* the most in any frame */
    uint64_t triangles; /* in all frames */
    uint64_t allocations;
    /* Set by report_finish(): */
    spread frame_ms;
    const char *renderer, *device;
    int width, height;
    double generate_ms, mesh_ms, peak_rss_mb;
} report;

bool report_start(report *run, allocator *memory, int frames, islet_error *error);
void report_add(report *run, double seconds, render_stats stats, uint64_t allocations);

/* Borrows the renderer's names. */
void report_finish(report *run, const islet_renderer *renderer, const build *source);
void report_free(report *run);

/* Lines for a person. */
typedef struct report_text {
    char text[640];
} report_text;

report_text report_describe(const report *run);
