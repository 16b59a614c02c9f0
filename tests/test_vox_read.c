/* Reading .vox files that are built here byte by byte, and some that other programs made. */
#include "support/support.h"

#include "base/os/file.h"
#include "io/vox.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static islet_engine *engine;
static note remarks;

/* ---- Files made by hand ---- */

static uint8_t bytes[1 << 20];
static size_t size, chunk_start;

static void set_int(size_t at, size_t value) {
    for (int i = 0; i < 4; i++)
        bytes[at + i] = (uint8_t)(value >> 8 * i);
}

/* Keeps the sizes of MAIN and of the last chunk up to date. */
static void put(const void *data, size_t length) {
    memcpy(bytes + size, data, length);
    size += length;
    set_int(16, size - 20);
    set_int(chunk_start + 4, size - chunk_start - 12);
}

static void put_int(int value) {
    set_int(sizeof bytes - 4, (uint32_t)value);
    put(bytes + sizeof bytes - 4, 4);
}

static void start_file(void) {
    static const uint8_t header[20] = "VOX \xc8\0\0\0MAIN";
    memcpy(bytes, header, size = sizeof header);
}

static void start_chunk(const char *id) {
    chunk_start = size;
    put(id, 4);
    put_int(0);
    put_int(0);
}

/* From "key=value,key=value". */
static void put_dictionary(const char *text) {
    int entries = 0;
    for (const char *c = text; *c; c++)
        entries += *c == '=';
    put_int(entries);
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "=,");
        put_int((int)length);
        put(text, length);
    }
}

static void put_model(cell sides, const uint8_t *records, int count) {
    start_chunk("SIZE");
    for (int i = 0; i < 3; i++)
        put_int(sides.axis[i]);
    start_chunk("XYZI");
    put_int(count);
    put(records, 4 * count);
}

static void put_dot(uint8_t colour) {
    put_model(CELL(1, 1, 1), (uint8_t[]){0, 0, 0, colour}, 1);
}

static void start_node(const char *kind, int id, const char *attributes) {
    start_chunk(kind);
    put_int(id);
    put_dictionary(attributes);
}

static void start_transform(int id, const char *attributes, int child, int layer, int frames) {
    start_node("nTRN", id, attributes);
    put_int(child);
    put_int(-1);
    put_int(layer);
    put_int(frames);
}

static void put_transform(int id, int child, const char *frame) {
    start_transform(id, "", child, -1, 1);
    put_dictionary(frame);
}

static void put_pair(int id, int first, int second) {
    start_node("nGRP", id, "");
    put_int(2);
    put_int(first);
    put_int(second);
}

static void put_shape(int id, int model) {
    start_node("nSHP", id, "");
    put_int(1);
    put_int(model);
    put_dictionary("");
}

static void start_with_a_dot(void) {
    start_file();
    put_dot(1);
}

static islet_world *parsed(void) {
    islet_error error;
    remarks = (note){0};
    islet_world *world = vox_parse(engine, bytes, size, &remarks, &error);
    assert_ok(world, error);
    return world;
}

static void assert_refused(const char *cause) {
    islet_error error;
    assert_null(vox_parse(engine, bytes, size, NULL, &error));
    assert_ok(strstr(error.message, cause), error);
}

/* The default palette starts with white, and its blue falls a level with each index. */
static uint32_t colour_of(int index) {
    return 0xffffffffu - 0x33u * (index - 1);
}

static void assert_only_a_dot(int index, const char *remark) {
    islet_world *world = parsed();
    assert_int_equal(region_volume(world_region(world)), 1);
    assert_int_equal(islet_world_colour(world, 0, 0, 0), colour_of(index));
    assert_true(*remark ? strstr(remarks.text, remark) != NULL : !remarks.text[0]);
    islet_world_destroy(world);
}

/* ---- Tests ---- */

/* Returns the rotation's byte. Each `number` below 48 gives another. */
static int turn(int number, vec3s *point, vec3s shift) {
    int first = number % 3, second = (first + 1 + number / 3 % 2) % 3, signs = number / 6;
    const int columns[3] = {first, second, 3 - first - second};
    vec3s from = *point;
    for (int i = 0; i < 3; i++)
        point->raw[i] = (signs >> i & 1 ? -1.f : 1.f) * from.raw[columns[i]] + shift.raw[i];
    return first | second << 2 | signs << 4;
}

