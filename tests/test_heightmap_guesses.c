/* What is made of a map's voids, its sea and its scale, and the options that override each guess.
 */
#include "io/heightmap/ground.h"
#include "io/png.h"
#include "support/maps.h"

#include <string.h>

enum { SIDE = 60 };

/* In metres; NaN for a void. */
typedef float terrain_formula(int x, int z);

/* As a Terrarium tile, which is in metres and has voids. */
static opened_map open_formula(islet_engine *engine, terrain_formula *formula,
                               islet_load_desc desc) {
    static uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        float height = formula(i % SIDE, i / SIDE);
        pixels[i] = isnan(height) ? 0 : 0xff000000 | (uint32_t)(roundf(height) + 32768) << 8;
    }
    assert_true(png_save(&(image){SIDE, SIDE, pixels}, "formula.png", NULL));
    desc.encoding = ISLET_ENCODING_TERRARIUM;
    opened_map map = open_map_file(engine, "formula.png", desc);
    assert_ok(map.world, map.error);
    return map;
}

static void assert_said(const opened_map *map, const char *words) {
    if (!strstr(map->remarks.text, words))
        fail_msg("'%s' is not in '%s'", words, map->remarks.text);
}

static float from_middle(int x, int z) {
    return hypotf((float)x - 29.5f, (float)z - 29.5f);
}

/* ---- Voids ---- */

static float low_island(int x, int z) {
    return from_middle(x, z) < 22 ? 2 + 20 * (22 - from_middle(x, z)) : NAN;
}

static float cliffed_island(int x, int z) {
    return low_island(x, z) + 90;
}

/* Its border runs over a slope, and there is a gap in the middle of it. */
static float country(int x, int z) {
    return from_middle(x, z) < 30 && from_middle(x, z) > 3 ? 300 + 12 * (float)x : NAN;
}

static float coastal_country(int x, int z) {
    return from_middle(x, z) < 30 ? 1 + max_float((float)x - 15, 0) * 20 : NAN;
}

static void voids_round_an_island_are_sea(void **state) {
    terrain_formula *islands[] = {low_island, cliffed_island};
    for (int n = 0; n < COUNT_OF(islands); n++) {
        opened_map map = open_formula(*state, islands[n], map_desc(30));
        assert_said(&map, "taken for the sea (`voids`");
        for (int i = 0; i < SIDE * SIDE; i++) {
            int top = ground_top(map.world, i % SIDE, i / SIDE);
            assert_true(top > 0);
            assert_int_equal(top < map.world->sea_level,
                             isnan(islands[n](i % SIDE, i / SIDE)) != 0);
        }
        islet_world_destroy(map.world);
    }
}

static void a_country_keeps_its_outline_and_its_gap_is_filled(void **state) {
    opened_map map = open_formula(*state, country, map_desc(SIDE));
    assert_said(&map, "left empty");
    assert_said(&map, "within the land are filled");
    assert_int_equal(map.world->sea_level, 0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, z = i / SIDE;
        if (from_middle(x, z) < 30)
            assert_between(ground_top(map.world, x, z), x, x + 2);
        else
            assert_int_equal(world_get(map.world, CELL(x, 0, z)), AIR);
    }
    islet_world_destroy(map.world);

    map = open_formula(*state, coastal_country, map_desc(40));
    assert_between(ground_top(map.world, 1, 12), 1, map.world->sea_level - 1);
    assert_int_equal(world_column_top(map.world, SIDE - 2, 12), 0);
    islet_world_destroy(map.world);
}

static void the_user_decides_for_every_void(void **state) {
    islet_load_desc desc = map_desc(40);
    for (desc.voids = ISLET_VOIDS_SEA; desc.voids <= ISLET_VOIDS_FILL; desc.voids++) {
        opened_map map = open_formula(*state, country, desc);
        assert_null(strstr(map.remarks.text, "`voids`"));
        for (int i = 0; i < SIDE * SIDE; i++) {
            int top = ground_top(map.world, i % SIDE, i / SIDE);
            islet_voids found = top == 0                     ? ISLET_VOIDS_EMPTY
                                : top < map.world->sea_level ? ISLET_VOIDS_SEA
                                                             : ISLET_VOIDS_FILL;
            assert_int_equal(found,
                             isnan(country(i % SIDE, i / SIDE)) ? desc.voids : ISLET_VOIDS_FILL);
        }
        islet_world_destroy(map.world);
    }
}

