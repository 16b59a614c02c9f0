/* Where each widget of a form goes, in points. */
#pragma once

#include "ui/drawn/pen.h"

/* Pointing and painting agree on these. */
enum { PANEL_HEADER = 48, PANEL_PADDING = 16, FIELD_PADDING = 10, KNOB = 16 };

typedef struct layout {
    const form *form;
    float width, height;
    ui_box places[PLACE_COUNT];  /* empty for one that is not on show */
    ui_box boxes[FORM_CAPACITY]; /* as scrolled */
    float scrolled, overflow;    /* of the panel: how far it is, and how far it can be */
} layout;

/* Keeps `scrolled`, as far as the panel allows. */
void layout_form(layout *self, pen *measurer, const form *shown, float width, float height);

/* The part of the panel that scrolls. */
ui_box layout_panel_body(const layout *self);
ui_box layout_close_button(const layout *self);

/* Within a slider's box, the line that the middle of its knob runs along. */
ui_box layout_track(const layout *self, int index);

/* Within a field's box, the part that is typed in. */
ui_box layout_entry(const layout *self, int index);

/* The choice that an option belongs to. */
const widget *choice_of(const widget *option);

text_style text_style_of(const widget *shown);

/* How much of a table's line its label takes. */
float note_label_width(const widget *line, float width);
