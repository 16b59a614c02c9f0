/* platform/config.h as a file. */
#include "platform/config.h"

#include "base/os/file.h"
#include "platform/folders.h"

path_buffer config_name(void) {
    folder_name folder;
    path_buffer name = {""};
    if (folder_find(&folder, FOLDER_SETTINGS, NULL))
        snprintf(name.path, PATH_BYTES, "%s" SEPARATOR "settings", folder.path);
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
    if (!folder_find(&folder, FOLDER_SETTINGS, error) || !folder_make(&folder, error) ||
        !output_open(&file, name.path, error))
        return false;
    fputs(text, file.stream);
    return output_commit(&file, error);
}
