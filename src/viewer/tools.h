/* The tool in hand: what a click or a drag does, and how that is shown. The parts are in tools/. */
#pragma once

#include "viewer/tools/colours.h"
#include "viewer/tools/draft.h"
#include "viewer/tools/growing.h"
#include "viewer/tools/models.h"
#include "viewer/tools/preview.h"

typedef enum tool {
    TOOL_SHELL,
    TOOL_DIG,
    TOOL_BUILD,
    TOOL_PAINT,
    TOOL_LAND,
    TOOL_PLACE,
    TOOL_COUNT
} tool;

typedef struct toolbox {
    tool in_hand;
    brush brushes[TOOL_COUNT];
    int radii[TOOL_COUNT];
    islet_voxel what;    /* that it builds and paints with */
    hsv_colour hsv;      /* the same colour. It keeps a hue where a grey has none */
    bool is_open;        /* a tool has been chosen or resized, so the brush bar may show */
    bool is_picking;     /* the next click takes a colour */
    uint32_t last_shell; /* its tag */
    draft draft;
    ghost ghost;
    model_shelf models;
    growth growth;
} toolbox;

toolbox toolbox_start(void);

static inline brush toolbox_brush(const toolbox *self) {
    return self->brushes[self->in_hand];
}

static inline bool toolbox_has_colour(const toolbox *self) {
    return self->in_hand == TOOL_BUILD || self->in_hand == TOOL_PAINT;
}

/* Whether the tool in hand can take that brush. */
bool toolbox_offers(const toolbox *self, brush kind);

/* The radius of the tool in hand, as a step from 0, the smallest. */
enum { RADIUS_STEPS = 12 };
int toolbox_radius_step(const toolbox *self);
void toolbox_set_radius_step(toolbox *self, int step);

/* ---- colours.c ---- */

void toolbox_take_voxel(toolbox *self, islet_voxel what);
void toolbox_take_hsv(toolbox *self, hsv_colour colour);

/* `step` is 1 or -1. */
void toolbox_next_colour(toolbox *self, int step);

/* Takes up what a voxel is made of. Rubble becomes firm again. */
void toolbox_pick(toolbox *self, const islet_world *world, const islet_hit *hit);

/* ---- What the viewer calls ---- */

/* At viewer_aim(). Returns whether the tool takes it: a press that is not taken may turn the
 * camera, and a double click then moves toward the cursor. */
bool tools_take_gesture(viewer *app, gesture made);

/* A file that was dropped on the window. If it is not taken, it is opened. */
bool tools_take_file(viewer *app, const char *path);

/* Escape. Returns whether there was a stroke to give up. */
bool tools_cancel(viewer *app);

/* Once a frame, before the simulation steps. */
void tools_update(viewer *app);

/* Adds any ghost to the frame that is about to be drawn. */
void tools_add_to_frame(viewer *app, islet_frame *frame);

/* Outlines what the tool would do, in a window of the frame's size with `scale` pixels a point. */
void tools_outline(const viewer *app, overlay *list, float scale);

/* Another world has just taken the place of the one on show. */
void tools_forget_world(viewer *app);
void tools_free(viewer *app);
