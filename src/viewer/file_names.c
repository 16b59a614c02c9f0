/* Counts up until every name can be created exclusively, so two programs never pick the same. */
#include "viewer/file_names.h"

#include "base/error.h"
#include "base/os/file.h"
#include "world/world.h"

#include <errno.h>

path_buffer stem_for(const document *doc) {
    const world_source *source = &doc->source;
    const char *code = doc->world->code, *leaf = path_leaf(source->file.path);
    path_buffer stem;
    if (source_is_file(source) && !source->resumed)
        snprintf(stem.path, PATH_BYTES, "%.*s", path_stem_length(leaf), leaf);
    else
        snprintf(stem.path, PATH_BYTES, "islet-%s", *code ? code : "world");
    return stem;
}

/* Returns 0, or an errno. */
static int reserve(reserved_names *self, const char *stem, int number, const char *ending) {
    char *path = self->names[self->count].path;
    if (snprintf(path, PATH_BYTES, "%s-%d%s", stem, number, ending) >= PATH_BYTES)
        return ENAMETOOLONG;
    if (!file_reserve(path))
        return errno;
    self->count++;
    return 0;
}

bool names_reserve(reserved_names *self, const char *stem, const char *ending,
                   const char *second_ending, islet_error *error) {
    self->count = 0;
    for (int number = 1;; number++) {
        int cause = reserve(self, stem, number, ending);
        if (cause == 0 && second_ending)
            cause = reserve(self, stem, number, second_ending);
        if (cause == 0)
            return true;
        const char *refused = self->names[self->count].path;
        names_release(self);
        if (cause != EEXIST)
            return fail(error, ISLET_ERROR_FILE, "%s: cannot write: %s", refused, strerror(cause));
    }
}

void names_release(reserved_names *self) {
    while (self->count > 0)
        file_remove(self->names[--self->count].path);
}

bool save_under_stem(islet_saver *world, const char *stem, path_buffer *name, islet_error *error) {
    reserved_names fresh;
    if (!names_reserve(&fresh, stem, ".islet", NULL, error))
        return false;
    if (!islet_saver_write(world, fresh.names[0].path, error)) {
        names_release(&fresh);
        return false;
    }
    *name = fresh.names[0];
    return true;
}
