/* Frames along the benchmark's path, with a fleet of tumbling tanks in the air over the island and
 * without it. The two are interleaved, and each has its own renderers and so its own caches. */
#include "instances_bench.h"

#include "bench.h"
#include "course.h"

#include "base/hash.h"
#include "base/os/system.h"
#include "platform/headless.h"

enum { THREADS = 2, FLEET = 500, MODEL_SIDE = 16, FRAMES = 240, COUNTED_VIEWS = 12 };

/* llvmpipe takes minutes over the whole path, so it draws the first few frames of each stretch. */
enum { STRETCH = 40, FRAMES_ON_LLVMPIPE = 8 };

/* It reaches every side of its 16 x 16 x 16 voxels. */
static islet_world *make_tank(islet_engine *engine) {
    islet_error error;
    islet_world *tank = world_create(engine, CELL(MODEL_SIDE, MODEL_SIDE, MODEL_SIDE), &error);
    require(tank, &error);
    tank->is_model = true;
    require(islet_world_apply(tank,
                              "add box 1 0 0 15 4 4 #33363b\n"
                              "add box 1 0 12 15 4 16 #33363b\n"
                              "add box 0 1 0 16 3 16 #4a4e55\n"
                              "add box 1 3 2 15 7 14 #c8452f\n"
                              "add box 0 4 1 13 5 15 #e8b23a\n"
                              "add sphere 7 8 8 5 #d9d2c0\n"
                              "add box 10 9 7 16 11 9 #56606b\n"
                              "add box 5 12 6 9 14 10 #2f7fc8\n"
                              "add box 3 7 4 4 16 5 #202020\n",
                              &error),
            &error);
    return tank;
}

static float chance(int number, uint32_t purpose) {
    return (float)(hash_at(1, purpose, number, 0) % 1024) / 1024;
}

/* Each circles the middle of the island, clear of the ground and the sea, and spins as it goes. */
static void fly_fleet(const islet_world *world, const islet_world *tank, float scale,
                      double seconds, islet_instance fleet[FLEET]) {
    float middle = (float)world->size.x / 2;
    for (int i = 0; i < FLEET; i++) {
        float radius = 0.9f * middle * sqrtf(chance(i, 0)),
              angle = 2 * PI * chance(i, 1) + 0.1f * (float)seconds;
        float x = middle + radius * cosf(angle), z = middle + radius * sinf(angle);
        int ground = max_int(world_column_top(world, (int)x, (int)z), world->sea_level);
        float y = (float)ground + MODEL_SIDE * scale * (1 + 2 * chance(i, 2));
        fleet[i] = (islet_instance){tank, {x, y, z}, {0, 0, 0, 1}, scale, .pivot = {8, 8, 8}};
        const float axis[3] = {chance(i, 3) - 0.5f, chance(i, 4) - 0.5f, chance(i, 5) - 0.5f};
        islet_instance_turn(&fleet[i], axis, 360 * chance(i, 6) + 90 * (float)seconds);
    }
}

typedef struct trial {
    course plain, busy;
    const islet_world *tank;
    float scale;
    islet_instance fleet[FLEET];
} trial;

static islet_frame busy_frame(trial *self, int number) {
    islet_frame frame = course_frame(&self->busy, number, FRAMES);
    fly_fleet(self->busy.world, self->tank, self->scale, frame.seconds, self->fleet);
    frame.instances = self->fleet;
    frame.instance_count = FLEET;
    return frame;
}

static double time_frame(course *path, runner_kind kind, const islet_frame *frame) {
    double start = system_seconds();
    course_draw(path, kind, frame);
    return 1000 * (system_seconds() - start);
}

/* Returns the ratio of the mean frames. The one before each stretch is not timed. */
static double race_frames(trial *self, runner_kind kind) {
    int length = kind == RUNNER_GL ? FRAMES_ON_LLVMPIPE : STRETCH;
    double plain_ms = 0, busy_ms = 0;
    for (int start = 0; start < FRAMES; start += STRETCH)
        for (int number = start - 1; number < start + length; number++) {
            islet_frame plain = course_frame(&self->plain, number, FRAMES),
                        busy = busy_frame(self, number);
            double weight = number < start ? 0 : (double)STRETCH / (FRAMES * length);
            plain_ms += weight * time_frame(&self->plain, kind, &plain);
            busy_ms += weight * time_frame(&self->busy, kind, &busy);
        }
    const char *figures[] = {"plain_ms", "instances_ms", "instances_over_plain"};
    const double values[] = {plain_ms, busy_ms, busy_ms / plain_ms};
    for (int i = 0; i < COUNT_OF(figures); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_%s", runner_names[kind], figures[i]);
        result(name, self->plain.size, values[i]);
    }
    return busy_ms / plain_ms;
}

/* The mean share of the screen where the tracer finds an instance in front of the terrain. It also
 * gives up unless the others draw what the tracer does. */
static double share_covered(trial *self) {
    float *bare = take(BENCH_PIXELS, sizeof *bare), *seen = take(BENCH_PIXELS, sizeof *seen);
    islet_renderer *tracer = self->busy.renderers[RUNNER_RAYTRACE];
    double covered = 0;
    for (int view = 0; view < COUNTED_VIEWS; view++) {
        islet_error error;
        islet_frame frame = busy_frame(self, (2 * view + 1) * FRAMES / (2 * COUNTED_VIEWS));
        if (view % 4 == 3)
            course_check_coverage(&self->busy, &frame);
        require(islet_render_depth(tracer, self->busy.scene, &frame, seen, &error), &error);
        frame.instance_count = 0;
        require(islet_render_depth(tracer, self->busy.scene, &frame, bare, &error), &error);
        for (int i = 0; i < BENCH_PIXELS; i++)
            covered += seen[i] != bare[i];
    }
    memory_free(bare);
    memory_free(seen);
    return covered / COUNTED_VIEWS / BENCH_PIXELS;
}

/* Returns the worst ratio. */
static double run_trial(islet_gl_loader loader, const islet_world *tank, int size, float scale) {
    trial *self = take(1, sizeof *self);
    self->plain = course_create(tank->engine, loader, size, bit_run(0, OWN_RUNNERS), false);
    self->busy = course_create(tank->engine, loader, size, bit_run(0, OWN_RUNNERS), false);
    self->tank = tank;
    self->scale = scale;
    double worst = 0;
    for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++)
        worst = fmax(worst, race_frames(self, kind));
    result("instances_percent_of_screen", size, 100 * share_covered(self));
    course_free(&self->plain);
    course_free(&self->busy);
    memory_free(self);
    return worst;
}

void bench_instances(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("LP_NUM_THREADS", "2", 1);
    islet_error error;
    islet_engine *engine = bench_engine(THREADS);
    headless *context = headless_open(&engine->memory, &error);
    require(context, &error);
    islet_world *tank = make_tank(engine);
    double small = run_trial(headless_loader(context), tank, 128, 0.25f);
    double large = run_trial(headless_loader(context), tank, 1024, 1);
    result("instances_over_plain", 0, fmax(small, large));
    islet_world_destroy(tank);
    headless_close(context);
    islet_engine_destroy(engine);
}
