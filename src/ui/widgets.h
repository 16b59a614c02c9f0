/* Panels, buttons, a progress bar and a graph, laid out on an overlay. */
#pragma once

#include "platform/window.h"
#include "ui/overlay.h"

enum { UI_LINE_BYTES = 512, UI_GRAPH_BARS = 120 };

typedef struct ui_layout {
    overlay *list;
    int width, height;
    int scale; /* whole pixels for each of the font's, which keeps it sharp */
    bool by_touch;
} ui_layout;

/* From -1 to 1 across the window, with y up. */
typedef struct screen_point {
    float x, y;
} screen_point;

ui_layout ui_layout_for(overlay *list, window_state state);

/* `text` may have several lines. */
void ui_centred_panel(const ui_layout *self, const char *text);
void ui_footer(const ui_layout *self, const char *text, float opacity);
void ui_progress(const ui_layout *self, const char *label, float progress);

/* The same at the top right, clear of the picture. */
void ui_corner_progress(const ui_layout *self, const char *label, float progress);

typedef struct ui_button {
    const char *label;
    bool lit;
    uint32_t swatch; /* a colour to show after the label, or 0 */
} ui_button;

/* A row along the foot of the window. */
void ui_bar(const ui_layout *self, const ui_button *buttons, int count);

/* Which of that row's buttons is at a point, or -1. */
int ui_bar_pick(const ui_layout *self, const ui_button *buttons, int count, screen_point where);

/* A panel in the corner: one line, a bar graph, then `details`. The bars start from number `first`
 * and wrap round. Those over `limit`, which is at half height, are red. */
void ui_graph_panel(const ui_layout *self, const char *heading, const float bars[UI_GRAPH_BARS],
                    unsigned first, float limit, const char *details);
