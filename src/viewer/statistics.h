/* The statistics overlay: what the last frames cost. */
#pragma once

#include "ui/form.h"
#include "viewer/display.h"
#include "viewer/viewer.h"

enum { STATISTICS_FRAMES = 120 };

typedef struct statistics {
    frame_cost cost; /* of the last frame that was drawn */
    graph_bar bars[STATISTICS_FRAMES];
    graph graph;
} statistics;

/* After each frame that was drawn straight after another. `interval` is in seconds. */
void statistics_record(viewer *app, double interval);

/* Call last in each frame, drawn or not, with the allocations that it made. */
void statistics_end_frame(viewer *app, uint64_t allocations);

void statistics_forget_world(statistics *self);
void statistics_free(statistics *self);
