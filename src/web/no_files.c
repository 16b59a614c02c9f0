/* A page has no files, so these open nothing and keep nothing. */
#include "io/placement.h"
#include "viewer/keeper.h"

static void refuse(islet_error *error) {
    error_set(error, ISLET_ERROR_FILE, "files cannot be opened in a browser");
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

loading *load_start(islet_engine *engine, const char *path, const islet_load_desc *desc,
                    islet_error *error) {
    (void)engine, (void)path, (void)desc;
    refuse(error);
    return NULL;
}

bool load_step(loading *job, islet_error *error) {
    (void)job;
    refuse(error);
    return false;
}

float load_progress(const loading *job) {
    (void)job;
    return 0;
}

islet_world *load_finish(loading *job, load_report *report) {
    (void)job, (void)report;
    return NULL;
}

void keeper_free(keeper *self) {
    *self = (keeper){0};
}

bool keeper_autosave(keeper *self, loader *worlds, islet_error *error) {
    (void)self, (void)worlds;
    error->status = ISLET_OK;
    return true;
}

bool keeper_tick(keeper *self, loader *worlds, double now, islet_error *error) {
    (void)now;
    return keeper_autosave(self, worlds, error);
}
