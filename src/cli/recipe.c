/* From WORLD and the options that shape one to a recipe, and from that to a world. */
#include "cli/commands.h"

#include "base/os/system.h"
#include "terrain/code.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A code starts with a digit and has no dot or slash. Anything else must be a file. */
static bool read_world_argument(const char *world, recipe *out, islet_error *error) {
    if (isdigit((unsigned char)world[0]) && !strpbrk(world, "./")) {
        if (islet_terrain_parse(world, &out->terrain, error))
            return true;
        error->status = ISLET_ERROR_ARGUMENT;
        return false;
    }
    out->path = world;
    if (access(world, R_OK) == 0)
        return true;
    return fail(error, ISLET_ERROR_FILE, "%s: %s%s", world, strerror(errno),
                strpbrk(world, "./") ? "" : " (to use text as a seed, put --seed before it)");
}

static bool shape_terrain(const options *given, islet_terrain_desc *terrain, islet_error *error) {
    if (given->terrain >= 0)
        terrain->kind = (islet_terrain_kind)given->terrain;
    if (given->size >= 0)
        terrain->size = given->size;
    if (given->height >= 0)
        terrain->height = given->height;
    if (given->seed)
        terrain->seed = seed_from_text(given->seed);
    if (given->roughness >= 0 && terrain->kind != ISLET_TERRAIN_RIDGES)
        return fail(error, ISLET_ERROR_ARGUMENT, "--roughness goes with --terrain ridges");
    if (given->roughness >= 0)
        terrain->roughness = given->roughness;
    if (!terrain_check(terrain, error)) {
        error->status = ISLET_ERROR_ARGUMENT;
        return false;
    }
    if (!given->world && !given->seed && terrain->kind != ISLET_TERRAIN_EMPTY) {
        terrain->seed = seed_at_random();
        fprintf(stderr, "islet: a random seed; this world's code is %s\n",
                code_format(terrain).text);
    }
    return true;
}

bool choose_recipe(const options *given, recipe *out, islet_error *error) {
    *out = (recipe){islet_terrain_defaults(), .edits = given->edits,
                    .surface = (islet_surface)given->look.surface, .floating = given->gravity};
    if ((given->world != NULL) + (given->seed != NULL) + given->resume > 1)
        return fail(error, ISLET_ERROR_ARGUMENT, "give only one of WORLD, --seed and --resume");
    if (given->world && !read_world_argument(given->world, out, error))
        return false;
    if (given->resume)
        out->path = given->resumed.path;
    out->resumed = given->resume;
    out->loading = given->loading;
    out->loading.encoding = (islet_encoding)(given->encoding + 1);
    if (!out->path && load_first_option(&out->loading))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s goes with a heightmap",
                    load_first_option(&out->loading));
    if (!out->path)
        return shape_terrain(given, &out->terrain, error);
    out->loading.size = max_int(given->size, 0);
    out->loading.height = max_int(given->height, 0);
    return (given->terrain < 0 && given->roughness < 0) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s: a file has its own terrain", out->path);
}

bool build_now(build *job, islet_engine *engine, const recipe *what, unsigned needs, bool verbose,
               islet_error *error) {
    double quiet_until = system_seconds() + 0.3;
    build_init(job, engine, what, needs);
    while (build_step(job))
        if (system_seconds() > quiet_until)
            show_progress("building", job->progress);
    show_progress("building", 1);
    if (!job->failed)
        print_note(what->path ? what->path : job->world->code, &job->loaded.note);
    if (job->failed)
        *error = job->error;
    else if (verbose)
        fprintf(stderr, "islet: generated in %.1f ms, meshed in %.1f ms, on %d threads with %s\n",
                job->generate_ms, job->mesh_ms, jobs_thread_count(engine->jobs),
                cpu_name(engine->cpu));
    return !job->failed;
}
