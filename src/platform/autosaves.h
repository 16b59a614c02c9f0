/* The folder of autosaved worlds. */
#pragma once

#include "base/os/file.h"

enum { AUTOSAVES_KEPT = 256 };

/* A name that no other has. Makes the folder, and deletes the oldest past AUTOSAVES_KEPT. One that
 * the user has renamed is neither counted nor deleted. */
bool autosave_name_new(path_buffer *name, islet_error *error);

/* The same in the current folder, where none is deleted. */
path_buffer autosave_name_here(void);

typedef struct autosave {
    path_buffer name;
    double time; /* when it was written, in seconds since 1970 */
} autosave;

/* These look in both folders. The first gives the newest first, and returns how many. */
int autosaves_list(autosave *newest, int room);
bool autosave_find_newest(path_buffer *name, islet_error *error);
