/* Chooses the file that each save goes to. */
#include "viewer/saving.h"

#include "platform/autosaves.h"
#include "viewer/file_names.h"

/* Where the state folder fails it tries the current one. */
static bool write_new_autosave(save_state *self, path_buffer *name, islet_error *error) {
    islet_error why;
    if (autosave_name_new(name, &why) && islet_saver_write(self->saver, name->path, &why))
        return true;
    *name = autosave_name_here();
    if (!islet_saver_write(self->saver, name->path, NULL))
        return fail(error, why.status, "cannot autosave: %s", why.message);
    error_set(&self->remark, why.status, "Autosaved to %s, because %s", name->path, why.message);
    return true;
}

static bool write_autosave(task *work) {
    const saving *self = work->context;
    save_state *saves = self->saves;
    path_buffer name = saves->autosave;
    bool replaced = name.path[0] && islet_saver_write(saves->saver, name.path, NULL);
    if (!replaced && !write_new_autosave(saves, &name, &work->error))
        return false;
    saves->autosave = self->doc->source.latest = name;
    saves->saved_revision = self->doc->world->revision;
    return true;
}

task *autosave_task(save_state *self, document *doc) {
    return saving_task((saving){self, doc, write_autosave});
}

task *reopen_task(islet_engine *engine, document *doc) {
    return document_load_task(engine, doc, doc->source.latest.path, NULL);
}

/* Since this document read it or wrote it. A file that has gone holds nobody's work. */
static bool home_has_changed(const world_source *source) {
    return file_exists(source->home.path) && !file_has_stamp(source->home.path, source->home_stamp);
}

static path_buffer without_extension(path_buffer name) {
    if (path_ends_in(name.path, ".islet"))
        *strrchr(name.path, '.') = '\0';
    return name;
}

static bool write_new_home(const saving *self, path_buffer stem, islet_error *error) {
    return save_under_stem(self->saves->saver, stem.path, &self->doc->source.home, error);
}

static bool write_chosen_home(const saving *self, islet_error *error) {
    if (!islet_saver_write(self->saves->saver, self->saves->chosen.path, error))
        return false;
    self->doc->source.home = self->saves->chosen;
    return true;
}

static bool write_home(const saving *self, islet_error *error) {
    const world_source *source = &self->doc->source;
    path_buffer old = source->home;
    if (self->saves->chosen.path[0])
        return write_chosen_home(self, error);
    if (!old.path[0])
        return write_new_home(self, stem_for(self->doc), error);
    if (!home_has_changed(source))
        return islet_saver_write(self->saves->saver, old.path, error);
    if (!write_new_home(self, without_extension(old), error))
        return false;
    error_set(&self->saves->remark, ISLET_ERROR_FILE,
              "Saved %s, because something else has changed %s", source->home.path, old.path);
    return true;
}

/* The file now has the source's edits in it, so coming back must not make them again. */
static bool write_by_hand(task *work) {
    const saving *self = work->context;
    world_source *source = &self->doc->source;
    bool is_latest = !source->latest.path[0] || strcmp(source->latest.path, source->home.path) == 0;
    if (!write_home(self, &work->error))
        return false;
    source->home_stamp = file_stamp_of(source->home.path);
    if (is_latest)
        source->latest = source->home;
    return true;
}

task *save_by_hand_task(save_state *self, document *doc) {
    return saving_task((saving){self, doc, write_by_hand});
}
