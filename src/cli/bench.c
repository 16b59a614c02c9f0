/* islet bench: draws the benchmark's path with no window, and reports the frame times. */
#include "cli/cli.h"

#include "base/os/system.h"
#include "render/gl/gl_renderer.h"
#include "viewer/benchmark.h"
#include "viewer/governor.h"

static double to_hundredths(double value) {
    return round(value * 100) / 100;
}

static cJSON *as_json(const benchmark *run) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "renderer", run->renderer);
    cJSON_AddStringToObject(object, "device", run->device);
    cJSON *times = cJSON_AddObjectToObject(object, "frame_ms");
    cJSON_AddNumberToObject(times, "p50", to_hundredths(run->frame_ms.p50));
    cJSON_AddNumberToObject(times, "p95", to_hundredths(run->frame_ms.p95));
    cJSON_AddNumberToObject(times, "p99", to_hundredths(run->frame_ms.p99));
    cJSON_AddNumberToObject(times, "max", to_hundredths(run->frame_ms.max));
    cJSON_AddNumberToObject(object, "draw_calls", run->draw_calls);
    cJSON_AddNumberToObject(object, "triangles", round((double)run->triangles / run->count));
    cJSON_AddNumberToObject(object, "allocations_per_frame", (double)run->allocations / run->count);
    cJSON_AddNumberToObject(object, "generate_ms", to_hundredths(run->generate_ms));
    cJSON_AddNumberToObject(object, "mesh_ms", to_hundredths(run->mesh_ms));
    cJSON_AddNumberToObject(object, "peak_rss_mb", to_hundredths(run->peak_rss_mb));
    return object;
}

/* Drawn as the viewer would draw it on this device. */
static bool draw(offscreen *target, islet_frame frame, int level, uint32_t *pixels,
                 islet_error *error) {
    frame.antialias = target->renderer->on_gpu;
    quality_apply(level, &frame);
    return islet_render(target->renderer, target->doc.scene, &frame,
                        target->renderer->ops == &gl_renderer_ops ? NULL : pixels, error);
}

/* One frame goes first, uncounted, to upload the world and compile the shaders. */
static bool fly(offscreen *target, const options *given, uint32_t *pixels, benchmark *run,
                islet_error *error) {
    const allocator *memory = &target->renderer->engine->memory;
    islet_frame frame = settings_frame(&given->settings, target->doc.world);
    governor pace = governor_start(1.0 / given->settings.target_fps);
    pace.level = max_int(given->settings.quality, QUALITY_HIGH);
    bool is_governed = given->governor && given->settings.quality == QUALITY_AUTO;
    for (int number = -1; number < run->wanted; number++) {
        benchmark_path(target->doc.world, number, run->wanted, given->settings.hour, &frame);
        uint64_t allocations = memory->count;
        double start = system_seconds();
        if (!draw(target, frame, pace.level, pixels, error))
            return false;
        double seconds = system_seconds() - start;
        if (number < 0)
            continue;
        benchmark_add(run, seconds, target->renderer->stats, memory->count - allocations);
        governor before = pace;
        if (is_governed && governor_observe(&pace, seconds, seconds) && given->verbose)
            fprintf(stderr, "governor: %s\n", governor_describe_step(&before, &pace).text);
        show_progress("flying", (float)run->count / (float)run->wanted);
    }
    benchmark_finish(run, target->renderer, &target->doc);
    return true;
}

bool run_bench(islet_engine *engine, const options *given, islet_error *error) {
    offscreen target;
    benchmark run = {0};
    image picture = {0};
    int frames = given->frames > 0 ? given->frames : BENCHMARK_FRAMES;
    bool done = offscreen_open(&target, engine, given, error) &&
                benchmark_start(&run, &engine->memory, frames, error) &&
                image_resize(&picture, &engine->memory, given->settings.width,
                             given->settings.height, error) &&
                fly(&target, given, picture.pixels, &run, error);
    if (done && given->json)
        done = print_json(as_json(&run), error);
    else if (done)
        fputs(benchmark_describe(&run).text, stdout);
    benchmark_free(&run);
    image_free(&picture);
    offscreen_close(&target);
    return done;
}
