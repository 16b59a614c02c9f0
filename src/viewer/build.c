#include "viewer/build.h"

#include "base/error.h"
#include "base/system.h"
#include "io/load.h"
#include "terrain/code.h"

static const float GENERATING_SHARE = 0.75f; /* of the progress bar */

void build_init(build *job, islet_engine *engine, const recipe *what, unsigned needs) {
    *job = (build){.engine = engine, .recipe = *what, .needs = needs};
    job->edits_done = what->autosave ? what->edits.count : 0;
}

file_name recipe_name(const recipe *what) {
    file_name name;
    world_code code = code_format(&what->terrain);
    snprintf(name.path, PATH_BYTES, "%s",
             !what->path     ? code.text
             : what->resumed ? "resumed"
                             : path_leaf(what->path));
    return name;
}

static bool open_file(build *job) {
    recipe *what = &job->recipe;
    job->world = world_load(job->engine, what->autosave ? what->autosave : what->path, &job->error);
    if (job->world && job->world->code[0])
        code_parse(job->world->code, &what->terrain, NULL);
    if (what->path && !what->resumed && !what->home && path_ends_in(what->path, ".islet"))
        what->home = what->path;
    return job->world != NULL;
}

static bool step_world(build *job) {
    if (job->recipe.path || job->recipe.autosave)
        return open_file(job);
    if (!job->generating)
        job->generating = generator_start(job->engine, &job->recipe.terrain, &job->error);
    if (!job->generating || !generator_step(job->generating, &job->error))
        return false;
    job->progress = GENERATING_SHARE * generator_progress(job->generating);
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
    return edit_apply(change, job->world, job->collapse, &job->error);
}

static bool step_scene(build *job) {
    collapse_destroy(job->collapse);
    job->collapse = NULL;
    if (!job->scene)
        job->scene = islet_scene_create(job->world, &job->error);
    if (!job->scene || !scene_step(job->scene, job->needs, &job->error))
        return false;
    job->progress = mix(GENERATING_SHARE, 1, scene_progress(job->scene, job->needs));
    return true;
}

bool build_step(build *job) {
    double start = system_seconds();
    bool shaped = job->world && job->edits_done == job->recipe.edits.count && !is_collapsing(job);
    double *spent = shaped ? &job->mesh_ms : &job->generate_ms;
    job->failed = !(shaped ? step_scene(job) : job->world ? step_edits(job) : step_world(job));
    *spent += 1000 * (system_seconds() - start);
    return !job->failed && (!job->scene || scene_progress(job->scene, job->needs) < 1);
}

void build_free(build *job) {
    islet_world_destroy(generator_finish(job->generating));
    collapse_destroy(job->collapse);
    islet_scene_destroy(job->scene);
    islet_world_destroy(job->world);
    *job = (build){0};
}
