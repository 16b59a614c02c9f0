/* Quotes a path for a command that the user will paste into a shell, so that it stays text. */
#pragma once

#include "base/path.h"

/* Room for a path in which every character is a quote. */
typedef struct shell_word {
    char text[4 * PATH_BYTES + 8];
} shell_word;

/* For a POSIX shell, or on Windows for PowerShell. A path that starts with a dash gets ./ before
 * it, so that it is not taken for an option. */
shell_word shell_quote(const char *path);
