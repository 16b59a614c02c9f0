/* From samples to a world, and back. */
#include "support/maps.h"

#include "io/heightmap/heightmap.h"
#include "io/heightmap/import.h"
#include "io/png.h"

#include <string.h>
#include <unistd.h>

enum { SIDE = 64, AREA = SIDE * SIDE };

static opened_map open_samples(islet_engine *engine, const uint16_t *samples, int width, int depth,
                               islet_load_desc desc) {
    desc.raw_width = width;
    desc.raw_depth = depth;
    opened_map map = open_map_bytes(engine, samples, 2 * (size_t)(width * depth), "map.r16", desc);
    assert_ok(map.world, map.error);
    return map;
}

static void fill_ramp(uint16_t samples[AREA]) {
    for (int i = 0; i < AREA; i++)
        samples[i] = (uint16_t)(5000 + 10 * (i % SIDE));
}

static void wild_samples_go_and_summits_stay(void **state) {
    uint16_t samples[AREA];
    fill_ramp(samples);
    samples[10 * SIDE + 20] = samples[10 * SIDE + 21] = 60000;
    samples[40 * SIDE + 30] = 0;
    samples[50 * SIDE + 63] = 5700;
    opened_map map = open_samples(*state, samples, SIDE, SIDE, map_desc(71));
    assert_true(map.range.min == 0 && map.range.max == 60000);
    assert_non_null(strstr(map.remarks.text, "3 wild"));
    for (int i = 0; i < AREA; i++)
        assert_int_equal(ground_top(map.world, i % SIDE, i / SIDE),
                         samples[i] == 5700 ? 71 : 1 + i % SIDE);
    islet_world_destroy(map.world);
}

static void a_wide_void_in_a_slope_is_filled_smoothly(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    raster map;
    assert_true(raster_create(&map, memory, 301, 203));
    for (int i = 0; i < 301 * 203; i++) {
        int x = i % 301, z = i / 301;
        map.values[i] = x > 70 && x < 220 && z > 33 && z < 170 ? NAN : (float)x;
    }
    run_task(fill_voids_task(*state, &map));
    for (int i = 302; i < 301 * 203; i++) {
        assert_between(map.values[i] - (float)(i % 301), -15, 15);
        assert_between(map.values[i] - map.values[i - 301], -2, 2);
    }

    raster_free(&map);
}

static void the_coast_is_where_the_file_has_it(void **state) {
    uint16_t samples[AREA];
    for (int i = 0; i < AREA; i++)
        samples[i] = (uint16_t)(i % SIDE < 30 ? 100 : 101 + (i % SIDE - 30) * 900);
    islet_load_desc desc = map_desc(48);
    for (int sea = 100; sea < 30000; sea += 4321) {
        desc.sea_level = sea;
        islet_world *world = open_samples(*state, samples, SIDE, SIDE, desc).world;
        for (int i = 0; i < AREA; i++)
            assert_int_equal(ground_top(world, i % SIDE, i / SIDE) < world->sea_level,
                             samples[i] <= sea);
        assert_int_equal(ground_top(world, 0, 9), 1);
        assert_int_equal(ground_top(world, SIDE - 1, 9), 48);
        islet_world_destroy(world);
    }
}

static void shrinking_averages(void **state) {
    uint16_t samples[AREA];
    fill_ramp(samples);
    for (int i = 0; i < AREA; i++)
        samples[i] = (uint16_t)(samples[i] + (i / SIDE + i / 4) % 2 * 300);
    islet_load_desc desc = map_desc(16);
    desc.size = 16;
    islet_world *world = open_samples(*state, samples, SIDE, SIDE / 2, desc).world;
    assert_int_equal(world->size.z, 8);
    for (int i = 0; i < 16 * 8; i++)
        assert_int_equal(ground_top(world, i % 16, i / 16), 1 + i % 16);
    islet_world_destroy(world);
}

static void thin_flat_and_oversize_maps_have_a_floor(void **state) {
    static const uint16_t zeros[5000];
    static const int sizes[][2] = {{1, 1}, {1, 90}, {90, 1}, {40, 40}, {5000, 1}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        opened_map map = open_samples(*state, zeros, sizes[i][0], sizes[i][1], map_desc(0));
        assert_int_equal(map.world->size.x, min_int(sizes[i][0], ISLET_MAX_SIZE));
        assert_int_equal(strstr(map.remarks.text, "resampled") != NULL, sizes[i][0] == 5000);
        assert_int_equal(ground_top(map.world, map.world->size.x - 1, sizes[i][1] - 1), 1);
        islet_world_destroy(map.world);
    }
}