static float marker;

static float marked_country(int x, int z) {
    return isnan(country(x, z)) ? marker : country(x, z);
}

static void untagged_no_data_gives_the_world_of_true_voids(void **state) {
    static const float markers[] = {-9999, -32767, -32768, 32767};
    for (int i = 0; i < 2 * COUNT_OF(markers); i++) {
        islet_load_desc desc = map_desc(0);
        desc.size = i % 2 * 25;
        marker = markers[i / 2];
        opened_map map = open_formula(*state, marked_country, desc);
        opened_map twin = open_formula(*state, country, desc);
        assert_said(&map, "for no data (`nodata`");
        assert_int_equal(islet_world_hash(map.world), islet_world_hash(twin.world));
        assert_true(map.range.min == twin.range.min && map.range.voids == twin.range.voids);
        islet_world_destroy(map.world);

        desc.has_nodata = true;
        desc.nodata = NAN;
        map = open_formula(*state, marked_country, desc);
        assert_true(map.range.voids == 0 && (map.range.min == marker || map.range.max == marker));
        islet_world_destroy(map.world);

        desc.nodata = marker = 7;
        map = open_formula(*state, marked_country, desc);
        assert_int_equal(islet_world_hash(map.world), islet_world_hash(twin.world));
        islet_world_destroy(map.world);
        islet_world_destroy(twin.world);
    }
}

/* ---- The sea ---- */

static float depression(int x, int z) {
    return -80 + from_middle(x, z);
}

static float ocean_floor(int x, int z) {
    return depression(x, z) - 3000;
}

static float pitted_plain(int x, int z) {
    return x == 20 && z == 20 ? -1 : 5 + 3 * from_middle(x, z);
}

static float seamount(int x, int z) {
    float inland = 18 - from_middle(x, z);
    return inland * (inland > 0 ? 15.0f : 200.0f);
}

static void the_sea_comes_in_from_the_rim(void **state) {
    static const struct {
        terrain_formula *formula;
        const char *words;
        bool has_sea;
    } cases[] = {{depression, "dry land (`sea_level`", false},
                 {ocean_floor, "the sea's floor", true},
                 {pitted_plain, "lies inland", false}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        islet_load_desc desc = map_desc(30);
        opened_map map = open_formula(*state, cases[i].formula, desc);
        assert_said(&map, cases[i].words);
        assert_int_equal(map.world->sea_level > 0, cases[i].has_sea);
        islet_world_destroy(map.world);
        desc.sea_level = 0;
        map = open_formula(*state, cases[i].formula, desc);
        assert_true(map.world->sea_level > 0);
        islet_world_destroy(map.world);
    }
}

static void a_deep_sea_leaves_the_land_its_relief_and_all_in_view(void **state) {
    opened_map map = open_formula(*state, seamount, map_desc(30));
    assert_said(&map, "shallower than heights");
    assert_int_equal(ground_top(map.world, 29, 29) - map.world->sea_level, 20);
    islet_frame frame = islet_frame_defaults(map.world, 160, 90);
    for (int i = 0; i < SIDE * SIDE; i++) {
        cell top = CELL(i % SIDE, ground_top(map.world, i % SIDE, i / SIDE), i / SIDE);
        float pixel[2];
        assert_int_equal(top.y >= map.world->sea_level, roundf(seamount(top.x, top.z)) > 0);
        if (top.y >= map.world->sea_level)
            assert_true(islet_frame_project(&frame, cell_to_vec3(top).raw, pixel) && pixel[0] > 0 &&
                        pixel[0] < 160 && pixel[1] > 0 && pixel[1] < 90);
    }
    islet_world_destroy(map.world);
}

/* ---- Leaving the data alone ---- */

static float town(int x, int z) {
    return x == 20 && z == 20 ? 120 : 20 + (float)x / 10;
}

static void a_tower_and_bare_ground_can_be_kept(void **state) {
    islet_load_desc desc = map_desc(101);
    opened_map map = open_formula(*state, town, desc);
    assert_said(&map, "`keep_outliers`");
    islet_world_destroy(map.world);
    desc.keep_outliers = desc.bare = true;
    map = open_formula(*state, town, desc);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(world_column_top(map.world, i % SIDE, i / SIDE),
                         (int)roundf(town(i % SIDE, i / SIDE)) - 19);
    islet_world_destroy(map.world);
}

static float rolling_coast(int x, int z) {
    return 9 * (float)x - 100 + 60 * sinf((float)z / 5);
}

