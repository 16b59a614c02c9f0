/* The head-up display: all that the viewer shows over its picture. */
#pragma once

#include "ui/interface.h"
#include "viewer/viewer.h"

typedef struct hud {
    overlay *overlay;
    interface *interface;
    form form;
    ui_place panel;                  /* that is open, or PLACE_NONE */
    char notice[sizeof(note) + 256]; /* a line at the foot of the window */
    double notice_until;
} hud;

/* A zeroed one may be freed, and so must one that failed. */
bool hud_init(hud *self, islet_engine *engine, window *owner, islet_error *error);
void hud_free(hud *self);

/* In place of any that is open. PLACE_NONE only closes that. */
void hud_open(viewer *app, ui_place panel);

/* Any other that is open stays so. */
void hud_close(viewer *app, ui_place panel);

/* Whether a bar, a card or a panel is on show. */
bool hud_shows(const viewer *app, ui_place where);

/* Makes the form afresh, and lays it out. */
void hud_describe(viewer *app);

/* Fills the overlay afresh, from that form. */
void hud_paint(viewer *app);

/* Returns whether the interface took the event. If that asked for something, it has been done. */
bool hud_take_event(viewer *app, const event *next);

/* Whether it will change with no event. */
bool hud_is_busy(const hud *self, double now);

void viewer_notify(viewer *app, const char *format, ...) PRINTF_LIKE(2);
void hud_end_notice(hud *self);
