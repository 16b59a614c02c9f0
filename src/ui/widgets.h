/* Laying out the viewer's text and graphs on an overlay. */
#pragma once

#include "platform/window.h"
#include "ui/overlay.h"

enum { HISTORY_FRAMES = 120, HUD_FOOTER_BYTES = 512 };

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
    bool by_touch;
} hud;

/* Empties the list. */
hud hud_begin(overlay *list, window_state state);

/* `text` may have several lines. */
void hud_centred_panel(const hud *self, const char *text);
void hud_footer(const hud *self, const char *text, float opacity);
void hud_progress(const hud *self, const char *label, float progress);

typedef struct hud_button {
    const char *label;
    bool lit;
    uint32_t swatch; /* a colour to show after the label, or 0 */
} hud_button;

/* A row along the foot of the window. */
void hud_bar(const hud *self, const hud_button *buttons, int count);

/* Which of that row's buttons is under a click, or -1. */
int hud_bar_pick(const hud *self, const hud_button *buttons, int count, click where);

/* The frame-time graph with its fps and percentiles, then `details` beneath. */
void hud_statistics(const hud *self, const frame_history *history, double budget_seconds,
                    const char *details);
