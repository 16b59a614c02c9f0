/* The whole viewer in a fake window: no work is lost, no file destroyed, and no frame is long. */
#include "support/fake_window.h"

#include "base/os/file.h"
#include "base/os/system.h"
#include "platform/autosaves.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

static uint64_t shown_hash(const viewer *app) {
    return islet_world_hash(app->shown.world);
}

static uint64_t autosaved_hash(islet_engine *engine) {
    path_buffer name;
    islet_error error;
    assert_ok(autosave_find_newest(&name, &error), error);
    return hash_of_file(engine, name.path);
}

static void press(viewer *app, int key, bool with_control) {
    send_key(key, with_control);
    run_until_idle(app);
}

/* Returns the new hash. */
static uint64_t build_at(viewer *app, float x) {
    assert_true(islet_sim_brush(app->sim, ISLET_ADD, (float[]){x, 12, 5}, 2,
                                (islet_voxel){.colour = 0xff123456}, NULL));
    run_until_idle(app);
    return shown_hash(app);
}

/* Seconds of sliding, even when it is hurried. A fill that is still waiting may be refused. */
static void start_slide(viewer *app) {
    islet_sim_begin_edit(app->sim, NULL);
    assert_int_not_equal(islet_sim_activity(app->sim), ISLET_SIM_CHANGING);
    apply(app->shown.world, "add cylinder 128 0 128 32 256 sand");
    assert_true(islet_sim_blast(app->sim, (float[]){160, 2, 128}, 3, NULL));
    assert_true(islet_sim_hurry(app->sim, NULL));
}

static void run_until_progress_shows(viewer *app) {
    do
        run_frame(app);
    while (app->mode != MODE_PLAYING && !viewer_shows_progress(app));
}

/* ---- Undo ---- */

static void undo_takes_back_a_shell_in_the_air(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    uint64_t built = build_at(app, 5);
    send_click(80, 50);
    press(app, 'z', true);
    assert_int_equal(shown_hash(app), built);
    press(app, 'y', true);
    assert_int_not_equal(shown_hash(app), built);
    press(app, 'z', true);
    assert_int_equal(shown_hash(app), built);
    close_viewer(app);
}

/* ---- Waiting ---- */

static void a_save_waits_its_turn(void **state) {
    viewer *app = open_viewer(*state, "2-s256");
    uint64_t built = build_at(app, 5);
    send_key('e', true);
    send_key('5', false);
    press(app, 's', true);
    assert_int_equal(hash_of_file(*state, "islet-2-s256-1.islet"), built);
    assert_true(file_stamp_of("islet-2-s256-1.stl").size > 0);

    built = build_at(app, 15);
    send_key('m', false);
    press(app, 's', true);
    assert_int_equal(hash_of_file(*state, "islet-2-s256-1.islet"), built);
    assert_int_equal(app->frame.surface, ISLET_SURFACE_MARCHING_CUBES);
    close_viewer(app);
}

static void escape_cancels_and_only_then_quits(void **state) {
    viewer *app = open_viewer(*state, "3-s1024");
    static const int keys[][2] = {{'e', '3'}, {'m', 0}, {'n', 0}};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        send_key(keys[i][0], keys[i][0] == 'e');
        if (keys[i][1])
            send_key(keys[i][1], false);
        press(app, KEY_ESCAPE, false);
        assert_string_equal(app->hud.notice, "Cancelled");
    }
    assert_int_equal(count_matching("islet-3-*") + count_matching(".islet-*"), 0);
    assert_int_equal(app->frame.surface, ISLET_SURFACE_BLOCKS);
    assert_string_equal(app->shown.world->code, "3-s1024");
    send_key(KEY_ESCAPE, false);
    assert_false(viewer_frame(app, &(islet_error){0}));
    close_viewer(app);
}

static void a_long_slide_can_be_left_running_or_saved_half_way(void **state) {
    viewer *app = open_viewer(*state, "0-empty-s256-h256");
    start_slide(app);
    uint64_t grains = world_count_solid(app->shown.world);
    send_key('s', true);
    run_until_progress_shows(app);
    assert_int_equal(app->mode, MODE_SETTLING);
    send_key(KEY_ESCAPE, false);
    run_frame(app);
    assert_true(app->mode == MODE_PLAYING && !viewer_is_settled(app));
    assert_int_equal(count_matching("islet-0-*"), 0);

    fake.state.closing = true;
    while (viewer_frame(app, &(islet_error){0})) {
    }
    assert_int_equal(world_count_solid(app->shown.world), grains);
    assert_int_equal(autosaved_hash(*state), shown_hash(app));
    close_viewer(app);
}