/* A dot at the file's origin shows where the rest went. */
static void check_orientations(int outer, int inner) {
    static const uint8_t records[3][4] = {{0, 0, 0, 2}, {4, 1, 0, 3}, {1, 3, 2, 4}};
    cell cells[4] = {[3] = CELL(0, 0, -1)};
    region box = region_of_cell(cells[3]);
    char frames[2][40];
    for (int i = 0; i < 3; i++) {
        vec3s at = cell_to_vec3(CELL(records[i][0] - 2, records[i][1] - 2, records[i][2] - 1));
        at = glms_vec3_adds(at, 0.5f);
        snprintf(frames[0], 40, "_r=%d,_t=1 -2 3", turn(inner, &at, (vec3s){{1, -2, 3}}));
        snprintf(frames[1], 40, "_t=-12 7 9,_r=%d", turn(outer, &at, (vec3s){{-12, 7, 9}}));
        cells[i] = CELL(floor_to_int(at.x), floor_to_int(at.z), floor_to_int(-at.y));
        box = region_union(box, region_of_cell(cells[i]));
    }
    start_with_a_dot();
    put_model(CELL(5, 4, 3), (const uint8_t *)records, 3);
    put_pair(0, 70, 2);
    put_shape(70, 0);
    put_transform(2, 3, frames[1]);
    put_transform(3, 4, frames[0]);
    put_shape(4, 1);
    islet_world *world = parsed();
    assert_int_equal(region_volume(world_region(world)), region_volume(box));
    for (int i = 0; i < 4; i++) {
        cell at = cell_sub(cells[i], box.min);
        assert_int_equal(islet_world_colour(world, at.x, at.y, at.z), colour_of(i < 3 ? i + 2 : 1));
    }
    islet_world_destroy(world);
}

static void all_48_orientations_compose_by_the_formula(void **state) {
    for (int i = 0; i < 48 * 48; i++)
        check_orientations(i / 48, i % 48);
}

static void the_default_palette_is_a_cube_and_four_ramps(void **state) {
    static const uint32_t known[][2] = {{1, 0xffffff},   {7, 0xffccff},   {37, 0xccffff},
                                        {215, 0x000033}, {216, 0xee0000}, {228, 0x00bb00},
                                        {245, 0x000011}, {250, 0x888888}, {255, 0x111111}};
    for (int i = 0; i < COUNT_OF(known); i++) {
        start_file();
        put_dot((uint8_t)known[i][0]);
        islet_world *world = parsed();
        assert_int_equal(islet_world_colour(world, 0, 0, 0), 0xff000000u | known[i][1]);
        islet_world_destroy(world);
    }
}

static void the_colour_of_sand_is_firm(void **state) {
    uint32_t sand = material_colour(MATERIAL_SAND);
    start_with_a_dot();
    start_chunk("RGBA");
    put((uint8_t[1024]){(uint8_t)(sand >> 16), (uint8_t)(sand >> 8), (uint8_t)sand}, 1024);
    islet_world *world = parsed();
    assert_int_equal(islet_world_colour(world, 0, 0, 0), sand);
    assert_int_equal(world->palette.flags[world_get(world, CELL(0, 0, 0))] + world->sea_level, 0);
    islet_world_destroy(world);
}

static void hidden_nodes_and_layers_are_left_out(void **state) {
    start_with_a_dot();
    put_pair(0, 1, 2);
    put_pair(1, 3, 4);
    start_transform(2, "_name=shown,_hidden=0", 9, 6, 0);
    start_transform(3, "_hidden=1", 5, 6, 0);
    start_transform(4, "", 5, 7, 0);
    put_transform(5, 9, "_t=5 0 0");
    put_shape(9, 0);
    start_node("LAYR", 6, "_hidden=0");
    start_node("LAYR", 7, "_hidden=1");
    assert_only_a_dot(1, "2 hidden objects were left out");
}

static void the_root_is_on_no_layer(void **state) {
    start_with_a_dot();
    start_transform(0, "", 1, 7, 0);
    put_shape(1, 0);
    start_node("LAYR", 7, "_hidden=1");
    assert_only_a_dot(1, "");
}

