/* Applies edit lines to a world. All the lines are parsed, and then all their files are read,
 * before any is applied, so that a bad line changes nothing. */
#include "io/edit_lines.h"

#include "base/task.h"
#include "edit/edit.h"

#include <string.h>

bool edit_apply(const edit *change, islet_world *world, collapse *after, islet_error *error) {
    const float *centre = change->body.centre;
    if (change->kind == EDIT_PLACE)
        return placement_apply(change->placed, world, error);
    if (change->kind == EDIT_BLAST)
        return blast(world, (sphere){{centre[0], centre[1], centre[2]}, change->body.size[0]},
                     after, error);
    return stamp_primitive(world, change->mode, &change->body, change->what, error);
}

static bool check_models(const islet_apply_desc *desc, const islet_world *world,
                         islet_error *error) {
    if (desc->model_count < 0 || (desc->model_count > 0 && !desc->models))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "`model_count` is %d, but there are no such `models`", desc->model_count);
    for (int i = 0; i < desc->model_count; i++)
        if (!desc->models[i].name || !desc->models[i].model || desc->models[i].model == world)
            return fail(error, ISLET_ERROR_ARGUMENT,
                        "model %d must have a name, and be another world", i);
    return true;
}

/* ---- All or none. Whatever can fail, but for memory, is tried before any voxel changes. ---- */

static const char TEXT_NAME[] = "line"; /* in messages */

typedef struct applying {
    edit_list list;
    islet_progress progress;
    bool is_rehearsal; /* which shows no progress, but can be cancelled */
} applying;

static bool go_on(const applying *self, size_t edits_done, islet_error *error) {
    float done = self->is_rehearsal ? 0 : (float)edits_done / (float)self->list.count;
    return !self->progress.report || self->progress.report(self->progress.context, done) ||
           fail_cancelled(error);
}

static bool apply_one(const applying *self, size_t nth, islet_world *world, collapse *after,
                      islet_error *error) {
    if (!go_on(self, nth, error) || !edit_apply(&self->list.items[nth], world, after, error))
        return false;
    while (!collapse_is_still(after))
        if (!go_on(self, nth, error) || !collapse_hurry(after, error))
            return false;
    return collapse_finish(after, error);
}

static bool apply_all(const applying *self, islet_world *world, islet_error *error) {
    collapse *after = collapse_create(world);
    bool applied = after || fail_memory(error, "the edits");
    for (size_t i = 0; applied && i < self->list.count; i++) {
        const edit *change = &self->list.items[i];
        applied = apply_one(self, i, world, after, error);
        if (!applied && change->kind != EDIT_PLACE) /* a placement names its own line */
            error_prefix(error, "%s:%d", TEXT_NAME, change->line);
    }
    collapse_destroy(after);
    return applied;
}

static bool reserve_colours_of(const edit *change, islet_world *world, islet_error *error) {
    const placement *placed = change->placed;
    if (change->kind == EDIT_PLACE)
        return place_reserve_colours(world, placed->model, placed->bounds, placed->pose, error);
    voxel entry;
    return change->kind == EDIT_BLAST || change->mode == ISLET_CARVE ||
           palette_find(&world->palette, &world->engine->memory, change->what, &entry, error);
}

/* With its colours in the palette no line can be refused, even if a blast's soot fills the rest. */
static bool reserve_colours(const edit_list *list, islet_world *world, islet_error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (!reserve_colours_of(&list->items[i], world, error)) {
            world_reclaim_colours(world); /* those of the lines before, too */
            return false;
        }
    return true;
}

static bool rehearse(applying self, const islet_world *world, islet_error *error) {
    self.is_rehearsal = true;
    islet_world *copy = islet_world_copy(world, error);
    bool applied = copy && apply_all(&self, copy, error);
    islet_world_destroy(copy);
    return applied;
}

/* A second try has the room that the first reclaimed. Colours that still do not fit at once may fit
 * in turn, as later lines paint over earlier ones. A run on a copy tells, unless a watcher would
 * hold colours that the copy frees. */
static bool check_colours(const applying *self, islet_world *world, islet_error *error) {
    if (reserve_colours(&self->list, world, NULL))
        return true;
    if (world->watcher)
        return reserve_colours(&self->list, world, error);
    return reserve_colours(&self->list, world, NULL) || rehearse(*self, world, error);
}

islet_apply_desc islet_apply_defaults(void) {
    return (islet_apply_desc){0};
}

