/* The benchmark in the window: running it, and the panel that shows its report. */
#include "viewer/controls.h"

#ifndef ISLET_WEB
#include "viewer/report_saving.h"
#endif

/* ---- Running ---- */

static benchmark_plan plan_now(const viewer *self) {
    bool is_governed = self->settings.quality == QUALITY_AUTO && self->options.benchmark_governed;
    benchmark_plan plan = {
        self->frame, is_governed ? QUALITY_AUTO : max_int(self->settings.quality, QUALITY_HIGH),
        self->settings.target_fps, .in_window = true};
    plan.frame.hour = self->options.benchmark_hour;
    plan.frame.camera.fov = self->settings.camera.fov; /* and not a walker's wider lens */
    return plan;
}

/* In all that the user can change while it runs. */
static bool plans_agree(const benchmark_plan *a, const benchmark_plan *b) {
    return a->frame.width == b->frame.width && a->frame.height == b->frame.height &&
           a->frame.clouds == b->frame.clouds && a->frame.fog == b->frame.fog &&
           a->quality == b->quality;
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
    self->statistics.was_on_show = self->settings.show_statistics;
    self->settings.show_statistics = true;
    hud_open(self, PLACE_NONE);
    display_set_vsync(&self->display, false);
}

void viewer_aim_benchmark(const viewer *self, islet_frame *frame) {
    *frame = plan_now(self).frame;
    benchmark_path(self->shown.world, self->benchmark.count, self->benchmark.wanted, frame->hour,
                   frame);
}

/* A report is of one kind of frame, so a change of size, say, starts the run again. */
void viewer_measure_benchmark(viewer *self, frame_sample frame) {
    benchmark *run = &self->benchmark;
    benchmark_plan plan = plan_now(self);
    if (!plans_agree(&run->plan, &plan)) {
        if (run->count > 0)
            viewer_notify(self, "The picture has changed, so the benchmark starts again");
        run->count = BENCHMARK_WARMING;
    }
    run->plan = plan;
    benchmark_add(run, frame);
}

/* The report takes over the run. */
static void keep_report(shown_report *report, benchmark *run) {
    benchmark_free(&report->run);
    report->run = *run;
    *run = (benchmark){0};
    benchmark_draw_graph(&report->run, &report->graph);
    report->lines = benchmark_describe(&report->run, REPORT_WITHOUT_TIMES);
    *report->remark = '\0';
}

void viewer_update_benchmark(viewer *self) {
    if (self->benchmark.count < self->benchmark.wanted)
        return;
    benchmark_finish(&self->benchmark, self->display.renderer, &self->shown);
    benchmark_print(&self->benchmark);
    fflush(stdout);
    keep_report(&self->statistics.report, &self->benchmark);
    viewer_enter(self, MODE_PLAYING, NULL);
    hud_open(self, PANEL_REPORT);
#ifndef ISLET_WEB
    if (!self->options.benchmark)
        viewer_save_new_report(self);
#endif
}

void viewer_leave_benchmark(viewer *self) {
    benchmark_free(&self->benchmark);
    self->settings.show_statistics = self->statistics.was_on_show;
    display_set_vsync(&self->display, true);
}

static void toggle_benchmark(viewer *self) {
    if (self->mode == MODE_BENCHMARK)
        viewer_enter(self, MODE_PLAYING, NULL);
    else if (photo_is_on(&self->photo))
        viewer_notify(self, "Leave photo mode to run the benchmark");
    else
        viewer_start_benchmark(self);
}

static void list_progress(const viewer *self, form *shown) {
    if (self->mode != MODE_BENCHMARK)
        return;
    int done = max_int(self->benchmark.count, 0), wanted = self->benchmark.wanted;
    widget *bar = form_add(shown, WIDGET_PROGRESS, "Benchmarking");
    bar->value = (float)done / (float)wanted;
    widget_print(bar, "%d of %d frames", done, wanted);
    if (self->options.benchmark)
        return;
    shown->name = "cancel";
    form_add(shown, WIDGET_BUTTON, "Cancel")->key = key_label_of(KEY_ESCAPE, 0);
}