static void an_animation_gives_its_first_frame(void **state) {
    start_with_a_dot();
    put_dot(2);
    assert_only_a_dot(1, "first of its 2 frames");
    put_pair(0, 2, 1);
    put_shape(2, 0);
    start_transform(1, "", 3, 0, 2);
    put_dictionary("_f=9,_t=5 0 0");
    put_dictionary("_f=2");
    start_node("nSHP", 3, "");
    put_int(3);
    for (int i = 0; i < 3; i++) {
        put_int(i % 2);
        put_dictionary(i % 2 ? "_f=0" : "_f=4");
    }
    assert_only_a_dot(2, "first of its 10 frames");
}

static void objects_on_several_layers_get_a_note(void **state) {
    for (int layer = 3; layer < 5; layer++) {
        start_with_a_dot();
        put_pair(0, 1, 2);
        start_transform(1, "", 9, 3, 0);
        start_transform(2, "", 9, layer, 0);
        put_shape(9, 0);
        assert_only_a_dot(1, layer == 3 ? "" : "its 2 layers were flattened");
    }
}

static islet_world *parsed_at(int frame, islet_error *error) {
    islet_load_desc desc = islet_load_defaults();
    desc.keyframe = frame;
    desc.has_keyframe = true;
    return islet_world_load_bytes(engine, bytes, size, NULL, &desc, error);
}

/* The dot has moved `x` from the file's origin. */
static void assert_dot_at_frame(int frame, int index, int x) {
    islet_error error;
    islet_world *world = parsed_at(frame, &error);
    assert_ok(world, error);
    assert_int_equal(islet_world_colour(world, 0, 0, 0), colour_of(index));
    assert_true(world->origin.is_known && world->origin.at.x == -x);
    islet_world_destroy(world);
}

static void assert_no_frame(int frame, const char *cause) {
    islet_error error;
    assert_null(parsed_at(frame, &error));
    assert_ok(strstr(error.message, cause), error);
}

/* Model 1 at frame 4, after model 0 at frame 0. */
static void put_changing_shape(int id, const char *attributes) {
    start_node("nSHP", id, attributes);
    put_int(2);
    put_int(1);
    put_dictionary("_f=4");
    put_int(0);
    put_dictionary("_f=0");
}

static void a_keyframe_picks_the_model_and_the_place(void **state) {
    start_with_a_dot();
    assert_no_frame(1, "not an animation");
    put_dot(2);
    assert_dot_at_frame(1, 2, 0);
    assert_no_frame(2, "`keyframe` must be from 0 to 1");
    assert_no_frame(-1, "`keyframe` must be from 0 to 1");
    start_transform(0, "", 1, -1, 2);
    put_dictionary("_f=10,_t=-17 0 0");
    put_dictionary("_f=2,_t=7 0 0");
    put_changing_shape(1, "");
    for (int frame = 0; frame <= 10; frame++)
        assert_dot_at_frame(frame, frame < 4 ? 1 : 2, 7 - 3 * max_int(frame - 2, 0));
    assert_no_frame(11, "from 0 to 10");
    put_changing_shape(1, "_loop=1");
    assert_dot_at_frame(5, 1, -2);
    assert_dot_at_frame(9, 2, -14);
}

static void an_empty_first_frame_is_passed_over(void **state) {
    start_file();
    put_model(CELL(1, 1, 1), bytes, 0);
    put_dot(3);
    assert_only_a_dot(3, "is empty, so frame 1 was read");
    put_changing_shape(0, "");
    assert_only_a_dot(3, "is empty, so frame 4 was read");
    assert_no_frame(3, "no voxels to show at `keyframe` 3");
}

static void the_slips_of_other_programs_are_forgiven(void **state) {
    start_file();
    put_model(CELL(2, 2, 2), (uint8_t[]){1, 1, 1, 3, 0, 2, 0, 1, 0, 0, 0, 0}, 3);
    assert_only_a_dot(3, "left out (2)");
    put_dot(2);
    put_shape(0, 0);
    put_shape(0, 1);
    assert_only_a_dot(2, "share an id");
    set_int(16, 0);
    assert_only_a_dot(2, "share an id");
    set_int(16, size - 20);
    size += 5;
    assert_only_a_dot(2, "share an id");
}

static void a_broken_graph_is_refused_with_its_place(void **state) {
    start_with_a_dot();
    put_transform(1, 2, "");
    assert_refused("lacks its root");
    put_transform(0, 1, "");
    assert_refused("node 1 at byte 64: its child 2 is not in the file");
    put_transform(2, 1, "");
    assert_refused("a cycle, back to node 1");
    put_shape(2, 1);
    assert_refused("its model 1 is not in the file");
    start_node("nSHP", 2, "_hidden=1");
    assert_refused("ends too soon");
    put_int(0);
    assert_refused("empty or hidden");
    put_transform(3, 1, "_r=5");
    assert_refused("the rotation '5'");
}

