/* Showing a draft before it is made: what it would add as a ghost, which is lit and hidden like the
 * land, and its extent as lines over the picture. */
#pragma once

#include "viewer/viewer.h"

#include <islet/building.h>

/* A zeroed one is not shown. */
typedef struct ghost {
    region bounds;      /* of the draft, in the world; empty if it has none to show */
    islet_world *shape; /* the draft, made in a world of that size */
    islet_stroke made;  /* what that is of */
    float turns;        /* of a model, as it swings round */
    double last_time;
    islet_instance instances[ISLET_MAX_BODIES + 1]; /* the frame's own, and then it */
} ghost;

/* Call once a frame, after the draft has followed the cursor. */
void ghost_update(viewer *app);

void ghost_free(ghost *self);
