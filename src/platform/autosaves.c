/* Finding, naming and pruning autosaves. */
#include "platform/autosaves.h"

#include "base/error.h"
#include "base/os/system.h"
#include "platform/folders.h"

#include <dirent.h>
#include <time.h>

typedef bool name_test(const char *leaf);

/* As autosave_name_here() gives. */
static bool is_as_we_named_it(const char *leaf) {
    static const char pattern[] = "autosave-99999999-999999-FFFFFFFF.islet";
    for (size_t i = 0; i < sizeof pattern; i++) {
        const char *digits = pattern[i] == 'F' ? "0123456789abcdef" : "0123456789";
        bool is_digit = pattern[i] == 'F' || pattern[i] == '9';
        if (is_digit ? !leaf[i] || !strchr(digits, leaf[i]) : leaf[i] != pattern[i])
            return false;
    }
    return true;
}

static bool may_be_renamed(const char *leaf) {
    return strncmp(leaf, "autosave-", strlen("autosave-")) == 0 && path_ends_in(leaf, ".islet");
}

typedef struct autosave_listing {
    int count;
    autosave oldest;
    autosave *newest; /* first, of the `room` newest */
    int room;
} autosave_listing;

static void count_file(autosave_listing *all, const folder_name *folder, const char *leaf) {
    autosave file;
    snprintf(file.name.path, PATH_BYTES, "%s" SEPARATOR "%s", folder->path, leaf);
    file.time = 1e-9 * (double)file_stamp_of(file.name.path).modified_ns;
    if (file.time == 0 && !file_exists(file.name.path))
        return;
    if (all->count == 0 || file.time < all->oldest.time)
        all->oldest = file;
    int at = min_int(all->count++, all->room);
    for (; at > 0 && file.time > all->newest[at - 1].time; at--)
        if (at < all->room)
            all->newest[at] = all->newest[at - 1];
    if (at < all->room)
        all->newest[at] = file;
}

static void list_autosaves(autosave_listing *all, const folder_name *folder, name_test *is_listed) {
    DIR *listing = opendir(folder->path);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (is_listed(entry->d_name))
            count_file(all, folder, entry->d_name);
    closedir(listing);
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
    if (!folder_find(&folder, FOLDER_AUTOSAVES, error) || !folder_make(&folder, error))
        return false;
    autosave_listing all = {0};
    list_autosaves(&all, &folder, is_as_we_named_it);
    if (all.count >= AUTOSAVES_KEPT)
        file_remove(all.oldest.name.path);
    snprintf(name->path, PATH_BYTES, "%s" SEPARATOR "%.64s", folder.path,
             autosave_name_here().path);
    return true;
}

int autosaves_list(autosave *newest, int room) {
    folder_name folder;
    autosave_listing all = {.newest = newest, .room = room};
    if (folder_find(&folder, FOLDER_AUTOSAVES, NULL))
        list_autosaves(&all, &folder, may_be_renamed);
    list_autosaves(&all, &(folder_name){"."}, is_as_we_named_it);
    return min_int(all.count, room);
}

bool autosave_find_newest(path_buffer *name, islet_error *error) {
    folder_name folder;
    autosave newest;
    if (autosaves_list(&newest, 1) == 1) {
        *name = newest.name;
        return true;
    }
    return folder_find(&folder, FOLDER_AUTOSAVES, error) &&
           fail(error, ISLET_ERROR_FILE, "nothing to resume: %s holds no autosave", folder.path);
}
