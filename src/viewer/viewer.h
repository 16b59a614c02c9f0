/* The interactive viewer. A frame is one function, so any loop can drive it. */
#pragma once

#include "viewer/build.h"
#include "viewer/renderers.h"

/* How a picture should look, as the command line asks. */
typedef struct look {
    int width, height;
    islet_camera camera; /* its field of view always counts; the rest only with `has_camera` */
    bool has_camera;
    float hour, fog;
    int surface; /* an islet_surface */
    bool wrap;
} look;

islet_frame look_frame(const look *wanted, const islet_world *world);

typedef struct viewer_desc {
    recipe recipe;
    look look;
    renderer_kind renderer;
    double budget;  /* seconds for a frame */
    int quality;    /* a fixed level, or -1 for the governor */
    bool benchmark; /* fly the path once, print the report, and end */
    bool benchmark_governed;
    int frames; /* end after this many, or fly the path in this many; 0 for no limit */
    bool verbose;
} viewer_desc;

typedef struct viewer viewer;

viewer *viewer_open(islet_engine *engine, const viewer_desc *desc, islet_error *error);

/* Returns whether to go on. If not, error->status tells a failure from the user's quitting. */
bool viewer_frame(viewer *self, islet_error *error);
/* As keeper_autosave(). It does not use the window. */
bool viewer_autosave(viewer *self, islet_error *error);

/* Autosaves first. Returns false, with the cause, if edits were lost. */
bool viewer_close(viewer *self, islet_error *error);
