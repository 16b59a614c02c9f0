/* Lays out the benchmark's path, and gathers and describes its frame times. */
#include "viewer/benchmark.h"

#include "base/os/system.h"
#include "terrain/terrain.h"
#include "viewer/governor.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <time.h>

/* ---- The path ---- */

static const float ORBIT_SHARE = 2.0f / 3;

static orbit_pose circling(const islet_world *world, float along) {
    vec3s size = cell_to_vec3(world->size);
    return (orbit_pose){VEC3(size.x / 2, 0.12f * size.y, size.z / 2), 2 * PI * along, glm_rad(42),
                        0.8f * max_float(max_float(size.x, size.z), 1.6f * size.y)};
}

/* Comes in from the south at the height of the peaks, and crosses the middle. */
static orbit_pose passing(const islet_world *world, float along) {
    vec3s size = cell_to_vec3(world->size);
    float pitch = glm_rad(mix(24, 40, along)), height = 1.05f * size.y;
    vec3s target =
        VEC3(size.x * mix(0.55f, 0.45f, along), 0.15f * size.y, size.z * mix(0.55f, 0.35f, along));
    return (orbit_pose){target, mix(0.25f, -0.25f, along), pitch,
                        (height - target.y) / sinf(pitch)};
}

void benchmark_path(const islet_world *world, int number, int count, float start_hour,
                    islet_frame *frame) {
    float along = (float)number / (float)count;
    orbit_pose pose = along < ORBIT_SHARE
                          ? circling(world, along / ORBIT_SHARE)
                          : passing(world, (along - ORBIT_SHARE) / (1 - ORBIT_SHARE));
    frame->camera = camera_at(pose, frame->camera.fov);
    frame->seconds = number / 60.0;
    frame->hour = start_hour + (float)frame->seconds / SECONDS_PER_HOUR;
}

/* ---- The measurements ---- */

bool benchmark_start(benchmark *run, allocator *memory, int frames, islet_error *error) {
    *run = (benchmark){.frames = memory_alloc_sparse(memory, (size_t)frames, sizeof(frame_sample)),
                       .scratch = memory_alloc_sparse(memory, (size_t)frames, sizeof(float)),
                       .count = BENCHMARK_WARMING,
                       .wanted = frames};
    if (run->frames && run->scratch)
        return true;
    benchmark_free(run);
    return fail_memory(error, "the benchmark");
}

void benchmark_add(benchmark *run, frame_sample frame) {
    assert(run->count < run->wanted);
    if (run->count != BENCHMARK_WARMING)
        run->frames[run->count] = frame;
    run->count++;
}

static void note_world(benchmark *run, const document *doc) {
    const char *code = doc->world->code;
    snprintf(run->world, sizeof run->world, "%.255s",
             doc->source.resumed && *code ? code : source_name(&doc->source).path);
    run->name = terrain_name_of(doc->world);
    run->world_size = doc->world->size;
    run->edits = (int)islet_edit_list_count(doc->source.edits);
    run->generate_ms = doc->generate_ms;
    run->mesh_ms = doc->mesh_ms;
}

