/* Finding, naming and pruning autosaves on POSIX. */
#include "platform/autosaves.h"

#include "base/error.h"
#include "base/os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_LEAF = 300 };

typedef struct folder_name {
    char path[PATH_BYTES - LONGEST_LEAF];
} folder_name;

/* The specification says to ignore a relative path. */
static bool find_folder(folder_name *folder, islet_error *error) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_state = state && state[0] == '/';
    if (!has_state && !(home && *home))
        return fail(error, ISLET_ERROR_FILE, "neither XDG_STATE_HOME nor HOME is set");
    int length = snprintf(folder->path, sizeof folder->path, "%s%s/islet", has_state ? state : home,
                          has_state ? "" : "/.local/state");
    return length < (int)sizeof folder->path ||
           fail(error, ISLET_ERROR_FILE, "the state folder's name is too long");
}

static bool make_folder(folder_name *folder, islet_error *error) {
    for (char *slash = strchr(folder->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder->path, 0700);
        *slash = '/';
    }
    return mkdir(folder->path, 0700) == 0 || errno == EEXIST ||
           fail(error, ISLET_ERROR_FILE, "%s: %s", folder->path, strerror(errno));
}

typedef struct autosave_listing {
    int count;
    path_buffer oldest, newest;
    double oldest_time, newest_time;
} autosave_listing;

static void count_file(autosave_listing *all, const folder_name *folder, const char *leaf) {
    path_buffer name;
    struct stat found;
    snprintf(name.path, PATH_BYTES, "%s/%s", folder->path, leaf);
    if (fnmatch("autosave-*.islet", leaf, 0) != 0 || stat(name.path, &found) != 0)
        return;
    double time = (double)found.st_mtim.tv_sec + 1e-9 * (double)found.st_mtim.tv_nsec;
    if (all->count == 0 || time < all->oldest_time) {
        all->oldest = name;
        all->oldest_time = time;
    }
    if (all->count == 0 || time > all->newest_time) {
        all->newest = name;
        all->newest_time = time;
    }
    all->count++;
}

static autosave_listing list_autosaves(const folder_name *folder) {
    autosave_listing all = {0};
    DIR *listing = opendir(folder->path);
    if (!listing)
        return all;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        count_file(&all, folder, entry->d_name);
    closedir(listing);
    return all;
}

bool autosave_name_new(path_buffer *name, islet_error *error) {
    folder_name folder;
    if (!find_folder(&folder, error) || !make_folder(&folder, error))
        return false;
    autosave_listing all = list_autosaves(&folder);
    if (all.count >= AUTOSAVES_KEPT)
        unlink(all.oldest.path);
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    snprintf(name->path, PATH_BYTES, "%s/autosave-%s-%08x.islet", folder.path, date,
             (unsigned)system_entropy());
    return true;
}

bool autosave_find_newest(path_buffer *name, islet_error *error) {
    folder_name folder;
    if (!find_folder(&folder, error))
        return false;
    autosave_listing all = list_autosaves(&folder);
    *name = all.newest;
    return all.count > 0 ||
           fail(error, ISLET_ERROR_FILE, "nothing to resume: %s holds no autosave", folder.path);
}
