/* The text that is being typed in a field, with its caret and its selection. */
#pragma once

#include "platform/window.h"
#include "ui/drawn/pen.h"

typedef struct line_editor line_editor;

/* The pen measures it, and the window has the clipboard. Free it with memory_free(). */
line_editor *editor_create(allocator *memory, pen *measurer, window *owner);

/* All of it is selected, but for a path's folder and extension. */
void editor_start(line_editor *self, const char *text, bool is_path);

/* Starts again if the text that it started from is no longer this. */
void editor_follow(line_editor *self, const char *text);

bool editor_is_changed(line_editor *self);

/* Valid until the next call. */
const char *editor_text(line_editor *self);

void editor_type(line_editor *self, uint32_t character);

/* Moves the caret, deletes, undoes, cuts, copies or pastes. */
void editor_press(line_editor *self, key_event press);

/* Puts the caret, or else the selection's moving end, at `x` points into the box. */
void editor_point(line_editor *self, float x, bool extends);

/* It scrolls to keep the caret in the box. */
void editor_paint(line_editor *self, ui_box box);

static const text_style FIELD_STYLE = {14, false, INK, false};
