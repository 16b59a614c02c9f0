/* The palette at its limit: entries are used again, and none that is needed ever changes. */
#include "support/support.h"

#include "edit/edit.h"
#include "edit/place.h"
#include "edit/undo.h"
#include "io/save.h"

#include <stdio.h>
#include <string.h>

#define PATH "test_palette.islet"

enum { LIMIT = 65515 }; /* as the docs state it */

/* All different, and none is a material's. */
static uint32_t colour_number(int number) {
    return 0xff000001 + (uint32_t)number;
}

static bool recolour_corner(islet_world *world, int number, islet_error *error) {
    primitive box = primitive_at(ISLET_PRIMITIVE_BOX, (float[3]){0.5f, 0.5f, 0.5f},
                                 (float[3]){0.5f, 0.5f, 0.5f});
    return stamp_primitive(world, ISLET_ADD, &box, plain_colour(colour_number(number)), error);
}

/* Above the layer of the corner. */
static cell place_number(int number) {
    return CELL(number % 64, 1 + number / 4096, number / 64 % 64);
}

/* With one voxel in each of the first `count` colours. */
static islet_world *new_mosaic(islet_engine *engine, int count) {
    islet_world *world = new_world(engine, CELL(64, 20, 64));
    for (int i = 0; i < count; i++) {
        voxel entry;
        assert_true(
            palette_entry(&world->palette, &engine->memory, colour_number(i), &entry, NULL));
        assert_true(world_set(world, place_number(i), entry));
    }
    return world;
}

static void assert_mosaic(const islet_world *world, int count) {
    for (int i = 0; i < count; i++) {
        cell at = place_number(i);
        assert_int_equal(islet_world_colour(world, at.x, at.y, at.z), colour_number(i));
    }
}

/* Through the colours from `first` up to `end`. */
static void recolour_often(islet_world *world, int first, int end) {
    for (int i = first; i < end; i++) {
        islet_error error;
        assert_ok(recolour_corner(world, i, &error), error);
        assert_int_equal(islet_world_colour(world, 0, 0, 0), colour_number(i));
    }
}

static islet_world *loaded(islet_engine *engine) {
    islet_error error;
    islet_world *world = islet_world_load(engine, PATH, NULL, &error);
    assert_ok(world, error);
    remove(PATH);
    return world;
}

static void recolouring_goes_on_for_ever_and_after_a_reload(void **state) {
    islet_world *world = new_mosaic(*state, 1000);
    recolour_often(world, 1000, LIMIT);
    assert_true(islet_world_export(world, PATH, NULL, NULL));
    islet_world_destroy(world);
    world = loaded(*state);
    recolour_often(world, LIMIT, 3 * LIMIT);
    assert_mosaic(world, 1000);
    islet_world_destroy(world);
}

static void a_saver_follows_and_leaves_out_free_entries(void **state) {
    islet_world *world = new_mosaic(*state, 60000);
    islet_saver *cache = islet_saver_create(world, NULL);
    recolour_often(world, 60000, LIMIT);
    assert_true(islet_saver_write(cache, PATH, NULL));
    recolour_often(world, LIMIT, LIMIT + 3);
    assert_true(islet_saver_write(cache, PATH, NULL));
    islet_world *copy = loaded(*state);
    assert_mosaic(copy, 60000);
    assert_int_equal(islet_world_colour(copy, 0, 0, 0), colour_number(LIMIT + 2));
    assert_int_equal(copy->palette.count, FIXED_ENTRIES + 60000 + 4);
    islet_saver_destroy(cache);
    islet_world_destroy(copy);
    islet_world_destroy(world);
}

static void the_limit_is_the_one_that_the_message_gives(void **state) {
    islet_world *world = new_mosaic(*state, LIMIT - 1);
    islet_error error;
    assert_ok(recolour_corner(world, LIMIT, &error), error);
    assert_false(recolour_corner(world, LIMIT + 1, &error));
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
    assert_ok(strstr(error.message, "at most 65515 colours"), error);
    assert_mosaic(world, LIMIT - 1);
    islet_world_destroy(world);
}

