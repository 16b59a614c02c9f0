/* A stopwatch that charges a frame's time to one stage at a time, so that the stages add up to the
 * whole. It belongs to the thread that draws. */
#pragma once

#include "base/os/system.h"

/* In the order that a frame goes through them. A renderer enters the middle three. */
typedef enum frame_stage {
    STAGE_SIMULATION,
    STAGE_SCENE, /* following edits, choosing levels of detail, and meshing */
    STAGE_SHADOWS,
    STAGE_DRAWING,
    STAGE_INTERFACE,
    STAGE_PRESENTING,
    STAGE_WAITING, /* for the display or the next frame's turn, which is not work */
    FRAME_STAGES,
    WORKING_STAGES = STAGE_WAITING
} frame_stage;

typedef struct stage_clock {
    frame_stage stage;
    double entered;
    double seconds[FRAME_STAGES];
} stage_clock;

static inline stage_clock stage_clock_start(frame_stage first) {
    return (stage_clock){first, system_seconds(), {0}};
}

/* `self` may be NULL, where nobody is timing. */
static inline void stage_clock_enter(stage_clock *self, frame_stage next) {
    if (!self)
        return;
    double now = system_seconds();
    self->seconds[self->stage] += now - self->entered;
    self->stage = next;
    self->entered = now;
}

/* Returns the times so far, and goes on from nothing, waiting. */
static inline stage_clock stage_clock_lap(stage_clock *self) {
    stage_clock_enter(self, STAGE_WAITING);
    stage_clock lap = *self;
    *self = (stage_clock){STAGE_WAITING, lap.entered, {0}};
    return lap;
}