static void start_doubling(int levels) {
    start_file();
    for (int i = 0; i < levels; i++)
        put_pair(i, i + 1, i + 1);
}

static void a_graph_that_multiplies_is_counted_and_not_flattened(void **state) {
    static const uint8_t many[4 * 1000] = {0, 0, 0, 1};
    start_doubling(100);
    put_shape(100, 0);
    put_dot(1);
    assert_refused("limit of 1048576 instances");
    start_doubling(20);
    put_shape(20, 0);
    put_model(CELL(1, 1, 1), many, 1000);
    assert_refused("voxels in its instances");
    start_doubling(20);
    put_dot(1);
    for (int i = 20; i < 100; i++)
        put_transform(i, i + 1, "");
    put_shape(100, 0);
    assert_refused("instances of nodes");
    start_doubling(100);
    put_pair(0, 1, 101);
    put_shape(100, 0);
    put_shape(101, 1);
    put_dot(0);
    put_dot(1);
    assert_only_a_dot(1, "left out");
}

static void depth_and_distance_have_limits(void **state) {
    start_with_a_dot();
    for (int i = 0; i < 4096; i++)
        put_transform(i, i + 1, "_t=2147483647 -2147483647 0");
    put_shape(4096, 0);
    assert_only_a_dot(1, "");
    put_pair(0, 1, 4096);
    assert_refused("the scene spans 8793945534466x1x8793945534466");
    put_pair(4095, 4096, 5000);
    put_transform(5000, 4096, "");
    assert_refused("limit of 4096 levels");
    put_transform(1, 2, "_t=0 99999999999 0");
    assert_refused("the translation '0 99999999999 0'");
}

static void a_claim_of_gigabytes_is_refused(void **state) {
    static const size_t places[] = {12, 16, 24, 28, 32, 48, 56, 80, 84};
    for (int i = 0; i < COUNT_OF(places); i++) {
        start_with_a_dot();
        put_pair(0, 1, 1);
        put_shape(1, 0);
        set_int(places[i], 0xfffffff0);
        assert_refused("at byte");
    }
}

/* Each is a block of its own, so that a sanitizer sees a read past its end. */
static void every_truncation_is_refused(void **state) {
    check_orientations(7, 20);
    for (size_t length = 0; length < size; length++) {
        islet_error error;
        uint8_t *prefix = malloc(length + !length);
        memcpy(prefix, bytes, length);
        assert_null(vox_parse(engine, prefix, length, NULL, &error));
        assert_ok(length < 4 || strstr(error.message, "cut short"), error);
        free(prefix);
    }
}

/* ---- Materials ---- */

static void put_material(int index, const char *properties) {
    start_node("MATL", index, properties);
}

