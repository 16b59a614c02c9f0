/* The interactive viewer. A frame is one function, so any loop can drive it. */
#pragma once

#include "viewer/document.h"
#include "viewer/settings.h"

/* What does not change while it runs. */
typedef struct viewer_options {
    bool benchmark; /* fly the path once, print the report, and end */
    bool benchmark_governed;
    float benchmark_hour; /* at the start of every run, F4's too */
    int frames;           /* end after this many, or fly the path in this many; 0 for no limit */
    bool verbose;
    bool renderer_is_given; /* for this run; a remembered one gives way where it cannot run */
    const struct preferences *preferences;      /* to copy and keep up; NULL remembers nothing */
    void (*reword)(char *message, size_t size); /* may be set, to change any notice in place */
} viewer_options;

typedef struct viewer viewer;

viewer *viewer_open(islet_engine *engine, const world_source *first, const settings *wanted,
                    const viewer_options *options, islet_error *error);

/* Whether nothing will change until there is an event. A few frames a second are then enough. */
bool viewer_is_idle(const viewer *self);

/* Waits until the next frame is due. In a browser, that is the page's job. */
void viewer_wait_for_turn(viewer *self);

/* Draws only if the window would change. Returns whether to go on. If not, error->status tells a
 * failure from the user's quitting. */
bool viewer_frame(viewer *self, islet_error *error);

/* Saves any new edits before it returns, with whatever is falling left where it is. */
bool viewer_autosave(viewer *self, islet_error *error);

/* Gives what is falling a moment to land, autosaves, and makes any save that the user asked for.
 * It does not use the window. Returns false, with the cause, if edits were lost. */
bool viewer_save_before_ending(viewer *self, islet_error *error);

/* Does that first, and only then cancels any work. */
bool viewer_close(viewer *self, islet_error *error);
