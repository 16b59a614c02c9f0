/* Autosaving, with the clock passed in. */
#include "support/support.h"

#include "platform/autosaves.h"
#include "viewer/saving.h"

#include <stdlib.h>
#include <unistd.h>

static uint64_t newest_hash(islet_engine *engine) {
    path_buffer name;
    islet_error error;
    assert_ok(autosave_find_newest(&name, &error), error);
    return hash_of_file(engine, name.path);
}

static void an_edit_is_saved_within_a_minute(void **state) {
    islet_world *world = new_island(*state, 3, 64, 0);
    document doc = {.world = world};
    save_state saves = save_state_for(&doc);
    islet_error error;
    assert_false(autosave_is_due(&saves, &doc, 1000));
    for (int second = 2000; second <= 2121; second++) {
        fill_region(world, region_of_cell(CELL(second % 64, 20, 1)), MATERIAL_MAPLE);
        fill_region(world, region_of_cell(CELL(0, 0, 0)), (voxel)(1 + second % 20));
        if (autosave_is_due(&saves, &doc, second))
            assert_ok(islet_task_finish(autosave_task(&saves, &doc), &error), error);
        assert_int_equal(count_matching("islet/*"), second >= 2060);
        if (second == 2060 || second == 2121)
            assert_int_equal(newest_hash(*state), islet_world_hash(world));
    }
    islet_saver_destroy(saves.saver);
    document_free(&doc);
    remove_matching("islet/*");
}

static void only_so_many_are_kept(void **state) {
    path_buffer name;
    islet_error error;
    static const char *const renamed[] = {"islet/autosave-castle-KEEP.islet",
                                          "islet/autosave-20250101-120000-0123abcd-good.islet"};
    assert_ok(autosave_name_new(&name, &error), error);
    assert_true(file_reserve(renamed[0]) && file_reserve(renamed[1]));
    for (int i = 0; i < AUTOSAVES_KEPT - 2; i++) {
        snprintf(name.path, PATH_BYTES, "islet/autosave-20250101-120000-%08x.islet", i);
        assert_true(file_reserve(name.path));
    }
    for (int i = 0; i < 7; i++) {
        assert_ok(autosave_name_new(&name, &error), error);
        fclose(fopen(name.path, "w"));
    }
    assert_int_equal(access(name.path, F_OK), 0);
    assert_true(file_exists(renamed[0]) && file_exists(renamed[1]));
    assert_int_equal(remove_matching("islet/*"), AUTOSAVES_KEPT + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_is_saved_within_a_minute),
        cmocka_unit_test(only_so_many_are_kept),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