/* By the documented curve, a radiance of 1 is a glow of 0.314, and 8 is 0.648. */
static void a_material_counts_only_the_keys_of_its_type(void **state) {
    static const struct {
        const char *properties;
        voxel_finish finish;
    } cases[] = {
        {"_rough=0.1,_metal=1,_emit=1,_trans=1", {0}},
        {"_type=_diffuse,_weight=1", {0}},
        {"_type=_emit,_flux=2,_metal=0.8", {0}},
        {"_type=_emit,_emit=0.5", {.glow = 80}},
        {"_emit=1,_flux=1,_trans=1,_type=_emit", {.glow = 165}},
        {"_type=_emit,_weight=1,_flux=4", {.glow = 255}},
        {"_type=_glass,_trans=0.4,_alpha=0.9,_emit=1", {.glass = 102}},
        {"_type=_glass,_alpha=0.8,_ior=0.3", {.glass = 204}},
        {"_type=_glass,_weight=7,_ior=0.33", {.glass = 255, .kind = MATERIAL_WATER}},
        {"_type=_metal,_metal=0.2,_rough=0.1", {.metal = 51}},
        {"_type=_metal,_metal=1,_rough=0.4", {.metal = 153}},
        {"_type=_metal,_weight=1,_rough=1", {.metal = 1}},
        {"_type=_blend,_metal=0.2,_trans=0.6,_emit=1", {.glass = 153, .metal = 51}},
        {"_type=_media,_d=0.05", {.glass = 128}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        start_file();
        put_material(3, cases[i].properties);
        put_dot(3);
        for (int other = 0; other <= 256; other += 2)
            put_material(other, "_type=_metal,_metal=1");
        islet_world *world = parsed();
        assert_memory_equal(&world->palette.finishes[world_get(world, CELL(0, 0, 0))],
                            &cases[i].finish, sizeof(voxel_finish));
        assert_true(world->is_model && !*remarks.text);
        islet_world_destroy(world);
    }
}

static void a_bad_material_leaves_its_voxels_matt(void **state) {
    start_with_a_dot();
    put_material(1, "_type=_emit,_emit=bright");
    put_material(1, "_type=_velvet");
    start_chunk("MATL");
    put_int(1);
    put_int(INT32_MAX);
    assert_only_a_dot(1, "were left matt (3)");
}

/* ---- Other people's files ---- */

static size_t read_sample(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/vox/%s", getenv("ISLET_SAMPLES"), name);
    uint8_t *content;
    islet_error error;
    assert_ok(file_read(&engine->memory, path, sizeof bytes - 1, &content, &size, &error), error);
    memcpy(bytes, content, size);
    bytes[size] = 0;
    memory_free(content);
    return size;
}

/* Counts, sides, the centroid and the mean colour, in the order of the table. */
static void measure(const islet_world *world, double facts[11]) {
    facts[0] = (double)world_count_solid(world);
    facts[1] = (double)world_count_exposed_faces(world);
    for (int i = 0; i < 3; i++)
        facts[2 + i] = world->size.axis[i];
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        region box =
            chunk_is_air(world_chunk(world, position)) ? (region){0} : chunk_region(position);
        FOR_EACH_CELL (at, box) {
            uint32_t colour = islet_world_colour(world, at.x, at.y, at.z);
            for (int i = 0; colour && i < 3; i++) {
                facts[5 + i] += (at.axis[i] + 0.5) / facts[0];
                facts[8 + i] += (colour >> (16 - 8 * i) & 255) / facts[0];
            }
        }
    }
}

static void check_sample(char *row) {
    char *rest;
    read_sample(strtok_r(row, "\t", &rest));
    islet_world *world = parsed();
    double facts[11] = {0};
    measure(world, facts);
    for (int i = 0; i < 11 && *rest != '-'; i++)
        assert_between(facts[i] - strtod(strtok_r(NULL, "\tx,", &rest), NULL), -0.006, 0.006);
    islet_world_destroy(world);
}

static void real_files_agree_with_another_reader(void **state) {
    if (!getenv("ISLET_SAMPLES"))
        skip();
    char *table = memory_copy(&engine->memory, bytes, read_sample("expected.tsv") + 1), *rest, *row;
    int rows = 0;
    for (strtok_r(table, "\n", &rest); (row = strtok_r(NULL, "\n", &rest)); rows++)
        check_sample(row);
    memory_free(table);
    assert_true(rows >= 7);
    read_sample("teardown.vox");
    assert_refused("no standard voxels");
    read_sample("slab6_vox_test.vox");
    assert_refused("SLAB6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_48_orientations_compose_by_the_formula),
        cmocka_unit_test(the_default_palette_is_a_cube_and_four_ramps),
        cmocka_unit_test(the_colour_of_sand_is_firm),
        cmocka_unit_test(hidden_nodes_and_layers_are_left_out),
        cmocka_unit_test(an_animation_gives_its_first_frame),
        cmocka_unit_test(objects_on_several_layers_get_a_note),
        cmocka_unit_test(a_keyframe_picks_the_model_and_the_place),
        cmocka_unit_test(an_empty_first_frame_is_passed_over),
        cmocka_unit_test(the_slips_of_other_programs_are_forgiven),
        cmocka_unit_test(a_broken_graph_is_refused_with_its_place),
        cmocka_unit_test(a_graph_that_multiplies_is_counted_and_not_flattened),
        cmocka_unit_test(depth_and_distance_have_limits),
        cmocka_unit_test(a_claim_of_gigabytes_is_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_material_counts_only_the_keys_of_its_type),
        cmocka_unit_test(a_bad_material_leaves_its_voxels_matt),
        cmocka_unit_test(real_files_agree_with_another_reader),
        cmocka_unit_test(the_root_is_on_no_layer),
    };
    engine = new_engine(1);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    end_engine(engine);
    return failed;
}
