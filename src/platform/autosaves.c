/* Finding, naming and pruning autosaves on POSIX. */
#include "platform/autosaves.h"

#include "base/error.h"
#include "base/os/system.h"

#include <dirent.h>
#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_LEAF = 300 };

static const char OUR_NAMES[] = "^autosave-[0-9]{8}-[0-9]{6}-[0-9a-f]{8}\\.islet$";
static const char RENAMED_TOO[] = "^autosave-.*\\.islet$";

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
    if (stat(name.path, &found) != 0)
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

static void list_autosaves(autosave_listing *all, const folder_name *folder, const char *pattern) {
    regex_t names;
    if (regcomp(&names, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return;
    DIR *listing = opendir(folder->path);
    if (listing) {
        for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
            if (regexec(&names, entry->d_name, 0, NULL, 0) == 0)
                count_file(all, folder, entry->d_name);
        closedir(listing);
    }
    regfree(&names);
}

path_buffer autosave_name_here(void) {
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    path_buffer name;
    snprintf(name.path, PATH_BYTES, "autosave-%s-%08x.islet", date, (unsigned)system_entropy());
    return name;
}

bool autosave_name_new(path_buffer *name, islet_error *error) {
    folder_name folder;
    if (!find_folder(&folder, error) || !make_folder(&folder, error))
        return false;
    autosave_listing all = {0};
    list_autosaves(&all, &folder, OUR_NAMES);
    if (all.count >= AUTOSAVES_KEPT)
        unlink(all.oldest.path);
    snprintf(name->path, PATH_BYTES, "%s/%.64s", folder.path, autosave_name_here().path);
    return true;
}

bool autosave_find_newest(path_buffer *name, islet_error *error) {
    folder_name folder;
    autosave_listing all = {0};
    bool has_folder = find_folder(&folder, error);
    if (has_folder)
        list_autosaves(&all, &folder, RENAMED_TOO);
    list_autosaves(&all, &(folder_name){"."}, OUR_NAMES);
    *name = all.newest;
    if (all.count == 0 && has_folder)
        error_set(error, ISLET_ERROR_FILE, "nothing to resume: %s holds no autosave", folder.path);
    return all.count > 0;
}
