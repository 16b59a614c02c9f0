/* The user's folders, by the XDG Base Directory Specification. */
#pragma once

#include "base/path.h"

#include <islet/islet.h>

enum { LONGEST_LEAF = 300 };

/* It leaves room for a file's name. */
typedef struct folder_name {
    char path[PATH_BYTES - LONGEST_LEAF];
} folder_name;

/* Islet's own, in the folder that `variable` names, or else in `under_home`. */
bool folder_find(folder_name *folder, const char *variable, const char *under_home,
                 islet_error *error);

/* With any that lead to it. */
bool folder_make(folder_name *folder, islet_error *error);
