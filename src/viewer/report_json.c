/* Writes a report as JSON, and reads one back. */
#include "viewer/report.h"

#include "io/tokens.h"

#include <inttypes.h>
#include <utf8proc.h>

/* JSON must be UTF-8, which a file's name need not be. Each byte that is not becomes a '?'. */
static void mend_utf8(char *text, const char *end) {
    while (text < end) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, end - text, &character);
        if (length <= 0)
            *text = '?';
        text += length > 0 ? length : 1;
    }
}

/* ---- Writing ---- */

static void add_text(cJSON *object, const char *key, const char *text) {
    cJSON *added = cJSON_AddStringToObject(object, key, text);
    if (added)
        mend_utf8(added->valuestring, added->valuestring + strlen(text));
}

static cJSON *to_thousandths(double value) {
    return cJSON_CreateNumber(round(value * 1000) / 1000);
}

static void add_figure(cJSON *object, const char *key, double value) {
    cJSON_AddItemToObject(object, key, to_thousandths(value));
}

static void add_figure_or_null(cJSON *object, const char *key, bool is_there, double value) {
    cJSON_AddItemToObject(object, key, is_there ? to_thousandths(value) : cJSON_CreateNull());
}

static void add_results(cJSON *object, const benchmark *run) {
    const frame_summary *summary = &run->summary;
    cJSON *times = cJSON_AddObjectToObject(object, "frame_ms");
    add_figure(times, "p50", summary->ms.p50);
    add_figure(times, "p95", summary->ms.p95);
    add_figure(times, "p99", summary->ms.p99);
    add_figure(times, "max", summary->ms.max);
    add_figure(times, "mean", summary->ms.mean);
    add_figure(object, "fps", summary->fps);
    add_figure(object, "one_percent_low_fps", summary->low_fps);
    cJSON *stages = cJSON_AddObjectToObject(object, "stage_ms");
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        add_figure(stages, stage_descriptions[stage].name, summary->stage_ms[stage]);
    add_figure_or_null(object, "gpu_ms", summary->gpu_ms > 0, summary->gpu_ms);
    add_figure(object, "draw_calls", summary->draw_calls);
    add_figure(object, "triangles", round(summary->triangles));
    add_figure(object, "rays", round(summary->rays));
    cJSON_AddNumberToObject(object, "allocations_per_frame", summary->allocations);
    add_figure(object, "generate_ms", run->generate_ms);
    add_figure(object, "mesh_ms", run->mesh_ms);
    add_figure(object, "peak_rss_mb", run->peak_rss_mb);
}

/* As `islet info` gives them. */
static void add_fingerprint(cJSON *object, const world_fingerprint *voxels) {
    char hash[24];
    snprintf(hash, sizeof hash, "%016" PRIx64, voxels->hash);
    add_text(object, "hash", hash);
    cJSON *materials = cJSON_AddObjectToObject(object, "materials");
    add_figure(materials, "glow", (double)voxels->materials.glow);
    add_figure(materials, "glass", (double)voxels->materials.glass);
    add_figure(materials, "metal", (double)voxels->materials.metal);
    add_figure(materials, "water", (double)voxels->materials.water);
}

static void add_light(cJSON *object, const islet_frame *frame) {
    char time[24];
    int minutes = (int)lroundf(frame->hour * 60);
    snprintf(time, sizeof time, "%02d:%02d", minutes / 60, minutes % 60);
    add_text(object, "time", time);
    cJSON *sun = frame->sun_is_placed ? cJSON_AddArrayToObject(object, "sun")
                                      : cJSON_AddNullToObject(object, "sun");
    if (cJSON_IsArray(sun)) {
        cJSON_AddItemToArray(sun, to_thousandths(frame->sun_azimuth));
        cJSON_AddItemToArray(sun, to_thousandths(frame->sun_elevation));
    }
    add_figure(object, "fog", frame->fog);
    cJSON_AddBoolToObject(object, "clouds", frame->clouds);
    cJSON_AddBoolToObject(object, "cloud_shadows", frame->cloud_shadows);
    cJSON_AddBoolToObject(object, "reflections", frame->reflections);
    cJSON_AddBoolToObject(object, "grain", frame->grain);
}

