/* The statistics overlay: what the last frames cost. It also keeps the last benchmark's report. */
#pragma once

#include "viewer/benchmark.h"
#include "viewer/display.h"
#include "viewer/viewer.h"

enum { STATISTICS_FRAMES = 120 };

/* A count of a world's voxels that is under way. */
typedef struct voxel_tally {
    uint64_t revision, voxels;
    int chunks;
} voxel_tally;

/* What the report's panel shows. `run.count` is 0 until a benchmark has finished. */
typedef struct shown_report {
    benchmark run;
    benchmark_graph graph;
    report_lines lines;
    char remark[PATH_BYTES + 16]; /* where it was saved, or why it was not */
} shown_report;

typedef struct statistics {
    frame_cost cost;                        /* of the last frame that was drawn */
    frame_sample frames[STATISTICS_FRAMES]; /* oldest first */
    int count;
    int drawn; /* the viewer's count of drawn frames, as of the last frame */
    bool last_was_drawn;
    frame_graph graph;

    /* These change only a few times a second, so that they can be read. */
    frame_summary summary;
    double rss_mb, peak_rss_mb;
    double next_summary; /* when */

    voxel_tally tally;
    uint64_t solid_voxels; /* by the last tally that was finished */

    bool was_on_show; /* before the benchmark that is running */
    shown_report report;
} statistics;

/* Call last in each frame, drawn or not, with the allocations that it made. */
void statistics_end_frame(viewer *app, uint64_t allocations);

/* Adds the overlay's widgets. */
void statistics_list(const viewer *app, form *shown);

void statistics_forget_world(statistics *self);
void statistics_free(statistics *self);
