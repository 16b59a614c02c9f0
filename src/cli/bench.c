#include "cli/commands.h"

#include "base/os/system.h"
#include "render/gl/gl_renderer.h"
#include "viewer/flight.h"
#include "viewer/governor.h"
#include "viewer/report.h"

static double to_hundredths(double value) {
    return round(value * 100) / 100;
}

static cJSON *as_json(const report *run) {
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
static bool draw(studio *set, islet_frame frame, int level, uint32_t *pixels, islet_error *error) {
    frame.antialias = set->renderer->on_gpu;
    quality_apply(level, &frame);
    return islet_render(set->renderer, set->built.scene, &frame,
                        set->renderer->ops == &gl_renderer_ops ? NULL : pixels, error);
}

/* One frame goes first, uncounted, to upload the world and compile the shaders. */
static bool fly(studio *set, const options *given, uint32_t *pixels, report *run,
                islet_error *error) {
    const allocator *memory = &set->built.engine->memory;
    islet_frame frame = look_frame(&given->look, set->built.world);
    governor pace = governor_start(1.0 / given->target_fps);
    pace.level = max_int(chosen_quality(given), 0);
    pace.locked = !given->governor || given->quality >= 0;
    for (int number = -1; number < run->wanted; number++) {
        flight_frame(set->built.world, number, run->wanted, given->look.hour, &frame);
        uint64_t allocations = memory->count;
        double start = system_seconds();
        if (!draw(set, frame, pace.level, pixels, error))
            return false;
        double seconds = system_seconds() - start;
        if (number < 0)
            continue;
        report_add(run, seconds, set->renderer->stats, memory->count - allocations);
        governor before = pace;
        if (governor_observe(&pace, seconds, seconds) && given->verbose)
            fprintf(stderr, "governor: %s\n", governor_describe_step(&before, &pace).text);
        show_progress("flying", (float)run->count / (float)run->wanted);
    }
    report_finish(run, set->renderer, &set->built);
    return true;
}

bool command_bench(islet_engine *engine, const options *given, islet_error *error) {
    studio set;
    report run = {0};
    image picture = {0};
    int frames = given->frames > 0 ? given->frames : FLIGHT_FRAMES;
    bool done =
        studio_open(&set, engine, given, error) &&
        report_start(&run, &engine->memory, frames, error) &&
        image_resize(&picture, &engine->memory, given->look.width, given->look.height, error) &&
        fly(&set, given, picture.pixels, &run, error);
    if (done && given->json)
        done = print_json(as_json(&run), error);
    else if (done)
        fputs(report_describe(&run).text, stdout);
    report_free(&run);
    image_free(&picture);
    studio_close(&set);
    return done;
}