static void with_a_range_any_crop_is_part_of_the_whole(void **state) {
    islet_load_desc desc = map_desc(50);
    desc.bare = true;
    desc.height_range[0] = -200;
    desc.height_range[1] = 600;
    islet_world *whole = open_formula(*state, rolling_coast, desc).world;
    uint64_t chance = 1;
    for (int round = 0; round < 20; round++) {
        int *crop = desc.crop;
        for (int i = 0; i < 2; i++) {
            crop[i] = random_int(&chance, 0, SIDE - 1);
            crop[i + 2] = random_int(&chance, 1, SIDE - crop[i]);
        }
        islet_world *part = open_formula(*state, rolling_coast, desc).world;
        assert_true(part->size.x == crop[2] && part->size.z == crop[3]);
        assert_true(part->sea_level == whole->sea_level || part->sea_level == 0);
        FOR_EACH_CELL (at, ((region){.max = CELL(crop[2], 1, crop[3])}))
            assert_int_equal(world_column_top(part, at.x, at.z),
                             world_column_top(whole, at.x + crop[0], at.z + crop[1]));
        islet_world_destroy(part);
    }
    islet_world_destroy(whole);

    desc.encoding = ISLET_ENCODING_TERRARIUM;
    memcpy(desc.crop, (int[]){50, 0, 11, 5}, sizeof desc.crop);
    opened_map map = open_map_file(*state, "formula.png", desc);
    assert_fails(map.world, map.error, ISLET_ERROR_ARGUMENT, "not within its 60x60");
}

static void a_wrong_encoding_is_questioned_through_the_public_report(void **state) {
    islet_world_destroy(open_formula(*state, town, map_desc(0)).world);
    islet_load_report report;
    islet_load_desc desc = islet_load_defaults();
    desc.encoding = ISLET_ENCODING_TERRAIN_RGB;
    desc.keep_outliers = true;
    desc.report = &report;
    islet_world_destroy(islet_world_load(*state, "formula.png", &desc, NULL));
    assert_true(report.min > 800000 && report.metres_per_voxel == 0);
    assert_non_null(strstr(report.note.text, "`encoding` terrarium they would be 20 to 120 m"));
}

/* ---- Proportions ---- */

/* A degree is 111,412 m from north to south at 60 north, and 55,800 m from west to east. */
static void a_degree_is_as_long_as_the_tables_say(void **state) {
    (void)state;
    note remarks = {""};
    islet_load_desc desc = islet_load_defaults();
    height_file file = {.desc = &desc,
                        .remarks = &remarks,
                        .width = 1000,
                        .depth = 1000,
                        .spacing = {SPACING_DEGREES, 0.001, 0.001, 60.5}};
    ground_plan plan;
    assert_true(ground_plan_for(&file, &plan, NULL));
    assert_true(plan.width == 501 && plan.depth == 1000);
    assert_between(plan.metres_per_voxel, 111.41, 111.42);
    assert_non_null(strstr(remarks.text, "`square_samples`"));

    desc.size = 100;
    desc.square_samples = true;
    assert_true(ground_plan_for(&file, &plan, NULL) && plan.width == 100 && plan.depth == 100);
    assert_between(plan.metres_per_voxel, 1114.1, 1114.2);

    /* Web Mercator has 60 north at 8,399,738 m, and doubles every length there. */
    file.spacing = (sample_spacing){SPACING_MERCATOR, 2, 2, 8399738 + 1000};
    assert_true(ground_plan_for(&file, &plan, NULL));
    assert_between(plan.metres_per_voxel, 9.99, 10.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(voids_round_an_island_are_sea),
        cmocka_unit_test(a_country_keeps_its_outline_and_its_gap_is_filled),
        cmocka_unit_test(the_user_decides_for_every_void),
        cmocka_unit_test(untagged_no_data_gives_the_world_of_true_voids),
        cmocka_unit_test(the_sea_comes_in_from_the_rim),
        cmocka_unit_test(a_deep_sea_leaves_the_land_its_relief_and_all_in_view),
        cmocka_unit_test(a_tower_and_bare_ground_can_be_kept),
        cmocka_unit_test(with_a_range_any_crop_is_part_of_the_whole),
        cmocka_unit_test(a_wrong_encoding_is_questioned_through_the_public_report),
        cmocka_unit_test(a_degree_is_as_long_as_the_tables_say),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
