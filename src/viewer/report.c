#include "viewer/report.h"

#include "base/error.h"
#include "base/os/system.h"

#include <stdlib.h>

static int compare_floats(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

spread spread_of(float *values, int count) {
    if (count == 0)
        return (spread){0};
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return (spread){values[divide_up(count * 50, 100) - 1], values[divide_up(count * 95, 100) - 1],
                    values[divide_up(count * 99, 100) - 1], values[count - 1],
                    (float)(sum / count)};
}

bool report_start(report *run, allocator *memory, int frames, islet_error *error) {
    *run = (report){.times = NEW_ARRAY(memory, float, frames), .wanted = frames};
    return run->times || fail_memory(error, "the benchmark");
}

void report_add(report *run, double seconds, render_stats stats, uint64_t allocations) {
    run->times[run->count++] = (float)(1000 * seconds);
    run->draw_calls = max_int(run->draw_calls, stats.draw_calls);
    run->triangles += stats.triangles;
    run->allocations += allocations;
}

void report_finish(report *run, const islet_renderer *renderer, const build *source) {
    run->frame_ms = spread_of(run->times, run->count);
    run->renderer = renderer->ops->name;
    run->device = renderer->device;
    run->width = renderer->current.frame.width;
    run->height = renderer->current.frame.height;
    run->generate_ms = source->generate_ms;
    run->mesh_ms = source->mesh_ms;
    run->peak_rss_mb = system_peak_rss_mb();
}

void report_free(report *run) {
    memory_free(run->times);
    *run = (report){0};
}

report_text report_describe(const report *run) {
    report_text out;
    const spread *ms = &run->frame_ms;
    snprintf(out.text, sizeof out.text,
             "renderer     %s on %s\n"
             "frames       %d at %dx%d, %.1f fps\n"
             "frame time   p50 %.2f  p95 %.2f  p99 %.2f  max %.2f ms\n"
             "each frame   %d draw calls, %.0f triangles, %.3g allocations\n"
             "building     generate %.1f ms, mesh %.1f ms\n"
             "peak memory  %.0f MB\n",
             run->renderer, run->device, run->count, run->width, run->height, 1000 / ms->mean,
             ms->p50, ms->p95, ms->p99, ms->max, run->draw_calls,
             (double)run->triangles / run->count, (double)run->allocations / run->count,
             run->generate_ms, run->mesh_ms, run->peak_rss_mb);
    return out;
}
