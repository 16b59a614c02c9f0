/* platform/config.h in a page's local storage. */
#include "platform/config.h"

#include "base/error.h"
#include "platform/web/page.h"

path_buffer config_name(void) {
    return path_copy("This browser's settings for Islet");
}

/* A browser that keeps nothing for sites has no settings, which is no fault. */
bool config_read(allocator *memory, void **block, span *text, islet_error *error) {
    size_t length = (size_t)max_int(page_settings_read(NULL, 0), 0);
    char *bytes = *block = memory_alloc_zeroed(memory, 1, length + 1);
    if (!bytes)
        return fail_memory(error, "the settings");
    page_settings_read(bytes, length + 1);
    *text = (span){bytes, bytes + length};
    return true;
}

bool config_write(const char *text, islet_error *error) {
    return page_settings_write(text) == 0 ||
           fail(error, ISLET_ERROR_FILE, "this browser refuses to store them");
}
