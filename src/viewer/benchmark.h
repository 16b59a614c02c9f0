/* The benchmark: a fixed camera path, and the measurements of one run along it. */
#pragma once

#include "viewer/document.h"
#include "viewer/frame_times.h"
#include "viewer/settings.h"

enum {
    BENCHMARK_FRAMES = 240,
    BENCHMARK_WARMING = -1, /* the number of a first frame, which uploads and compiles, uncounted */
};

/* Sets the camera and the clocks for frame `number` of `count`: one orbit of the island, then a low
 * pass. Time passes as at 60 fps, from `start_hour`, however long frames really take, so every run
 * draws the same pictures. */
void benchmark_path(const islet_world *world, int number, int count, float start_hour,
                    islet_frame *frame);

/* How a run is drawn. */
typedef struct benchmark_plan {
    islet_frame frame; /* at full quality, and at the hour that the path starts */
    int quality;       /* a level, or QUALITY_AUTO where the governor works */
    int target_fps;
    bool in_window;
} benchmark_plan;

/* Tells one state of a world from another. A hash alone would miss a change of material. */
typedef struct world_fingerprint {
    bool is_known;
    uint64_t hash;
    material_counts materials;
} world_fingerprint;

/* It reads every voxel. */
world_fingerprint fingerprint_of(const islet_world *world);

typedef struct benchmark {
    frame_sample *frames;
    float *scratch;
    int count, wanted; /* `count` is also the number of the frame to draw next */
    /* Set by whoever runs it: */
    benchmark_plan plan;
    world_fingerprint voxels;
    /* Set by benchmark_finish(): */
    frame_summary summary;
    char world[256]; /* its code, or its file's name */
    islet_name name;
    cell world_size;
    int edits; /* the edit lines that it was opened with */
    const char *renderer;
    char device[128], cpu[96];
    int threads;
    char date[24]; /* by ISO 8601, in UTC */
    double generate_ms, mesh_ms, peak_rss_mb;
} benchmark;

bool benchmark_start(benchmark *run, allocator *memory, int frames, islet_error *error);
void benchmark_add(benchmark *run, frame_sample frame);

/* Afterward it needs neither the renderer nor the document. */
void benchmark_finish(benchmark *run, const islet_renderer *renderer, const document *doc);

/* It may be zeroed. */
void benchmark_free(benchmark *run);

/* ---- A finished run, for a person ---- */

const char *benchmark_quality_name(const benchmark *run);

typedef struct report_line {
    const char *label;
    char text[384];
} report_line;

typedef struct report_lines {
    report_line each[11];
    int count;
} report_lines;

/* Beside a graph and its headline figures, the lines of times would only repeat them. */
typedef enum report_detail { REPORT_WITH_TIMES, REPORT_WITHOUT_TIMES } report_detail;

report_lines benchmark_describe(const benchmark *run, report_detail detail);

/* To stdout. */
void benchmark_print(const benchmark *run);

typedef struct benchmark_graph {
    frame_graph frames;
    char last_label[24];
} benchmark_graph;

void benchmark_draw_graph(const benchmark *run, benchmark_graph *out);
