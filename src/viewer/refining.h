/* A photograph that refines in the window, a little in each frame. */
#pragma once

#include "base/image.h"
#include "render/photo/photograph.h"

typedef enum refining_stage {
    REFINING_OFF,
    REFINING_ON,
    REFINING_DONE,
    REFINING_FAILED, /* for want of memory: the last picture stays */
} refining_stage;

/* A zeroed one is off. */
typedef struct refining {
    refining_stage stage;
    bool is_held; /* it stays as it is, and takes no time */
    int samples_shown;
    float progress;
    photograph *tracer;
    image unfinished; /* where the next picture is developed */
} refining;

/* Starts on the frame if it is off, and works for part of a frame's time. Whenever that finishes a
 * better picture, it replaces `shown`. The scene must not change until refining_stop(). */
void refining_advance(refining *self, islet_renderer *renderer, islet_scene *scene,
                      const islet_frame *frame, image *shown);
void refining_stop(refining *self);
void refining_free(refining *self);
