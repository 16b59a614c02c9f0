/* Tasks, lists of edits and savers give what the plain calls do, as a game's loop uses them. */
#include "support/support.h"

static const char LINES[] = "add box 20 0 20 24 44 24 stone\n"
                            "add box 14 44 14 30 47 30 wood\n"
                            "blast 22 34 22 6\n";

/* A step at a time, or in the background. */
static bool run_as_frames(islet_task *work, bool is_started, islet_error *error) {
    assert_non_null(work);
    if (is_started)
        islet_task_start(work);
    for (float before = 0; !islet_task_run(work, 0);) {
        float now = islet_task_progress(work);
        assert_between(now, before, 1);
        before = now;
    }
    return islet_task_finish(work, error);
}

static islet_edit_list *list_of(islet_engine *engine, const char *lines,
                                const islet_apply_desc *desc, islet_error *error) {
    return islet_edit_list_create(engine, &(islet_edit_text){"mine", lines}, 1, desc, NULL, error);
}

static void assert_same_file(const islet_bytes *saved, const islet_world *world) {
    islet_bytes *plain = islet_world_save_bytes(world, NULL, NULL);
    assert_int_equal(saved->size, plain->size);
    assert_memory_equal(saved->data, plain->data, plain->size);
    islet_bytes_destroy(plain);
}

static void tasks_give_what_the_plain_calls_do(void **state) {
    for (int way = 0; way < 4; way++) {
        islet_engine *engine = new_engine(1 + way / 2);
        bool is_started = way % 2;
        islet_error error;
        islet_terrain_desc desc;
        assert_ok(islet_terrain_parse("7-s64-h64", &desc, &error), error);
        islet_world *plain = islet_terrain_generate(engine, &desc, NULL), *made = NULL;
        assert_true(islet_world_smooth(plain, NULL));
        apply(plain, LINES);

        islet_edit_list *edits = list_of(engine, LINES, NULL, &error);
        assert_int_equal(islet_edit_list_count(edits), 3);
        assert_true(run_as_frames(islet_generate_task(engine, &desc, &made), is_started, NULL));
        assert_true(run_as_frames(islet_smooth_task(made), is_started, NULL));
        islet_task *editing = islet_apply_task(made, edits, ISLET_GRAVITY_ON, NULL);
        assert_true(run_as_frames(editing, is_started, NULL));
        assert_true(run_as_frames(islet_export_task(made, "w.islet", NULL), is_started, NULL));
        islet_world_destroy(made);

        islet_load_report report;
        islet_load_desc loading = islet_load_defaults();
        loading.report = &report;
        made = NULL;
        islet_task *opening = islet_load_task(engine, "w.islet", &loading, &made);
        assert_ok(run_as_frames(opening, is_started, &error), error);
        assert_int_equal(report.kind, ISLET_FILE_SAVE);
        assert_string_equal(islet_world_code(made), "7-s64-h64");
        assert_int_equal(islet_world_hash(made), islet_world_hash(plain));

        islet_edit_list_destroy(edits);
        islet_world_destroy(made);
        islet_world_destroy(plain);
        end_engine(engine);
    }
}

static void a_load_that_is_cancelled_at_any_step_gives_no_world(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_island(engine, 3, 64, 32);
    assert_true(islet_world_export(world, "w.png", NULL, NULL));
    islet_world_destroy(world);
    islet_error error;
    for (int steps = 0;; steps++) {
        islet_world *made = NULL;
        islet_task *work = islet_load_task(engine, "w.png", NULL, &made);
        bool has_ended = false;
        for (int i = 0; i < steps; i++)
            has_ended = islet_task_run(work, 0);
        islet_task_cancel(work);
        assert_int_equal(islet_task_finish(work, &error), has_ended);
        assert_int_equal(made != NULL, has_ended);
        islet_world_destroy(made);
        if (has_ended)
            break;
        assert_int_equal(error.status, ISLET_ERROR_CANCELLED);
    }
    assert_fails(islet_task_finish(islet_load_task(engine, "none.vox", NULL, &world), &error),
                 error, ISLET_ERROR_FILE, "none.vox");
    assert_fails(islet_task_finish(NULL, &error), error, ISLET_ERROR_MEMORY, "memory");
    end_engine(engine);
}

static int count_wood(const islet_world *world) {
    int count = 0;
    FOR_EACH_CELL (at, world_region(world))
        count += islet_world_get(world, at.x, at.y, at.z).material == ISLET_MATERIAL_WOOD;
    return count;
}

