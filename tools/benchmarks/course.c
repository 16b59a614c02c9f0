/* Sets the runners up, has each draw a frame, and checks that they draw the same land. */
#include "course.h"

#include "bench.h"

#include "base/hash.h"
#include "render/gl/gl_renderer.h"
#include "viewer/benchmark.h"

const char *const runner_names[RUNNER_KINDS] = {"gl",      "voxelspace", "raytrace",
                                                "bare_gl", "merged_gl",  "textbook_voxelspace"};

/* Each is one voxel, two above dry ground. */
static void add_lamps(islet_world *world) {
    enum { LAMPS = 100 };
    for (int tries = 0, count = 0; count < LAMPS; tries++) {
        int x = (int)(hash_at(1, 0, tries, 0) % (uint32_t)world->size.x),
            z = (int)(hash_at(1, 1, tries, 0) % (uint32_t)world->size.z);
        int y = world_column_top(world, x, z) + 2;
        if (y < world->sea_level + 3 || y >= world->size.y)
            continue;
        char line[96];
        islet_error error;
        snprintf(line, sizeof line, "add box %d %d %d %d %d %d #ffb860 glow 1", x, y, z, x + 1,
                 y + 1, z + 1);
        require(islet_world_apply(world, line, &error), &error);
        count++;
    }
}

/* An OpenGL renderer holds one scene at a time, so each course has its own. */
course course_create(islet_engine *engine, islet_gl_loader loader, int size, unsigned runners,
                     bool is_lit) {
    islet_error error;
    size_t before = engine->memory.bytes;
    course self = {
        .size = size, .runners = runners, .is_lit = is_lit, .world = bench_world(engine, size)};
    self.world_bytes = engine->memory.bytes - before;
    if (is_lit)
        add_lamps(self.world);
    self.scene = islet_scene_create(self.world, &error);
    self.renderers[RUNNER_GL] = islet_renderer_create_gl(engine, loader, &error);
    self.renderers[RUNNER_VOXELSPACE] = islet_renderer_create_voxelspace(engine, &error);
    self.renderers[RUNNER_RAYTRACE] = islet_renderer_create_raytrace(engine, &error);
    require(self.scene, &error);
    for (int i = 0; i < COUNT_OF(self.renderers); i++)
        require(self.renderers[i], &error);
    self.pixels = take(BENCH_PIXELS, sizeof *self.pixels);

    gl_api gl = &as_gl(self.renderers[RUNNER_GL])->gl;
    if (course_has(&self, RUNNER_BARE_GL))
        self.bare = bare_gl_create(gl, self.world, list_faces(self.world));
    if (course_has(&self, RUNNER_MERGED_GL))
        self.merged = merged_gl_create(gl, self.world);
    if (course_has(&self, RUNNER_TEXTBOOK))
        self.classic = textbook_create(self.world);
    return self;
}

void course_free(course *self) {
    textbook_free(&self->classic);
    merged_gl_free(&self->merged);
    bare_gl_free(&self->bare);
    memory_free(self->pixels);
    for (int i = 0; i < COUNT_OF(self->renderers); i++)
        islet_renderer_destroy(self->renderers[i]);
    islet_scene_destroy(self->scene);
    islet_world_destroy(self->world);
}

islet_frame course_frame(const course *self, int number, int count) {
    islet_frame frame = islet_frame_defaults(self->world, BENCH_WIDTH, BENCH_HEIGHT);
    frame.antialias = false;
    frame.lod = ISLET_LOD_ON;
    frame.reflections = frame.cloud_shadows = self->is_lit;
    benchmark_path(self->world, number, count, DEFAULT_HOUR, &frame);
    return frame;
}

/* Like its peers, OpenGL leaves its picture on the device. */
static uint64_t draw_with_islet(course *self, runner_kind kind, const islet_frame *frame) {
    islet_error error;
    islet_renderer *renderer = self->renderers[kind];
    uint32_t *pixels = kind == RUNNER_GL ? NULL : self->pixels;
    require(islet_render(renderer, self->scene, frame, pixels, &error), &error);
    return renderer->stats.triangles;
}

uint64_t course_draw(course *self, runner_kind kind, const islet_frame *frame) {
    switch (kind) {
    case RUNNER_BARE_GL:
        bare_gl_draw(&self->bare, &frame->camera);
        return (uint64_t)self->bare.index_count / 3;
    case RUNNER_MERGED_GL:
        merged_gl_draw(&self->merged, &frame->camera);
        return self->merged.triangles;
    case RUNNER_TEXTBOOK:
        textbook_draw(&self->classic, &frame->camera);
        return 0;
    default:
        return draw_with_islet(self, kind, frame);
    }
}

/* ---- Coverage ---- */

/* Each value is above 0 where there is terrain. */
static void find_terrain(course *self, runner_kind kind, const islet_frame *frame, float *found) {
    islet_error error;
    if (kind <= RUNNER_RAYTRACE) {
        require(islet_render_depth(self->renderers[kind], self->scene, frame, found, &error),
                &error);
        return;
    }
    const bare_gl *peer = kind == RUNNER_BARE_GL ? &self->bare : &self->merged.bare;
    course_draw(self, kind, frame);
    gl_target_read(peer->gl, &peer->target, GL_RGBA, GL_UNSIGNED_BYTE, self->pixels);
    for (int i = 0; i < BENCH_PIXELS; i++)
        found[i] = self->pixels[i] != 0 ? 1.0f : 0.0f;
}

double course_check_coverage(course *self, const islet_frame *frame) {
    float *truth = take(BENCH_PIXELS, sizeof *truth), *found = take(BENCH_PIXELS, sizeof *found);
    find_terrain(self, RUNNER_RAYTRACE, frame, truth);
    int covered = 0;
    for (int i = 0; i < BENCH_PIXELS; i++)
        covered += truth[i] > 0;
    for (runner_kind kind = 0; kind < RUNNER_KINDS; kind++) {
        if (!course_has(self, kind) || kind == RUNNER_RAYTRACE || kind == RUNNER_TEXTBOOK)
            continue;
        find_terrain(self, kind, frame, found);
        int differing = 0;
        for (int i = 0; i < BENCH_PIXELS; i++)
            differing += (truth[i] > 0) != (found[i] > 0);
        if (differing > covered / 100)
            give_up("at %d, %s and the tracer differ on %d pixels", self->size, runner_names[kind],
                    differing);
    }
    memory_free(truth);
    memory_free(found);
    return (double)covered / BENCH_PIXELS;
}
