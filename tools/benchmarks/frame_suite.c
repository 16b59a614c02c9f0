#include "bare_gl.h"
#include "bench.h"

#include "platform/headless.h"
#include "render/gl/gl_renderer.h"
#include "viewer/flight.h"

enum { PIXELS = BENCH_WIDTH * BENCH_HEIGHT };

typedef struct course {
    islet_scene *scene;
    int frames;
} course;

typedef struct runner {
    const course *path;
    islet_renderer *renderer;
    bare_gl *bare;
} runner;

static islet_frame frame_on(const course *path, int number) {
    islet_frame frame = islet_frame_defaults(path->scene->world, BENCH_WIDTH, BENCH_HEIGHT);
    frame.antialias = false;
    flight_frame(path->scene->world, number, path->frames, DEFAULT_HOUR, &frame);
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
    require(islet_render(self->renderer, self->path->scene, &frame, NULL, &error), &error);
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
    if (differing > covered / 200)
        give_up("%s and bare GL differ on %d pixels", self->renderer->ops->name, differing);
    memory_free(theirs);
    memory_free(ours);
    return (double)covered / PIXELS;
}

static void compare_frames(islet_renderer *gl, int size, int frames) {
    islet_error error;
    islet_world *world = bench_world(gl->engine, size);
    course path = {islet_scene_create(world, &error), frames};
    require(path.scene, &error);
    bare_gl bare = bare_gl_create(&as_gl(gl)->gl, world);
    runner with_gl = {&path, gl, &bare};
    contender field[] = {{.run = run_bare, &with_gl}, {.run = run_renderer, &with_gl}};
    race(field, COUNT_OF(field), frames);
    double coverage = 0;
    for (int i = 0; i < 3; i++)
        coverage += check_coverage(&with_gl, (2 * i + 1) * frames / 6) / 3;
    result("terrain_share", size, coverage);
    result("bare_gl_ms", size, field[0].mean_ms);
    result("gl_ms", size, field[1].mean_ms);
    result("gl_vs_bare_gl", size, field[0].mean_ms / field[1].mean_ms);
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
    compare_frames(gl, 128, 60);
    compare_frames(gl, 1024, 21);
    islet_renderer_destroy(gl);
    headless_close(context);
    islet_engine_destroy(engine);
}
