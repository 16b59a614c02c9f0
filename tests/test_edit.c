#include "support/support.h"

#include "edit/edit.h"
#include "io/edit_lines.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static islet_engine *engine;

static islet_world *edited(const char *lines) {
    islet_world *world = new_world(engine, CELL(100, 90, 100));
    apply(world, lines);
    return world;
}

static uint64_t hash_after(const char *lines) {
    islet_world *world = edited(lines);
    uint64_t hash = islet_world_hash(world);
    islet_world_destroy(world);
    return hash;
}

static void volumes_match_the_formulas_however_a_shape_is_turned(void **state) {
    static const struct {
        const char *line;
        double volume;
    } shapes[] = {
        {"add sphere 50.2 45.1 50.3 30 stone", 4 * PI * 27000 / 3},
        {"add box 30 25 20 70 55 70 stone", 40 * 30 * 50},
        {"add cylinder 50.2 20 50.3 20 50 stone", PI * 400 * 50},
        {"add cone 50.2 20 50.3 25 48 stone", PI * 625 * 48 / 3},
        {"add torus 50.2 45.1 50.3 28 10 stone", 2 * PI * PI * 28 * 100},
        {"add half-space 50 45 50 stone", 100 * 45 * 100},
    };
    uint64_t chance = 1;
    for (int i = 0; i < 3 * COUNT_OF(shapes); i++) {
        char line[128];
        int most = i < COUNT_OF(shapes) ? 0 : 400, x = random_int(&chance, -most, most),
            y = random_int(&chance, -most, most);
        snprintf(line, sizeof line, "%s rotate %d %d %d", shapes[i % COUNT_OF(shapes)].line, x, y,
                 x / 3);
        islet_world *world = edited(line);
        assert_between((double)world_count_solid(world) / shapes[i % COUNT_OF(shapes)].volume, 0.99,
                       1.01);
        islet_world_destroy(world);
    }
}

static void a_voxel_is_filled_when_its_centre_is_inside(void **state) {
    islet_world *world = edited("add sphere 3.25 80 50 17.5 #102030\npaint box 0 0 0 100 80 100 "
                                "snow\ncarve box 0 0 50.4 9 90 52.6");
    FOR_EACH_CELL (at, world_region(world)) {
        double x = at.x + 0.5 - 3.25, y = at.y + 0.5 - 80, z = at.z + 0.5 - 50;
        bool filled =
            x * x + y * y + z * z < 17.5 * 17.5 && !(at.x < 9 && at.z >= 50 && at.z <= 52);
        assert_int_equal(islet_world_colour(world, at.x, at.y, at.z),
                         !filled ? 0
                         : y < 0 ? material_colour(MATERIAL_SNOW)
                                 : 0xff102030);
    }
    islet_world_destroy(world);
}

static void shapes_lie_and_turn_as_documented(void **state) {
    islet_world *torus = edited("add torus 50 45 50 20 3 stone"),
                *cone = edited("add cone 50 30 50 10 30 rotate 0 0 90 stone");
    region flat = world_solid_bounds(torus);
    assert_true(flat.max.y - flat.min.y == 6 && flat.max.x - flat.min.x == 46);
    assert_true(world_get(cone, CELL(64, 52, 50)) != AIR &&
                world_get(cone, CELL(37, 52, 50)) == AIR); /* its tip is west */
    assert_int_equal(hash_after("add box 40 40 45 60 42 55 sand rotate 0 90 0"),
                     hash_after("add box 55 42 60 45 40 40 sand"));
    islet_world_destroy(torus);
    islet_world_destroy(cone);
}

/* Against sampling every voxel of the world. */
static void skipping_by_bounds_and_distance_changes_nothing(void **state) {
    uint64_t chance = 2;
    islet_world *quick = new_rubble(engine, 1, CELL(70, 66, 65), 3),
                *plain = new_rubble(engine, 1, CELL(70, 66, 65), 3);
    for (int i = 0; i < 42; i++) {
        float centre[3], size[3];
        for (int k = 0; k < 3; k++)
            centre[k] = random_float(&chance, -9, 80),
            size[k] = random_float(&chance, 0.3f, i % 5 ? 20 : 90);
        primitive body = primitive_at((islet_primitive_kind)(i % 6), centre, size);
        primitive_rotate(&body, i % 3, i % 4 ? random_float(&chance, -180, 180) : 90);
        islet_shape shape = primitive_shape(&body);
        islet_edit_mode mode = (islet_edit_mode)(i / 6 % 3);
        assert_true(stamp_primitive(quick, mode, &body, plain_colour(i), NULL));
        for (int k = 0; k < 3; k++)
            shape.min[k] = -INFINITY, shape.max[k] = INFINITY;
        assert_true(islet_world_edit(plain, mode, &shape, i, NULL));
        assert_int_equal(islet_world_hash(quick), islet_world_hash(plain));
    }
    islet_world_destroy(quick);
    islet_world_destroy(plain);
}

static int calls;

static float counted(const void *result, const float point[3]) {
    calls++;
    return *(const float *)result;
}

static void a_users_shape_is_sampled_only_in_its_bounds(void **state) {
    islet_world *world = edited("");
    float result = 1;
    islet_shape shape = {counted, &result, {-5, 1, 1}, {4, 3, 6}};
    islet_error error;
    assert_true(islet_world_edit(world, ISLET_ADD, &shape, 0xff0000, &error));
    assert_true(calls == 4 * 2 * 5 && world_count_solid(world) == 40);
    result = NAN;
    assert_false(islet_world_edit(world, ISLET_ADD, &shape, 0x00ff00, &error));
    assert_non_null(strstr(error.message, "NaN at 0.5, 1.5, 1.5"));
    islet_world_destroy(world);
}

