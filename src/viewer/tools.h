/* The tool in hand: what a click does, and how that is shown. */
#pragma once

#include "scene/camera.h"
#include "ui/overlay.h"
#include "viewer/input.h"
#include "viewer/viewer.h"

typedef enum tool { TOOL_SHELL, TOOL_DIG, TOOL_BUILD, TOOL_PAINT, TOOL_COUNT } tool;

typedef struct toolbox {
    tool in_hand;
    int radii[TOOL_COUNT];
    islet_voxel what; /* that it builds and paints with */
} toolbox;

toolbox toolbox_start(void);

/* `step` is 1 or -1. */
void toolbox_resize(toolbox *self, int step);
void toolbox_next_colour(toolbox *self, int step);

/* Takes up what a voxel is made of. Rubble becomes firm again. */
void toolbox_pick(toolbox *self, const islet_world *world, const islet_hit *target);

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