/* The palette fills when half of the model is in. */
static void a_model_takes_the_entries_of_colours_that_have_gone(void **state) {
    islet_world *world = new_mosaic(*state, 0), *model = new_mosaic(*state, 1000);
    recolour_often(world, 1000, LIMIT + 500);
    islet_error error;
    assert_ok(
        place_model(world, model, world_region(model), (model_pose){.base = {32, 0, 32}}, &error),
        error);
    assert_mosaic(world, 1000);
    islet_world_destroy(model);
    islet_world_destroy(world);
}

static void colours_that_only_the_history_holds_come_back(void **state) {
    islet_world *world = new_mosaic(*state, 1000);
    history *past = islet_history_create(world, 0, NULL);
    apply(world, "carve box 0 0 0 64 20 64");
    islet_history_begin(past);
    recolour_often(world, 1000, 2 * LIMIT);
    assert_true(islet_history_undo(past) && islet_history_undo(past));
    assert_mosaic(world, 1000);
    assert_true(islet_history_redo(past) && islet_history_redo(past));
    assert_int_equal(islet_world_colour(world, 0, 0, 0), colour_number(2 * LIMIT - 1));
    islet_history_destroy(past);
    islet_world_destroy(world);
}

static void lines_whose_colours_do_not_fit_change_nothing(void **state) {
    static const char *const bad[] = {
        "add box 0 0 0 1 1 1 #fffff0\nadd box 1 0 0 2 1 1 #fffff1\nadd box 2 0 0 3 1 1 #fffff2",
        "carve box 0 0 0 1 1 1\nadd box 1 0 0 2 1 1 #fffff0\nplace " PATH " 9 18 9"};
    islet_world *world = new_mosaic(*state, LIMIT - 2), *model = new_world(*state, CELL(2, 1, 1));
    apply(model, "add box 0 0 0 1 1 1 #fffff1\nadd box 1 0 0 2 1 1 #fffff2");
    assert_true(islet_world_export(model, PATH, NULL, NULL));
    uint64_t hash = islet_world_hash(world);
    for (int i = 0; i < 2 * COUNT_OF(bad); i++) {
        history *past = i % 2 ? islet_history_create(world, 0, NULL) : NULL;
        islet_error error;
        assert_false(islet_world_apply(world, bad[i / 2], &error));
        assert_int_equal(error.status, ISLET_ERROR_LIMIT);
        assert_ok(past || strstr(error.message, "line:3: "), error);
        assert_int_equal(islet_world_hash(world), hash);
        islet_history_destroy(past);
    }
    apply(world, "place " PATH " 9 18 9");
    remove(PATH);
    islet_world_destroy(model);
    islet_world_destroy(world);
}

static void soot_leaves_room_for_the_lines_after_it(void **state) {
    islet_world *world = new_mosaic(*state, LIMIT - 2);
    apply(world, "add box 0 17 0 32 20 64 stone\nadd box 32 17 0 64 20 64 wood\nblast 32 20 32 2\n"
                 "add box 0 0 0 1 1 1 #fffff0\nadd box 1 0 0 2 1 1 #fffff1");
    assert_int_equal(islet_world_colour(world, 1, 0, 0), 0xfffffff1);
    islet_world_destroy(world);
}

static void lines_may_use_more_colours_in_turn_than_fit_at_once(void **state) {
    islet_world *world = new_mosaic(*state, LIMIT - 2);
    apply(world,
          "add box 0 0 0 1 1 1 #fffff0\nadd box 0 0 0 1 1 1 #fffff1\nadd box 0 0 0 1 1 1 #fffff2");
    assert_int_equal(islet_world_colour(world, 0, 0, 0), 0xfffffff2);
    assert_mosaic(world, LIMIT - 2);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recolouring_goes_on_for_ever_and_after_a_reload),
        cmocka_unit_test(a_saver_follows_and_leaves_out_free_entries),
        cmocka_unit_test(the_limit_is_the_one_that_the_message_gives),
        cmocka_unit_test(a_model_takes_the_entries_of_colours_that_have_gone),
        cmocka_unit_test(colours_that_only_the_history_holds_come_back),
        cmocka_unit_test(lines_whose_colours_do_not_fit_change_nothing),
        cmocka_unit_test(soot_leaves_room_for_the_lines_after_it),
        cmocka_unit_test(lines_may_use_more_colours_in_turn_than_fit_at_once),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
