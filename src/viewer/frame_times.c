/* Sums up samples of frames, puts the sums into words, and makes a graph of stacked stages. */
#include "viewer/frame_times.h"

#include "viewer/governor.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

const stage_description stage_descriptions[FRAME_STAGES] = {
    [STAGE_SIMULATION] = {"simulation", "Simulation", 0xfff2765f},
    [STAGE_SCENE] = {"scene", "Scene", 0xff5fd39a},
    [STAGE_SHADOWS] = {"shadows", "Shadows", 0xffa184f7},
    [STAGE_DRAWING] = {"drawing", "Drawing", 0xff46a8e8},
    [STAGE_INTERFACE] = {"interface", "Interface", 0xfff59ad0},
    [STAGE_PRESENTING] = {"presenting", "Presenting", 0xffc3cedd},
    [STAGE_WAITING] = {"waiting", "Waiting", 0},
};

frame_sample frame_sample_of(stage_clock lap, const islet_renderer *renderer) {
    frame_sample sample = {.drawn = renderer->stats};
    for (int stage = 0; stage < FRAME_STAGES; stage++) {
        sample.stage_ms[stage] = (float)(1000 * lap.seconds[stage]);
        sample.ms += sample.stage_ms[stage];
    }
    return sample;
}

static float work_ms_of(const frame_sample *frame) {
    return max_float(frame->ms - frame->stage_ms[STAGE_WAITING], frame->gpu_ms);
}

/* ---- Summaries ---- */

static int compare_floats(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

static float mean_of(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return (float)(sum / count);
}

percentiles percentiles_of(float *values, int count) {
    if (count == 0)
        return (percentiles){0};
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return (percentiles){
        values[divide_up(count * 50, 100) - 1], values[divide_up(count * 95, 100) - 1],
        values[divide_up(count * 99, 100) - 1], values[count - 1], mean_of(values, count)};
}

static float rate_of(float ms) {
    return ms > 0 ? 1000 / ms : 0;
}

static void add_means(frame_summary *out, const frame_sample *frames, int count) {
    double stage_ms[FRAME_STAGES] = {0}, gpu_ms = 0;
    int timed = 0;
    for (const frame_sample *frame = frames; frame < frames + count; frame++) {
        for (int stage = 0; stage < FRAME_STAGES; stage++)
            stage_ms[stage] += frame->stage_ms[stage];
        gpu_ms += frame->gpu_ms;
        timed += frame->gpu_ms > 0;
        out->draw_calls = max_int(out->draw_calls, frame->drawn.draw_calls);
        out->triangles += (double)frame->drawn.triangles;
        out->rays += (double)frame->drawn.rays;
        out->allocations += (double)frame->allocations;
    }
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        out->stage_ms[stage] = (float)(stage_ms[stage] / count);
    out->gpu_ms = (float)(gpu_ms / max_int(timed, 1));
    out->triangles /= count;
    out->rays /= count;
    out->allocations /= count;
}

frame_summary frames_summarise(const frame_sample *frames, int count, float *scratch) {
    frame_summary out = {0};
    if (count == 0)
        return out;
    for (int i = 0; i < count; i++)
        scratch[i] = work_ms_of(&frames[i]);
    out.work_ms = percentiles_of(scratch, count);
    for (int i = 0; i < count; i++)
        scratch[i] = frames[i].ms;
    out.ms = percentiles_of(scratch, count);
    int slowest = divide_up(count, 100);
    out.fps = rate_of(out.ms.mean);
    out.low_fps = rate_of(mean_of(scratch + count - slowest, slowest));
    add_means(&out, frames, count);
    return out;
}

figure_text describe_count(double count) {
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.0f", count), used = 0;
    assert(length < (int)sizeof digits);
    figure_text out = {""};
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            out.text[used++] = ',';
        out.text[used++] = digits[i];
    }
    return out;
}

