/* The task that takes a source to a scene that is ready to draw. */
#include "viewer/document.h"

#include "terrain/terrain.h"

#include <stdio.h>

world_source source_like(const world_source *source) {
    return (world_source){.terrain = source->terrain,
                          .keeps_kind = source->keeps_kind,
                          .loading = islet_load_defaults(),
                          .has_gravity = source->has_gravity,
                          .gravity = source->gravity};
}

bool source_rolls_kind(const world_source *source) {
    islet_terrain_kind kind = source->terrain.kind;
    return !source->keeps_kind && (kind == ISLET_TERRAIN_ISLAND || terrain_is_biome(kind));
}

void source_sow(world_source *source, uint64_t seed) {
    source->terrain.seed = seed;
    if (source_rolls_kind(source))
        source->terrain.kind = islet_terrain_roll(seed);
}

void source_roll(world_source *source) {
    source_sow(source, seed_at_random());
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
    islet_sim *sim; /* from the first blast, while there are edits to make */
    double scene_started;
} document_work;

static bool make_world(task *work) {
    const document_work *self = work->context;
    document *doc = self->doc;
    const world_source *source = &doc->source;
    if (!self->is_new)
        return true;
    if (source->latest.path[0])
        return task_delegate(work, reopen_task(work->engine, source, &doc->loaded));
    if (source_is_file(source))
        return task_delegate(
            work, load_task(work->engine, source->file.path, &source->loading, &doc->loaded));
    return task_delegate(work,
                         terrain_generate_task(work->engine, &source->terrain, &doc->loaded.world));
}

/* A saved world remembers its code, so the next new island is of its size. */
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
    return self->sim && islet_sim_activity(self->sim) == ISLET_SIM_CHANGING;
}

static bool set_off_blast(document_work *self, const primitive *ball, islet_error *error) {
    islet_sim_desc rules = islet_sim_defaults();
    rules.gravity = source_gravity(&self->doc->source, ISLET_GRAVITY_ON);
    rules.events = false;
    if (!self->sim)
        self->sim = islet_sim_create(self->doc->world, &rules, error);
    return self->sim && islet_sim_blast(self->sim, ball->centre, ball->size[0], error) &&
           islet_sim_hurry(self->sim, error);
}

static bool apply_next_edit(document_work *self, islet_error *error) {
    document *doc = self->doc;
    const edit *change = &doc->source.edits.items[self->edits_done++];
    if (change->kind == EDIT_BLAST)
        return set_off_blast(self, &change->body, error);
    if (change->kind == EDIT_PLACE)
        placement_remark(change->placed, doc->world, &doc->loaded.note);
    return edit_apply(change, doc->world, NULL, error);
}

/* Each edit waits until all that the last one loosened is still. */
static bool apply_edits(task *work) {
    document_work *self = work->context;
    const world_source *source = &self->doc->source;
    size_t count = self->is_new && !source->latest.path[0] ? source->edits.count : 0;
    if (self->edits_done == count && !is_collapsing(self))
        return true;
    float still_to_fall = is_collapsing(self) ? 1 - islet_sim_progress(self->sim) : 0;
    task_continue(work, ((float)self->edits_done - still_to_fall) / (float)count);
    return is_collapsing(self) ? islet_sim_hurry(self->sim, &work->error)
                               : apply_next_edit(self, &work->error);
}

static bool update_scene(task *work) {
    document_work *self = work->context;
    document *doc = self->doc;
    islet_sim_destroy(self->sim);
    self->sim = NULL;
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
    islet_sim_destroy(((document_work *)context)->sim);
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
