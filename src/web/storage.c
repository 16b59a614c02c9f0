/* Saving to the browser's storage and opening worlds from it, through page/versions.js. A save by
 * hand is a download. */
#include "web/storage.h"

#include "base/os/system.h"
#include "io/save.h"
#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/file_names.h"
#include "viewer/saving.h"
#include "web/link.h"

#include <ctype.h>
#include <stdlib.h>

/* ---- Names ---- */

path_buffer name_of_source(const world_source *source) {
    path_buffer name;
    snprintf(name.path, PATH_BYTES, "%s%s", source_is_file(source) ? FILE_PREFIX : "",
             source_name(source).path);
    return name;
}

/* Of a code that is well formed, whatever its limits. */
static long size_in(const char *code) {
    long size = islet_terrain_defaults().size;
    for (const char *word = code; (word = strcasestr(word, "-s")); word++)
        if (isdigit((unsigned char)word[2]))
            size = strtol(word + 2, NULL, 10);
    return size;
}

static bool read_code(const char *code, islet_terrain_desc *terrain, islet_error *error) {
    bool parsed = islet_terrain_parse(code, terrain, error);
    if (!parsed && error->status != ISLET_ERROR_LIMIT)
        return false;
    long size = size_in(code);
    if (size < ISLET_MIN_SIZE || size > LARGEST_SIZE)
        return fail(error, ISLET_ERROR_LIMIT, "size %ld is outside a browser's limits of %d to %d",
                    size, ISLET_MIN_SIZE, LARGEST_SIZE);
    return parsed;
}

bool source_take_name(world_source *source, const char *name, islet_error *error) {
    if (strncmp(name, FILE_PREFIX, strlen(FILE_PREFIX)) != 0)
        return read_code(name, &source->terrain, error);
    const char *leaf = name + strlen(FILE_PREFIX);
    if (!*leaf || strchr(leaf, '/'))
        return fail(error, ISLET_ERROR_ARGUMENT, "'%.200s' is not the name of a file", leaf);
    snprintf(source->file.path, PATH_BYTES, OPENED_FOLDER "%s", leaf);
    return true;
}

/* ---- Saving ---- */

/* Each failure puts up a notice, which would otherwise never leave the screen. */
enum { SECONDS_BEFORE_RETRY = 20 };

/* The browser writes later, so a failure that is reported here is that of the save before. */
static bool write_autosave(task *work) {
    const saving *self = work->context;
    islet_bytes *saved = islet_saver_bytes(self->saves->saver, &work->error);
    if (!saved)
        return false;
    page_save(saved->data, saved->size);
    islet_bytes_destroy(saved);
    if (page_save_has_failed()) {
        self->saves->due = system_seconds() + SECONDS_BEFORE_RETRY;
        return fail(&work->error, ISLET_ERROR_FILE, "Cannot save");
    }
    self->saves->saved_revision = self->doc->world->revision;
    return true;
}

task *autosave_task(save_state *self, document *doc) {
    return saving_task((saving){self, doc, write_autosave});
}

static bool write_download(task *work) {
    const saving *self = work->context;
    path_buffer name = self->saves->chosen;
    if (!name.path[0])
        snprintf(name.path, PATH_BYTES, "%s.islet", stem_for(self->doc).path);
    self->doc->source.home = name;
    return islet_saver_write(self->saves->saver, name.path, &work->error);
}

task *save_by_hand_task(save_state *self, document *doc) {
    return saving_task((saving){self, doc, write_download});
}

/* ---- Opening ---- */

/* The browser answers between frames. */
static bool wait_for_record(task *work) {
    if (page_record_size() == RECORD_PENDING)
        task_continue(work, 0);
    return true;
}

static islet_world *parse_record(islet_engine *engine, const world_source *source,
                                 islet_error *error) {
    size_t size = (size_t)page_record_size();
    uint8_t *bytes = memory_alloc(&engine->memory, 1, size + 1);
    if (!bytes) {
        fail_memory(error, "the world");
        return NULL;
    }
    page_record_take(bytes);
    islet_world *world = save_parse(engine, bytes, size, error);
    memory_free(bytes);
    if (!world || source_is_file(source) || strcmp(world->code, source_name(source).path) == 0)
        return world;
    error_set(error, ISLET_ERROR_CORRUPT, "they belong to '%s'", world->code);
    islet_world_destroy(world);
    return NULL;
}

static bool open_untouched(task *work) {
    document *doc = *(document **)work->context;
    const world_source *source = &doc->source;
    if (!source_is_file(source))
        return task_delegate(work,
                             islet_generate_task(work->engine, &source->terrain, &doc->world));
    if (!file_exists(source->file.path))
        return fail(&work->error, ISLET_ERROR_FILE,
                    "This browser has no copy of %.200s. Open the file again",
                    source_name(source).path);
    return task_delegate(work, document_load_task(work->engine, doc, source->file.path, NULL));
}

static bool open_record(task *work) {
    document *doc = *(document **)work->context;
    if (page_record_size() == RECORD_NONE)
        return open_untouched(work);
    doc->world = parse_record(work->engine, &doc->source, &work->error);
    if (doc->world) {
        doc->report.kind = ISLET_FILE_SAVE;
        return true;
    }
    if (work->error.status == ISLET_ERROR_MEMORY)
        return false;
    error_prefix(&work->error, "%sYour edits to %s cannot be read",
                 source_is_file(&doc->source) ? "" : "This is the untouched island. ",
                 source_name(&doc->source).path);
    page_say(work->error.message);
    return open_untouched(work);
}

task *reopen_task(islet_engine *engine, document *doc) {
    static const task_stage stages[] = {{wait_for_record, 0}, {open_record, 1}, {0}};
    const world_source *source = &doc->source;
    if (strcmp(source->latest.path, LINK_KEY) == 0)
        return link_open_task(engine, doc);
    page_record_request(name_of_source(source).path, source->latest.path);
    return task_create(engine, stages, &doc, sizeof(document *), NULL);
}
