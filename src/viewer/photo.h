/* Photo mode: the interface is hidden, and the world holds still for its picture. */
#pragma once

#include "ui/overlay.h"
#include "viewer/input.h"
#include "viewer/viewer.h"

/* A zeroed one is off. */
typedef struct photo_state {
    bool is_on;
} photo_state;

static inline bool photo_is_on(const photo_state *self) {
    return self->is_on;
}

/* ---- What the viewer calls ---- */

/* While it is on, in place of the tools' functions of the same names. */
bool photo_take_gesture(viewer *app, gesture made);
void photo_outline(const viewer *app, overlay *list, float scale);

/* Escape. Returns whether it was on. */
bool photo_leave(viewer *app);

/* Once a frame, whether it is on or not. The second has the frame that is about to be drawn. */
void photo_update(viewer *app);
void photo_adjust_frame(const viewer *app, islet_frame *frame);

void photo_free(viewer *app);