static void a_piece_in_mid_air_outlives_a_cancel(void **state) {
    islet_world *world = new_world(*state, CELL(48, 64, 48));
    islet_edit_list *edits = list_of(*state, LINES, NULL, NULL);
    islet_task *work = islet_apply_task(world, edits, ISLET_GRAVITY_TUMBLE, NULL);
    while (count_wood(world) == 0)
        assert_false(islet_task_run(work, 0));
    int whole = count_wood(world);
    while (count_wood(world) > 0) /* a body is not in the world */
        assert_false(islet_task_run(work, 0));
    islet_task_cancel(work);
    assert_false(islet_task_finish(work, NULL));
    assert_between(count_wood(world), 0.98 * whole, 1.02 * whole);
    islet_edit_list_destroy(edits);
    islet_world_destroy(world);
}

static void a_list_names_its_faults_and_opens_no_file_unasked(void **state) {
    islet_world *world = new_world(*state, CELL(16, 16, 16)), *cube = islet_world_copy(world, NULL);
    apply(cube, "add box 0 0 0 8 8 8 #ff0000 glow 1");
    islet_note remarks = {"stale"};
    islet_export_desc writing = islet_export_defaults();
    writing.note = &remarks;
    assert_true(islet_world_export(cube, "cube.vox", &writing, NULL));
    assert_string_equal(remarks.text, "");
    assert_true(islet_world_export(cube, "cube.stl", &writing, NULL));
    assert_non_null(strstr(remarks.text, "cannot hold glow"));

    islet_error error;
    assert_fails(list_of(*state, "blast 1 2 3 4\nblast 1", NULL, &error), error,
                 ISLET_ERROR_ARGUMENT, "mine:2");
    assert_fails(list_of(*state, NULL, NULL, &error), error, ISLET_ERROR_FILE, "mine");
    assert_fails(list_of(*state, "place cube.vox 0 0 0", NULL, &error), error, ISLET_ERROR_ARGUMENT,
                 "files are not opened");

    islet_apply_desc desc = islet_apply_defaults();
    desc.models = &(islet_named_model){"cube", cube};
    desc.model_count = 1;
    islet_edit_list *edits = list_of(*state, "place cube 0 0 0", &desc, NULL);
    assert_true(
        islet_task_finish(islet_apply_task(world, edits, ISLET_GRAVITY_OFF, &remarks), NULL));
    assert_int_equal(world_count_solid(world), 4 * 8 * 4);
    assert_non_null(strstr(remarks.text, "cube reaches outside"));
    assert_fails(islet_task_finish(islet_apply_task(cube, edits, ISLET_GRAVITY_OFF, NULL), &error),
                 error, ISLET_ERROR_ARGUMENT, "itself");
    islet_edit_list_destroy(edits);
    islet_world_destroy(cube);
    islet_world_destroy(world);
}

static void a_saver_follows_the_edits_and_the_view(void **state) {
    islet_world *world = new_island(*state, 5, 96, 48);
    islet_saver *saver = islet_saver_create(world, NULL);
    islet_camera camera = {{1, 60, 3}, {40, 5, 40}, 35}, kept;
    float hour;
    islet_error error;
    assert_false(islet_world_view(world, &kept, &hour));
    assert_fails(islet_world_set_view(world, &camera, 25, &error), error, ISLET_ERROR_LIMIT,
                 "hour");
    assert_false(islet_world_set_view(world, &(islet_camera){.fov = 35}, 9, NULL));
    assert_true(islet_task_finish(islet_saver_task(saver), NULL));

    apply(world, "blast 48 20 48 12");
    assert_true(islet_saver_step(saver, 1));
    assert_true(islet_world_set_view(world, &camera, 18.5f, NULL));
    islet_bytes *saved = islet_saver_bytes(saver, NULL);
    assert_same_file(saved, world);
    islet_world *again = islet_world_load_bytes(*state, saved->data, saved->size, NULL, NULL, NULL);
    assert_true(islet_world_view(again, &kept, &hour) && hour == 18.5f);
    assert_memory_equal(&kept, &camera, sizeof kept);

    islet_world_destroy(again);
    islet_bytes_destroy(saved);
    islet_saver_destroy(saver);
    islet_world_destroy(world);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_give_what_the_plain_calls_do),
        cmocka_unit_test(a_load_that_is_cancelled_at_any_step_gives_no_world),
        cmocka_unit_test(a_piece_in_mid_air_outlives_a_cancel),
        cmocka_unit_test(a_list_names_its_faults_and_opens_no_file_unasked),
        cmocka_unit_test(a_saver_follows_the_edits_and_the_view),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
