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

task *document_load_task(islet_engine *engine, document *doc, const char *path,
                         const islet_load_desc *desc) {
    islet_load_desc wanted = desc ? *desc : islet_load_defaults();
    wanted.report = &doc->report;
    doc->stamp = file_stamp_of(path);
    return islet_load_task(engine, path, &wanted, &doc->world);
}

typedef struct document_work {
    document *doc;
    islet_surface surface;
    unsigned needs;
    bool is_new; /* it had no world */
    note of_edits;
    double scene_started;
} document_work;

static bool make_world(task *work) {
    const document_work *self = work->context;
    document *doc = self->doc;
    const world_source *source = &doc->source;
    if (!self->is_new)
        return true;
    if (source->latest.path[0])
        return task_delegate(work, reopen_task(work->engine, doc));
    if (source_is_file(source))
        return task_delegate(
            work, document_load_task(work->engine, doc, source->file.path, &source->loading));
    return task_delegate(work, islet_generate_task(work->engine, &source->terrain, &doc->world));
}

/* A saved world remembers its code, so the next new island is of its size. */
static bool follow_save(task *work) {
    const document_work *self = work->context;
    document *doc = self->doc;
    world_source *source = &doc->source;
    if (!self->is_new || doc->report.kind != ISLET_FILE_SAVE)
        return true;
    islet_terrain_parse(doc->world->code, &source->terrain, NULL);
    if (!source->resumed && !source->latest.path[0])
        source->home = source->file;
    if (!source->latest.path[0] || strcmp(source->latest.path, source->home.path) == 0)
        source->home_stamp = doc->stamp;
    return true;
}

static bool smooth(task *work) {
    const document_work *self = work->context;
    if (self->surface == ISLET_SURFACE_BLOCKS)
        return true;
    return task_delegate(work, islet_smooth_task(self->doc->world));
}

static bool apply_edits(task *work) {
    document_work *self = work->context;
    const world_source *source = &self->doc->source;
    if (!self->is_new || source->latest.path[0])
        return true;
    islet_gravity gravity = source_gravity(source, ISLET_GRAVITY_ON);
    return task_delegate(
        work, islet_apply_task(self->doc->world, source->edits, gravity, &self->of_edits));
}

static bool update_scene(task *work) {
    document_work *self = work->context;
    document *doc = self->doc;
    if (*self->of_edits.text)
        note_add(&doc->report.note, "%s", self->of_edits.text);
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

task *document_task(islet_engine *engine, document *doc, islet_surface surface, unsigned needs) {
    static const task_stage stages[] = {
        {make_world, 55},   {follow_save, 0},   {smooth, 15},      {apply_edits, 5},
        {update_scene, 25}, {replace_scene, 0}, {record_times, 0}, {0}};
    document_work start = {.doc = doc, .surface = surface, .needs = needs, .is_new = !doc->world};
    return task_create(engine, stages, &start, sizeof start, NULL);
}

void document_free(document *doc) {
    islet_scene_destroy(doc->scene);
    islet_scene_destroy(doc->successor);
    islet_world_destroy(doc->world);
    *doc = (document){0};
}
