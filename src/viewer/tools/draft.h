/* A draft is the stroke that the user is making, from the first touch until it is handed to the
 * simulation. Whatever takes a drag also takes a click at each end. */
#pragma once

#include "viewer/tools/aim.h"

#include <islet/building.h>

/* Those up to BRUSH_FLATTEN are the options in the bar. */
typedef enum brush {
    BRUSH_BALL,
    BRUSH_BOX,
    BRUSH_ROOM,
    BRUSH_ROOF,
    BRUSH_LINE,
    BRUSH_FILL,
    BRUSH_RAISE,
    BRUSH_LOWER,
    BRUSH_FLATTEN,
    BRUSH_MODEL,
    BRUSH_SHELL,
    BRUSH_COUNT,
} brush;

/* How a brush is used. */
typedef enum handling {
    HANDLING_CLICK,    /* at one place */
    HANDLING_FREEHAND, /* there, or all along a drag */
    HANDLING_SPAN,     /* between two places */
    HANDLING_PULL,     /* between two, and then out to a height */
    HANDLING_CARRY,    /* where it is let go */
} handling;

typedef struct brush_traits {
    islet_brush shape;
    handling handling;
    unsigned tools; /* a bit for each that has it */
    bool has_radius;
} brush_traits;

extern const brush_traits BRUSHES[BRUSH_COUNT];

typedef enum draft_stage {
    DRAFT_IDLE,     /* it only follows the cursor */
    DRAFT_DRAGGING, /* freehand: each part is handed over as it is made */
    DRAFT_SPANNING, /* it has its first place */
    DRAFT_PULLING,  /* it has both, and lacks its height */
    DRAFT_PARKED,   /* a finger has set a model down, and may turn it before it is placed */
} draft_stage;

/* A zeroed one is idle, and shows nothing. */
typedef struct draft {
    draft_stage stage;
    bool is_pressed; /* at `pressed`, which a drag would start from */
    aim_target pressed;
    aim_target anchor;   /* its first place, or while it is idle, the one under the cursor */
    cell corner;         /* its second; of a freehand stroke, the last so far */
    screen_point cursor; /* where the drag last was, or where the pull started */
    int height, height_at_cursor;
    bool is_shown;
    islet_stroke stroke; /* as it would be, if it were made now */
} draft;

/* Returns whether the gesture is taken. */
bool draft_take_gesture(viewer *app, gesture made);

/* Follows the cursor, or with none, hides a draft that is idle. */
void draft_follow(viewer *app, bool has_cursor);

/* Makes the stroke that is being pulled, or is parked. */
void draft_confirm(viewer *app);

/* By a key. Returns whether there is a height to change. */
bool draft_pull(viewer *app, int step);

/* Returns whether it had begun. A freehand stroke is taken back. */
bool draft_cancel(viewer *app);

/* The world has grown under it. */
void draft_shift(draft *self, cell by);
