/* `place` lines, and the files that edits are read from. */
#include "support/support.h"

#include "io/edit_lines.h"
#include "io/save.h"
#include "io/vox.h"
#include "platform/folders.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "place-files/"

/* An L of 3x4x2 with its corner at the given voxel, and a foot in the colour of sand. */
static void draw_model(islet_world *world, int x, int y, int z) {
    char lines[256];
    snprintf(lines, sizeof lines,
             "add box %d %d %d %d %d %d #102030\nadd box %d %d %d %d %d %d sand", x, y, z, x + 1,
             y + 4, z + 1, x, y, z + 1, x + 3, y + 1, z + 2);
    apply(world, lines);
}

static void save_model(islet_engine *engine, const char *path) {
    islet_world *model = new_world(engine, CELL(40, 40, 40));
    islet_error error;
    draw_model(model, 30, 7, 31);
    folder_make(&(folder_name){FOLDER}, NULL);
    islet_export_desc usual = islet_export_defaults();
    assert_ok(strstr(path, ".islet") ? islet_world_export(model, path, &usual, &error)
                                     : vox_export(model, &usual, path, NULL, &error),
              error);
    islet_world_destroy(model);
}

static islet_world *new_ground(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(70, 20, 50));
    apply(world, "add box 0 0 0 70 3 50 stone");
    return world;
}

/* Destroys `world`. */
static void assert_model_at(islet_world *world, int x, int y, int z) {
    islet_world *twin = new_ground(world->engine);
    draw_model(twin, x, y, z);
    assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
    islet_world_destroy(twin);
    islet_world_destroy(world);
}

static islet_world *placed(islet_engine *engine, const char *lines) {
    islet_world *world = new_ground(engine);
    apply(world, lines);
    return world;
}

static void a_model_stands_on_the_middle_of_its_base(void **state) {
    save_model(*state, FOLDER "a.vox");
    save_model(*state, FOLDER "a.islet");
    assert_model_at(placed(*state, "place " FOLDER "a.vox 32 10 32"), 31, 10, 31);
    assert_model_at(placed(*state, "place " FOLDER "a.islet 32 10 32"), 31, 10, 31);
    assert_model_at(placed(*state, "place " FOLDER "a.vox 32.5 1.6 31.6"), 31, 2, 31);
    assert_model_at(placed(*state, "place " FOLDER "a.vox 0 18 0"), -1, 18, -1);
    assert_model_at(placed(*state, "place " FOLDER "a.vox 70 -2 50"), 69, -2, 49);
}

static void it_is_firm_and_announced(void **state) {
    save_model(*state, FOLDER "a.islet");
    islet_world *world = new_ground(*state);
    uint64_t before = world->revision;
    apply(world, "place " FOLDER "a.islet 30 10 20");
    assert_int_equal(islet_world_colour(world, 30, 10, 20), material_colour(MATERIAL_SAND));
    assert_int_equal(world->palette.flags[world_get(world, CELL(30, 10, 20))], 0);
    assert_true(world_chunk(world, CELL(1, 0, 0))->revision > before);
    islet_world_destroy(world);
}

static void names_may_hold_anything(void **state) {
    static const char *const names[][2] = {
        {FOLDER "my  house 2.vox", "PLACE " FOLDER "my  house 2.vox\t9 5 9 # was 1 2 3"},
        {FOLDER "no #1 2 3 4", "place " FOLDER "no #1 2 3 4 9 5 9"},
        {FOLDER "a 1 2 3 rotate me.vox", "place " FOLDER "a 1 2 3 rotate me.vox 9 5 9"},
        {FOLDER "a 1 2 3 drop", "place " FOLDER "a 1 2 3 drop 9 5 9"},
        {FOLDER "rotate 90 drop", "place " FOLDER "rotate 90 drop 9 5 9 rotate 360 # whole"},
        {FOLDER "it's 1 2 3 #4 ", "place \"" FOLDER "it's 1 2 3 #4 \" 9 5 9"},
#ifndef _WIN32 /* where no name holds a double quote */
        {FOLDER "\"дом\" 家.vox", "place '" FOLDER "\"дом\" 家.vox' 9 5 9"},
#endif
    };
    for (int i = 0; i < COUNT_OF(names); i++) {
        save_model(*state, names[i][0]);
        assert_model_at(placed(*state, names[i][1]), 8, 5, 8);
    }
}

/* The L's post is at its north-west corner, and its foot runs east along its south side. */
static void it_turns_by_quarters(void **state) {
    static const char *const turns[][2] = {
        {"rotate 90", "add box 31 10 33 32 14 34 #102030\nadd box 32 10 31 33 11 34 sand"},
        {"ROTATE 0 180 0", "add box 33 10 32 34 14 33 #102030\nadd box 31 10 31 34 11 32 sand"},
        {"rotate -90", "add box 32 10 31 33 14 32 #102030\nadd box 31 10 31 32 11 34 sand"},
    };
    save_model(*state, FOLDER "my l.vox");
    for (int i = 0; i < COUNT_OF(turns); i++) {
        char line[96];
        snprintf(line, sizeof line, "place " FOLDER "my l.vox 32 10 32 %s", turns[i][0]);
        islet_world *world = placed(*state, line), *twin = placed(*state, turns[i][1]);
        assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
        islet_world_destroy(world);
        islet_world_destroy(twin);
    }
}

static int height_of_post(islet_world *world, const char *lines) {
    apply(world, lines);
    int y = 0;
    while (y < world->size.y && islet_world_colour(world, 31, y, 31) != 0xff102030)
        y++;
    islet_world_destroy(world);
    return y;
}