static void note_machine(benchmark *run, const islet_renderer *renderer) {
    run->renderer = renderer->ops->name;
    snprintf(run->device, sizeof run->device, "%s", renderer->device);
    system_cpu_model(run->cpu, sizeof run->cpu);
    run->threads = jobs_thread_count(renderer->engine->jobs);
    run->peak_rss_mb = system_peak_rss_mb();
    time_t now = time(NULL);
    strftime(run->date, sizeof run->date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
}

void benchmark_finish(benchmark *run, const islet_renderer *renderer, const document *doc) {
    assert(run->count == run->wanted);
    run->summary = frames_summarise(run->frames, run->count, run->scratch);
    run->plan.frame.surface = renderer->current.frame.surface;
    note_world(run, doc);
    note_machine(run, renderer);
}

world_fingerprint fingerprint_of(const islet_world *world) {
    return (world_fingerprint){true, islet_world_hash(world), world_count_materials(world)};
}

void benchmark_free(benchmark *run) {
    memory_free(run->frames);
    memory_free(run->scratch);
    *run = (benchmark){0};
}

/* ---- In words ---- */

const char *benchmark_quality_name(const benchmark *run) {
    return run->plan.quality == QUALITY_AUTO ? "auto" : quality_at(run->plan.quality).name;
}

static void append(report_line *line, const char *format, ...) PRINTF_LIKE(2);

static void append(report_line *line, const char *format, ...) {
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static report_line *add_line(report_lines *lines, const char *label) {
    assert(lines->count < COUNT_OF(lines->each));
    lines->each[lines->count].label = label;
    return &lines->each[lines->count++];
}

static void describe_work(const benchmark *run, report_lines *out) {
    const islet_frame *frame = &run->plan.frame;
    cell size = run->world_size;
    report_line *line = add_line(out, "World");
    append(line, "%s, %d x %d x %d, %s", run->world, size.x, size.y, size.z,
           surface_names[frame->surface]);
    if (run->edits > 0)
        append(line, ", %d edit%s", run->edits, run->edits == 1 ? "" : "s");
    append(line, "%s%s", frame->wrap ? ", wrapped" : "",
           frame->lod == ISLET_LOD_OFF ? ", no levels of detail" : "");

    append(add_line(out, "Renderer"), "%s on %s", run->renderer, run->device);
    line = add_line(out, "Frames");
    append(line, "%d at %dx%d%s, ", run->count, frame->width, frame->height,
           run->plan.in_window ? " in a window" : "");
    if (run->plan.quality == QUALITY_AUTO)
        append(line, "governed for %d fps", run->plan.target_fps);
    else
        append(line, "%s quality", benchmark_quality_name(run));
}

static void describe_times(const frame_summary *summary, report_lines *out) {
    const percentiles *ms = &summary->ms;
    append(add_line(out, "Frame rate"), "%.1f fps, 1%% low %.1f fps", summary->fps,
           summary->low_fps);
    append(add_line(out, "Frame time"), "p50 %.2f  p95 %.2f  p99 %.2f  max %.2f ms", ms->p50,
           ms->p95, ms->p99, ms->max);
    report_line *line = add_line(out, "Stages");
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        if (summary->stage_ms[stage] >= 0.005f || stage == STAGE_DRAWING)
            append(line, "%s%s %.2f", *line->text ? "  " : "", stage_descriptions[stage].name,
                   summary->stage_ms[stage]);
    append(line, " ms");
    if (summary->gpu_ms > 0)
        append(line, ", and on the GPU %.2f ms", summary->gpu_ms);
}

report_lines benchmark_describe(const benchmark *run, report_detail detail) {
    report_lines out = {0};
    describe_work(run, &out);
    if (detail == REPORT_WITH_TIMES)
        describe_times(&run->summary, &out);
    append(add_line(&out, "Each frame"), "%s, %.3g allocations",
           describe_drawing(&run->summary).text, run->summary.allocations);
    append(add_line(&out, "Building"), "generate %.1f ms, mesh %.1f ms", run->generate_ms,
           run->mesh_ms);
    append(add_line(&out, "Peak memory"), "%.0f MB", run->peak_rss_mb);
    append(add_line(&out, "Processor"), "%s, %d thread%s", run->cpu, run->threads,
           run->threads == 1 ? "" : "s");
    append(add_line(&out, "Version"), "islet %s, run on %.10s at %.5s UTC", ISLET_VERSION,
           run->date, run->date + 11);
    return out;
}

void benchmark_print(const benchmark *run) {
    report_lines lines = benchmark_describe(run, REPORT_WITH_TIMES);
    for (const report_line *line = lines.each; line < lines.each + lines.count; line++)
        printf("%c%-11s %s\n", tolower((unsigned char)*line->label), line->label + 1, line->text);
}

void benchmark_draw_graph(const benchmark *run, benchmark_graph *out) {
    frame_graph_fill(&out->frames, min_int(run->count, MAX_GRAPH_BARS), run->frames, run->count,
                     &run->summary, 1000.0f / (float)run->plan.target_fps);
    snprintf(out->last_label, sizeof out->last_label, "Frame %d", run->count);
    out->frames.shown.first_label = "Frame 1";
    out->frames.shown.last_label = out->last_label;
}
