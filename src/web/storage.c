/* Autosaving to the browser's storage, and opening worlds from it, through page/versions.js. Where
 * the desktop has a file's path, this has a world code, a slash, and any version of that world. */
#include "base/os/system.h"
#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/saving.h"

/* ---- Saving ---- */

/* Each failure puts up a notice, which would otherwise never leave the screen. */
enum { SECONDS_BEFORE_RETRY = 20 };

static ssize_t pass_to_page(void *cookie, const char *bytes, size_t size) {
    (void)cookie;
    page_save_append(bytes, size);
    return (ssize_t)size;
}

/* The browser writes later, so a failure that is reported here is that of the save before. */
static bool write_autosave(task *work) {
    const saving *self = work->context;
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_to_page});
    if (!stream)
        return fail_memory(&work->error, "saving");
    saver_put(self->saves->saver, stream);
    fclose(stream);
    page_save_commit();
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

/* ---- Opening ---- */

typedef struct opening {
    path_buffer code;
    load_result *result;
} opening;

/* The browser answers between frames. */
static bool wait_for_record(task *work) {
    if (page_record_size() == RECORD_PENDING)
        task_continue(work, 0);
    return true;
}

static islet_world *parse_record(islet_engine *engine, const char *code, islet_error *error) {
    size_t size = (size_t)page_record_size();
    uint8_t *bytes = memory_alloc(&engine->memory, 1, size + 1);
    if (!bytes) {
        fail_memory(error, "the world");
        return NULL;
    }
    page_record_take(bytes);
    islet_world *world = save_parse(engine, bytes, size, error);
    memory_free(bytes);
    if (!world || strcmp(world->code, code) == 0)
        return world;
    error_set(error, ISLET_ERROR_CORRUPT, "they belong to '%s'", world->code);
    islet_world_destroy(world);
    return NULL;
}

static bool generate_untouched(task *work) {
    const opening *self = work->context;
    islet_terrain_desc terrain;
    return islet_terrain_parse(self->code.path, &terrain, &work->error) &&
           task_delegate(work, terrain_generate_task(work->engine, &terrain, &self->result->world));
}

static bool open_record(task *work) {
    const opening *self = work->context;
    if (page_record_size() == RECORD_NONE)
        return generate_untouched(work);
    self->result->world = parse_record(work->engine, self->code.path, &work->error);
    if (self->result->world) {
        self->result->kind = FILE_SAVE;
        return true;
    }
    if (work->error.status == ISLET_ERROR_MEMORY)
        return false;
    error_prefix(&work->error, "This is the untouched island. Your edits to %s cannot be read",
                 self->code.path);
    page_say(work->error.message);
    return generate_untouched(work);
}

task *load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                load_result *result) {
    static const task_stage stages[] = {{wait_for_record, 0}, {open_record, 1}, {0}};
    (void)desc;
    opening start = {path_copy(path), result};
    start.code.path[strcspn(path, "/")] = '\0';
    page_record_request(start.code.path, path);
    return task_create(engine, stages, &start, sizeof start, NULL);
}