/* ---- The report ---- */

static void show_if_there_is_a_report(const viewer *self, widget *shown) {
    shown->is_hidden = self->statistics.report.run.count == 0;
}

static void list_report(const viewer *self, form *shown) {
    const shown_report *report = &self->statistics.report;
    const frame_summary *summary = &report->run.summary;
    const percentiles *ms = &summary->ms;
    widget *rate = form_add(shown, WIDGET_NOTE, "Frame rate");
    widget_print(rate, "%.1f fps, 1%% low %.1f fps", summary->fps, summary->low_fps);
    rate->style = STYLE_HEADING;
    widget_print(form_add(shown, WIDGET_NOTE, "Frame time"),
                 "p50 %.2f, p95 %.2f, p99 %.2f, max %.2f ms", ms->p50, ms->p95, ms->p99, ms->max);
    form_add(shown, WIDGET_GRAPH, "Where each frame's time went")->graph =
        &report->graph.frames.shown;
    if (*report->remark)
        form_add(shown, WIDGET_NOTE, report->remark)->style = STYLE_NEW_GROUP;
}

/* These follow the buttons, which would otherwise be out of a low window's view. */
static void list_details(const viewer *self, form *shown) {
    const shown_report *report = &self->statistics.report;
    for (int i = 0; i < report->lines.count; i++) {
        widget *line = form_add(shown, WIDGET_NOTE, report->lines.each[i].label);
        line->text = report->lines.each[i].text;
        line->style = i == 0 ? STYLE_NEW_GROUP : 0;
    }
}

#ifndef ISLET_WEB
/* A window that ends by itself would not wait for the answer. */
static void show_saving(const viewer *self, widget *shown) {
    shown->is_hidden = self->options.benchmark;
}

static void save_json(viewer *self) {
    viewer_ask_to_save_report(self, ".json");
}

static void save_csv(viewer *self) {
    viewer_ask_to_save_report(self, ".csv");
}

static void save_picture(viewer *self) {
    viewer_ask_to_save_report(self, ".png");
}
#endif

/* clang-format off */
const control benchmark_controls[] = {
    {"statistics", "Statistics", PANEL_MENU, WIDGET_TOGGLE, "M5 20v-7M12 20V5M19 20V9",
     STYLE_NEW_GROUP, KEY_F3, .setting = SETTING(show_statistics)},
    {"benchmark", "Benchmark", PANEL_MENU, .icon = "M5 18a9 9 0 1 1 14 0M12 13l4-4", .key = KEY_F4,
     .modes = WHEN_PLAYING | WHEN_BENCHMARKING, .run = toggle_benchmark},
    {"last-report", "Its last report", PANEL_MENU, .icon = "M6 3h8l4 4v14H6zM9.5 17v-3M14.5 17v-6",
     .opens = PANEL_REPORT, .show = show_if_there_is_a_report},
    {"figures", NULL, PLACE_STATISTICS, WIDGET_NOTE, .list = statistics_list},
    {"benchmark-progress", NULL, PLACE_PROGRESS, WIDGET_NOTE, .list = list_progress},
    {"report", NULL, PANEL_REPORT, WIDGET_NOTE, .show = show_if_there_is_a_report,
     .list = list_report},
#ifndef ISLET_WEB
    {"report-json", "Save JSON…", PANEL_REPORT, .run = save_json, .show = show_saving},
    {"report-csv", "Save CSV…", PANEL_REPORT, .style = STYLE_SAME_LINE, .run = save_csv,
     .show = show_saving},
    {"report-png", "Save PNG…", PANEL_REPORT, .style = STYLE_SAME_LINE, .run = save_picture,
     .show = show_saving},
#endif
    {"report-details", NULL, PANEL_REPORT, WIDGET_NOTE, .list = list_details},
    {0},
};
/* clang-format on */