static int worst_colour_error(islet_engine *engine, int side, int enlarged) {
    image picture = {0};
    assert_true(image_resize(&picture, &engine->memory, side, side, NULL));
    for (size_t i = 0; i < image_area(&picture); i++)
        picture.pixels[i] = 0xff000000 | (uint32_t)hash_mix(i);
    assert_true(png_save(&picture, "heightmap-colours.png", NULL));
    uint16_t samples[AREA];
    fill_ramp(samples);
    islet_load_desc desc = map_desc(40);
    desc.size = side * enlarged;
    desc.colormap = "heightmap-colours.png";
    islet_world *world = open_samples(engine, samples, SIDE, SIDE, desc).world;
    int worst = 0;
    for (int z = 0; z < desc.size; z++)
        for (int x = 0; x < desc.size; x++) {
            int top = world_column_top(world, x, z);
            assert_int_equal(top, ground_top(world, x, z));
            assert_int_not_equal(world_get(world, CELL(x, 0, z)), AIR);
            worst =
                max_int(worst, colour_distance(islet_world_colour(world, x, top - 1, z),
                                               image_row(&picture, z / enlarged)[x / enlarged]));
        }
    islet_world_destroy(world);
    image_free(&picture);
    return worst;
}

static void colours_are_exact_until_the_palette_is_full(void **state) {
    assert_int_equal(worst_colour_error(*state, 240, 1), 0);
    assert_int_equal(worst_colour_error(*state, 21, 3), 0);
    assert_between(worst_colour_error(*state, 270, 1), 1, 3);
}

static bool export_map(const islet_world *world, const char *path, const char *colormap,
                       islet_error *error) {
    islet_export_desc desc = islet_export_defaults();
    desc.colormap = colormap;
    return islet_world_export(world, path, &desc, error);
}

static void check_round_trip(islet_world *world, const char *path) {
    islet_load_desc desc = map_desc(world->size.y);
    desc.colormap = "heightmap-colours.png";
    islet_error error;
    assert_ok(export_map(world, path, desc.colormap, &error), error);
    opened_map map = open_map_file(world->engine, path, desc);
    assert_ok(map.world, map.error);
    for (int z = 0; z < world->size.z; z++)
        for (int x = 0; x < world->size.x; x++) {
            int top = world_column_top(world, x, z);
            assert_int_equal(world_column_top(map.world, x, z), top);
            assert_int_equal(islet_world_colour(map.world, x, top - 1, z),
                             islet_world_colour(world, x, top - 1, z));
        }
    islet_world_destroy(map.world);
    islet_world_destroy(world);
}

static void an_export_opens_with_the_same_columns(void **state) {
    check_round_trip(new_island(*state, 3, 100, 44), "heightmap.png");
    check_round_trip(new_island(*state, 4, 70, 255), "heightmap.r16");
    check_round_trip(new_rubble(*state, 5, CELL(75, 1024, 40), 300), "heightmap.png");
    islet_world *low = new_world(*state, CELL(9, 1000, 9));
    fill_region(low, (region){.max = CELL(4, 2, 9)}, MATERIAL_SNOW);
    check_round_trip(low, "heightmap.r16");
}

static void neither_file_is_written_unless_both_can_be(void **state) {
    islet_world *world = new_island(*state, 3, 32, 20);
    unlink("heightmap.png");
    assert_false(export_map(world, "heightmap.png", "no/such/folder.png", NULL));
    assert_false(export_map(world, "no/such/folder.r16", "heightmap.png", NULL));
    assert_false(export_map(world, "heightmap.png", "./heightmap.png", NULL));
    assert_int_not_equal(access("heightmap.png", F_OK), 0);
    islet_world_destroy(world);
}

static void smoothing_traces_the_heights_and_frees_them(void **state) {
    uint16_t samples[AREA];
    fill_ramp(samples);
    islet_world *world = open_samples(*state, samples, SIDE, SIDE, map_desc(20)).world;
    assert_true(islet_world_smooth(world, NULL));
    assert_null(world->heights);
    for (int i = 0; i < world_chunk_count(world); i++)
        assert_true(world->chunks[i].surface && world->chunks[i].surface->count >= 32 * 32);
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    islet_world *island = new_island(*state, 3, 20, 20);
    assert_true(export_map(island, "heightmap.png", "heightmap-colours.png", NULL));
    islet_world_destroy(island);
    uint16_t samples[AREA];
    fill_ramp(samples);
    samples[99] = 60000;
    islet_load_desc desc = map_desc(0);
    desc.size = 12;
    desc.colormap = "heightmap-colours.png";
    islet_engine *engine = new_engine(1);
    opened_map map = {0};
    for (uint64_t allowed = 0; !map.world; allowed++) {
        engine->memory.count_limit = engine->memory.count + allowed;
        map = open_map_bytes(engine, samples, sizeof samples, "map.r16", desc);
        assert_ok(map.world || map.error.status == ISLET_ERROR_MEMORY, map.error);
    }
    islet_world_destroy(map.world);
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wild_samples_go_and_summits_stay),
        cmocka_unit_test(a_wide_void_in_a_slope_is_filled_smoothly),
        cmocka_unit_test(the_coast_is_where_the_file_has_it),
        cmocka_unit_test(shrinking_averages),
        cmocka_unit_test(thin_flat_and_oversize_maps_have_a_floor),
        cmocka_unit_test(colours_are_exact_until_the_palette_is_full),
        cmocka_unit_test(an_export_opens_with_the_same_columns),
        cmocka_unit_test(neither_file_is_written_unless_both_can_be),
        cmocka_unit_test(smoothing_traces_the_heights_and_frees_them),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
