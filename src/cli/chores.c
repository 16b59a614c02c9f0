#include "cli/commands.h"

#include "base/system.h"
#include "terrain/code.h"
#include "viewer/governor.h"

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

void print_note(const char *path, const note *remarks) {
    if (*remarks->text)
        fprintf(stderr, "islet: %s: %s\n", path, remarks->text);
}

void show_progress(const char *label, float progress) {
    static const char bar[] = "##############################";
    int width = (int)sizeof bar - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (progress < 1)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", label, width, (int)(progress * (float)width), bar,
                100 * progress);
    else
        fputs("\r\033[K", stderr);
}

bool build_now(build *job, islet_engine *engine, const recipe *what, unsigned needs, bool verbose,
               islet_error *error) {
    double quiet_until = system_seconds() + 0.3;
    build_init(job, engine, what, needs);
    while (build_step(job))
        if (system_seconds() > quiet_until)
            show_progress("building", job->progress);
    show_progress("building", 1);
    print_note(what->path, &job->loaded.note);
    if (job->failed)
        *error = job->error;
    else if (verbose)
        fprintf(stderr, "islet: generated in %.1f ms, meshed in %.1f ms, on %d threads with %s\n",
                job->generate_ms, job->mesh_ms, pool_size(engine->pool), cpu_name(engine->cpu));
    return !job->failed;
}

int chosen_quality(const options *given) {
    static const int levels[] = {QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH};
    return given->quality < 0 ? -1 : levels[given->quality];
}

static bool open_gl(studio *self, islet_engine *engine, islet_error *error) {
    self->context = headless_open(&engine->memory, error);
    if (self->context)
        self->renderer = islet_renderer_create_gl(engine, headless_loader(self->context), error);
    return self->renderer != NULL;
}

/* Leaves no renderer, and says why, unless there is a GPU. */
static void try_gl(studio *self, islet_engine *engine) {
    islet_error why_not;
    self->context = headless_open(&engine->memory, &why_not);
    islet_gl_loader loader = self->context ? headless_loader(self->context) : NULL;
    if (renderer_choose(loader, &why_not) == RENDERER_GL) {
        self->renderer = islet_renderer_create_gl(engine, loader, &why_not);
        if (self->renderer)
            return;
        renderer_choose(NULL, &why_not);
    }
    headless_close(self->context);
    self->context = NULL;
}

static bool open_for_smooth(studio *self, islet_engine *engine, renderer_kind kind,
                            islet_error *error) {
    if (kind != RENDERER_AUTO && kind != RENDERER_GL)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s draws only blocks: a smooth surface needs --renderer gl",
                    renderer_names[kind]);
    if (open_gl(self, engine, error))
        return true;
    error_prefix(error, "a smooth surface needs OpenGL, as the CPU renderers draw only blocks");
    return false;
}

static bool open_renderer(studio *self, islet_engine *engine, const options *given,
                          islet_error *error) {
    renderer_kind kind = (renderer_kind)given->renderer;
    if (given->samples > 0 && kind != RENDERER_AUTO && kind != RENDERER_RAYTRACE)
        return fail(error, ISLET_ERROR_ARGUMENT, "--samples needs --renderer raytrace");
    if (given->samples > 0)
        kind = RENDERER_RAYTRACE;
    if (given->look.surface != ISLET_SURFACE_BLOCKS)
        return open_for_smooth(self, engine, kind, error);
    if (kind == RENDERER_GL)
        return open_gl(self, engine, error);
    if (kind == RENDERER_AUTO)
        try_gl(self, engine);
    if (!self->renderer)
        self->renderer = renderer_create(engine, kind == RENDERER_AUTO ? RENDERER_VOXELSPACE : kind,
                                         NULL, error);
    return self->renderer != NULL;
}

bool studio_open(studio *self, islet_engine *engine, const options *given, islet_error *error) {
    *self = (studio){0};
    recipe what;
    return choose_recipe(given, &what, error) && open_renderer(self, engine, given, error) &&
           build_now(&self->built, engine, &what, renderer_needs(self->renderer, what.surface),
                     given->verbose, error);
}

void studio_close(studio *self) {
    islet_renderer_destroy(self->renderer);
    headless_close(self->context);
    build_free(&self->built);
}

bool print_json(cJSON *object, islet_error *error) {
    char *text = object ? cJSON_Print(object) : NULL;
    bool printed = text != NULL;
    if (printed)
        puts(text);
    cJSON_free(text);
    cJSON_Delete(object);
    return printed || fail_memory(error, "JSON");
}
