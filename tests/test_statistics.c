/* Frame times: their stages, their summary and graph, the overlay, and the benchmark in the window.
 */
#include "platform/folders.h"
#include "support/fake_window.h"
#include "viewer/report.h"

enum { MAX_FRAMES = 1000 };

static frame_sample frame_of(float drawing_ms, float waiting_ms) {
    return (frame_sample){drawing_ms + waiting_ms,
                          .stage_ms = {[STAGE_DRAWING] = drawing_ms, [STAGE_WAITING] = waiting_ms}};
}

static frame_summary summary_of(const frame_sample *frames, int count) {
    static float scratch[MAX_FRAMES];
    return frames_summarise(frames, count, scratch);
}

static const graph *graph_of(const frame_sample *frames, int count, int bars) {
    static frame_graph drawn;
    frame_summary summary = summary_of(frames, count);
    frame_graph_fill(&drawn, bars, frames, count, &summary, 16);
    return &drawn.shown;
}

/* ---- Summaries and graphs ---- */

static void a_summary_follows_its_formulas(void **state) {
    frame_sample frames[300];
    for (int i = 0; i < 300; i++) { /* 1 to 300 ms of work, shuffled, and 10 of waiting */
        frames[i] = frame_of((float)(i * 7 % 300 + 1), 10);
        frames[i].gpu_ms = i < 2 ? 0.5f : 0;
    }
    frame_summary summary = summary_of(frames, 300);
    assert_float_equal(summary.ms.p50, 160, 0);
    assert_float_equal(summary.work_ms.p99, 297, 0);
    assert_between(summary.fps / (1000 / 160.5), 0.9999, 1.0001);
    assert_between(summary.low_fps / (1000.0 / 309), 0.9999, 1.0001);
    assert_float_equal(summary.stage_ms[STAGE_DRAWING], 150.5f, 0);
    assert_float_equal(summary.gpu_ms, 0.5f, 0);
    assert_between(summary_of(frames, 1).low_fps / (1000.0 / 11), 0.9999, 1.0001);
    assert_float_equal(summary_of(frames, 0).fps, 0, 0);
}

static void counts_have_commas(void **state) {
    assert_string_equal(describe_count(0).text, "0");
    assert_string_equal(describe_count(999.6).text, "1,000");
    assert_string_equal(describe_count(17179869184).text, "17,179,869,184");
}

static void the_scale_fits_the_slowest_frame(void **state) {
    static frame_sample frames[MAX_FRAMES];
    uint64_t chance = 1;
    for (int round = 0; round < 500; round++) {
        int count = random_int(&chance, 1, MAX_FRAMES), bars = random_int(&chance, 1, 240);
        float usual = powf(10, random_float(&chance, -0.5f, 4)), slowest = 0, highest = 0;
        for (int i = 0; i < count; i++) {
            frames[i] = frame_of(usual * random_float(&chance, 0.5f, 1), 0);
            slowest = max_float(slowest, frames[i].ms);
        }
        const graph *shown = graph_of(frames, count, bars);
        for (int i = 0; i < shown->count; i++)
            highest = max_float(highest, shown->bars[i].parts[STAGE_DRAWING]);
        assert_float_equal(highest, slowest, 0);
        float needed = slowest >= 2 ? max_float(slowest, 16) : slowest;
        assert_between(shown->top, needed * 0.9999, needed * 1.6);
    }
}

static void a_step_marks_the_first_frame_at_its_level(void **state) {
    static const int levels[] = {0, 0, 1, 2, 2, 1, 1, 1};
    static const char *const marks[] = {0, 0, "75%", "no shadows", 0, "shadows", 0, "Voxel Space"};
    static const int steps[] = {0, 0, -1, -1, 0, 1, 0, -1};
    frame_sample frames[8];
    for (int i = 0; i < 8; i++) {
        frames[i] = frame_of(5, 0);
        frames[i].level = levels[i];
    }
    frames[7].is_fallback = true;
    assert_null(graph_of(frames, 2, 10)->step_name);
    const graph *shown = graph_of(frames, 8, 10);
    assert_non_null(shown->step_name);
    for (int i = 0; i < 8; i++) {
        assert_int_equal(shown->bars[2 + i].step, steps[i]);
        if (marks[i])
            assert_string_equal(shown->bars[2 + i].step_to, marks[i]);
    }
    assert_int_equal(graph_of(frames, 8, 2)->bars[0].step, -1);
}

/* ---- The overlay ---- */

static const char *line_of(const viewer *app, ui_place where, const char *label) {
    const form *shown = &app->hud.form;
    for (const widget *each = shown->widgets; each < shown->widgets + shown->count; each++)
        if (each->place == where && each->label && strcmp(each->label, label) == 0)
            return each->text;
    give_up("no such line", label);
}

static void run_frames(viewer *app, int count) {
    for (int i = 0; i < count; i++)
        run_frame(app);
}

