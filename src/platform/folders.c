/* Finds Islet's folders through the environment, and makes them. */
#include "platform/folders.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const struct {
    const char *variable, *under_home;
} places[] = {
#ifdef _WIN32
    [FOLDER_SETTINGS] = {"APPDATA", "\\AppData\\Roaming"},
    [FOLDER_AUTOSAVES] = {"LOCALAPPDATA", "\\AppData\\Local"},
#else
    [FOLDER_SETTINGS] = {"XDG_CONFIG_HOME", "/.config"},
    [FOLDER_AUTOSAVES] = {"XDG_STATE_HOME", "/.local/state"},
#endif
};

/* The specification says to ignore a relative path. */
bool folder_find(folder_name *folder, folder_kind kind, islet_error *error) {
    const char *variable = places[kind].variable;
    const char *named = getenv(variable), *home = getenv(HOME_VARIABLE);
    bool is_named = named && path_is_rooted(named);
    if (!is_named && !(home && *home))
        return fail(error, ISLET_ERROR_FILE, "neither %s nor " HOME_VARIABLE " is set", variable);
    int length = snprintf(folder->path, sizeof folder->path, "%s%s" SEPARATOR "islet",
                          is_named ? named : home, is_named ? "" : places[kind].under_home);
    return length < (int)sizeof folder->path ||
           fail(error, ISLET_ERROR_FILE, "the folder's name in %s is too long",
                is_named ? variable : HOME_VARIABLE);
}

static bool make_one(const char *path) {
#ifdef _WIN32
    return mkdir(path) == 0;
#else
    return mkdir(path, 0700) == 0;
#endif
}

bool folder_make(folder_name *folder, islet_error *error) {
    for (char *at = folder->path + 1; *at; at++) {
        char kept = *at;
        if (!path_is_separator(kept))
            continue;
        *at = '\0';
        make_one(folder->path);
        *at = kept;
    }
    return make_one(folder->path) || errno == EEXIST ||
           fail(error, ISLET_ERROR_FILE, "%s: %s", folder->path, strerror(errno));
}
