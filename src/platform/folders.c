/* platform/folders.h on POSIX. */
#include "platform/folders.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The specification says to ignore a relative path. */
bool folder_find(folder_name *folder, const char *variable, const char *under_home,
                 islet_error *error) {
    const char *named = getenv(variable), *home = getenv("HOME");
    bool is_named = named && named[0] == '/';
    if (!is_named && !(home && *home))
        return fail(error, ISLET_ERROR_FILE, "neither %s nor HOME is set", variable);
    int length = snprintf(folder->path, sizeof folder->path, "%s%s/islet", is_named ? named : home,
                          is_named ? "" : under_home);
    return length < (int)sizeof folder->path ||
           fail(error, ISLET_ERROR_FILE, "the folder's name in %s is too long",
                is_named ? variable : "HOME");
}

bool folder_make(folder_name *folder, islet_error *error) {
    for (char *slash = strchr(folder->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder->path, 0700);
        *slash = '/';
    }
    return mkdir(folder->path, 0700) == 0 || errno == EEXIST ||
           fail(error, ISLET_ERROR_FILE, "%s: %s", folder->path, strerror(errno));
}
