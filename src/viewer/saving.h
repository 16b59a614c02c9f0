/* Saving a document: by hand, and by itself so that no edit is lost. */
#pragma once

#include "viewer/document.h"

typedef struct save_state {
    islet_saver *saver;      /* from the first edit on */
    uint64_t saved_revision; /* of the world when it was opened, or last autosaved */
    path_buffer autosave;    /* its own: an earlier one that it was opened from is left alone */
    path_buffer chosen;      /* for the next save by hand; empty for its usual place */
    double due;              /* when the next autosave is; 0 with nothing to save */
    islet_error remark;      /* what the last save did in place of the usual, if its status says */
} save_state;

static inline save_state save_state_for(const document *doc) {
    return (save_state){.saved_revision = doc->world->revision};
}

static inline bool autosave_is_behind(const save_state *self, const document *doc) {
    return self->saved_revision != doc->world->revision;
}

/* Call once a frame while the world is settled. It compresses a little each time, so that the
 * autosave has only to write. */
bool autosave_is_due(save_state *self, const document *doc, double now);

/* Compresses what has changed, and then has `write` store it. The context of that step is a
 * `saving`. The world must not change until the task has ended. */
typedef struct saving {
    save_state *saves;
    document *doc;
    bool (*write)(task *work);
} saving;

task *saving_task(saving what);

/* ---- Where they go. The desktop has save_files.c, and a page has its own. ---- */

/* It sets saved_revision. */
task *autosave_task(save_state *self, document *doc);

/* To the file that was chosen; or the .islet file that the world came from or was last saved to;
 * else a new one. That becomes its home. */
task *save_by_hand_task(save_state *self, document *doc);
