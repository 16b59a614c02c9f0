/* Lays out the benchmark's path, and gathers and describes its frame times. */
#include "viewer/benchmark.h"

#include "base/os/system.h"

#include <assert.h>
#include <stdlib.h>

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

static int compare_floats(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

percentiles percentiles_of(float *values, int count) {
    if (count == 0)
        return (percentiles){0};
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return (percentiles){
        values[divide_up(count * 50, 100) - 1], values[divide_up(count * 95, 100) - 1],
        values[divide_up(count * 99, 100) - 1], values[count - 1], (float)(sum / count)};
}

bool benchmark_start(benchmark *run, allocator *memory, int frames, islet_error *error) {
    *run = (benchmark){.times = NEW_ARRAY(memory, float, frames), .wanted = frames};
    return run->times || fail_memory(error, "the benchmark");
}

void benchmark_add(benchmark *run, double seconds, render_stats stats, uint64_t allocations) {
    assert(run->count < run->wanted);
    run->times[run->count++] = (float)(1000 * seconds);
    run->draw_calls = max_int(run->draw_calls, stats.draw_calls);
    run->triangles += stats.triangles;
    run->allocations += allocations;
}

void benchmark_finish(benchmark *run, const islet_renderer *renderer, const document *doc) {
    run->frame_ms = percentiles_of(run->times, run->count);
    run->renderer = renderer->ops->name;
    run->device = renderer->device;
    run->width = renderer->current.frame.width;
    run->height = renderer->current.frame.height;
    run->generate_ms = doc->generate_ms;
    run->mesh_ms = doc->mesh_ms;
    run->peak_rss_mb = system_peak_rss_mb();
}

void benchmark_free(benchmark *run) {
    memory_free(run->times);
    *run = (benchmark){0};
}

benchmark_report benchmark_describe(const benchmark *run) {
    benchmark_report out;
    const percentiles *ms = &run->frame_ms;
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
