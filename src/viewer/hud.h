/* The head-up display: all that the viewer writes over its picture. */
#pragma once

#include "viewer/display.h"
#include "viewer/input.h"
#include "viewer/viewer.h"

/* What fills the middle of the window. A message goes when a key is pressed. */
typedef enum hud_panel { PANEL_NONE, PANEL_HELP, PANEL_MESSAGE } hud_panel;

typedef struct hud {
    overlay *overlay;
    hud_panel panel;
    char message[1024];
    char notice[UI_LINE_BYTES]; /* a line at the foot of the window */
    double notice_until;
    /* For the statistics: */
    frame_cost cost;
    float work_ms[UI_GRAPH_BARS], interval_ms[UI_GRAPH_BARS]; /* of the last frames, as rings */
    unsigned frames_recorded;
    uint64_t solid_voxels;
    struct {
        uint64_t revision; /* of the world that is being counted; 0 to start again */
        int chunks;        /* done */
        uint64_t voxels;   /* in those */
    } tally;
} hud;

void hud_record_frame(hud *self, double work_seconds, double interval_seconds);

/* Fills the overlay afresh. */
void hud_lay_out(viewer *app);

void viewer_notify(viewer *app, const char *format, ...) PRINTF_LIKE(2);
