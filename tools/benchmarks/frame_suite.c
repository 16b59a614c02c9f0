/* Whole frames along the benchmark's path. Islet's real-time renderers draw every frame in order,
 * so their times include streaming. The others keep nothing from frame to frame, so an even sample
 * of the path gives their mean. All sizes run together, and so meet the same noise. */
#include "bench.h"
#include "fidelity.h"
#include "frame_options.h"

#include "base/os/system.h"
#include "platform/headless.h"
#include "render/gl/gl_renderer.h"
#include "viewer/benchmark.h"

#include <cjson/cJSON.h>

enum { THREADS = 2, PEER_FRAMES = 12, CHECKED_VIEWS = 3, COMPARED_VIEWS = 6 };

/* At 4096, its faces and llvmpipe's queue of them take many gigabytes. */
enum { LARGEST_FOR_BARE_GL = 2048 };

static void runner_result(runner_kind kind, const char *figure, int size, double value) {
    char name[80];
    snprintf(name, sizeof name, "%s_%s", runner_names[kind], figure);
    result(name, size, value);
}

/* The middle of one of `parts` equal parts of the path. */
static int middle_frame(int part, int parts, int frames) {
    return (2 * part + 1) * frames / (2 * parts);
}

/* ---- Time ---- */

typedef struct laps {
    float *times; /* in milliseconds */
    int count;
    uint64_t triangles; /* in all of them */
    percentiles ms;     /* once they are over */
} laps;

typedef struct timed_course {
    course path;
    laps runners[RUNNER_KINDS];
} timed_course;

/* An untimed frame builds the scene and compiles the shaders. It is the one before the path. */
static void warm_up(timed_course *self, int frames) {
    course *path = &self->path;
    islet_frame frame = course_frame(path, -1, frames);
    const allocator *memory = &path->world->engine->memory;
    for (runner_kind kind = 0; kind < RUNNER_KINDS; kind++) {
        if (!course_has(path, kind))
            continue;
        self->runners[kind].times = take((size_t)frames, sizeof(float));
        if (kind == RUNNER_VOXELSPACE && !path->is_lit) {
            islet_error error;
            double before = (double)memory->bytes;
            require(scene_update(path->scene, NEEDS_COLUMNS, &error), &error);
            runner_result(kind, "share_of_world_memory", path->size,
                          ((double)memory->bytes - before) / (double)path->world_bytes);
        }
        course_draw(path, kind, &frame);
    }
}

static void time_frame(timed_course *self, int number, int frames) {
    islet_frame frame = course_frame(&self->path, number, frames);
    for (runner_kind kind = 0; kind < RUNNER_KINDS; kind++) {
        laps *own = &self->runners[kind];
        int wanted = kind < OWN_RUNNERS ? frames : min_int(PEER_FRAMES, frames);
        if (!course_has(&self->path, kind) || number != middle_frame(own->count, wanted, frames))
            continue;
        double start = system_seconds();
        own->triangles += course_draw(&self->path, kind, &frame);
        own->times[own->count++] = (float)(1000 * (system_seconds() - start));
    }
}

static void report_laps(laps *own, runner_kind kind, int size) {
    own->ms = percentiles_of(own->times, own->count);
    memory_free(own->times);
    runner_result(kind, "ms", size, own->ms.mean);
    if (kind < OWN_RUNNERS) {
        runner_result(kind, "median_ms", size, own->ms.p50);
        runner_result(kind, "worst_over_median", size, own->ms.max / own->ms.p50);
    }
    if (own->triangles > 0)
        runner_result(kind, "triangles", size, round((double)own->triangles / own->count));
}

static void report_times(timed_course *self) {
    laps *runners = self->runners;
    int size = self->path.size;
    for (runner_kind kind = 0; kind < RUNNER_KINDS; kind++)
        if (course_has(&self->path, kind))
            report_laps(&runners[kind], kind, size);
    for (runner_kind ours = 0; ours < OWN_RUNNERS; ours++)
        for (runner_kind peer = RUNNER_BARE_GL; peer <= RUNNER_MERGED_GL; peer++) {
            char figure[32];
            snprintf(figure, sizeof figure, "vs_%s", runner_names[peer]);
            if (course_has(&self->path, ours) && course_has(&self->path, peer))
                runner_result(ours, figure, size, runners[peer].ms.mean / runners[ours].ms.mean);
        }
}

/* As `gl_4096_over_1024`. */
static void report_growth(const timed_course *from, const timed_course *to) {
    char figure[32];
    snprintf(figure, sizeof figure, "%d_over", to->path.size);
    for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++)
        if (course_has(&to->path, kind))
            runner_result(kind, figure, from->path.size,
                          to->runners[kind].ms.mean / from->runners[kind].ms.mean);
}

static void report_lit(timed_course *lit, const timed_course *plain) {
    for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++) {
        if (!course_has(&lit->path, kind))
            continue;
        laps *own = &lit->runners[kind];
        runner_result(kind, "lit_over_plain", lit->path.size,
                      percentiles_of(own->times, own->count).mean / plain->runners[kind].ms.mean);
        memory_free(own->times);
    }
    course_free(&lit->path);
}

