/* Laying out the viewer's text and graphs on an overlay. */
#pragma once

#include "platform/window.h"
#include "render/overlay.h"

enum { HISTORY_FRAMES = 120 };

/* The last frames' times, in milliseconds. */
typedef struct frame_history {
    float work[HISTORY_FRAMES], interval[HISTORY_FRAMES];
    unsigned count; /* ever */
} frame_history;

void history_add(frame_history *history, double work_seconds, double interval_seconds);

typedef struct hud {
    overlay *list;
    int width, height;
    int scale; /* whole pixels for each of the font's, which keeps it sharp */
} hud;

/* Empties the list. */
hud hud_begin(overlay *list, window_state state);

/* `text` may have several lines. */
void hud_centred_panel(const hud *self, const char *text);
void hud_footer(const hud *self, const char *text, float opacity);
void hud_progress(const hud *self, const char *label, float progress);

/* The frame-time graph with its fps and percentiles, then `details` beneath. */
void hud_statistics(const hud *self, const frame_history *history, double budget_seconds,
                    const char *details);
