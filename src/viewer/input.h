/* Gestures: what raw events add up to. Mouse and touch share them, on the desktop and in a page. */
#pragma once

#include "ui/widgets.h"

/* Movement goes by a key's position, whatever the layout prints on it. */
enum {
    MOVE_FORWARD = 1,
    MOVE_BACK = 2,
    MOVE_LEFT = 4,
    MOVE_RIGHT = 8,
    MOVE_UP = 16,
    MOVE_DOWN = 32,
    MOVE_FAST = 64,
    MOVE_JUMP = 128,
};

#define ZOOM_PER_NOTCH 0.85f

/* In window heights, so that a gesture does the same at any size or pixel density. */
typedef struct drag {
    bool held;
    float x, y; /* right and down */
} drag;

/* What moves the camera in one frame. */
typedef struct camera_input {
    unsigned moves; /* held now */
    drag turn, pan;
    float zoom; /* in notches of the wheel; positive is closer */
} camera_input;

enum { MAX_CONTACTS = 8 };

/* A zeroed one has nothing held. */
typedef struct input {
    pointer_event contacts[MAX_CONTACTS]; /* the buttons and fingers that are down */
    int contact_count;
    bool pans;
    bool may_click; /* the one contact has hardly moved */
    unsigned held_keys;
    bool has_cursor;
    screen_point cursor; /* where the mouse is, or the last click or tap was */
    camera_input camera; /* so far in this frame */
} input;

/* Returns whether the event completes a click or a tap, which is then at `cursor`. */
bool input_handle(input *self, const event *next, const window_state *state);

/* What has gathered since the last call. */
camera_input input_take_camera(input *self);

/* The MOVE bit of the key at a position, or 0. */
unsigned input_move_at(int position);