static void the_overlay_times_every_stage_and_allocates_nothing(void **state) {
    viewer *app = open_viewer(*state, "42-s32");
    controls_act(app, (ui_action){"quality", .value = QUALITY_HIGH});
    send_key(KEY_F3, false);
    run_frames(app, 3);
    uint64_t allocations = app->engine->memory.count;
    double start = app->display.clock.entered, sum = 0;
    app->statistics.next_summary = 0;
    run_frames(app, 20);
    assert_int_equal(app->engine->memory.count, allocations);

    const statistics *figures = &app->statistics;
    for (int i = figures->count - 20; i < figures->count; i++)
        for (int stage = 0; stage < FRAME_STAGES; stage++) {
            assert_true(figures->frames[i].stage_ms[stage] > 0 || stage >= STAGE_PRESENTING);
            sum += figures->frames[i].stage_ms[stage] / 1000;
        }
    assert_between(sum / (app->display.clock.entered - start), 0.9999, 1.0001);
    assert_between(figures->summary.rays, 160 * 100, 4 * 160 * 100);
    assert_non_null(strstr(line_of(app, PLACE_STATISTICS, "Each frame"), " rays"));
    assert_null(strstr(line_of(app, PLACE_STATISTICS, "Each frame"), "draw calls"));
    assert_string_equal(line_of(app, PLACE_STATISTICS, "Governor"),
                        "locked: scale 100%, shadows on");
    assert_between(figures->rss_mb, 1, figures->peak_rss_mb);

    controls_act(app, (ui_action){"quality", .value = QUALITY_LOW});
    run_frame(app);
    assert_string_equal(figures->graph.bars[STATISTICS_FRAMES - 1].step_to, "50%");
    close_viewer(app);
}

static void a_large_world_is_counted_over_several_frames(void **state) {
    viewer *app = open_viewer(*state, "1-s1100-h300");
    send_key(KEY_F3, false);
    run_frame(app);
    assert_int_equal(app->statistics.solid_voxels, 0);
    run_frame(app);
    assert_int_equal(app->statistics.solid_voxels, world_count_solid(app->shown.world));
    close_viewer(app);
}

/* ---- The benchmark ---- */

static void run_benchmark(viewer *app) {
    send_key(KEY_F4, false);
    run_frames(app, 1 + BENCHMARK_FRAMES);
    run_until_idle(app);
    assert_int_equal(app->hud.panel, PANEL_REPORT);
}

static cJSON *read_report(viewer *app, const char *path) {
    islet_error error;
    cJSON *report = report_read(&app->engine->memory, path, &error);
    assert_ok(report, error);
    return report;
}

static void f4_saves_each_report_under_a_new_name(void **state) {
    viewer *app = open_viewer(*state, "7-s16");
    run_benchmark(app);
    assert_false(app->settings.show_statistics);
    assert_non_null(strstr(app->statistics.report.remark, SEPARATOR "islet-7-s16-bench-1.json"));
    assert_float_equal(app->statistics.report.run.summary.allocations, 0, 0);
    apply(app->shown.world, "add sphere 8 8 8 3 #ff0000");
    run_benchmark(app);

    cJSON *first = read_report(app, "islet-7-s16-bench-1.json");
    cJSON *second = read_report(app, "islet-7-s16-bench-2.json");
    assert_int_equal(cJSON_GetObjectItem(first, "frames")->valueint, BENCHMARK_FRAMES);
    assert_true(cJSON_IsTrue(cJSON_GetObjectItem(first, "window")));
    cJSON *comparison = report_compare(second, first);
    const cJSON *different = cJSON_GetObjectItem(comparison, "different_work");
    assert_int_equal(cJSON_GetArraySize(different), 1);
    assert_string_equal(different->child->string, "hash");
    cJSON_Delete(comparison);
    cJSON_Delete(second);
    cJSON_Delete(first);
    close_viewer(app);
}

static void the_panel_saves_each_format_even_after_the_world_has_gone(void **state) {
    static const char *const buttons[][2] = {
        {"report-json", "kept.json"}, {"report-csv", "kept.csv"}, {"report-png", "kept.png"}};
    viewer *app = open_viewer(*state, "8-s16");
    run_benchmark(app);
    send_key('n', false);
    run_until_idle(app);
    fake.has_dialog = true;
    fake.answer = "kept";
    for (int i = 0; i < COUNT_OF(buttons); i++) {
        controls_act(app, (ui_action){.name = buttons[i][0]});
        run_until_idle(app);
        assert_true(file_stamp_of(buttons[i][1]).size > 500);
        assert_non_null(strstr(app->statistics.report.remark, buttons[i][1]));
        assert_int_equal(app->hud.panel, PANEL_REPORT);
    }
    cJSON *kept = read_report(app, "kept.json");
    cJSON *first = read_report(app, "islet-8-s16-bench-1.json");
    assert_true(cJSON_Compare(kept, first, true));
    cJSON_Delete(first);
    cJSON_Delete(kept);
    close_viewer(app);
}

static void a_new_size_starts_it_again_and_escape_leaves_nothing(void **state) {
    viewer *app = open_viewer(*state, "9-s16");
    send_key(KEY_F4, false);
    run_frames(app, 11);
    assert_int_equal(app->benchmark.count, 10);
    fake.state.width = 120;
    run_frames(app, 3);
    assert_int_equal(app->benchmark.count, 2);
    send_key(KEY_ESCAPE, false);
    run_until_idle(app);
    assert_int_equal(app->hud.panel, PLACE_NONE);
    assert_true(app->display.has_vsync);
    assert_false(app->settings.show_statistics);
    assert_false(file_exists("islet-9-s16-bench-1.json"));
    close_viewer(app);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_follows_its_formulas),
        cmocka_unit_test(counts_have_commas),
        cmocka_unit_test(the_scale_fits_the_slowest_frame),
        cmocka_unit_test(a_step_marks_the_first_frame_at_its_level),
        cmocka_unit_test(the_overlay_times_every_stage_and_allocates_nothing),
        cmocka_unit_test(a_large_world_is_counted_over_several_frames),
        cmocka_unit_test(f4_saves_each_report_under_a_new_name),
        cmocka_unit_test(the_panel_saves_each_format_even_after_the_world_has_gone),
        cmocka_unit_test(a_new_size_starts_it_again_and_escape_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
