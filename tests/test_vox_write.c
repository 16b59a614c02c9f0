/* Writing .vox files, checked by their bytes and by reading them back. */
#include "support/support.h"

#include "base/os/file.h"
#include "io/reader.h"
#include "io/vox.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const PATH = "written.vox";

typedef struct written {
    uint8_t *bytes;
    size_t size;
    note remarks;
} written;

static written save(const islet_world *world) {
    written file = {0};
    islet_error error;
    islet_export_desc desc = islet_export_defaults();
    desc.note = &file.remarks;
    assert_ok(islet_world_export(world, PATH, &desc, &error) &&
                  file_read(&world->engine->memory, PATH, 1 << 26, &file.bytes, &file.size, &error),
              error);
    return file;
}

static islet_world *read_back(islet_engine *engine, const written *file) {
    islet_error error;
    islet_world *world = vox_parse(engine, file->bytes, file->size, NULL, &error);
    assert_ok(world, error);
    return world;
}

/* The content of the chunk of a kind with that many before it; overrun if there is none. */
static reader find_chunk(const written *file, const char *id, int earlier) {
    reader in = reader_of(file->bytes, file->size);
    reader_skip(&in, 16);
    assert_int_equal(read_u32le(&in), file->size - 20);
    while (reader_remaining(&in) > 0) {
        bool matches = memcmp(read_bytes(&in, 4), id, 4) == 0;
        reader content = read_slice(&in, read_u64le(&in));
        assert_false(in.overrun);
        if (matches && earlier-- == 0)
            return content;
    }
    return (reader){.overrun = true};
}

static void assert_translation(const written *file, int number, const char *text) {
    reader in = find_chunk(file, "nTRN", number);
    reader_skip(&in, 34);
    assert_int_equal(read_u32le(&in), strlen(text));
    assert_memory_equal(reader_rest(&in), text, strlen(text));
}

static void set_colour(islet_world *world, cell at, uint32_t rgb, unsigned flags) {
    voxel entry;
    assert_true(palette_find(&world->palette, &world->engine->memory,
                             (substance){rgb, (uint8_t)flags, (voxel_finish){0}}, &entry, NULL));
    assert_true(world_set(world, at, entry));
}

/* From a black corner, red lies 4 east, green 2 north and blue 1 up. */
static islet_world *new_lopsided(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(50, 50, 50));
    set_colour(world, CELL(30, 9, 33), 0x000000, 0);
    set_colour(world, CELL(34, 9, 33), 0x040000, 0);
    set_colour(world, CELL(30, 9, 31), 0x000200, 0);
    set_colour(world, CELL(30, 10, 33), 0x000001, 0);
    return world;
}

static void east_is_x_north_is_y_and_up_is_z(void **state) {
    islet_world *world = new_lopsided(*state);
    written file = save(world);
    reader sides = find_chunk(&file, "SIZE", 0), voxels = find_chunk(&file, "XYZI", 0),
           colours = find_chunk(&file, "RGBA", 0);
    assert_memory_equal(file.bytes, "VOX \x96\0\0\0MAIN\0\0\0\0", 16);
    assert_memory_equal(reader_rest(&sides), "\5\0\0\0\3\0\0\0\2\0\0\0", 12);
    assert_int_equal(read_u32le(&voxels), 4);
    for (int i = 0; i < 4; i++) {
        const uint8_t *record = read_bytes(&voxels, 4);
        assert_memory_equal(record, reader_rest(&colours) + 4 * (record[3] - 1), 3);
    }
    assert_translation(&file, 1, "0 0 1");
    memory_free(file.bytes);
    islet_world_destroy(world);
}

/* Returns how many models it took. The world must be its own tight box. */
static int check_round_trip(islet_world *world) {
    written file = save(world);
    islet_world *twin = read_back(world->engine, &file);
    assert_int_equal(islet_world_hash(twin), islet_world_hash(world));
    assert_string_equal(file.remarks.text, "");
    int models = 0;
    while (!find_chunk(&file, "XYZI", models).overrun)
        models++;
    memory_free(file.bytes);
    islet_world_destroy(twin);
    islet_world_destroy(world);
    return models;
}

static void a_second_model_starts_past_256_on_each_axis(void **state) {
    for (int i = 0; i < 9; i++) {
        cell size = CELL(9, 6, 7);
        int side = size.axis[i % 3] = 255 + i / 3;
        islet_world *world = new_world(*state, size);
        FOR_EACH_CELL (at, world_region(world))
            set_colour(world, at, hash_at(i, at.y, at.x, at.z) % 200 * 0x10305, 0);
        assert_int_equal(check_round_trip(world), side > 256 ? 2 : 1);
    }
}

static void empty_models_are_left_out(void **state) {
    islet_world *world = new_world(*state, CELL(513, 258, 300));
    apply(world, "add box 0 0 0 3 2 1 snow\nadd box 510 250 290 513 258 300 moss");
    assert_int_equal(check_round_trip(world), 5);
}

