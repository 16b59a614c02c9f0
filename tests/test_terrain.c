#include "support/support.h"

#include "terrain/code.h"
#include "viewer/build.h"

/* A released code keeps its world: never change a line here. CI checks them under gcc and clang,
 * optimised and not. */
static const struct {
    const char *code;
    uint64_t hash;
} golden[] = {
    {"0", 0x4f5bc4e76946b14eu},      {"1", 0xba8fe55c6ac8ad2du},
    {"42", 0xd35e8cbed994a580u},     {"18446744073709551615", 0xebc3d31ee553feb6u},
    {"7-s16", 0x3d13c2cd89e86522u},  {"7-s77-h200", 0x1bc1648619906741u},
    {"3-s300", 0x62951cf8124835efu}, {"5-empty", 0x90afaabdd3d90131u},
};

static void golden_hashes_hold_on_every_path_and_thread_count(void **state) {
    for (cpu_path path = CPU_BASELINE; path <= cpu_detect(); path++)
        for (int threads = 1; threads <= 3; threads += 2) {
            islet_engine *engine = new_engine(threads);
            engine->cpu = path;
            for (int i = 0; i < COUNT_OF(golden); i++) {
                islet_terrain_desc desc;
                assert_true(code_parse(golden[i].code, &desc, NULL));
                islet_world *world = islet_terrain_generate(engine, &desc, NULL);
                assert_int_equal(islet_world_hash(world), golden[i].hash);
                islet_world_destroy(world);
            }
            end_engine(engine);
        }
}

typedef struct census {
    int tops[MATERIAL_COUNT];
    int land, highest, highest_at_edge;
} census;

static census take_census(const islet_world *world) {
    census found = {0};
    region columns = {.max = CELL(world->size.x, 1, world->size.z)};
    FOR_EACH_CELL (at, columns) {
        int top = world_column_top(world, at.x, at.z);
        found.tops[world_get(world, CELL(at.x, top - 1, at.z))]++;
        found.land += top >= world->sea_level;
        found.highest = max_int(found.highest, top);
        if (min_int(at.x, at.z) == 0 || at.x == world->size.x - 1 || at.z == world->size.z - 1)
            found.highest_at_edge = max_int(found.highest_at_edge, top);
    }
    return found;
}

static void every_seed_is_a_proper_island(void **state) {
    islet_engine *engine = new_engine(2);
    for (uint64_t seed = 0; seed < 150; seed++) {
        islet_world *world = new_island(engine, hash_mix(seed), 128, 0);
        census found = take_census(world);
        const int *tops = found.tops;
        assert_between(found.land / (128.0 * 128), 0.25, 0.5);
        assert_between(found.highest, 32, 44);
        assert_between(found.highest_at_edge, 0, 1);
        assert_true(tops[MATERIAL_SAND] > 100 && tops[MATERIAL_SNOW] > 5);
        assert_true(tops[MATERIAL_GRASS] + tops[MATERIAL_MEADOW] + tops[MATERIAL_MOSS] > 600);
        assert_true(tops[MATERIAL_STONE] + tops[MATERIAL_SLATE] + tops[MATERIAL_CHALK] > 60);
        assert_true(tops[MATERIAL_LEAVES] + tops[MATERIAL_PINE] + tops[MATERIAL_LIME] > 100);
        world_mesh *mesh = mesh_create(world);
        assert_true(mesh_step(mesh, INT32_MAX) && 2 * mesh->quad_count < 100000);
        mesh_destroy(mesh);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void any_shape_of_world_has_land_and_a_sunken_rim(void **state) {
    static const int shapes[][2] = {{16, 0}, {16, 8}, {17, 1024}, {33, 9}, {100, 300}, {300, 8}};
    islet_engine *engine = new_engine(2);
    for (int i = 0; i < 3 * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)];
        islet_world *world = new_island(engine, i, shape[0], shape[1]);
        census found = take_census(world);
        assert_true(found.land > 0 && found.highest_at_edge < world->sea_level);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void codes_round_trip(void **state) {
    uint64_t chance = 3;
    for (int i = 0; i < 500; i++) {
        islet_terrain_desc desc = {hash_mix(i) >> i % 64, (islet_terrain_kind)(i % 2),
                                   i % 3 ? random_int(&chance, 16, 4096) : 128,
                                   i % 5 ? random_int(&chance, 8, 1024) : 0};
        islet_terrain_desc read;
        assert_true(code_parse(code_format(&desc).text, &read, NULL));
        assert_true(read.seed == desc.seed && read.kind == desc.kind && read.size == desc.size);
        assert_int_equal(terrain_height(&read), terrain_height(&desc));
    }
}

static void codes_are_read_as_people_paste_them(void **state) {
    islet_terrain_desc desc;
    assert_true(code_parse(" \t042-H80-S512-Island\r\n", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "42-s512-h80");
    assert_true(code_parse("7-s128-h44", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "7");
    static const char *const bad[] = {"",
                                      "-",
                                      "s512",
                                      "1-",
                                      "1--s20",
                                      "1 2",
                                      "1-s",
                                      "1-s15",
                                      "1-h0",
                                      "1-h1025",
                                      "1.png",
                                      "1-s4294967424",
                                      "18446744073709551616",
                                      "1-x9"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(code_parse(bad[i], &desc, NULL));
    assert_int_equal(seed_from_text("18446744073709551615"), UINT64_MAX);
    assert_int_equal(seed_from_text("hello"), 14782275605392104044u);
}

static void each_failed_allocation_is_an_error_and_no_leak(void **state) {
    recipe what = {.terrain = islet_terrain_defaults()};
    what.terrain.size = 70;
    bool failed = true;
    for (uint64_t allowed = 0; failed; allowed++) {
        islet_engine *engine = new_engine(2);
        engine->memory.count_limit = engine->memory.count + allowed;
        build job;
        build_init(&job, engine, &what, ~0u);
        while (build_step(&job)) {
        }
        failed = job.failed;
        assert_int_equal(job.error.status, failed ? ISLET_ERROR_MEMORY : ISLET_OK);
        assert_true(failed || allowed > 20);
        build_free(&job);
        end_engine(engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_hashes_hold_on_every_path_and_thread_count),
        cmocka_unit_test(every_seed_is_a_proper_island),
        cmocka_unit_test(any_shape_of_world_has_land_and_a_sunken_rim),
        cmocka_unit_test(codes_round_trip),
        cmocka_unit_test(codes_are_read_as_people_paste_them),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
