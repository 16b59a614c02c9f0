/* Finding, naming and pruning autosaves on POSIX. */
#include "platform/autosaves.h"

#include "base/error.h"
#include "base/os/system.h"
#include "platform/folders.h"

#include <dirent.h>
#include <regex.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char OUR_NAMES[] = "^autosave-[0-9]{8}-[0-9]{6}-[0-9a-f]{8}\\.islet$";
static const char RENAMED_TOO[] = "^autosave-.*\\.islet$";

static bool find_folder(folder_name *folder, islet_error *error) {
    return folder_find(folder, "XDG_STATE_HOME", "/.local/state", error);
}

typedef struct autosave_listing {
    int count;
    autosave oldest;
    autosave *newest; /* first, of the `room` newest */
    int room;
} autosave_listing;

static void count_file(autosave_listing *all, const folder_name *folder, const char *leaf) {
    autosave file;
    struct stat found;
    snprintf(file.name.path, PATH_BYTES, "%s/%s", folder->path, leaf);
    if (stat(file.name.path, &found) != 0)
        return;
    file.time = (double)found.st_mtim.tv_sec + 1e-9 * (double)found.st_mtim.tv_nsec;
    if (all->count == 0 || file.time < all->oldest.time)
        all->oldest = file;
    int at = min_int(all->count++, all->room);
    for (; at > 0 && file.time > all->newest[at - 1].time; at--)
        if (at < all->room)
            all->newest[at] = all->newest[at - 1];
    if (at < all->room)
        all->newest[at] = file;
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
    if (!find_folder(&folder, error) || !folder_make(&folder, error))
        return false;
    autosave_listing all = {0};
    list_autosaves(&all, &folder, OUR_NAMES);
    if (all.count >= AUTOSAVES_KEPT)
        unlink(all.oldest.name.path);
    snprintf(name->path, PATH_BYTES, "%s/%.64s", folder.path, autosave_name_here().path);
    return true;
}

int autosaves_list(autosave *newest, int room) {
    folder_name folder;
    autosave_listing all = {.newest = newest, .room = room};
    if (find_folder(&folder, NULL))
        list_autosaves(&all, &folder, RENAMED_TOO);
    list_autosaves(&all, &(folder_name){"."}, OUR_NAMES);
    return min_int(all.count, room);
}

bool autosave_find_newest(path_buffer *name, islet_error *error) {
    folder_name folder;
    autosave newest;
    if (autosaves_list(&newest, 1) == 1) {
        *name = newest.name;
        return true;
    }
    return find_folder(&folder, error) &&
           fail(error, ISLET_ERROR_FILE, "nothing to resume: %s holds no autosave", folder.path);
}
