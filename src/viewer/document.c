/* The task that takes a source to a scene that is ready to draw. */
#include "viewer/document.h"

#include "sim/collapse.h"
#include "terrain/terrain.h"

#include <stdio.h>

world_source source_like(const world_source *source) {
    return (world_source){
        .terrain = source->terrain, .loading = islet_load_defaults(), .floating = source->floating};
}

path_buffer source_name(const world_source *source) {
    if (!source_is_file(source))
        return path_copy(code_format(&source->terrain).text);
    return path_copy(source->resumed ? "resumed" : path_leaf(source->file.path));
}

typedef struct document_work {
    document *doc;
    islet_surface surface;
    unsigned needs;
    bool is_new; /* it had no world */
    size_t edits_done;
    collapse *collapse; /* while there are edits to make, with gravity */
    double scene_started;
} document_work;

static bool make_world(task *work) {
    const document_work *self = work->context;
    document *doc = self->doc;
    const world_source *source = &doc->source;
    if (!self->is_new)
        return true;
    if (source->latest.path[0])
        return task_delegate(work,
                             load_task(work->engine, source->latest.path, NULL, &doc->loaded));
    if (source_is_file(source))
        return task_delegate(
            work, load_task(work->engine, source->file.path, &source->loading, &doc->loaded));
    return task_delegate(work,
                         terrain_generate_task(work->engine, &source->terrain, &doc->loaded.world));
}

/* A saved world remembers its code, so the next new island is of its kind. */
static bool take_world(task *work) {
    const document_work *self = work->context;
    document *doc = self->doc;
    world_source *source = &doc->source;
    if (!self->is_new)
        return true;
    doc->world = doc->loaded.world;
    doc->loaded.world = NULL;
    if (doc->loaded.kind != FILE_SAVE)
        return true;
    islet_terrain_parse(doc->world->code, &source->terrain, NULL);
    if (!source->resumed && !source->latest.path[0])
        source->home = source->file;
    if (!source->latest.path[0] || strcmp(source->latest.path, source->home.path) == 0)
        source->home_stamp = doc->loaded.stamp;
    return true;
}

static bool smooth(task *work) {
    const document_work *self = work->context;
    if (self->surface == ISLET_SURFACE_BLOCKS || self->doc->world->is_smooth)
        return true;
    return task_delegate(work, terrain_smooth_task(self->doc->world));
}

static bool is_collapsing(const document_work *self) {
    return self->collapse && !collapse_is_still(self->collapse);
}

static bool apply_next_edit(document_work *self, islet_error *error) {
    document *doc = self->doc;
    if (!doc->source.floating && !self->collapse) {
        self->collapse = collapse_create(doc->world);
        if (!self->collapse)
            return fail_memory(error, "the edits");
    }
    const edit *change = &doc->source.edits.items[self->edits_done++];
    if (change->kind == EDIT_PLACE)
        placement_remark(change->placed, doc->world, &doc->loaded.note);
    return edit_apply(change, doc->world, self->collapse, error);
}

/* Each edit waits until all that the last one loosened is still. */
static bool apply_edits(task *work) {
    document_work *self = work->context;
    const world_source *source = &self->doc->source;
    size_t count = self->is_new && !source->latest.path[0] ? source->edits.count : 0;
    if (self->edits_done == count && !is_collapsing(self))
        return true;
    float still_to_fall = is_collapsing(self) ? 1 - collapse_progress(self->collapse) : 0;
    task_continue(work, ((float)self->edits_done - still_to_fall) / (float)count);
    return is_collapsing(self) ? collapse_hurry(self->collapse, &work->error)
                               : apply_next_edit(self, &work->error);
}

static bool update_scene(task *work) {
    document_work *self = work->context;
    document *doc = self->doc;
    collapse_destroy(self->collapse);
    self->collapse = NULL;
    self->scene_started = work->busy_seconds;
    islet_scene **wanted = doc->scene && doc->scene->is_retiring ? &doc->successor : &doc->scene;
    if (!*wanted)
        *wanted = islet_scene_create(doc->world, &work->error);
    return *wanted && task_delegate(work, scene_update_task(*wanted, self->needs));
}

static bool replace_scene(task *work) {
    document *doc = ((document_work *)work->context)->doc;
    if (doc->successor) {
        islet_scene_destroy(doc->scene);
        doc->scene = doc->successor;
        doc->successor = NULL;
    }
    return true;
}

static bool record_times(task *work) {
    const document_work *self = work->context;
    self->doc->generate_ms += 1000 * self->scene_started;
    self->doc->mesh_ms += 1000 * (work->busy_seconds - self->scene_started);
    return true;
}

static void release(void *context) {
    collapse_destroy(((document_work *)context)->collapse);
}

task *document_task(islet_engine *engine, document *doc, islet_surface surface, unsigned needs) {
    static const task_stage stages[] = {
        {make_world, 55},   {take_world, 0},    {smooth, 15},      {apply_edits, 5},
        {update_scene, 25}, {replace_scene, 0}, {record_times, 0}, {0}};
    document_work start = {.doc = doc, .surface = surface, .needs = needs, .is_new = !doc->world};
    return task_create(engine, stages, &start, sizeof start, release);
}

void document_free(document *doc) {
    islet_scene_destroy(doc->scene);
    islet_scene_destroy(doc->successor);
    islet_world_destroy(doc->world);
    islet_world_destroy(doc->loaded.world);
    *doc = (document){0};
}
