/* platform/config.h as a file. */
#include "platform/config.h"

#include "base/os/file.h"
#include "platform/folders.h"

static bool find_folder(folder_name *folder, islet_error *error) {
    return folder_find(folder, "XDG_CONFIG_HOME", "/.config", error);
}

path_buffer config_name(void) {
    folder_name folder;
    path_buffer name = {""};
    if (find_folder(&folder, NULL))
        snprintf(name.path, PATH_BYTES, "%s/settings", folder.path);
    return name;
}

bool config_read(allocator *memory, void **block, span *text, islet_error *error) {
    path_buffer name = config_name();
    *block = NULL;
    text->start = text->end = "";
    return !file_exists(name.path) || text_file_read(memory, name.path, block, text, error);
}

bool config_write(const char *text, islet_error *error) {
    folder_name folder;
    path_buffer name = config_name();
    output_file file;
    if (!find_folder(&folder, error) || !folder_make(&folder, error) ||
        !output_open(&file, name.path, error))
        return false;
    fputs(text, file.stream);
    return output_commit(&file, error);
}
