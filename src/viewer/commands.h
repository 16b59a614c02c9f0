/* Commands: all that a key or a button can do. Keys, the help and a page's buttons come from one
 * table of them. */
#pragma once

#include "viewer/modes.h"

enum {
    COMMAND_CONTROL = 1,   /* its key is pressed with Ctrl */
    COMMAND_SHIFT = 2,     /* and with Shift; without this flag, Shift does not matter */
    COMMAND_REPEATS = 4,   /* while the key is held */
    COMMAND_NEW_GROUP = 8, /* the help leaves a blank line before it */
    COMMAND_UNLISTED = 16, /* the help leaves it out */
};

typedef struct command {
    const char *name; /* NULL for a row that only tells of a gesture */
    int key;
    unsigned flags;
    const char *help; /* NULL to share the line of the row before */
    void (*run)(viewer *self);
    unsigned modes;    /* a bit for each viewer_mode in which it works; 0 for all */
    const char *label; /* what the help shows in place of a key */
    struct {
        int position; /* from 1; 0 for no button */
        const char *title;
        const char *icon; /* an SVG path, 12 units a side */
    } button;
} command;

/* Ends with a zeroed row. */
extern const command commands[];

/* Runs the command of a key, if it has one. */
void commands_press(viewer *self, key_event press);

/* In a mode that the command does not work in, it only says so. */
void command_run(viewer *self, const command *chosen);

/* NULL if there is none. */
const command *command_named(const char *name);

/* Such as "Ctrl+Z"; empty if it has no key. */
typedef struct key_label {
    char text[16];
} key_label;

key_label command_key_label(const command *chosen);

typedef struct help_text {
    char text[2048];
} help_text;

help_text commands_help(bool by_touch);

/* ---- Commands that need a desktop: desktop.c ---- */

void command_copy_code(viewer *self);
void command_paste_code(viewer *self);
void command_save(viewer *self);
void command_screenshot(viewer *self);
void command_export_menu(viewer *self);

/* Answers the export menu. */
void command_choose_export(viewer *self, int key);

/* ---- And one that needs a page: web/main.c ---- */

void command_share(viewer *self);
