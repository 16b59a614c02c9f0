/* A page has no files, so these open nothing. */
#include "io/load.h"
#include "io/placement.h"

islet_world *model_file_read(islet_engine *engine, const char *path, note *remarks,
                             islet_error *error) {
    (void)engine, (void)path, (void)remarks;
    error_set(error, ISLET_ERROR_FILE, "files cannot be opened in a browser");
    return NULL;
}

islet_load_desc islet_load_defaults(void) {
    return (islet_load_desc){0};
}
