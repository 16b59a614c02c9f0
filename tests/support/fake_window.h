/* A window with no display and no OpenGL, so that a test can run the whole viewer and play the
 * user. A program that uses this gets it in place of platform/window.c, presenter.c and
 * dialogs.c. */
#pragma once

#include "support.h"
#include "viewer/controls.h"

typedef struct fake_window {
    window_state state;
    event_queue events;
    char title[400], clipboard[200];
    bool has_dialog; /* if so, it gives this answer at once, or with none is cancelled: */
    const char *answer;
    image canvas;
    int shown;     /* pictures presented */
    double waited; /* seconds that polls have asked to wait */
} fake_window;

extern fake_window fake;

/* On a world code or a file. It returns once that is on show. */
viewer *open_viewer(islet_engine *engine, const char *world);

/* The same in a window of a desktop's size, which keeps its preferences in the scratch folder. */
viewer *open_desktop(islet_engine *engine, const char *world);

void close_viewer(viewer *app);

void send_key(int key, bool with_control);
void send_pointer(event_kind kind, int id, int button, float x, float y);
void send_click(float x, float y);

/* Presses the key of each ASCII character, and sends its text. */
void send_text(const char *text);

/* Where a widget that is on show is, in pixels. `option` is 0 for one that is no option. */
ui_box find_widget(viewer *app, const char *name, int option);

/* With the mouse, in its middle; and runs a frame. */
void click_widget(viewer *app, const char *name, int option);

void run_frame(viewer *app);

/* Runs at least one frame, and then until it is playing and nothing changes the world. */
void run_until_idle(viewer *app);
