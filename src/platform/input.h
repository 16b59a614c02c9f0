/* What the user did since the last frame. */
#pragma once

#include <stdbool.h>

/* A key that types is its lower-case character in the user's layout. The rest are these. */
enum { KEY_ESCAPE = 256, KEY_TAB, KEY_F1, KEY_F2, KEY_F3, KEY_F4, KEY_F11 };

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

typedef struct key_press {
    int key;
    unsigned move; /* the movement at this key's position, or 0 */
    bool control;  /* or Command */
    bool shift, repeat;
} key_press;

/* In window heights, so that a gesture does the same at any size or pixel density. */
typedef struct drag {
    bool held;
    float x, y; /* right and down */
} drag;

/* The left button, pressed and let go in one place: from -1 to 1 across the window, with y up. */
typedef struct click {
    float x, y;
} click;

enum { MAX_PRESSES = 32 };

typedef struct input {
    key_press presses[MAX_PRESSES];
    int press_count;
    click clicks[MAX_PRESSES];
    int click_count;
    const char *dropped; /* a file's path, until the next poll; or NULL */
    unsigned moves;      /* held now */
    drag left, right;
    float wheel;    /* notches, away from the user */
    bool disturbed; /* the window changed size, focus or visibility, so timings mean little */
} input;
