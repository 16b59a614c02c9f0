/* islet bench: draws the benchmark's path with no window, and reports the frame times. */
#include "cli/cli.h"

#include "render/gl/gl_renderer.h"
#include "viewer/governor.h"
#include "viewer/report.h"

/* ---- Flying the path ---- */

/* Draws a frame as the viewer would on this device, and waits for it. */
static bool measure(offscreen *target, islet_frame frame, int level, uint32_t *pixels,
                    frame_sample *sample, islet_error *error) {
    islet_renderer *renderer = target->renderer;
    gl_renderer *gpu = renderer->on_gpu ? as_gl(renderer) : NULL;
    frame.antialias = renderer->on_gpu;
    quality_apply(level, &frame);
    uint64_t allocations = renderer->engine->memory.count;
    stage_clock clock = stage_clock_start(STAGE_SCENE);
    renderer->clock = &clock;
    bool drawn = gpu ? gl_draw_timed(gpu, target->doc.scene, &frame, error)
                     : islet_render(renderer, target->doc.scene, &frame,
                                    renderer->ops->draws_on_device ? NULL : pixels, error);
    renderer->clock = NULL;
    *sample = frame_sample_of(stage_clock_lap(&clock), renderer);
    sample->gpu_ms = gpu ? (float)(1000 * gpu->timer.seconds) : 0;
    sample->level = level;
    sample->allocations = renderer->engine->memory.count - allocations;
    return drawn;
}

static benchmark_plan plan_for(const options *given, const islet_world *world) {
    const settings *wanted = &given->settings;
    bool is_governed = given->governor && wanted->quality == QUALITY_AUTO;
    return (benchmark_plan){settings_frame(wanted, world),
                            is_governed ? QUALITY_AUTO : max_int(wanted->quality, QUALITY_HIGH),
                            wanted->target_fps, .in_window = false};
}

static bool fly(offscreen *target, const options *given, uint32_t *pixels, benchmark *run,
                islet_error *error) {
    run->plan = plan_for(given, target->doc.world);
    islet_frame frame = run->plan.frame;
    governor pace = governor_start(1.0 / run->plan.target_fps);
    pace.level = max_int(run->plan.quality, QUALITY_HIGH);
    while (run->count < run->wanted) {
        bool is_judged = run->plan.quality == QUALITY_AUTO && run->count != BENCHMARK_WARMING;
        frame_sample sample;
        benchmark_path(target->doc.world, run->count, run->wanted, run->plan.frame.hour, &frame);
        if (!measure(target, frame, pace.level, pixels, &sample, error))
            return false;
        benchmark_add(run, sample);
        governor before = pace;
        double seconds = sample.ms / 1000;
        if (is_judged && governor_observe(&pace, seconds, seconds) && given->verbose)
            fprintf(stderr, "governor: %s\n", governor_describe_step(&before, &pace).text);
        show_progress("flying", (float)run->count / (float)run->wanted);
    }
    benchmark_finish(run, target->renderer, &target->doc);
    if (given->json || given->output || given->compare)
        run->voxels = fingerprint_of(target->doc.world);
    return true;
}

static bool run_offscreen(islet_engine *engine, const options *given, benchmark *run,
                          islet_error *error) {
    offscreen target;
    image picture = {0};
    int frames = given->frames > 0 ? given->frames : BENCHMARK_FRAMES;
    bool done = offscreen_open(&target, engine, given, error) &&
                benchmark_start(run, &engine->memory, frames, error) &&
                image_resize(&picture, &engine->memory, given->settings.width,
                             given->settings.height, error) &&
                fly(&target, given, picture.pixels, run, error);
    image_free(&picture);
    offscreen_close(&target);
    return done;
}

/* ---- Reporting ---- */

static bool check_output(const options *given, islet_error *error) {
    if (!report_check_name(given->output, error) ||
        !check_spares_inputs(given, given->output, NULL, error))
        return false;
    if (given->compare && file_is_same(given->output, given->compare))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: writing it would destroy the earlier report",
                    given->output);
    return check_writable(given->output, error);
}

static bool print_report(const options *given, const benchmark *run, const cJSON *earlier,
                         islet_error *error) {
    if (given->json)
        return print_json(report_json(run, earlier), error);
    benchmark_print(run);
    if (!earlier)
        return true;
    cJSON *now = report_json(run, NULL);
    if (!now)
        return fail_memory(error, "the comparison");
    report_print_comparison(now, earlier, given->compare);
    cJSON_Delete(now);
    return true;
}

typedef struct report_file {
    const benchmark *run;
    const cJSON *earlier;
    const char *path;
} report_file;

static bool write_file(task *work) {
    const report_file *file = work->context;
    return report_save(file->run, file->earlier, work->engine, file->path, &work->error);
}

static bool save_report(islet_engine *engine, report_file file, islet_error *error) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    return finish_writing(task_create(engine, stages, &file, sizeof file, NULL), NULL,
                          output_kind_of(file.path) != OUTPUT_REGULAR, error);
}

/* Whatever can be wrong with the files is found before the run, and the report is printed before
 * it is saved, so that a long run is not lost. */
bool run_bench(islet_engine *engine, const options *given, islet_error *error) {
    if (given->output && !check_output(given, error))
        return false;
    cJSON *earlier = given->compare ? report_read(&engine->memory, given->compare, error) : NULL;
    if (given->compare && !earlier)
        return false;
    benchmark run = {0};
    bool done =
        run_offscreen(engine, given, &run, error) && print_report(given, &run, earlier, error);
    if (done && given->output)
        done = save_report(engine, (report_file){&run, earlier, given->output}, error);
    benchmark_free(&run);
    cJSON_Delete(earlier);
    return done;
}