static void lines_read_the_same_however_they_are_typed(void **state) {
    static const char *const same[] = {
        "\xef\xbb\xbf"
        "add sphere 50 45 50 9.5 #a0b0c0\r\ncarve box 0 0 0 50 90 50\r\n",
        "\n\n  ADD\tSphere\t50 45 50  9.50 #A0B0C0 # a ball\n \t\n# note\nCarve BOX 0 0 -0 +50 90 "
        "50 #a corner",
        "add\xc2\xa0sphere 5e1 45. 050 .95E+1 #a0b0c0\rcarve box 0 0 0 50 90 50\x1a",
    };
    for (int i = 0; i < COUNT_OF(same); i++)
        assert_int_equal(hash_after(same[i]),
                         hash_after("add sphere 50 45 50 9.5 #a0b0c0\ncarve box 0 0 0 50 90 50"));
}

static void a_bad_line_names_its_place_and_changes_nothing(void **state) {
    static const char *const bad[][2] = {
        {"dig sphere 1 1 1 1", "add, carve, paint, blast or place, not 'dig'"},
        {"place", "a file's name, but"},
        {"place '' 1 2 3", "a file's name of 1 to"},
        {"place \"a.vox 1 2 3", "a closing quote"},
        {"place a.vox 1 2", "the model's Z"},
        {"place my house.vox 1 two 3", "the model's Y, a number within +/- 100000, not 'two'"},
        {"place 'a.vox' 1 2 3 4", "the end of the line, not '4'"},
        {"blast 1 1 1", "the blast's R"},
        {"blast 1 1 1 0", "from 0.000001 to"},
        {"blast 1 1 1 1 sand", "the end of the line"},
        {"add ball 1 1 1 1 sand", "sphere, box,"},
        {"add sphere 1 1 1", "the sphere's R"},
        {"add sphere 1 1 1 -2 sand", "from 0.000001 to"},
        {"add sphere nan 1 1 1 sand", "the sphere's CX"},
        {"add sphere 1 inf 1 1 sand", "the sphere's CY"},
        {"add sphere 1 1 1 1e999999999999 sand", "to 100000"},
        {"add sphere 1,5 1 1 1 sand", "in place of the comma, not '1,5'"},
        {"add sphere 1 1 1 1", "a colour"},
        {"add sphere 1 1 1 1 #12345g", "a colour"},
        {"add sphere 1 1 1 1 sand rotate 5", "degrees about Y"},
        {"carve sphere 1 1 1 1 sand", "the end of the line, not 'sand'"},
    };
    islet_world *world = edited("");
    for (int i = 0; i < COUNT_OF(bad); i++) {
        char text[128];
        islet_error error;
        snprintf(text, sizeof text, "add box 0 0 0 1 1 1 sand\r\n\r\n%s", bad[i][0]);
        assert_false(islet_world_apply(world, text, &error));
        assert_true(strstr(error.message, "line:3: expected ") && strstr(error.message, bad[i][1]));
    }
    assert_int_equal(world_count_solid(world), 0);
    islet_world_destroy(world);
}

static void numbers_agree_with_strtod(void **state) {
    uint64_t chance = 3;
    for (int i = 0; i < 3000; i++) {
        char text[64];
        double value;
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", i % 30,
                 random_float(&chance, -1, 1) * pow(10, i % 11 - 5));
        assert_true(token_to_number((span){text, text + strlen(text)}, &value));
        assert_true(fabs(value - strtod(text, NULL)) <= 1e-14 * fabs(value));
    }
}

/* A sphere's rows are worked out, and any other field is sampled at every voxel. */
static void a_sphere_has_the_voxels_of_its_field(void **state) {
    uint64_t chance = 1;
    for (int i = 0; i < 60; i++) {
        float centre[3], radius = i % 3 ? random_float(&chance, 0.1f, 30) : (float)i / 3 + 1;
        for (int k = 0; k < 3; k++)
            centre[k] = (float)random_int(&chance, -20, 160) / (i % 2 ? 2.0f : 2.3f);
        primitive ball = primitive_at(ISLET_PRIMITIVE_SPHERE, centre, (float[3]){radius});
        islet_shape shape = primitive_shape(&ball);
        islet_world *quick = new_world(engine, CELL(70, 40, 70));
        islet_world *sampled = new_world(engine, CELL(70, 40, 70));
        assert_true(stamp_primitive(quick, ISLET_ADD, &ball, plain_colour(0x808080), NULL));
        assert_true(islet_world_edit(sampled, ISLET_ADD, &shape, 0x808080, NULL));
        assert_int_equal(islet_world_hash(quick), islet_world_hash(sampled));
        islet_world_destroy(quick);
        islet_world_destroy(sampled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_has_the_voxels_of_its_field),
        cmocka_unit_test(volumes_match_the_formulas_however_a_shape_is_turned),
        cmocka_unit_test(a_voxel_is_filled_when_its_centre_is_inside),
        cmocka_unit_test(shapes_lie_and_turn_as_documented),
        cmocka_unit_test(skipping_by_bounds_and_distance_changes_nothing),
        cmocka_unit_test(a_users_shape_is_sampled_only_in_its_bounds),
        cmocka_unit_test(lines_read_the_same_however_they_are_typed),
        cmocka_unit_test(a_bad_line_names_its_place_and_changes_nothing),
        cmocka_unit_test(numbers_agree_with_strtod),
    };
    engine = new_engine(1);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    end_engine(engine);
    return failed;
}