bool islet_world_apply_with(islet_world *world, const char *lines, const islet_apply_desc *desc,
                            islet_error *error) {
    islet_apply_desc wanted = desc ? *desc : islet_apply_defaults();
    if (!lines)
        return fail(error, ISLET_ERROR_ARGUMENT, "the lines are NULL");
    applying self = {.progress = wanted.progress};
    bool applied = check_models(&wanted, world, error) &&
                   edit_list_parse(&self.list, &world->engine->memory,
                                   (span){lines, lines + strlen(lines)}, TEXT_NAME, error) &&
                   placements_load(&self.list.placements, world->engine, &wanted, NULL, error) &&
                   placements_check(&self.list.placements, world, error) &&
                   check_colours(&self, world, error) && apply_all(&self, world, error);
    edit_list_free(&self.list);
    return applied;
}

bool islet_world_apply(islet_world *world, const char *lines, islet_error *error) {
    return islet_world_apply_with(world, lines, &(islet_apply_desc){.open_files = true}, error);
}

/* ---- Lists to keep ---- */

static bool parse_text(edit_list *list, allocator *memory, islet_edit_text text,
                       islet_error *error) {
    if (!text.name)
        return fail(error, ISLET_ERROR_ARGUMENT, "each text needs a `name`");
    if (!text.lines)
        return edit_list_read(list, memory, text.name, error);
    span lines = {text.lines, text.lines + strlen(text.lines)};
    if (edit_list_parse(list, memory, lines, text.name, error))
        return true;
    if (error && error->status == ISLET_ERROR_CORRUPT)
        error->status = ISLET_ERROR_ARGUMENT;
    return false;
}

edit_list *islet_edit_list_create(islet_engine *engine, const islet_edit_text *texts, int count,
                                  const islet_apply_desc *desc, note *remarks, islet_error *error) {
    islet_apply_desc wanted = desc ? *desc : islet_apply_defaults();
    note_clear(remarks);
    edit_list *list = NEW(&engine->memory, edit_list);
    bool is_read = list ? check_models(&wanted, NULL, error) : fail_memory(error, "the edits");
    for (int i = 0; is_read && i < count; i++)
        is_read = parse_text(list, &engine->memory, texts[i], error);
    if (is_read && placements_load(&list->placements, engine, &wanted, remarks, error))
        return list;
    islet_edit_list_destroy(list);
    return NULL;
}

void islet_edit_list_destroy(edit_list *list) {
    if (list)
        edit_list_free(list);
    memory_free(list);
}

size_t islet_edit_list_count(const edit_list *list) {
    return list ? list->count : 0;
}

/* ---- As a task. A simulation sets off blasts, as only that can tumble what they loosen. ---- */

typedef struct stepping {
    islet_world *world;
    const edit_list *list;
    islet_gravity gravity;
    note *remarks;
    size_t done;
    islet_sim *sim; /* from the first blast on */
} stepping;

static bool is_collapsing(const stepping *self) {
    return self->sim && islet_sim_activity(self->sim) == ISLET_SIM_CHANGING;
}

static bool set_off_blast(stepping *self, const primitive *ball, islet_error *error) {
    islet_sim_desc rules = islet_sim_defaults();
    rules.gravity = self->gravity;
    rules.events = false;
    if (!self->sim)
        self->sim = islet_sim_create(self->world, &rules, error);
    return self->sim && islet_sim_blast(self->sim, ball->centre, ball->size[0], error) &&
           islet_sim_hurry(self->sim, error);
}

static bool apply_next(stepping *self, islet_error *error) {
    const edit *change = &self->list->items[self->done++];
    if (change->kind == EDIT_BLAST)
        return set_off_blast(self, &change->body, error);
    if (change->kind == EDIT_PLACE && change->placed->model == self->world)
        return fail(error, ISLET_ERROR_ARGUMENT, "a world cannot be placed in itself");
    if (change->kind == EDIT_PLACE)
        placement_remark(change->placed, self->world, self->remarks);
    return edit_apply(change, self->world, NULL, error);
}

static bool step_edits(task *work) {
    stepping *self = work->context;
    size_t count = islet_edit_list_count(self->list);
    if (self->done == count && !is_collapsing(self))
        return true;
    float still_to_fall = is_collapsing(self) ? 1 - islet_sim_progress(self->sim) : 0;
    task_continue(work, ((float)self->done - still_to_fall) / (float)count);
    return is_collapsing(self) ? islet_sim_hurry(self->sim, &work->error)
                               : apply_next(self, &work->error);
}

/* After a cancel, a body that is still in the air goes back into the world. */
static void release(void *context) {
    stepping *self = context;
    if (is_collapsing(self))
        islet_sim_stop(self->sim);
    islet_sim_destroy(self->sim);
}

task *islet_apply_task(islet_world *world, const edit_list *list, islet_gravity gravity,
                       note *remarks) {
    static const task_stage stages[] = {{step_edits, 1}, {0}};
    note_clear(remarks);
    stepping start = {world, list, gravity, .remarks = remarks};
    return task_create(world->engine, stages, &start, sizeof start, release);
}