static void add_work(cJSON *object, const benchmark *run) {
    const benchmark_plan *plan = &run->plan;
    const islet_frame *frame = &plan->frame;
    add_text(object, "world", run->world);
    add_figure(object, "edits", run->edits);
    if (run->voxels.is_known)
        add_fingerprint(object, &run->voxels);
    cJSON_AddItemToObject(object, "resolution",
                          cJSON_CreateIntArray((int[]){frame->width, frame->height}, 2));
    add_text(object, "surface", surface_names[frame->surface]);
    add_text(object, "quality", benchmark_quality_name(run));
    add_figure_or_null(object, "target_fps", plan->quality == QUALITY_AUTO, plan->target_fps);
    add_figure(object, "frames", run->count);
    cJSON_AddBoolToObject(object, "window", plan->in_window);
    cJSON_AddBoolToObject(object, "lod", frame->lod != ISLET_LOD_OFF);
    cJSON_AddBoolToObject(object, "wrap", frame->wrap);
    add_figure(object, "fov", frame->camera.fov);
    add_light(object, frame);
}

cJSON *report_json(const benchmark *run, const cJSON *earlier) {
    cJSON *object = cJSON_CreateObject();
    if (!object)
        return NULL;
    add_text(object, "renderer", run->renderer);
    add_text(object, "device", run->device);
    add_results(object, run);
    add_work(object, run);
    add_text(object, "cpu", run->cpu);
    add_figure(object, "threads", run->threads);
    add_text(object, "version", ISLET_VERSION);
    add_text(object, "date", run->date);
    if (earlier)
        cJSON_AddItemToObject(object, "comparison", report_compare(object, earlier));
    return object;
}

/* ---- Reading ---- */

static bool fail_at(span text, const char *place, const char *path, const char *cause,
                    islet_error *error) {
    int line = 1;
    for (const char *at = text.start; at < place; at++)
        line += *at == '\n';
    return fail(error, ISLET_ERROR_CORRUPT, "%s:%d: %s", path, line, cause);
}

static bool check_ending(span text, const char *end, const char *path, islet_error *error) {
    while (end < text.end && strchr(" \t\r\n", *end))
        end++;
    return end == text.end || fail_at(text, end, path, "more follows the end of the report", error);
}

/* Only those that every release writes. */
static bool check_fields(const cJSON *report, const char *path, islet_error *error) {
    static const char *const needed[] = {"p50", "p95", "p99", "max"};
    const cJSON *times = cJSON_GetObjectItemCaseSensitive(report, "frame_ms");
    if (!cJSON_IsObject(times))
        return fail(error, ISLET_ERROR_CORRUPT, "%s: not a benchmark's report: it has no frame_ms",
                    path);
    for (int i = 0; i < COUNT_OF(needed); i++) {
        double ms = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(times, needed[i]));
        if (!(ms >= 0 && isfinite(ms)))
            return fail(error, ISLET_ERROR_CORRUPT,
                        "%s: frame_ms.%s must be a number of milliseconds", path, needed[i]);
    }
    return true;
}

static cJSON *parse(span text, const char *path, islet_error *error) {
    const char *end = text.start;
    cJSON *report = cJSON_ParseWithLengthOpts(text.start, (size_t)span_length(text), &end, false);
    bool is_report = report
                         ? check_fields(report, path, error) && check_ending(text, end, path, error)
                         : fail_at(text, end, path,
                                   "not valid JSON; an earlier report must be a .json file", error);
    if (is_report)
        return report;
    cJSON_Delete(report);
    return NULL;
}

cJSON *report_read(allocator *memory, const char *path, islet_error *error) {
    void *block;
    span text;
    cJSON *report = NULL;
    if (text_file_read(memory, path, &block, &text, error)) {
        mend_utf8(block, text.end);
        report = parse(text, path, error);
    }
    memory_free(block);
    return report;
}
