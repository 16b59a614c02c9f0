/* Writing a file whole or not at all: to a temporary file beside it, which is then renamed. */
#pragma once

#include <islet/islet.h>

#include <stdio.h>

enum { PATH_BYTES = 4096 };

typedef struct output_file {
    FILE *stream;
    const char *path;           /* as the user gave it; borrowed */
    char target[PATH_BYTES];    /* with links followed */
    char temporary[PATH_BYTES]; /* empty for a device or a pipe, which is written directly */
} output_file;

bool output_open(output_file *file, const char *path, islet_error *error);

/* Closes the file and puts it in place. If any write failed, the old file is left as it was. */
bool output_commit(output_file *file, islet_error *error);
void output_abandon(output_file *file);

/* Tries the path and leaves nothing, so that long work can fail before it starts. */
bool output_check(const char *path, islet_error *error);
