/* A form: the widgets that are on show, described afresh each frame as a flat list. It says what
 * they are and not where. ui/drawn/ lays it out and paints it, and a page makes HTML of it. */
#pragma once

#include "base/error.h"
#include "base/image.h"

/* Where widgets go, in the order that they were added. */
typedef enum ui_place {
    PLACE_NONE,
    /* Bars, which are rows of icons: */
    PLACE_TITLE,     /* top left */
    PLACE_CORNER,    /* top right */
    PLACE_TOOL_BAR,  /* at the foot */
    PLACE_BRUSH_BAR, /* above that: the choices of the tool in hand */
    PLACE_PHOTO_BAR, /* in photo mode, in place of those four */
    /* Cards, which are columns that come and go by themselves: */
    PLACE_STATISTICS,
    PLACE_PROGRESS,
    PLACE_NOTICE,
    /* Panels, of which one at a time is open: */
    PANEL_MENU,
    PANEL_WORLD,
    PANEL_RECENT,
    PANEL_LOOK,
    PANEL_SETTINGS,
    PANEL_EXPORT,
    PANEL_PATH,
    PANEL_COLOUR,
    PANEL_MODELS,
    PANEL_PHOTO,
    PANEL_CLIP,
    PANEL_REPORT,
    PANEL_HELP,
    PLACE_COUNT
} ui_place;

static inline bool place_is_bar(ui_place where) {
    return where >= PLACE_TITLE && where <= PLACE_PHOTO_BAR;
}

static inline bool place_is_panel(ui_place where) {
    return where >= PANEL_MENU;
}

/* Whether one goes on working on the island while the panel is open. A click outside any other
 * panel only closes it. */
static inline bool panel_stays_open(ui_place panel) {
    return panel == PANEL_COLOUR || panel == PANEL_MODELS || panel == PANEL_PHOTO;
}

typedef enum widget_kind {
    WIDGET_BUTTON,
    WIDGET_TOGGLE,
    WIDGET_CHOICE, /* only its label: its options follow */
    WIDGET_OPTION,
    WIDGET_SLIDER,
    WIDGET_FIELD,
    WIDGET_NOTE, /* a label that wraps; with `text`, a line of a table */
    WIDGET_PROGRESS,
    WIDGET_GRAPH,
} widget_kind;

/* A widget's style is any of these. */
enum {
    STYLE_NEW_GROUP = 1, /* a gap and a rule come before it */
    STYLE_SAME_LINE = 2, /* in a panel, it shares the line of the button or field before */
    STYLE_PRIMARY = 4,   /* the button that its panel is for */
    STYLE_LABELLED = 8,  /* in a bar, its label shows beside its icon */
    STYLE_HEADING = 16,  /* of a note */
    STYLE_DIM = 32,      /* of a note */
    STYLE_AUTOFOCUS = 64 /* the field that its panel is for, which has the keys at once */
};

enum { GRAPH_PARTS = 6, GRADIENT_STOPS = 7, FORM_CAPACITY = 256 };

typedef struct graph_bar {
    float parts[GRAPH_PARTS]; /* stacked, from the foot */
    float dot;                /* a second value, on the same scale; 0 for none */
    int step;                 /* marks the bar: -1 for a step down, 1 for one up, else 0 */
    const char *step_to;      /* the mark's label */
} graph_bar;

typedef struct graph {
    const graph_bar *bars; /* from the left */
    int count;
    float top;   /* the value at its full height */
    float limit; /* has a line across; 0 for none */
    const char *unit;
    const char *names[GRAPH_PARTS]; /* NULL for a part that is not in use */
    uint32_t colours[GRAPH_PARTS];
    float means[GRAPH_PARTS], dot_mean;            /* for the legend */
    const char *limit_name, *dot_name, *step_name; /* likewise; NULL leaves one out */
    const char *first_label, *last_label;          /* under its ends; both or neither */
} graph;

/* Such as "Ctrl+Z"; empty for none. */
typedef struct key_label {
    char text[24];
} key_label;

/* What it points to must last until the next form is made. A pointer that it has no use for is
 * NULL. */
typedef struct widget {
    widget_kind kind;
    ui_place place;
    const char *name;  /* of its control, which its actions carry */
    int option;        /* an option's value */
    const char *label; /* a tooltip, where only the icon shows */
    const char *text;  /* a slider's reading, a field's content, a second line or column, a button's
                          tooltip */
    const char *icon; /* an SVG path of M, L, H, V, C, circular A and Z, stroked, 24 units a side */
    key_label key;
    unsigned style;
    bool is_on; /* a toggle that is set, the chosen option, a button whose panel is open */
    bool is_hidden, is_disabled;
    float value, low, high, step;   /* of a slider; progress has a value from 0 to 1 */
    int columns;                    /* of a choice in a panel; 0 for one line, and 1 makes a list */
    uint32_t colour;                /* a swatch in place of the icon; 0 for none */
    uint32_t stops[GRADIENT_STOPS]; /* evenly along a slider's track, up to the first 0 */
    const image *picture;           /* of an option, 16 wide to 10 high; it may still be empty */
    uint64_t picture_id;            /* which changes with its pixels */
    const graph *graph;
    char printed[112]; /* for widget_print() */
} widget;

typedef struct form {
    ui_place panel; /* that is open, or PLACE_NONE */
    const char *panel_title;
    float scale; /* the user's, over the display's own */
    float notice_opacity;
    ui_place place; /* these two go to each widget that is added */
    const char *name;
    int count;
    widget widgets[FORM_CAPACITY + 1]; /* the last takes any that are past the capacity */
} form;

static inline int widget_stop_count(const widget *slider) {
    int count = 0;
    while (count < GRADIENT_STOPS && slider->stops[count] != 0)
        count++;
    return count;
}

widget *form_add(form *self, widget_kind kind, const char *label);

/* Sets its text, which is cut short at a whole character if it must be. */
void widget_print(widget *self, const char *format, ...) PRINTF_LIKE(2);

/* What the user has done to a widget. */
typedef struct ui_action {
    const char *name; /* NULL if nothing */
    float value;      /* of a toggle, an option or a slider */
    const char *text; /* entered in a field */
} ui_action;

/* The action that closes the panel has this name. */
#define ACTION_CLOSE "close"
