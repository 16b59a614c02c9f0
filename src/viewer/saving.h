/* Saving a document: by hand, and by itself so that no edit is lost. */
#pragma once

#include "io/save.h"
#include "viewer/document.h"

typedef struct save_state {
    saver *saver;            /* from the first edit on */
    uint64_t saved_revision; /* of the world when it was opened, or last autosaved */
    bool has_autosave;       /* of its own: an earlier one that it was opened from is left alone */
    double due;              /* when the next autosave is; 0 with nothing to save */
} save_state;

static inline save_state save_state_for(const document *doc) {
    return (save_state){.saved_revision = doc->world->revision};
}

void save_state_free(save_state *self);

/* Call once a frame while the world is settled. It compresses a little each time, so that the
 * autosave each minute only has to write. */
bool autosave_tick(save_state *self, document *doc, double now, islet_error *error);

/* Autosaves now, if there are new edits. Where the state folder fails it tries the current one,
 * and returns true with the first failure and the new name in `error`. */
bool autosave_now(save_state *self, document *doc, islet_error *error);

/* To the .islet file that the world came from or was last saved to, else a new one. */
bool save_by_hand(save_state *self, document *doc, islet_error *error);

/* islet-NAME-1.EXTENSION in the current folder, or the first number after it that is free. */
path_buffer unused_file_name(const islet_world *world, const char *extension);