static void ending_saves_before_it_cancels_an_export(void **state) {
    viewer *app = open_viewer(*state, "4-s1024");
    uint64_t built = build_at(app, 5);
    send_key('e', true);
    send_key('5', false);
    send_key('s', true);
    run_frame(app);
    assert_true(viewer_save_before_ending(app, NULL));
    assert_int_equal(app->work->state, TASK_RUNNING);
    assert_int_equal(autosaved_hash(*state), built);
    assert_int_equal(hash_of_file(*state, "islet-4-s1024-1.islet"), built);
    close_viewer(app);
    assert_int_equal(count_matching("*4-s1024*.stl") + count_matching(".islet-*"), 0);
}

/* ---- Files ---- */

#ifndef _WIN32
static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static void a_new_edit_earns_a_new_warning(void **state) {
    viewer *app = open_viewer(*state, "5-s64");
    bool warned = true;
    limit_files(100);
    for (int i = 0; i < 2; i++) {
        build_at(app, 5 + 10 * (float)i);
        app->hud.notice[0] = '\0';
        press(app, 'n', false);
        warned &= strstr(app->hud.notice, "Do that again to lose your edits") &&
                  strcmp(app->shown.world->code, "5-s64") == 0;
    }
    press(app, 's', true);
    press(app, 'n', false);
    limit_files(0);
    assert_true(warned);
    assert_string_not_equal(app->shown.world->code, "5-s64");
    assert_int_equal(count_matching("islet-5-*"), 0);
    close_viewer(app);
}
#endif

static void a_file_that_another_has_changed_is_kept(void **state) {
    islet_world *theirs = new_island(*state, 6, 64, 0);
    assert_true(islet_world_export(theirs, "shared.islet", NULL, NULL));
    viewer *app = open_viewer(*state, "shared.islet");
    build_at(app, 5);
    press(app, 's', true);
    assert_string_equal(app->hud.notice, "Saved shared.islet");

    apply(theirs, "add box 0 0 0 3 3 3 snow");
    assert_true(islet_world_export(theirs, "shared.islet", NULL, NULL));
    press(app, 'n', false);
    press(app, 'b', false);
    for (int i = 0; i < 2; i++) {
        uint64_t ours = build_at(app, 15 + 10 * (float)i);
        press(app, 's', true);
        assert_int_equal(hash_of_file(*state, "shared-1.islet"), ours);
        assert_int_equal(strstr(app->hud.notice, "has changed shared.islet") != NULL, i == 0);
    }
    assert_int_equal(hash_of_file(*state, "shared.islet"), islet_world_hash(theirs));
    islet_world_destroy(theirs);
    close_viewer(app);
}

static void edits_from_the_command_line_are_made_once(void **state) {
    islet_world *world = new_island(*state, 8, 128, 0);
    assert_true(islet_world_export(world, "w.islet", NULL, NULL));
    const char *lines = "blast 64 14 64 12\nblast 50 10 50 9";
    apply(world, lines);
    uint64_t once = islet_world_hash(world);
    apply(world, lines);
    assert_int_not_equal(islet_world_hash(world), once);

    viewer *app = open_viewer(*state, "1-s64");
    world_source source = source_like(&app->shown.source);
    source.file = path_copy("w.islet");
    islet_edit_list *edits =
        islet_edit_list_create(*state, &(islet_edit_text){"lines", lines}, 1, NULL, NULL, NULL);
    assert_non_null(edits);
    source.edits = edits;
    viewer_load(app, &source);
    press(app, 's', true);
    press(app, 'n', false);
    press(app, 'b', false);
    press(app, 's', true);
    assert_string_equal(app->hud.notice, "Saved w.islet");
    assert_int_equal(hash_of_file(*state, "w.islet"), once);
    close_viewer(app);
    islet_edit_list_destroy(edits);
    islet_world_destroy(world);
}

