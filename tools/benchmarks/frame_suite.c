#include "bare_gl.h"
#include "bench.h"
#include "textbook.h"

#include "platform/headless.h"
#include "render/gl/gl_renderer.h"
#include "viewer/benchmark.h"

enum { PIXELS = BENCH_WIDTH * BENCH_HEIGHT };

typedef struct course {
    islet_scene *scene;
    int frames;
} course;

typedef struct runner {
    const course *path;
    islet_renderer *renderer;
    bare_gl *bare;
    uint32_t *pixels; /* NULL for OpenGL */
    const textbook *classic;
} runner;

static islet_frame frame_on(const course *path, int number) {
    islet_frame frame = islet_frame_defaults(path->scene->world, BENCH_WIDTH, BENCH_HEIGHT);
    frame.antialias = false;
    benchmark_path(path->scene->world, number, path->frames, DEFAULT_HOUR, &frame);
    return frame;
}

static void run_bare(void *context, int round) {
    runner *self = context;
    islet_frame frame = frame_on(self->path, round);
    bare_gl_draw(self->bare, &frame.camera);
}

static void run_renderer(void *context, int round) {
    runner *self = context;
    islet_error error;
    islet_frame frame = frame_on(self->path, round);
    require(islet_render(self->renderer, self->path->scene, &frame, self->pixels, &error), &error);
}

static void run_textbook(void *context, int round) {
    runner *self = context;
    islet_frame frame = frame_on(self->path, round);
    textbook_draw(self->classic, &frame.camera);
}

/* What a renderer adds to the world's memory, as a share of it, by drawing a frame. */
static double memory_share(runner *self, size_t world_bytes) {
    size_t before = self->renderer->engine->memory.bytes;
    run_renderer(self, 0);
    return (double)(self->renderer->engine->memory.bytes - before) / (double)world_bytes;
}

/* Both must put terrain on the same pixels. Returns the share of the picture that it covers. */
static double check_coverage(runner *self, int round) {
    uint32_t *theirs = take(PIXELS, sizeof *theirs);
    float *ours = take(PIXELS, sizeof *ours);
    islet_error error;
    islet_frame frame = frame_on(self->path, round);
    run_bare(self, round);
    gl_target_read(self->bare->gl, &self->bare->target, GL_RGBA, GL_UNSIGNED_BYTE, theirs);
    require(islet_render_depth(self->renderer, self->path->scene, &frame, ours, &error), &error);
    int covered = 0, differing = 0;
    for (int i = 0; i < PIXELS; i++) {
        covered += theirs[i] != 0;
        differing += (theirs[i] != 0) != (ours[i] > 0);
    }
    if (differing > covered / 100)
        give_up("%s and bare GL differ on %d pixels", self->renderer->ops->name, differing);
    memory_free(theirs);
    memory_free(ours);
    return (double)covered / PIXELS;
}

static void compare_frames(islet_renderer *gl, int size, int frames) {
    islet_error error;
    size_t before = gl->engine->memory.bytes;
    islet_world *world = bench_world(gl->engine, size);
    size_t world_bytes = gl->engine->memory.bytes - before;
    course path = {islet_scene_create(world, &error), frames};
    require(path.scene, &error);
    bare_gl bare = bare_gl_create(&as_gl(gl)->gl, world);
    textbook classic = textbook_create(world);
    runner with_gl = {&path, gl, &bare, NULL, &classic}, with_voxelspace = with_gl,
           with_tracer = with_gl;
    with_voxelspace.renderer = islet_renderer_create_voxelspace(gl->engine, &error);
    with_tracer.renderer = islet_renderer_create_raytrace(gl->engine, &error);
    require(with_voxelspace.renderer && with_tracer.renderer, &error);
    with_voxelspace.pixels = with_tracer.pixels = take(PIXELS, sizeof(uint32_t));
    result("voxelspace_share_of_world_memory", size, memory_share(&with_voxelspace, world_bytes));
    contender field[] = {{.run = run_bare, &with_gl},
                         {.run = run_renderer, &with_gl},
                         {.run = run_renderer, &with_voxelspace},
                         {.run = run_textbook, &with_gl},
                         {.run = run_renderer, &with_tracer}};
    race(field, COUNT_OF(field), frames);
    double coverage = 0;
    for (int i = 0; i < 3; i++)
        coverage += check_coverage(&with_gl, (2 * i + 1) * frames / 6) / 3;
    check_coverage(&with_voxelspace, frames / 2);
    result("terrain_share", size, coverage);
    result("bare_gl_ms", size, field[0].mean_ms);
    result("gl_ms", size, field[1].mean_ms);
    result("voxelspace_ms", size, field[2].mean_ms);
    result("textbook_voxelspace_ms", size, field[3].mean_ms);
    result("raytrace_ms", size, field[4].mean_ms);
    result("voxelspace_vs_bare_gl", size, field[0].mean_ms / field[2].mean_ms);
    result("gl_vs_bare_gl", size, field[0].mean_ms / field[1].mean_ms);
    islet_renderer_destroy(with_voxelspace.renderer);
    islet_renderer_destroy(with_tracer.renderer);
    memory_free(with_tracer.pixels);
    textbook_free(&classic);
    bare_gl_free(&bare);
    islet_scene_destroy(path.scene);
    islet_world_destroy(world);
}

void suite_frame(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("LP_NUM_THREADS", "2", 1);
    islet_error error;
    islet_engine *engine = bench_engine(2);
    headless *context = headless_open(&engine->memory, &error);
    require(context, &error);
    islet_renderer *gl = islet_renderer_create_gl(engine, headless_loader(context), &error);
    require(gl, &error);
    fprintf(stderr, "bench: OpenGL is %s\n", gl->device);
    compare_frames(gl, 128, 42);
    compare_frames(gl, 1024, 21);
    islet_renderer_destroy(gl);
    headless_close(context);
    islet_engine_destroy(engine);
}
