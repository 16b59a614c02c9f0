/* The user's folders: by the XDG Base Directory Specification, or under AppData on Windows. */
#pragma once

#include "base/path.h"

#include <islet/islet.h>

enum { LONGEST_LEAF = 300 };

/* It leaves room for a file's name. */
typedef struct folder_name {
    char path[PATH_BYTES - LONGEST_LEAF];
} folder_name;

#ifdef _WIN32
#define HOME_VARIABLE "USERPROFILE"
#define SEPARATOR "\\"
#else
#define HOME_VARIABLE "HOME"
#define SEPARATOR "/"
#endif

typedef enum folder_kind { FOLDER_SETTINGS, FOLDER_AUTOSAVES } folder_kind;

/* Islet's own. It need not exist. */
bool folder_find(folder_name *folder, folder_kind kind, islet_error *error);

/* With any that lead to it. */
bool folder_make(folder_name *folder, islet_error *error);
