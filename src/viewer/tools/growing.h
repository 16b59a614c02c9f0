/* Handing strokes to the simulation, and first growing the world for those that do not fit. */
#pragma once

#include "viewer/viewer.h"

#include <islet/building.h>

typedef struct held_stroke {
    islet_stroke stroke; /* it owns any model */
    bool is_ball;
} held_stroke;

/* A zeroed one holds none. */
typedef struct growth {
    LIST(held_stroke) held; /* until the world has grown for the first of them */
    cell size;              /* that it is to have */
} growth;

static inline bool growth_is_awaited(const growth *self) {
    return self->held.count > 0;
}

static inline void stroke_shift(islet_stroke *stroke, cell by) {
    for (int i = 0; i < 3; i++) {
        stroke->from[i] += by.axis[i];
        stroke->to[i] += by.axis[i];
    }
}

/* `is_ball` is for one click of the ball, which undo can take back while its pieces still fall.
 * Returns whether the stroke will be made. If not, the user has been told why. */
bool submit_stroke(viewer *app, const islet_stroke *stroke, bool is_ball);

/* Call once a frame. If growing has failed or was cancelled, it drops the strokes that waited. */
void growth_update(viewer *app);

void growth_free(growth *self);