/* ---- Pictures ---- */

static void report_coverage(course *path) {
    double coverage = 0;
    for (int view = 0; view < CHECKED_VIEWS; view++) {
        islet_frame frame = course_frame(path, 2 * view + 1, 2 * CHECKED_VIEWS);
        coverage += course_check_coverage(path, &frame) / CHECKED_VIEWS;
    }
    result("terrain_share", path->size, coverage);
}

/* Each figure is that of the worst view. */
static void report_fidelity(const course *path) {
    double agreement[OWN_RUNNERS] = {1, 1}, difference[OWN_RUNNERS] = {0};
    for (int view = 0; view < COMPARED_VIEWS; view++) {
        int number = middle_frame(view, COMPARED_VIEWS, BENCHMARK_FRAMES);
        islet_frame frame = course_frame(path, number, BENCHMARK_FRAMES);
        rendering truth = rendering_create(path->renderers[RUNNER_RAYTRACE], path->scene, &frame);
        for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++) {
            if (!course_has(path, kind))
                continue;
            rendering ours = rendering_create(path->renderers[kind], path->scene, &frame);
            agreement[kind] = fmin(agreement[kind], depth_agreement(&truth, &ours));
            difference[kind] = fmax(difference[kind], colour_difference(&truth, &ours));
            rendering_free(&ours);
        }
        rendering_free(&truth);
    }
    for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++) {
        if (!course_has(path, kind))
            continue;
        runner_result(kind, "depth_agreement_percent", path->size, 100 * agreement[kind]);
        runner_result(kind, "colour_difference", path->size, difference[kind]);
    }
}

/* ---- Memory ---- */

/* A peak belongs to a whole process, so this runs `islet bench`. A child starts with its parent's
 * peak, so call it while this one is still small. */
static void report_peak_memory(runner_kind kind, int size, int frames) {
    char command[sizeof ISLET_PROGRAM + 128], json[2048] = "";
    snprintf(command, sizeof command,
             "'%s' bench %d-s%d --renderer %s --frames %d --threads %d --json", ISLET_PROGRAM,
             (int)bench_terrain(size).seed, size, runner_names[kind], frames, THREADS);
    FILE *output = popen(command, "r");
    bool has_output = output && fread(json, 1, sizeof json - 1, output) > 0;
    bool succeeded = output && pclose(output) == 0 && has_output;
    cJSON *report = cJSON_Parse(json);
    const cJSON *peak = cJSON_GetObjectItem(report, "peak_rss_mb");
    if (!succeeded || !cJSON_IsNumber(peak))
        give_up("%s failed", command);
    runner_result(kind, "peak_mb", size, round(peak->valuedouble));
    cJSON_Delete(report);
}

static void report_memory(const frame_options *options) {
    int largest = 0;
    for (int i = 0; i < options->size_count; i++)
        largest = max_int(largest, options->sizes[i]);
    for (runner_kind kind = 0; kind < OWN_RUNNERS; kind++)
        if (options->parts >> kind & 1)
            report_peak_memory(kind, largest, options->frames);
}

/* ---- The suite ---- */

static void run_courses(islet_engine *engine, islet_gl_loader loader,
                        const frame_options *options) {
    timed_course courses[MAX_COURSES] = {0}, *end = courses + options->size_count;
    timed_course lit[MAX_COURSES] = {0};
    bool has_lit = options->parts >> PART_LIT & 1;
    for (int i = 0; i < options->size_count; i++) {
        int size = options->sizes[i];
        unsigned left_out = size > LARGEST_FOR_BARE_GL ? 1u << RUNNER_BARE_GL : 0;
        courses[i].path = course_create(engine, loader, size, options->parts & ~left_out, false);
        warm_up(&courses[i], options->frames);
        if (!has_lit)
            continue;
        lit[i].path =
            course_create(engine, loader, size, options->parts & bit_run(0, OWN_RUNNERS), true);
        warm_up(&lit[i], options->frames);
    }
    for (int number = 0; number < options->frames; number++)
        for (timed_course *each = courses; each < end; each++) {
            time_frame(each, number, options->frames);
            if (has_lit)
                time_frame(&lit[each - courses], number, options->frames);
        }
    for (timed_course *each = courses; each < end; each++) {
        report_times(each);
        if (each > courses)
            report_growth(each - 1, each);
        if (has_lit)
            report_lit(&lit[each - courses], each);
    }
    for (timed_course *each = courses; each < end; each++) {
        report_coverage(&each->path);
        if (options->parts >> PART_FIDELITY & 1)
            report_fidelity(&each->path);
        course_free(&each->path);
    }
}

void suite_frame(void) {
    frame_options options = frame_options_parse(bench_options());
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("LP_NUM_THREADS", "2", 1);
    if (options.parts >> PART_MEMORY & 1)
        report_memory(&options);
    islet_error error;
    islet_engine *engine = bench_engine(THREADS);
    headless *context = headless_open(&engine->memory, &error);
    require(context, &error);
    fprintf(stderr, "bench: OpenGL is %s\n", gl_device_name(headless_loader(context)));
    run_courses(engine, headless_loader(context), &options);
    headless_close(context);
    islet_engine_destroy(engine);
}
