/* The text that is being typed in a field, with its caret and its selection. */
#pragma once

#include "platform/window.h"
#include "ui/drawn/pen.h"

typedef struct field field;

/* The pen measures it, and the window has the clipboard. Free it with memory_free(). */
field *field_create(allocator *memory, pen *measurer, window *owner);

/* All of it is selected, but for a path's folder and extension. */
void field_start(field *self, const char *text, bool is_path);

/* Starts again if the text that it started from is no longer this. */
void field_follow(field *self, const char *text);

bool field_is_changed(field *self);

/* Valid until the next call. */
const char *field_text(field *self);

void field_type(field *self, uint32_t character);

/* Moves the caret, deletes, undoes, cuts, copies or pastes. */
void field_press(field *self, key_event press);

/* Puts the caret, or else the selection's moving end, at `x` points into the box. */
void field_point(field *self, float x, bool extends);

/* It scrolls to keep the caret in the box. */
void field_paint(field *self, ui_box box);

static const text_style FIELD_STYLE = {14, false, INK, false};
