#include "viewer/keeper.h"

#include "base/error.h"
#include "platform/autosaves.h"

#include <unistd.h>

enum { AUTOSAVE_SECONDS = 60, CHUNKS_A_FRAME = 24 };

void keeper_free(keeper *self) {
    saver_destroy(self->saver);
    *self = (keeper){0};
}

path_buffer keeper_free_name(const islet_world *world, const char *extension) {
    path_buffer name;
    int number = 1;
    do
        snprintf(name.path, PATH_BYTES, "islet-%s-%d%s", world->code[0] ? world->code : "world",
                 number++, extension);
    while (access(name.path, F_OK) == 0);
    return name;
}

static bool need_saver(keeper *self, const islet_world *world, islet_error *error) {
    if (!self->saver)
        self->saver = saver_create(world);
    return self->saver || fail_memory(error, "saving");
}

/* Sets `*known` to a lasting copy of the path. */
static bool write_to(keeper *self, loader *worlds, const char *path, const char **known,
                     islet_error *error) {
    if (path != *known && !(path = loader_keep_name(worlds, path)))
        return fail_memory(error, "saving");
    if (!need_saver(self, worlds->shown.world, error) || !saver_write(self->saver, path, error))
        return false;
    *known = path;
    return true;
}

static bool write_autosave(keeper *self, loader *worlds, islet_error *error) {
    const char **known = &worlds->shown.recipe.autosave;
    if (self->has_autosave && write_to(self, worlds, *known, known, NULL))
        return true;
    path_buffer name;
    islet_error why;
    if (autosave_name_new(&name, &why) && write_to(self, worlds, name.path, known, &why))
        return true;
    name = keeper_free_name(worlds->shown.world, ".islet");
    if (!write_to(self, worlds, name.path, known, NULL))
        return fail(error, why.status, "cannot autosave: %s", why.message);
    error_set(error, why.status, "Autosaved to %s, because %s", name.path, why.message);
    return true;
}

bool keeper_autosave(keeper *self, loader *worlds, islet_error *error) {
    error->status = ISLET_OK;
    self->due = 0;
    if (self->kept_revision == worlds->shown.world->revision)
        return true;
    if (!write_autosave(self, worlds, error))
        return false;
    self->has_autosave = true;
    self->kept_revision = worlds->shown.world->revision;
    return true;
}

bool keeper_tick(keeper *self, loader *worlds, double now, islet_error *error) {
    const islet_world *world = worlds->shown.world;
    error->status = ISLET_OK;
    if (self->kept_revision == world->revision)
        return true;
    if (self->due == 0)
        self->due = now + AUTOSAVE_SECONDS;
    if (now >= self->due)
        return keeper_autosave(self, worlds, error);
    if (need_saver(self, world, NULL)) /* any failure shows when it is due */
        saver_step(self->saver, CHUNKS_A_FRAME);
    return true;
}

bool keeper_save(keeper *self, loader *worlds, islet_error *error) {
    const char **home = &worlds->shown.recipe.home;
    path_buffer fresh = keeper_free_name(worlds->shown.world, ".islet");
    return write_to(self, worlds, *home ? *home : fresh.path, home, error);
}