static void it_drops_to_the_ground(void **state) {
#define DROP(y) "\nplace " FOLDER "a.vox 32 " #y " 32 drop"
    static const struct {
        const char *lines;
        int height;
    } cases[] = {
        {DROP(1000), 3},
        {"add box 33 3 32 34 6 33 stone" DROP(1000), 6},   /* under the tip of its foot */
        {"add box 33 3 31 34 6 32 stone" DROP(1000), 3},   /* under none of it */
        {"add box 20 12 20 40 13 40 stone" DROP(9), 3},    /* from under a roof */
        {"add box 20 9 20 40 11 40 leaves" DROP(1000), 3}, /* through a crown */
        {"add box 32 3 32 33 9 33 wood" DROP(1000), 3},    /* and its trunk */
        {"add box 20 9 20 40 11 40 wood" DROP(1000), 11},  /* but not through a deck */
        {"add box 20 0 20 40 20 40 stone" DROP(1000), 19}, /* some of it stays inside */
    };
    save_model(*state, FOLDER "a.vox");
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(height_of_post(new_ground(*state), cases[i].lines), cases[i].height);
    islet_world *flooded = new_ground(*state);
    flooded->sea_level = 8;
    assert_int_equal(height_of_post(flooded, DROP(1000) " rotate 0"), 7);
}

static void an_edits_file_names_its_neighbours_and_each_is_read_once(void **state) {
    static const uint_least16_t mark = 0xfeff, line[] = u"place 🏠.vox 9 5 9\r\n";
    islet_engine *engine = *state;
    FILE *file = fopen(FOLDER "town.edits", "wb");
    fwrite(&mark, sizeof mark, 1, file);
    for (int i = 0; i < 1000; i++)
        fwrite(line, sizeof line - sizeof *line, 1, file);
    fclose(file);

    edit_list list = {0};
    islet_error error;
    remove(FOLDER "🏠.vox");
    assert_ok(edit_list_read(&list, &engine->memory, FOLDER "town.edits", &error), error);
    save_model(engine, FOLDER "🏠.vox");
    uint64_t allocations = engine->memory.count;
    assert_ok(placements_load(&list.placements, engine, &(islet_apply_desc){.open_files = true},
                              NULL, &error),
              error);
    assert_true(list.count == 1000 && engine->memory.count - allocations < 100);
    remove(FOLDER "🏠.vox");
    for (size_t i = 0; i < list.count; i += 999) {
        islet_world *world = new_ground(engine);
        assert_ok(edit_apply(&list.items[i], world, NULL, &error), error);
        assert_model_at(world, 8, 5, 8);
    }
    edit_list_free(&list);
}

static void a_failure_names_its_line_and_changes_nothing(void **state) {
    static const char *const bad[][2] = {
        {"add box 0 0 0 1 1 1 sand\nplace nowhere.vox 1 2 3", "line:2: nowhere.vox: No such"},
        {"add box 0 0 0 1 1 1 sand\nplace /dev/null 1 2 3", "line:2: /dev/null: neither"},
        {"add box 0 0 0 1 1 1 #123456\nplace " FOLDER "a.vox 999 0 0",
         "line:2: " FOLDER "a.vox: at 999"},
        {"place " FOLDER "a.vox 999 5 0 drop", "at 999 5 0, none of the model"},
        {"place " FOLDER "a.vox 5 5 5 rotate 45", "line:1: expected quarter turns about Y"},
        {"place " FOLDER "a.vox 5 5 5 rotate 90 0 0", "line:1: expected quarter turns about Y"},
        {"place " FOLDER "a.vox 5 5 5 rotate", "the rotation's degrees"},
        {"place " FOLDER "a.vox 5 5 5 drop drop", "once each"},
        /* Only an empty corner of the model's box is inside. */
        {"add box 0 0 0 1 1 1 sand\nplace " FOLDER "a.vox -1 -1 5",
         "line:2: " FOLDER "a.vox: at -1"},
        {"place " FOLDER "a.vox 5 9 5", "line:1: " FOLDER "a.vox: at 5 9 5, none of the model"},
        {"place " FOLDER "a.vox -1 -2 5", "none of the model is inside the world of 9x9x9"},
    };
    save_model(*state, FOLDER "a.vox");
    islet_world *world = new_world(*state, CELL(9, 9, 9));
    for (int i = 0; i < COUNT_OF(bad); i++) {
        islet_error error;
        assert_false(islet_world_apply(world, bad[i][0], &error));
        assert_ok(strstr(error.message, bad[i][1]), error);
    }
    assert_int_equal(world_count_solid(world), 0);
    assert_int_equal(world->palette.count, FIXED_ENTRIES);
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    save_model(*state, FOLDER "a.vox");
    for (uint64_t allowed = 0, unlimited = memory->count_limit;; allowed++) {
        islet_world *world = new_ground(*state);
        islet_error error;
        memory->count_limit = memory->count + allowed;
        bool done = islet_world_export(world, FOLDER "b.vox", NULL, &error) &&
                    islet_world_apply(world, "place " FOLDER "a.vox 9 5 9", &error);
        memory->count_limit = unlimited;
        if (done) {
            assert_model_at(world, 8, 5, 8);
            return;
        }
        assert_int_equal(error.status, ISLET_ERROR_MEMORY);
        islet_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_stands_on_the_middle_of_its_base),
        cmocka_unit_test(it_is_firm_and_announced),
        cmocka_unit_test(names_may_hold_anything),
        cmocka_unit_test(it_turns_by_quarters),
        cmocka_unit_test(it_drops_to_the_ground),
        cmocka_unit_test(an_edits_file_names_its_neighbours_and_each_is_read_once),
        cmocka_unit_test(a_failure_names_its_line_and_changes_nothing),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
