/* Names for new files, which nothing else has or can take. */
#pragma once

#include "viewer/document.h"

/* One file, or two that go together. Each is an empty file until it is written. */
typedef struct reserved_names {
    path_buffer names[2];
    int count;
} reserved_names;

/* The name of the file that it was opened from, less its extension, or else islet-CODE. It is in
 * the current folder. */
path_buffer stem_for(const document *doc);

/* STEM-1 with each ending, or the first number after it at which both are free. `second_ending`
 * may be NULL. */
bool names_reserve(reserved_names *self, const char *stem, const char *ending,
                   const char *second_ending, islet_error *error);

/* Removes the files. Zero `count` to keep them. */
void names_release(reserved_names *self);

/* Writes a world as the first STEM-N.islet that is free. `name` is set only on success. */
bool save_under_stem(islet_saver *world, const char *stem, path_buffer *name, islet_error *error);
