/* A page has no files, so these open nothing and keep nothing. */
#include "io/placement.h"
#include "viewer/saving.h"

static bool refuse(islet_error *error) {
    return fail(error, ISLET_ERROR_FILE, "files cannot be opened in a browser");
}

islet_world *model_file_read(islet_engine *engine, const char *path, note *remarks,
                             islet_error *error) {
    (void)engine, (void)path, (void)remarks;
    refuse(error);
    return NULL;
}

islet_load_desc islet_load_defaults(void) {
    return (islet_load_desc){0};
}

/* No source here names a file. */
task *load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                load_result *result) {
    (void)engine, (void)path, (void)desc, (void)result;
    return NULL;
}

void save_state_free(save_state *self) {
    *self = (save_state){0};
}

bool autosave_now(save_state *self, document *doc, islet_error *error) {
    (void)self, (void)doc;
    error->status = ISLET_OK;
    return true;
}

bool autosave_tick(save_state *self, document *doc, double now, islet_error *error) {
    (void)now;
    return autosave_now(self, doc, error);
}
