/* A small picture of each kind of terrain, grown from the seed on show. */
#pragma once

#include "base/image.h"
#include "terrain/terrain.h"
#include "viewer/viewer.h"

/* A zeroed one has none. */
typedef struct thumbnails {
    image pictures[TERRAIN_KINDS];
    uint64_t ids[TERRAIN_KINDS]; /* each follows from its picture's seed; 0 for none */
    bool is_busy;
} thumbnails;

/* Call once a frame. While the panel that shows them is open, it makes one at a time. */
void thumbnails_update(viewer *app);

/* Call once the chores have ended. */
void thumbnails_free(thumbnails *self);