static void a_wide_world_is_centred_and_gets_a_note(void **state) {
    for (int side = 2000; side <= 2001; side++) {
        islet_world *world = new_world(*state, CELL(1, 1, side));
        fill_region(world, world_region(world), MATERIAL_SNOW);
        written file = save(world);
        assert_translation(&file, 1, side == 2000 ? "0 872 0" : "0 873 0");
        assert_translation(&file, 8, "0 -896 0");
        assert_int_equal(strstr(file.remarks.text, "keeps only") != NULL, side > 2000);
        memory_free(file.bytes);
        islet_world_destroy(world);
    }
}

/* Each colour has two entries, and one more is in the palette but unused. */
static void up_to_255_colours_in_use_are_exact(void **state) {
    islet_world *world = new_world(*state, CELL(255, 2, 1));
    set_colour(world, CELL(0, 0, 0), 0xabcdef, 0);
    FOR_EACH_CELL (at, world_region(world))
        set_colour(world, at, at.x / 49 << 16 | at.x / 7 % 7 << 8 | at.x % 7, at.y);
    check_round_trip(world);
}

/* The lowest layer is 4096 colours spread through the cube, and the rest is one more. A grid of
 * 6x6x7 would leave a mean squared error of about 400. */
static void more_are_quantised_by_their_use(void **state) {
    islet_world *world = new_world(*state, CELL(64, 9, 64));
    FOR_EACH_CELL (at, world_region(world))
        set_colour(world, at, at.y ? 0x4a7b2c : hash_at(1, 0, at.x, at.z) & 0xffffff, 0);
    written file = save(world);
    islet_world *twin = read_back(*state, &file);
    double error = 0;
    for (int i = 0; i < 3 * 4096; i++) {
        int x = i % 64, z = i / 64 % 64, shift = i / 4096 * 8;
        int step = (int)(islet_world_colour(world, x, 0, z) >> shift & 255) -
                   (int)(islet_world_colour(twin, x, 0, z) >> shift & 255);
        error += step * step / 4096.0;
    }
    assert_between(error, 1, 380);
    assert_int_equal(islet_world_colour(twin, 5, 5, 5), 0xff4a7b2c);
    assert_non_null(strstr(file.remarks.text, "colours were quantised"));
    memory_free(file.bytes);
    islet_world_destroy(twin);
    islet_world_destroy(world);
}

/* Lava's radiance is 2.474, which is 2 * 0.309 * 4. */
static void a_finish_is_a_matl_chunk_of_its_colour_index(void **state) {
    static const char expected[] = "\2\0\0\0\3\0\0\0"
                                   "\5\0\0\0_type\5\0\0\0_emit"
                                   "\5\0\0\0_emit\7\0\0\0"
                                   "0.309";
    islet_world *world = new_world(*state, CELL(2, 1, 1));
    apply(world, "add box 0 0 0 1 1 1 lava\nadd box 1 0 0 2 1 1 #f2500f");
    written file = save(world);
    reader matl = find_chunk(&file, "MATL", 0), voxels = find_chunk(&file, "XYZI", 0);
    assert_memory_equal(reader_rest(&matl), expected, sizeof expected - 1);
    assert_memory_equal(reader_rest(&voxels), "\2\0\0\0\0\0\0\2\1\0\0\1", 12);
    assert_true(find_chunk(&file, "MATL", 1).overrun);
    memory_free(file.bytes);
    islet_world_destroy(world);
}

#ifndef _WIN32
static void a_pipe_gets_the_same_bytes(void **state) {
    islet_world *world = new_lopsided(*state);
    written file = save(world);
    int ends[2];
    char path[32], piped[4096];
    islet_error error;
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", ends[1]);
    islet_export_desc usual = islet_export_defaults();
    assert_ok(vox_export(world, &usual, path, NULL, &error), error);
    close(ends[1]);
    assert_int_equal(read(ends[0], piped, sizeof piped), file.size);
    assert_memory_equal(piped, file.bytes, file.size);
    close(ends[0]);
    memory_free(file.bytes);
    islet_world_destroy(world);
}
#endif

static void too_few_or_too_many_voxels_are_refused(void **state) {
    islet_world *world = new_world(*state, CELL(1024, 512, 1024));
    islet_error error;
    assert_false(islet_world_export(world, PATH, NULL, &error));
    assert_string_equal(error.message, "written.vox: the world is empty");
    assert_int_equal(error.status, ISLET_ERROR_FILE);
    for (int i = 0; i < world_chunk_count(world); i++)
        chunk_fill(&world->chunks[i], MATERIAL_STONE);
    assert_false(islet_world_export(world, PATH, NULL, &error));
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(east_is_x_north_is_y_and_up_is_z),
        cmocka_unit_test(a_second_model_starts_past_256_on_each_axis),
        cmocka_unit_test(empty_models_are_left_out),
        cmocka_unit_test(a_wide_world_is_centred_and_gets_a_note),
        cmocka_unit_test(up_to_255_colours_in_use_are_exact),
        cmocka_unit_test(more_are_quantised_by_their_use),
        cmocka_unit_test(a_finish_is_a_matl_chunk_of_its_colour_index),
#ifndef _WIN32
        cmocka_unit_test(a_pipe_gets_the_same_bytes),
#endif
        cmocka_unit_test(too_few_or_too_many_voxels_are_refused),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
