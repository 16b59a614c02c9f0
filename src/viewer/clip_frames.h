/* The frames of a loop: once round the target, or once through a day, or both. */
#pragma once

#include "viewer/shot.h"

typedef struct clip_plan {
    islet_frame first;
    int count;
    bool turns, passes_day;
    int fps; /* at which waves, clouds and boats move; with 0 they stand still */
} clip_plan;

/* Any frame can be made alone. Frame `count` would have the first one's camera and hour. */
islet_frame clip_frame(const clip_plan *plan, int number);

/* Zero it, and fill in the shot. */
typedef struct clip_drawing {
    shot shot;
    image picture;
    float progress; /* of the last frame; 1 once that is in `picture` */
    image lead_in;  /* the same view, a whole loop earlier */
    bool is_on_lead_in;
} clip_drawing;

/* As shot_step(), for a frame as it shows in the loop. */
bool clip_draw(clip_drawing *self, const clip_plan *plan, int number, islet_error *error);

void clip_drawing_free(clip_drawing *self);
