/* The tool in hand: what a click does, and how that is shown. */
#pragma once

#include "scene/camera.h"
#include "ui/widgets.h"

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

/* The voxel that the tool would act on at a point of the screen. A shell or a spade may hit a
 * body. */
bool toolbox_aim(const toolbox *self, const islet_world *world, const islet_sim *sim,
                 const pinhole *view, screen_point at, islet_hit *target);

/* Uses the tool on a voxel, as seen from the camera. */
bool toolbox_use(const toolbox *self, islet_sim *sim, const pinhole *view, const islet_hit *target,
                 islet_error *error);

void toolbox_show_bar(const toolbox *self, const ui_layout *layout);

/* Chooses the tool, or the next radius or colour. False if the click is not on the bar. */
bool toolbox_press_bar(toolbox *self, const ui_layout *layout, screen_point where);

/* Outlines the voxel, and rings what the tool would reach. */
void toolbox_show_target(const toolbox *self, const ui_layout *layout, const pinhole *view,
                         const islet_hit *target);
