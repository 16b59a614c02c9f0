/* The worlds that the user may want again: those lately on show, and the autosaves. */
#pragma once

#include "viewer/viewer.h"

typedef enum recent_kind { RECENT_CODE, RECENT_FILE, RECENT_AUTOSAVE } recent_kind;

typedef struct recent_world {
    recent_kind kind;
    path_buffer place; /* its code or its path */
    char label[128], detail[128];
} recent_world;

enum { RECENT_OF_EACH_KIND = 6 };

typedef struct recent_worlds {
    recent_world items[3 * RECENT_OF_EACH_KIND];
    int count;
} recent_worlds;

/* Remembers a world that has been opened or saved. */
void recent_add(viewer *app, const world_source *source);

/* Fills the viewer's list afresh. */
void recent_list(viewer *app);

/* An index that is not in that list does nothing. */
void recent_open(viewer *app, int index);
