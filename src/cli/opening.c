/* From WORLD and the options that shape one to a source, and from that to a document. */
#include "cli/cli.h"

#include "cli/values.h"
#include "io/load.h"
#include "terrain/terrain.h"
#include "viewer/preferences.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

static bool has_dot_or_folder(const char *world) {
    return strchr(world, '.') || path_folder_length(world) > 0;
}

/* Anything else must be a file. */
static bool is_code(const char *world) {
    return isdigit((unsigned char)world[0]) && !has_dot_or_folder(world);
}

const char *world_file(const options *given) {
    if (given->resume)
        return given->resumed.path;
    return given->world && !is_code(given->world) ? given->world : NULL;
}

static bool read_world_argument(const char *world, world_source *out, islet_error *error) {
    if (is_code(world)) {
        if (islet_terrain_parse(world, &out->terrain, error))
            return true;
        error->status = ISLET_ERROR_ARGUMENT;
        return false;
    }
    out->file = path_copy(world);
    if (file_is_readable(world))
        return true;
    return fail(error, ISLET_ERROR_FILE, "%s: %s%s", world, strerror(errno),
                has_dot_or_folder(world) ? "" : " (to use text as a seed, put --seed before it)");
}

/* `text` is NULL if the option was not given. */
static bool read_side(const char *flag, const char *text, int low, int high, int *side,
                      islet_error *error) {
    if (!text || parse_whole(text, low, high, side, error))
        return true;
    error_prefix(error, "%s", flag);
    return false;
}

static bool is_rolled(const options *given) {
    bool has_no_world = !given->world && !given->seed && given->terrain < 0;
    return given->terrain == TERRAIN_ANY ||
           (has_no_world && given->rolls_by_default && !given->bench);
}

static bool shape_terrain(const options *given, world_source *source, islet_error *error) {
    islet_terrain_desc *terrain = &source->terrain;
    if (given->terrain >= 0 && given->terrain != TERRAIN_ANY)
        terrain->kind = (islet_terrain_kind)given->terrain;
    bool is_random = !given->world && !given->seed && terrain_has_ground(terrain->kind);
    if (given->seed || is_random)
        terrain->seed = is_random ? seed_at_random() : seed_from_text(given->seed);
    if (is_rolled(given) && !source->keeps_kind)
        terrain->kind = islet_terrain_roll(terrain->seed);
    if (given->buildings >= 0)
        terrain->is_uninhabited = given->buildings == SWITCH_OFF;

    if (!read_side("--size", given->size, ISLET_MIN_SIZE, ISLET_MAX_SIZE, &terrain->size, error) ||
        !read_side("--height", given->height, ISLET_MIN_HEIGHT, ISLET_MAX_HEIGHT, &terrain->height,
                   error))
        return false;

    if (given->roughness >= 0 && !terrain_uses_roughness(terrain->kind))
        return fail(error, ISLET_ERROR_ARGUMENT, "--roughness goes with --terrain ridges");
    if (given->roughness >= 0)
        terrain->roughness = given->roughness;
    if (!terrain_check(terrain, error)) {
        error->status = ISLET_ERROR_ARGUMENT;
        return false;
    }
    if (is_random)
        fprintf(stderr, "islet: a random seed; this world's code is %s\n",
                code_format(terrain).text);
    return true;
}

bool choose_source(const options *given, const preferences *kept, world_source *out,
                   islet_error *error) {
    *out = (world_source){islet_terrain_defaults(),
                          .keeps_kind = given->terrain >= 0 && given->terrain != TERRAIN_ANY,
                          .edits = given->edits, .has_gravity = given->gravity >= 0,
                          .gravity = (islet_gravity)max_int(given->gravity, 0)};
    if ((given->world != NULL) + (given->seed != NULL) + given->resume > 1)
        return fail(error, ISLET_ERROR_ARGUMENT, "give only one of WORLD, --seed and --resume");
    if (given->world && !read_world_argument(given->world, out, error))
        return false;
    if (given->resume)
        out->file = given->resumed;
    out->resumed = given->resume;
    out->loading = given->loading;
    if (!source_is_file(out) && load_first_option(&out->loading))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s goes with a %s",
                    load_first_option(&out->loading),
                    out->loading.has_keyframe ? ".vox file" : "heightmap");
    if (kept && !given->world && !given->seed && !given->resume)
        preferences_shape(kept, out, !given->size, given->terrain < 0);
    if (!source_is_file(out))
        return shape_terrain(given, out, error);
    if (!read_side("--size", given->size, 1, ISLET_MAX_SIZE, &out->loading.size, error) ||
        !read_side("--height", given->height, 1, ISLET_MAX_HEIGHT, &out->loading.height, error))
        return false;
    return (given->terrain < 0 && given->roughness < 0 && given->buildings < 0) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s: a file has its own terrain", out->file.path);
}

void print_times(const document *doc) {
    const islet_engine *engine = doc->world->engine;
    fprintf(stderr, "islet: generated in %.1f ms, meshed in %.1f ms, on %d threads with %s\n",
            doc->generate_ms, doc->mesh_ms, jobs_thread_count(engine->jobs), cpu_name(engine->cpu));
}

bool open_document(document *doc, islet_engine *engine, const options *given, unsigned needs,
                   islet_error *error) {
    task *work = document_task(engine, doc, given->settings.surface, needs);
    if (!finish_with_progress(work, "building", error))
        return false;
    print_note(source_is_file(&doc->source) ? doc->source.file.path : doc->world->code,
               &doc->report.note);
    if (given->verbose)
        print_times(doc);
    return true;
}
