/* Controls: every command and setting that the user has, as the rows of one table. The keys, the
 * bars and panels, the help, the settings file and a page's HTML all come from it. */
#pragma once

#include "ui/form.h"
#include "viewer/modes.h"

enum {
    CONTROL_CTRL = 1,        /* its key is pressed with Ctrl */
    CONTROL_SHIFT = 2,       /* and with Shift; without this flag, Shift does not matter */
    CONTROL_REPEATS = 4,     /* while the key is held */
    CONTROL_UNLISTED = 8,    /* the help leaves it out */
    CONTROL_LOCAL_KEY = 16,  /* its key works only while it is on show */
    CONTROL_REMEMBERED = 32, /* its `setting` is kept from one run to the next */
    CONTROL_BY_TOUCH = 64,   /* its `gesture` is a finger's */
};

/* For a control's `modes`. */
enum {
    WHEN_PLAYING = 1 << MODE_PLAYING,
    WHEN_SAVING = 1 << MODE_SETTLING | 1 << MODE_SAVING,
    WHEN_PREPARING = 1 << MODE_PREPARING,
    WHEN_BENCHMARKING = 1 << MODE_BENCHMARK,
    WHEN_FREE = WHEN_PLAYING | WHEN_SAVING | WHEN_PREPARING,
};

/* A list of them ends with a zeroed one. */
typedef struct control_option {
    const char *name; /* in the settings file */
    const char *label, *icon;
    int key;
    const char *text; /* a second line, in a list */
} control_option;

/* Where a value is kept in the settings: a bool for a toggle, an int or an enum for a choice, and a
 * float for a slider. It is one more than the offset, so that 0 means none. */
#define SETTING(field) (offsetof(settings, field) + 1)

typedef struct control {
    const char *name;  /* rows that share one do the same, in several places or by several keys */
    const char *label; /* NULL for a row that only adds widgets by `list`, or a second key */
    ui_place place;    /* PLACE_NONE if it has only a key */
    widget_kind kind;
    const char *icon;
    unsigned style;
    int key;
    unsigned flags;
    const char *gesture; /* what the help gives in place of a key */
    unsigned modes;      /* in which it works; 0 for all */

    /* A button runs this, or opens that. Another kind's key runs it too, if it is set: after an
     * option's key has chosen, or in place of flipping a toggle or taking the next option. */
    void (*run)(viewer *self);
    ui_place opens;

    /* A toggle's, a choice's or a slider's value is in the settings, or is what `get` gives. `set`
     * is told of each change, once any setting has been stored. */
    size_t setting;
    float (*get)(const viewer *self);
    void (*set)(viewer *self, float value);
    float low, high, step;         /* of a slider; `low` is also the value of the first option */
    const control_option *options; /* of a choice, unless `list` adds them */
    int columns;

    void (*enter)(viewer *self, const char *text); /* of a field */

    /* May change its widget, or hide it. It is also called for each of `options`. */
    void (*show)(const viewer *self, widget *shown);

    /* Adds any more widgets after it, such as lines of notes, or options that vary. */
    void (*list)(const viewer *self, form *shown);
} control;

/* ---- The table, by topic. Each part ends with a zeroed row. Their order is that of the widgets
 * in each place, and of the help. ---- */

extern const control world_controls[], file_controls[], export_controls[], look_controls[],
    camera_controls[], tool_controls[], colour_controls[], model_controls[], stroke_controls[],
    photo_controls[], clip_controls[], benchmark_controls[], host_controls[], window_controls[];

/* Visits every row, starting from a zeroed cursor; NULL after the last. */
typedef struct control_cursor {
    int topic, row;
} control_cursor;

const control *controls_next(control_cursor *at);

/* The first of that name; NULL if there is none. */
const control *control_named(const char *name);

/* Adds the widgets of every place that is on show. */
void controls_describe(const viewer *self, form *shown);

/* Carries out what the user did to a widget. In a mode that the control does not work in, it only
 * says so. An unknown name, or a value that the control does not have, does nothing. */
void controls_act(viewer *self, ui_action action);

/* Returns whether the key belongs to a control. */
bool controls_press(viewer *self, key_event press);

/* Adds a note for each key and gesture, under headings. */
void controls_list_help(const viewer *self, form *shown);

/* Such as "Ctrl+Z". */
key_label key_label_of(int key, unsigned flags);

/* ---- The value of a control that has a `setting` ---- */

float control_load(const control *row, const settings *from);
void control_store(const control *row, settings *to, float value);
int control_option_count(const control *row);
