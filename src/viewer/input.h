/* Gestures: what raw events add up to. Mouse and touch share them, on the desktop and in a page. */
#pragma once

#include "platform/window.h"

/* From -1 to 1 across the window, with y up. */
typedef struct screen_point {
    float x, y;
} screen_point;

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
    MOVE_ARROW = 256, /* with any of the first four, from an arrow key */
    MOVE_IN = 512,
    MOVE_OUT = 1024,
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
    float zoom;          /* in notches of the wheel; positive is closer */
    float twist;         /* of two fingers, in radians clockwise */
    screen_point toward; /* of the zoom */
    float aspect;        /* of the window: its width over its height */
} camera_input;

/* What the left button, or one finger, has just done. It is at `cursor`. */
typedef enum gesture {
    GESTURE_NONE,
    GESTURE_PRESS,        /* set `is_grabbed` to have any drag, which else turns the camera */
    GESTURE_CLICK,        /* released where it was pressed, or the key that stands for that */
    GESTURE_DOUBLE_CLICK, /* in place of a second click */
    GESTURE_DRAG,         /* these three only once it has been grabbed */
    GESTURE_RELEASE,      /* the end of a drag */
    GESTURE_CANCEL,       /* by another finger or button */
} gesture;

enum { MAX_POINTERS = 8 };

/* A zeroed one has nothing held. */
typedef struct viewer_input {
    pointer_event contacts[MAX_POINTERS]; /* the buttons and fingers that are down */
    int contact_count;
    bool pans;
    bool may_click;  /* the one contact has hardly moved */
    bool is_grabbed; /* it is a tool's */
    pointer_event last_click;
    double last_click_time;
    unsigned held_keys;
    bool has_cursor;
    screen_point cursor; /* where the mouse is, or the last click or tap was */
    bool aims_at_centre; /* since a key stood in for a click, or while the mouse is captured */
    bool has_captured_at;
    pointer_event captured_at; /* where the captured mouse last was */
    bool capture_is_off;       /* by Escape, until the next click */
    camera_input camera;       /* so far in this frame */
} viewer_input;

/* `now` is in seconds. */
gesture input_handle(viewer_input *self, const event *next, const window_state *state, double now);

/* What has gathered since the last call. */
camera_input input_take_camera(viewer_input *self, const window_state *state);

/* The MOVE bits of the key at a position, or 0. */
unsigned input_move_at(int position);