figure_text describe_drawing(const frame_summary *summary) {
    figure_text triangles = describe_count(summary->triangles), out;
    figure_text rays = describe_count(summary->rays);
    if (summary->draw_calls > 0)
        snprintf(out.text, sizeof out.text, "%d draw calls, %.30s triangles", summary->draw_calls,
                 triangles.text);
    else if (summary->triangles > 0 && summary->rays > 0)
        snprintf(out.text, sizeof out.text, "%.30s triangles, %.30s rays", triangles.text,
                 rays.text);
    else if (summary->triangles > 0)
        snprintf(out.text, sizeof out.text, "%.30s triangles", triangles.text);
    else
        snprintf(out.text, sizeof out.text, "%.30s rays", rays.text);
    return out;
}

/* ---- The graph ---- */

_Static_assert((int)WORKING_STAGES == (int)GRAPH_PARTS, "a bar has a part for each stage");

/* The least round number that is as large. Its half is round too. */
static float round_up_for_axis(float value) {
    static const float steps[] = {1, 1.6f, 2, 3, 4, 6, 8, 10};
    float decade = powf(10, floorf(log10f(value)));
    int step = 0;
    while (step < COUNT_OF(steps) - 1 && steps[step] * decade < value)
        step++;
    return steps[step] * decade;
}

static void mark_step(graph_bar *bar, const frame_sample *before, const frame_sample *after) {
    if (after->is_fallback != before->is_fallback) {
        bar->step = after->is_fallback ? -1 : 1;
        bar->step_to = after->is_fallback ? "Voxel Space" : "OpenGL";
    } else if (after->level != before->level) {
        bar->step = after->level > before->level ? -1 : 1;
        bar->step_to = quality_describe_step(before->level, after->level);
    }
}

/* Of the frames from `first` up to `end`. Returns its height. */
static float fill_bar(graph_bar *bar, const frame_sample *frames, int first, int end) {
    const frame_sample *slowest = &frames[first];
    for (int i = first; i < end; i++) {
        if (work_ms_of(&frames[i]) > work_ms_of(slowest))
            slowest = &frames[i];
        if (i > 0)
            mark_step(bar, &frames[i - 1], &frames[i]);
    }
    memcpy(bar->parts, slowest->stage_ms, sizeof bar->parts);
    bar->dot = slowest->gpu_ms;
    return work_ms_of(slowest);
}

/* A stage that no frame went through, as there is no interface without a window, is left out. */
static void fill_legend(graph *shown, const frame_summary *summary) {
    for (int stage = 0; stage < WORKING_STAGES; stage++) {
        shown->means[stage] = summary->stage_ms[stage];
        shown->names[stage] = shown->means[stage] > 0 ? stage_descriptions[stage].label : NULL;
        shown->colours[stage] = stage_descriptions[stage].colour;
    }
    shown->limit_name = "Budget";
    shown->dot_name = summary->gpu_ms > 0 ? "GPU" : NULL;
    shown->dot_mean = summary->gpu_ms;
    for (int i = 0; i < shown->count; i++)
        if (shown->bars[i].step != 0)
            shown->step_name = "Quality step";
}

void frame_graph_fill(frame_graph *self, int bars, const frame_sample *frames, int count,
                      const frame_summary *summary, float budget_ms) {
    static const float MIN_TOP = 0.1f, FLATTEST = 8;
    assert(bars > 0 && bars <= MAX_GRAPH_BARS);
    memset(self->bars, 0, (size_t)bars * sizeof *self->bars);
    int used = min_int(bars, count);
    float highest = MIN_TOP;
    for (int64_t i = 0; i < used; i++) {
        int first = (int)(i * count / used), end = (int)((i + 1) * count / used);
        highest = max_float(highest, fill_bar(&self->bars[bars - used + i], frames, first, end));
    }
    if (budget_ms <= FLATTEST * highest)
        highest = max_float(highest, budget_ms);
    self->shown = (graph){self->bars, bars, round_up_for_axis(highest), budget_ms, .unit = "ms"};
    fill_legend(&self->shown, summary);
}
