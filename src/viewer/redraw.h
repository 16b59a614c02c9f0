/* Remembers what the window shows, so that a frame which would look the same need not be drawn. */
#pragma once

#include "scene/scene.h"
#include "viewer/settings.h"

/* All that the viewer can change about its picture, apart from the overlay. */
typedef struct picture_state {
    islet_frame frame; /* at full quality */
    uint64_t scene_id, world_revision;
    renderer_kind renderer;
    int quality;
} picture_state;

typedef struct window_contents {
    picture_state picture;
    uint64_t overlay_hash;
    bool is_intact; /* false until it is drawn, and once it has been uncovered or resized */
} window_contents;

/* Easing never quite stops, so a camera that has moved by a tenth of a pixel counts as still. */
bool pictures_look_alike(const picture_state *a, const picture_state *b);
