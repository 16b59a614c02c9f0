/* Raw input, in the order that it happened. What it means is for the viewer to say. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A key that types is its lower-case character. The rest are these, as in web/page/events.js. */
enum {
    KEY_ESCAPE = 256,
    KEY_TAB,
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_SHIFT,
    KEY_CONTROL,
    KEY_ENTER,
    KEY_BACKSPACE,
    KEY_DELETE,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_F1,
    KEY_F2,
    KEY_F3,
    KEY_F4,
    KEY_F5,
    KEY_F6,
    KEY_F7,
    KEY_F8,
    KEY_F9,
    KEY_F10,
    KEY_F11,
};

typedef struct key_event {
    int key;      /* in the user's layout; 0 for one that we have no name for */
    int position; /* the key that a US keyboard has there */
    bool control; /* or Command */
    bool shift, alt, repeat;
} key_event;

/* A mouse, a pen or one finger. */
typedef struct pointer_event {
    int id;
    int button; /* of a press or release: 0 is the left one, or a finger */
    bool is_touch;
    float x, y; /* from the window's top left, in the desktop's units */
} pointer_event;

/* Those that a page sends have the same numbers in web/page/events.js. */
typedef enum event_kind {
    EVENT_KEY_PRESS,
    EVENT_KEY_RELEASE,
    EVENT_POINTER_PRESS,
    EVENT_POINTER_RELEASE,
    EVENT_POINTER_CANCEL, /* a release that the user did not mean */
    EVENT_POINTER_MOVE,
    EVENT_POINTER_LEAVE,
    EVENT_TEXT,
    EVENT_WHEEL,
    EVENT_DROP,
    EVENT_FOCUS_LOST,
    EVENT_WINDOW_CHANGE, /* of size, focus or visibility */
    EVENT_EXPOSE,        /* some of the window's picture is lost */
} event_kind;

typedef struct event {
    event_kind kind;
    union {
        key_event key;
        pointer_event pointer;
        uint32_t character; /* a Unicode code point */
        float notches;      /* of the wheel, away from the user */
        const char *path;   /* valid until the next poll */
    };
} event;

enum { MAX_EVENTS = 1024 };

typedef struct event_queue {
    event items[MAX_EVENTS];
    int count, taken;
} event_queue;

/* Past half full, a move replaces the move before it, which keeps room for presses and releases. */
static inline void event_queue_push(event_queue *queue, event next) {
    if (queue->count > MAX_EVENTS / 2 && next.kind == EVENT_POINTER_MOVE &&
        queue->items[queue->count - 1].kind == EVENT_POINTER_MOVE)
        queue->count--;
    if (queue->count < MAX_EVENTS)
        queue->items[queue->count++] = next;
}

/* False when there are no more. */
static inline bool event_queue_pop(event_queue *queue, event *next) {
    if (queue->taken == queue->count) {
        queue->taken = queue->count = 0;
        return false;
    }
    *next = queue->items[queue->taken++];
    return true;
}
