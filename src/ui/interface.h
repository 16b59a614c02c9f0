/* The interface: shows a form, and says what the user does to it. ui/drawn/ paints it on the
 * overlay, and web/ has a twin that hands it to the page. */
#pragma once

#include "platform/window.h"
#include "ui/form.h"
#include "ui/overlay.h"

typedef struct interface interface;

/* All its memory is taken here. */
interface *interface_create(islet_engine *engine, window *owner, overlay *list, islet_error *error);
void interface_destroy(interface *self);

/* Call whenever the form has been made afresh. It must then stay as it is until the next call. */
void interface_lay_out(interface *self, const form *shown, const window_state *state);

/* Adds it to the overlay. `now` is in seconds. */
void interface_paint(interface *self, double now);

/* Returns whether the event is the interface's own, and so nobody else's. It may set the action. */
bool interface_handle(interface *self, const event *next, double now, ui_action *action);

/* Moves the keyboard's focus to the bars, or away from them again. */
void interface_focus_bars(interface *self);

/* Whether the mouse is over it, or is dragging a part of it. */
bool interface_has_pointer(const interface *self);

/* Whether it will change with no event, as when a tooltip is due. */
bool interface_is_busy(const interface *self, double now);

/* Pixels for each point, by which a line or a letter is of the same size on any display. */
float interface_scale(const interface *self);