static void an_export_takes_no_name_that_is_in_use(void **state) {
    static const char *const taken[] = {"islet-7-s32-1.mtl", "islet-7-s32-2.obj",
                                        "islet-7-s32-1-colour.png"};
    for (int i = 0; i < COUNT_OF(taken); i++)
        assert_true(file_reserve(taken[i]));
    viewer *app = open_viewer(*state, "7-s32");
    send_key('e', true);
    press(app, '3', false);
    send_key('e', true);
    press(app, '6', false);
    send_key(KEY_F2, false);
    send_key(KEY_F2, false);
    run_frame(app);
    close_viewer(app);
    for (int i = 0; i < COUNT_OF(taken); i++)
        assert_true(file_exists(taken[i]) && file_stamp_of(taken[i]).size == 0);
    static const char *const made[] = {"islet-7-s32-3.obj", "islet-7-s32-3.mtl",
                                       "islet-7-s32-2.png", "islet-7-s32-2-colour.png",
                                       "islet-7-s32-1.png", "islet-7-s32-3.png"};
    for (int i = 0; i < COUNT_OF(made); i++)
        assert_true(file_stamp_of(made[i]).size > 0);
    assert_int_equal(count_matching("islet-7-*"), COUNT_OF(taken) + COUNT_OF(made));
}

/* ---- Long frames ---- */

/* The ray tracer stands in for a slow GPU, and no frame fits the budget. */
static void a_trial_is_prepared_between_frames_and_leaves_nothing(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    app->settings.renderer = RENDERER_AUTO;
    app->display.automatic = RENDERER_RAYTRACE;
    viewer_prepare(app, PREPARE_FOR_GOVERNOR);
    run_until_idle(app);
    app->governor = (governor){1e-9, QUALITY_FLOOR, .fallback = FALLBACK_UNTRIED};
    for (int frame = 0; frame < 100 && app->governor.fallback == FALLBACK_UNTRIED; frame++) {
        app->frames.start -= 0.5;
        send_key('c', false); /* so that the picture is never at rest */
        run_frame(app);
    }
    assert_true(app->mode == MODE_PREPARING && !app->shown.scene->columns);
    run_until_idle(app);
    assert_int_equal(app->display.kind, RENDERER_VOXELSPACE);
    assert_int_equal(app->governor.fallback, FALLBACK_ON_TRIAL);

    app->governor.work_before_trial = 0;
    for (int frame = 0; frame < 100 && app->governor.fallback == FALLBACK_ON_TRIAL; frame++) {
        app->frames.start -= 0.5;
        send_key('c', false);
        run_frame(app);
    }
    run_until_idle(app);
    assert_int_equal(app->display.kind, RENDERER_RAYTRACE);
    assert_true(!app->shown.scene->columns && !app->display.made[RENDERER_VOXELSPACE]);
    close_viewer(app);
}

/* Both are meshes, and the world is too large for the second to be made within a frame. */
static void the_first_water_or_lava_is_prepared_between_frames(void **state) {
    viewer *app = open_viewer(*state, "9-s256");
    for (material kind = MATERIAL_WATER; kind <= MATERIAL_LAVA; kind++) {
        uint64_t before = app->shown.scene->id;
        assert_true(islet_sim_brush(app->sim, ISLET_ADD, (float[]){128, 60, 128}, 3,
                                    islet_voxel_of((islet_material)kind), NULL));
        for (int i = 0; i < 1000 && app->mode == MODE_PLAYING; i++) {
            run_frame(app);
            system_sleep(0.002);
        }
        assert_int_equal(app->mode, MODE_PREPARING);
        assert_true(app->shown.scene->id == before && scene_lacks_materials(app->shown.scene));
        run_until_idle(app);
        assert_true(app->shown.scene->id != before && !scene_lacks_materials(app->shown.scene));
        assert_false(app->shown.scene->is_retiring);
    }
    close_viewer(app);
}

static void one_smooth_surface_shows_while_the_next_is_prepared(void **state) {
    viewer *app = open_viewer(*state, "9-s512");
    for (islet_surface shown = 0; shown < ISLET_SURFACE_DUAL_CONTOURING; shown++) {
        send_key('m', false);
        run_frame(app);
        for (int frame = 0; app->mode == MODE_PREPARING; frame++) {
            assert_true(frame < 1000 && app->frame.surface == shown);
            run_frame(app);
        }
        assert_int_equal(app->frame.surface, shown + 1);
    }
    close_viewer(app);
}

