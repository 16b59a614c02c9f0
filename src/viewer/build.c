#include "viewer/build.h"

#include "base/system.h"
#include "world/survey.h"

static const float GENERATING_SHARE = 0.75f; /* of the progress bar */

void build_init(build *job, islet_engine *engine, const recipe *what, unsigned needs) {
    *job = (build){.engine = engine, .recipe = *what, .needs = needs};
}

static bool step_world(build *job) {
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

static bool step_edits(build *job) {
    const edit_list *edits = &job->recipe.edits;
    return edit_apply(&edits->items[job->edits_done++], job->world, &job->error);
}

static bool step_scene(build *job) {
    if (!job->scene)
        job->scene = islet_scene_create(job->world, &job->error);
    if (!job->scene || !scene_step(job->scene, job->needs, &job->error))
        return false;
    job->progress = mix(GENERATING_SHARE, 1, scene_progress(job->scene, job->needs));
    return true;
}

bool build_step(build *job) {
    double start = system_seconds();
    bool shaped = job->world && job->edits_done == job->recipe.edits.count;
    double *spent = shaped ? &job->mesh_ms : &job->generate_ms;
    job->failed = !(shaped ? step_scene(job) : job->world ? step_edits(job) : step_world(job));
    *spent += 1000 * (system_seconds() - start);
    if (job->failed)
        return false;
    if (!job->scene || scene_progress(job->scene, job->needs) < 1)
        return true;
    job->solid_voxels = survey_solid_voxels(job->world);
    return false;
}

void build_free(build *job) {
    islet_world_destroy(generator_finish(job->generating));
    islet_scene_destroy(job->scene);
    islet_world_destroy(job->world);
    *job = (build){0};
}
