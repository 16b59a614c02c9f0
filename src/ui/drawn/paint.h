/* How a form looks. */
#pragma once

#include "ui/drawn/editor.h"
#include "ui/drawn/layout.h"

/* A widget's index in the form, or one of these. */
enum { NO_WIDGET = -1, CLOSE_BUTTON = -2 };

/* The widgets that stand out. */
typedef struct highlights {
    int hovered, pressed;
    int focused;    /* with a ring round it */
    int edited;     /* the field whose text is in the editor */
    bool is_typing; /* in that */
    int explained;  /* by a tooltip */
    line_editor *editor;
} highlights;

void paint_form(pen *ink, const layout *places, const highlights *marks);

/* Whether it shows less than its label and its key. */
bool widget_has_tooltip(const widget *shown);
