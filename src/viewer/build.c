#include "viewer/build.h"

#include "base/error.h"
#include "base/os/system.h"
#include "terrain/code.h"

static const float GENERATED = 0.6f, SMOOTHED = 0.75f; /* on the progress bar */

void build_init(build *job, islet_engine *engine, const recipe *what, unsigned needs) {
    *job = (build){.engine = engine, .recipe = *what, .needs = needs};
    job->edits_done = what->autosave ? what->edits.count : 0;
}

path_buffer recipe_name(const recipe *what) {
    path_buffer name;
    world_code code = code_format(&what->terrain);
    snprintf(name.path, PATH_BYTES, "%s",
             !what->path     ? code.text
             : what->resumed ? "resumed"
                             : path_leaf(what->path));
    return name;
}

static bool step_file(build *job) {
    recipe *what = &job->recipe;
    if (!job->loading)
        job->loading = what->autosave
                           ? load_start(job->engine, what->autosave, NULL, &job->error)
                           : load_start(job->engine, what->path, &what->loading, &job->error);
    if (!job->loading || !load_step(job->loading, &job->error))
        return false;
    job->progress = GENERATED * load_progress(job->loading);
    if (load_progress(job->loading) < 1)
        return true;
    job->world = load_finish(job->loading, &job->loaded);
    job->loading = NULL;
    if (job->world->code[0])
        islet_terrain_parse(job->world->code, &what->terrain, NULL);
    if (job->loaded.is_save && !what->resumed && !what->autosave)
        what->home = what->path;
    return true;
}

static bool step_world(build *job) {
    if (!job->generating)
        job->generating = generator_start(job->engine, &job->recipe.terrain, &job->error);
    if (!job->generating || !generator_step(job->generating, &job->error))
        return false;
    job->progress = GENERATED * generator_progress(job->generating);
    if (generator_progress(job->generating) == 1) {
        job->world = generator_finish(job->generating);
        job->generating = NULL;
    }
    return true;
}

static bool is_collapsing(const build *job) {
    return job->collapse && !collapse_is_still(job->collapse);
}

static bool step_edits(build *job) {
    if (is_collapsing(job))
        return collapse_hurry(job->collapse, &job->error);
    if (!job->recipe.floating && !job->collapse && !(job->collapse = collapse_create(job->world)))
        return fail_memory(&job->error, "the edits");
    const edit *change = &job->recipe.edits.items[job->edits_done++];
    if (change->kind == EDIT_PLACE)
        placement_remark(change->placed, job->world, &job->loaded.note);
    return edit_apply(change, job->world, job->collapse, &job->error);
}

static bool step_scene(build *job) {
    collapse_destroy(job->collapse);
    job->collapse = NULL;
    if (!job->scene)
        job->scene = islet_scene_create(job->world, &job->error);
    if (!job->scene || !scene_step(job->scene, job->needs, &job->error))
        return false;
    job->progress = mix(SMOOTHED, 1, scene_progress(job->scene, job->needs));
    return true;
}

static bool step_smoothing(build *job) {
    if (!job->smoothing)
        job->smoothing = smoother_start(job->world, &job->error);
    if (!job->smoothing || !smoother_step(job->smoothing, &job->error))
        return false;
    job->progress = mix(GENERATED, SMOOTHED, smoother_progress(job->smoothing));
    if (job->world->is_smooth) {
        smoother_destroy(job->smoothing);
        job->smoothing = NULL;
    }
    return true;
}

typedef bool stage(build *job);

static stage *next_stage(const build *job) {
    if (!job->world)
        return job->recipe.path || job->recipe.autosave ? step_file : step_world;
    if (job->recipe.surface != ISLET_SURFACE_BLOCKS && !job->world->is_smooth)
        return step_smoothing;
    if (job->edits_done < job->recipe.edits.count || is_collapsing(job))
        return step_edits;
    return !job->scene || scene_progress(job->scene, job->needs) < 1 ? step_scene : NULL;
}

bool build_is_done(const build *job) {
    return next_stage(job) == NULL;
}

bool build_step(build *job) {
    double start = system_seconds();
    stage *step = next_stage(job);
    job->failed = step && !step(job);
    *(step == step_scene ? &job->mesh_ms : &job->generate_ms) += 1000 * (system_seconds() - start);
    return !job->failed && !build_is_done(job);
}

void build_free(build *job) {
    islet_world_destroy(generator_finish(job->generating));
    islet_world_destroy(load_finish(job->loading, NULL));
    smoother_destroy(job->smoothing);
    collapse_destroy(job->collapse);
    islet_scene_destroy(job->scene);
    islet_world_destroy(job->world);
    *job = (build){0};
}
