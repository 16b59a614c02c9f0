/* The benchmark: a fixed camera path, and the measurements of one run along it. */
#pragma once

#include "render/renderer.h"
#include "viewer/document.h"

enum { BENCHMARK_FRAMES = 240 };

/* Sets the camera and the clocks for frame `number` of `count`: one orbit of the island, then a low
 * pass. Time passes as at 60 fps, from `start_hour`, however long frames really take, so every run
 * draws the same pictures. */
void benchmark_path(const islet_world *world, int number, int count, float start_hour,
                    islet_frame *frame);

typedef struct percentiles {
    float p50, p95, p99, max, mean;
} percentiles;

/* By nearest rank. Sorts the values. */
percentiles percentiles_of(float *values, int count);

typedef struct benchmark {
    float *times; /* in milliseconds */
    int count, wanted;
    int draw_calls;     /* the most in any frame */
    uint64_t triangles; /* in all frames */
    uint64_t allocations;
    /* Set by benchmark_finish(): */
    percentiles frame_ms;
    const char *renderer, *device;
    int width, height;
    double generate_ms, mesh_ms, peak_rss_mb;
} benchmark;

bool benchmark_start(benchmark *run, allocator *memory, int frames, islet_error *error);
void benchmark_add(benchmark *run, double seconds, render_stats stats, uint64_t allocations);

/* Borrows the renderer's names. */
void benchmark_finish(benchmark *run, const islet_renderer *renderer, const document *doc);
void benchmark_free(benchmark *run);

/* Lines for a person. */
typedef struct benchmark_report {
    char text[640];
} benchmark_report;

benchmark_report benchmark_describe(const benchmark *run);