static double cpu_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_until_playing(viewer *app) {
    hud_open(app, PLACE_NONE);
    for (; app->mode != MODE_PLAYING; run_frame(app))
        if (viewer_shows_progress(app))
            controls_press(app, (key_event){.key = KEY_ESCAPE});
}

static void play_the_monkey(viewer *app, uint64_t *chance) {
    static const int keys[] = {'1', '2', '3', '5',     '=',    'n',
                               'b', 'v', 'm', KEY_TAB, KEY_F2, KEY_F3};
    static const int with_control[] = {'s', 's', 'e', 'e', 'z', 'y', 'c', 'v'};
    int roll = random_int(chance, 0, 19);
    if (roll < 3)
        send_key(keys[random_int(chance, 0, COUNT_OF(keys) - 1)], false);
    else if (roll < 6)
        send_key(with_control[random_int(chance, 0, COUNT_OF(with_control) - 1)], true);
    else if (roll < 9)
        send_click(random_float(chance, 40, 120), random_float(chance, 30, 70));
    else if (roll < 11 && app->hud.panel == PANEL_EXPORT)
        send_key(random_int(chance, '1', '6'), false);
    else if (roll == 11 && viewer_shows_progress(app))
        controls_press(app, (key_event){.key = KEY_ESCAPE});
}

/* Counted in CPU time. A frame that waited for a task would show in the time of the whole process,
 * whose other threads are otherwise at work no longer than this one. */
static bool monkey_meets_no_long_frame(islet_engine *engine, unsigned *modes_seen) {
    viewer *app = open_viewer(engine, is_slowed() ? "9-s256" : "9-s1024");
    uint64_t chance = 1;
    double longest = 0, longest_in_all = 0;
    int frames = is_slowed() ? 300 : 1000;
    for (int frame = 0; frame < frames; frame++) {
        if (frame == frames * 7 / 10) {
            run_until_playing(app);
            start_slide(app);
        }
        double own = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
        double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
        play_the_monkey(app, &chance);
        run_frame(app);
        longest = fmax(longest, cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - own);
        longest_in_all = fmax(longest_in_all, cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - all);
        *modes_seen |= 1u << app->mode;
        system_sleep(0.005);
    }
    print_message("longest frame: %.0f ms, and %.0f ms over all threads; modes %#x\n",
                  1000 * longest, 1000 * longest_in_all, *modes_seen);
    close_viewer(app);
    return longest < 0.1 && longest_in_all < 0.5;
}

/* Even CPU time swells now and then on a shared machine. A stall of the viewer's own comes again
 * with the same keys, so the best of three runs is judged. */
static void no_key_makes_a_frame_long(void **state) {
    const unsigned every_mode = (1u << MODE_BENCHMARK) - 1;
    for (int run = 0; run < 3; run++) {
        unsigned modes_seen = 0;
        bool is_brisk = monkey_meets_no_long_frame(*state, &modes_seen);
        if (is_slowed() || (is_brisk && modes_seen == every_mode))
            return;
    }
    fail_msg("every run had a long frame, or missed a mode");
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_takes_back_a_shell_in_the_air),
        cmocka_unit_test(a_save_waits_its_turn),
        cmocka_unit_test(escape_cancels_and_only_then_quits),
        cmocka_unit_test(a_long_slide_can_be_left_running_or_saved_half_way),
        cmocka_unit_test(ending_saves_before_it_cancels_an_export),
#ifndef _WIN32
        cmocka_unit_test(a_new_edit_earns_a_new_warning),
#endif
        cmocka_unit_test(a_file_that_another_has_changed_is_kept),
        cmocka_unit_test(edits_from_the_command_line_are_made_once),
        cmocka_unit_test(an_export_takes_no_name_that_is_in_use),
        cmocka_unit_test(a_trial_is_prepared_between_frames_and_leaves_nothing),
        cmocka_unit_test(one_smooth_surface_shows_while_the_next_is_prepared),
        cmocka_unit_test(the_first_water_or_lava_is_prepared_between_frames),
        cmocka_unit_test(no_key_makes_a_frame_long),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
