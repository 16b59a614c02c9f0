/* Chooses where and when a document is saved. */
#include "viewer/saving.h"

#include "platform/autosaves.h"

enum { AUTOSAVE_SECONDS = 60, CHUNKS_PER_FRAME = 24 };

void save_state_free(save_state *self) {
    saver_destroy(self->saver);
    *self = (save_state){0};
}

path_buffer unused_file_name(const islet_world *world, const char *extension) {
    path_buffer name;
    int number = 1;
    do
        snprintf(name.path, PATH_BYTES, "islet-%s-%d%s", world->code[0] ? world->code : "world",
                 number++, extension);
    while (file_exists(name.path));
    return name;
}

static bool need_saver(save_state *self, const islet_world *world, islet_error *error) {
    if (!self->saver)
        self->saver = saver_create(world);
    return self->saver || fail_memory(error, "saving");
}

/* Sets `*remembered` to the name if it succeeds. */
static bool write_to(save_state *self, const document *doc, path_buffer name,
                     path_buffer *remembered, islet_error *error) {
    if (!need_saver(self, doc->world, error) || !saver_write(self->saver, name.path, error))
        return false;
    *remembered = name;
    return true;
}

static bool write_autosave(save_state *self, document *doc, islet_error *error) {
    path_buffer name, *remembered = &doc->source.autosave;
    if (self->has_autosave && write_to(self, doc, *remembered, remembered, NULL))
        return true;
    islet_error why;
    if (autosave_name_new(&name, &why) && write_to(self, doc, name, remembered, &why))
        return true;
    name = unused_file_name(doc->world, ".islet");
    if (!write_to(self, doc, name, remembered, NULL))
        return fail(error, why.status, "cannot autosave: %s", why.message);
    error_set(error, why.status, "Autosaved to %s, because %s", name.path, why.message);
    return true;
}

bool autosave_now(save_state *self, document *doc, islet_error *error) {
    error->status = ISLET_OK;
    self->due = 0;
    if (self->saved_revision == doc->world->revision)
        return true;
    if (!write_autosave(self, doc, error))
        return false;
    self->has_autosave = true;
    self->saved_revision = doc->world->revision;
    return true;
}

bool autosave_tick(save_state *self, document *doc, double now, islet_error *error) {
    error->status = ISLET_OK;
    if (self->saved_revision == doc->world->revision)
        return true;
    if (self->due == 0)
        self->due = now + AUTOSAVE_SECONDS;
    if (now >= self->due)
        return autosave_now(self, doc, error);
    if (need_saver(self, doc->world, NULL)) /* any failure shows when it is due */
        saver_step(self->saver, CHUNKS_PER_FRAME);
    return true;
}

bool save_by_hand(save_state *self, document *doc, islet_error *error) {
    path_buffer *home = &doc->source.home;
    return write_to(self, doc, home->path[0] ? *home : unused_file_name(doc->world, ".islet"), home,
                    error);
}
