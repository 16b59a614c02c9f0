/* The system's dialog for choosing a file. It runs beside the window, which goes on drawing. */
#pragma once

#include "base/memory.h"
#include "base/path.h"

typedef struct dialog dialog;

/* With a `suggestion` it asks where to save, and whether to replace a file that is there; with
 * NULL, what to open. NULL if the system has no dialog. */
dialog *dialog_open(allocator *memory, const char *title, const char *suggestion);

typedef enum dialog_state {
    DIALOG_OPEN,
    DIALOG_ANSWERED,
    DIALOG_CANCELLED,
    DIALOG_FAILED
} dialog_state;

/* It does not wait. Call it no more once it has given anything but DIALOG_OPEN. */
dialog_state dialog_poll(dialog *self, path_buffer *answer);

/* Takes it off the screen if it is still there. It may be NULL. */
void dialog_close(dialog *self);

/* Call when a file has been written for the user. A page then offers it as a download, and removes
 * it. On a desktop it is in its place already. */
void dialog_deliver(const char *path);

/* What to call that file in a message: a page leaves its folder out. */
const char *file_name_shown(const char *path);
