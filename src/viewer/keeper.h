/* Saving the world on show: by hand, and by itself so that no edit is lost. */
#pragma once

#include "io/save.h"
#include "viewer/loader.h"

/* Zero it for each new world, after keeper_free(). */
typedef struct keeper {
    saver *saver;           /* from the first edit on */
    uint32_t kept_revision; /* of the world when it was opened, or last autosaved */
    bool has_autosave;      /* of its own: an earlier one that it was opened from is left alone */
    double due;             /* when the next autosave is; 0 with nothing to save */
} keeper;

void keeper_free(keeper *self);

/* Call once a frame while the world is settled. It compresses a little each time, so that the
 * autosave each minute only has to write. */
bool keeper_tick(keeper *self, loader *worlds, double now, islet_error *error);

/* Autosaves now, if there are new edits. Where the state folder fails it tries the current one,
 * and returns true with the first failure and the new name in `error`. */
bool keeper_autosave(keeper *self, loader *worlds, islet_error *error);

/* To the .islet file that the world came from or was last saved to, else a new one. */
bool keeper_save(keeper *self, loader *worlds, islet_error *error);

/* islet-NAME-1.EXTENSION in the current folder, or the first number after it that is free. */
path_buffer keeper_free_name(const islet_world *world, const char *extension);
