/* Photo mode: the interface is hidden, and the world holds still for its picture. The picture is
 * the largest part of the window that has its shape. */
#pragma once

#include "base/os/file.h"
#include "scene/camera.h"
#include "ui/overlay.h"
#include "viewer/input.h"
#include "viewer/redraw.h"
#include "viewer/viewer.h"

typedef struct picture_size {
    int width, height;
} picture_size;

/* What photo mode changes, and gives back when it is left. */
typedef struct borrowed_look {
    renderer_kind renderer;
    float fov, exposure;
} borrowed_look;

/* A point to keep sharp, in place of the camera's target. */
typedef struct focus_point {
    uint64_t world_id; /* that it is in; 0 for none */
    vec3s at;
    double marked_until;
} focus_point;

/* The last copy of an edited world that a command has named. */
typedef struct saved_copy {
    path_buffer file;
    file_stamp stamp;
    uint64_t world_id, revision;
} saved_copy;

/* What the clip panel has been set to. */
typedef struct clip_choices {
    int motion, format, size; /* each one's option */
    int seconds;
} clip_choices;

typedef struct photo_state {
    bool is_on;
    borrowed_look before;
    picture_state last_moved;
    double rests_from;
    bool is_at_rest; /* so it is drawn at full quality, as the photo will be */

    /* These last from one visit to the next. */
    int preset;        /* the panel's option for the size */
    picture_size size; /* zeroed, it is the window's */
    bool was_traced;
    int samples;
    float blur; /* from 0 to 1 */
    focus_point focus;
    saved_copy copy;
    clip_choices clip;
} photo_state;

static inline photo_state photo_start(void) {
    return (photo_state){.samples = 64, .clip = {.size = 1, .seconds = 8}};
}

static inline bool photo_is_on(const photo_state *self) {
    return self->is_on;
}

/* Since midnight, as a clock shows an hour. */
static inline int clock_minutes(float hour) {
    return (int)(hour * 60 + 0.01f) % (24 * 60);
}

/* ---- What the viewer calls ---- */

/* While it is on, in place of the tools' functions of the same names. */
bool photo_take_gesture(viewer *app, gesture made);
void photo_outline(const viewer *app, overlay *list, float scale);

/* Escape. Returns whether it was on. */
bool photo_leave(viewer *app);

/* Once a frame, whether it is on or not. The second has the frame that is about to be drawn. */
void photo_update(viewer *app);
void photo_adjust_frame(const viewer *app, islet_frame *frame);

/* ---- What its controls call ---- */

/* It does nothing if photo mode is on already. */
void photo_enter(viewer *app);

/* A picture is path-traced whenever the renderer is the ray tracer, which shows it refining. */
bool photo_is_traced(const viewer *app);
void photo_set_traced(viewer *app, bool is_traced);

picture_size photo_size(const viewer *app);

/* Stops a camera that is still coasting, so that a photo and its command are of the same view. */
void photo_steady(viewer *app);

/* The picture that would be taken now. Its numbers are rounded, so that a command can give them
 * exactly in a few digits. */
islet_frame photo_frame(const viewer *app);

/* ---- photo_files.c ---- */

/* The window as it is, with no interface, to a new file. */
void photo_take_screenshot(viewer *app);

/* Draws photo_frame() as a job, and writes it to the path or, if that is empty, to a new file. */
void photo_take(viewer *app, const char *path);

/* ---- photo_command.c ---- */

/* Puts on the clipboard the `islet render` line that draws photo_frame(). */
void photo_copy_command(viewer *app);
