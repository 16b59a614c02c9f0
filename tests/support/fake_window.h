/* A window with no display and no OpenGL, so that a test can run the whole viewer and play the
 * user. A program that uses this gets it in place of platform/window.c and presenter.c. */
#pragma once

#include "support.h"
#include "viewer/controls.h"

typedef struct fake_window {
    window_state state;
    event_queue events;
    char title[400], clipboard[200];
    image canvas;
    int shown;     /* pictures presented */
    double waited; /* seconds that polls have asked to wait */
} fake_window;

extern fake_window fake;

/* On a world code or a file. It returns once that is on show. */
viewer *open_viewer(islet_engine *engine, const char *world);
void close_viewer(viewer *app);

void send_key(int key, bool control);
void send_pointer(event_kind kind, int id, int button, float x, float y);
void send_click(float x, float y);

void run_frame(viewer *app);

/* Runs at least one frame, and then until it is playing and nothing changes the world. */
void run_until_idle(viewer *app);
