/* The statistics and the benchmark, in the window. */
#include "viewer/controls.h"

void statistics_record(viewer *app, double interval) {
    statistics *self = &app->statistics;
    memmove(self->bars, self->bars + 1, sizeof self->bars - sizeof *self->bars);
    self->bars[STATISTICS_FRAMES - 1].parts[0] = (float)(1000 * interval);
    self->graph = (graph){self->bars, STATISTICS_FRAMES, .top = 50, .colours = {0xff7fd66a}};
}

void statistics_end_frame(viewer *app, uint64_t allocations) {
    stage_clock lap = stage_clock_lap(&app->display.clock);
    if (app->mode == MODE_BENCHMARK && app->frames.drawn > 0)
        benchmark_add(&app->benchmark, lap.seconds[STAGE_DRAWING], app->display.renderer->stats,
                      allocations);
}

void statistics_forget_world(statistics *self) {
    (void)self;
}
void statistics_free(statistics *self) {
    (void)self;
}

static void list_statistics(const viewer *self, form *shown) {
    form_add(shown, WIDGET_GRAPH, "Frame times")->graph = &self->statistics.graph;
    widget_print(form_add(shown, WIDGET_NOTE, "Renderer"), "%s", self->display.renderer->device);
}

void viewer_start_benchmark(viewer *self) {
    const viewer_options *options = &self->options;
    islet_error error;
    int frames = options->benchmark && options->frames > 0 ? options->frames : BENCHMARK_FRAMES;
    if (!benchmark_start(&self->benchmark, &self->engine->memory, frames, &error)) {
        viewer_notify(self, "%s", error.message);
        return;
    }
    viewer_enter(self, MODE_BENCHMARK, NULL);
    self->settings.show_statistics = true;
    hud_open(self, PLACE_NONE);
    window_set_vsync(self->display.window, false);
}

void viewer_update_benchmark(viewer *self) {
    if (self->benchmark.count < self->benchmark.wanted)
        return;
    benchmark_finish(&self->benchmark, self->display.renderer, &self->shown);
    fputs(benchmark_describe(&self->benchmark).text, stdout);
    fflush(stdout);
    viewer_enter(self, MODE_PLAYING, NULL);
    hud_open(self, PANEL_REPORT);
}

void viewer_leave_benchmark(viewer *self) {
    benchmark_free(&self->benchmark);
    window_set_vsync(self->display.window, true);
}

static void toggle_benchmark(viewer *self) {
    if (self->mode == MODE_BENCHMARK)
        viewer_enter(self, MODE_PLAYING, NULL);
    else
        viewer_start_benchmark(self);
}

const control benchmark_controls[] = {
    {"statistics", "Statistics", PANEL_MENU, WIDGET_TOGGLE, "M5 20v-7M12 20V5M19 20V9",
     STYLE_NEW_GROUP, KEY_F3, .setting = SETTING(show_statistics)},
    {"benchmark", "Benchmark", PANEL_MENU, .icon = "M5 18a9 9 0 1 1 14 0M12 13l4-4", .key = KEY_F4,
     .modes = WHEN_PLAYING | WHEN_BENCHMARKING, .run = toggle_benchmark},
    {"figures", NULL, PLACE_STATISTICS, WIDGET_NOTE, .list = list_statistics},
    {0},
};
