/* .islet files: round trips, the released fixtures, damage, and failures to write. */
#include "support/maps.h"

#include "base/os/file.h"
#include "io/save.h"
#include "world/world.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#define PATH "test_save.islet"
#define FIXTURE FIXTURES "/version-1.islet"
#define SMOOTH_FIXTURE FIXTURES "/version-1-smooth.islet"

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

static int start(void **state) {
    *state = new_engine(1);
    return 0;
}

static int finish(void **state) {
    unlink(PATH);
    end_engine(*state);
    return 0;
}

static blob contents_of(islet_engine *engine, const char *path) {
    blob file;
    islet_error error;
    assert_ok(file_read(&engine->memory, path, SIZE_MAX, &file.bytes, &file.size, &error), error);
    return file;
}

static blob saved(const islet_world *world) {
    islet_error error;
    assert_ok(islet_world_export(world, PATH, NULL, &error), error);
    return contents_of(world->engine, PATH);
}

static islet_world *parsed(islet_engine *engine, blob file) {
    islet_error error;
    islet_world *world = save_parse(engine, file.bytes, file.size, &error);
    assert_ok(world, error);
    return world;
}

static void assert_path_holds(islet_engine *engine, blob expected) {
    blob found = contents_of(engine, PATH);
    assert_int_equal(found.size, expected.size);
    assert_memory_equal(found.bytes, expected.bytes, found.size);
    memory_free(found.bytes);
}

static void assert_says(const islet_error *error, const char *words) {
    if (!strstr(error->message, words))
        give_up(words, error->message);
}

static void assert_refused(islet_engine *engine, blob file, const char *words) {
    islet_error error;
    assert_null(save_parse(engine, file.bytes, file.size, &error));
    assert_says(&error, words);
}

/* ---- Round trips ---- */

static void assert_same_surface(const crossing_list *a, const crossing_list *b) {
    assert_int_equal(a != NULL, b != NULL);
    if (a && b) {
        assert_int_equal(a->count, b->count);
        assert_memory_equal(a->items, b->items, a->count * sizeof(crossing));
    }
}

static void assert_same_world(const islet_world *a, const islet_world *b) {
    assert_memory_equal(&a->size, &b->size, sizeof a->size);
    assert_true(a->sea_level == b->sea_level && a->seed == b->seed);
    assert_string_equal(a->code, b->code);
    assert_int_equal(a->palette.count, b->palette.count);
    assert_memory_equal(a->palette.colours, b->palette.colours, 4 * a->palette.count);
    assert_memory_equal(a->palette.flags, b->palette.flags, a->palette.count);
    assert_memory_equal(a->palette.finishes, b->palette.finishes,
                        sizeof(voxel_finish) * a->palette.count);
    assert_int_equal(a->is_model, b->is_model);
    int differences = 0;
    FOR_EACH_CELL (at, world_region(a))
        differences += world_get(a, at) != world_get(b, at);
    assert_int_equal(differences, 0);
    assert_int_equal(world_count_exposed_faces(a), world_count_exposed_faces(b));
    assert_int_equal(a->is_smooth, b->is_smooth);
    for (int i = 0; i < world_chunk_count(a); i++)
        assert_same_surface(a->chunks[i].surface, b->chunks[i].surface);
}

/* Takes the world. */
static void assert_round_trip(islet_world *world) {
    blob file = saved(world);
    assert_true(save_is_ours(file.bytes, file.size));
    islet_world *copy = parsed(world->engine, file);
    assert_same_world(world, copy);
    memory_free(file.bytes);
    islet_world_destroy(copy);
    islet_world_destroy(world);
}

static void worlds_of_any_shape_come_back(void **state) {
    islet_engine *engine = new_engine(3);
    uint64_t chance = 1;
    for (uint64_t seed = 0; seed < 12; seed++) {
        cell size;
        for (int i = 0; i < 3; i++)
            size.axis[i] = seed < 2 ? 1 + 63 * (int)seed : random_int(&chance, 1, 70);
        islet_world *world = new_rubble(engine, seed, size, seed % 2 ? 400 : 30);
        world->seed = hash_mix(seed);
        world->sea_level = random_int(&chance, 0, size.y);
        assert_round_trip(world);
    }
    assert_round_trip(new_island(engine, 7, 100, 0));
    assert_round_trip(new_world(engine, CELL(ISLET_MAX_SIZE, 1, 40)));
    end_engine(engine);
}

static void a_full_palette_and_pure_noise_come_back(void **state) {
    islet_world *world = new_world(*state, CELL(64, 32, 32));
    voxel entry = 0;
    for (uint32_t i = 0; world->palette.count < PALETTE_LIMIT; i++)
        assert_true(palette_find(
            &world->palette, &world->engine->memory,
            (substance){i / 4, (uint8_t)(i & VOXEL_ALL_FLAGS), (voxel_finish){0}}, &entry, NULL));
    uint64_t chance = 2;
    FOR_EACH_CELL (at, world_region(world))
        world_set(world, at, at.x < 32 ? (voxel)random_int(&chance, 256, entry) : entry);
    memset(world->code, '9', CODE_BYTES - 1);
    assert_round_trip(world);
}

static islet_world *new_hills(islet_engine *engine) {
    enum { SIDE = 70 };
    static uint8_t bytes[SIDE][SIDE][2];
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            bytes[z][x][1] = (uint8_t)(120 + 60 * sin(x / 9.0) + 50 * cos(z / 7.0));
    opened_map map = open_map_bytes(engine, bytes, sizeof bytes, "hills.r16", map_desc(60));
    assert_ok(map.world, map.error);
    return map.world;
}

/* One saver serves throughout. It saves twice as blocks, and then after the first smooth use. */
static void a_saved_heightmap_smooths_as_an_unsaved_one(void **state) {
    static const char *const edits[] = {"blast 30 30 30 9", "carve box 0 0 0 40 60 40",
                                        "add sphere 50 40 50 9 wood"};
    islet_world *world = new_hills(*state);
    islet_saver *cache = islet_saver_create(world, NULL);
    for (int round = 0; round < COUNT_OF(edits); round++) {
        islet_world *unsaved = new_hills(*state);
        for (int i = 0; i <= round; i++) {
            assert_true(i < 2 || islet_world_smooth(unsaved, NULL));
            apply(unsaved, edits[i]);
        }
        assert_true(round < 2 || islet_world_smooth(world, NULL));
        apply(world, edits[round]);
        assert_true(islet_saver_write(cache, PATH, NULL));
        islet_world *copy = islet_world_load(*state, PATH, NULL, NULL);
        assert_true(islet_world_smooth(copy, NULL) && islet_world_smooth(unsaved, NULL));
        assert_true(unsaved->chunks[2].surface || unsaved->chunks[11].surface);
        assert_same_world(unsaved, copy);
        islet_world_destroy(unsaved);
        islet_world_destroy(copy);
    }
    islet_saver_destroy(cache);
    islet_world_destroy(world);
}

static void a_step_stops_early_among_crossings(void **state) {
    islet_world *world = new_hills(*state);
    islet_saver *cache = islet_saver_create(world, NULL);
    assert_true(world_chunk_count(world) < 24 && islet_saver_step(cache, 24));
    assert_false(saver_is_current(cache));
    islet_saver_destroy(cache);
    islet_world_destroy(world);
}

static void the_bytes_depend_on_neither_threads_nor_storage(void **state) {
    islet_world *plain = new_island(*state, 3, 96, 70);
    blob expected = saved(plain);
    islet_engine *engine = new_engine(4);
    islet_world *world = new_island(engine, 3, 96, 70);
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        cell corner = chunk_region(position).min;
        voxel was = world_get(world, corner);
        assert_true(world_set(world, corner, 300) && world_set(world, corner, was));
    }
    assert_true(islet_world_export(world, PATH, NULL, NULL));
    assert_path_holds(engine, expected);
    memory_free(expected.bytes);
    islet_world_destroy(world);
    islet_world_destroy(plain);
    end_engine(engine);
}

static void a_saver_follows_edits_and_redoes_only_those(void **state) {
    islet_world *world = new_island(*state, 5, 96, 0);
    islet_saver *cache = islet_saver_create(world, NULL);
    uint64_t chance = 3;
    for (int round = 0; round < 12; round++) {
        fill_region(world, random_region(&chance, world->size, 30), (voxel)(round % 3));
        assert_true(islet_saver_step(cache, random_int(&chance, 1, 4)));
        if (round % 3 < 2)
            continue;
        blob expected = saved(world);
        assert_true(islet_saver_write(cache, PATH, NULL) && saver_is_current(cache));
        assert_path_holds(*state, expected);
        memory_free(expected.bytes);
    }
    fill_region(world, region_of_cell(CELL(48, 16, 48)), MATERIAL_SNOW);
    assert_false(saver_is_current(cache));
    assert_true(islet_saver_step(cache, 1) && saver_is_current(cache));
    islet_saver_destroy(cache);
    islet_world_destroy(world);
}

static void the_version_1_file_still_opens(void **state) {
    blob file = contents_of(*state, FIXTURE);
    islet_world *world = parsed(*state, file);
    assert_true(world->size.x == 70 && world->size.y == 37 && world->size.z == 33);
    assert_true(world->sea_level == 9 && world->seed == 0xfedcba9876543210u);
    assert_string_equal(world->code, "42-s70-h37");
    assert_int_equal(world_count_solid(world), 47207);
    assert_int_equal(islet_world_hash(world), 0x3398747ebaf7f8cau);
    for (int i = 0; i < 300; i++) {
        voxel entry = world_get(world, CELL(40 + i % 20, 20, i / 20));
        assert_int_equal(world->palette.colours[entry], 0xff102030 + i * 0x301);
        assert_int_equal(world->palette.flags[entry], i % 4);
    }
    islet_world_destroy(world);
    memory_free(file.bytes);
}

static void the_version_2_file_still_opens(void **state) {
    static const substance expected[] = {{0xfff0d9a0, VOXEL_LOOSE, {.kind = MATERIAL_SAND}},
                                         {0xfff0d9a0, 0, {0}},
                                         {0xff58b8dc, 0, {.glass = 191, .kind = MATERIAL_WATER}},
                                         {0xfff2500f, 0, {.glow = 115, .kind = MATERIAL_LAVA}},
                                         {0xff102030, 0, {51, 102, 153, MATERIAL_NONE}},
                                         {0xffa9a097, 0, {.metal = 255, .kind = MATERIAL_STONE}}};
    blob file = contents_of(*state, FIXTURES "/version-2.islet");
    islet_world *world = parsed(*state, file);
    assert_true(world->is_model && world_count_solid(world) == COUNT_OF(expected));
    for (int x = 0; x < COUNT_OF(expected); x++) {
        substance found = palette_substance(&world->palette, world_get(world, CELL(x, 0, 0)));
        assert_true(found.colour == expected[x].colour && found.flags == expected[x].flags);
        assert_memory_equal(&found.finish, &expected[x].finish, sizeof found.finish);
    }
    memory_free(file.bytes);
    assert_round_trip(world);
}

/* The fixture's numbers were written by another program, from the format's description. */
static void a_view_is_kept(void **state) {
    blob file = contents_of(*state, FIXTURES "/version-2-view.islet");
    islet_world *world = parsed(*state, file);
    const islet_camera camera = {{1.5f, 20, -3}, {3, 0.25f, 0.5f}, 60};
    assert_true(world->view.is_kept && world->view.hour == 7.25f);
    assert_memory_equal(&world->view.camera, &camera, sizeof camera);
    islet_bytes *again = islet_world_save_bytes(world, NULL, NULL);
    enum { VIEW_AND_END = 20 + 32 + 20 };
    assert_memory_equal((char *)again->data + again->size - VIEW_AND_END,
                        file.bytes + file.size - VIEW_AND_END, VIEW_AND_END);
    islet_bytes_destroy(again);
    islet_world_destroy(world);
    memory_free(file.bytes);
}

/* ---- Surface data ---- */

static crossing random_crossing(uint64_t *chance, int edge) {
    crossing made = {(uint16_t)(edge / 3),
                     (uint8_t)(edge % 3 * 2 + random_int(chance, 0, 1)),
                     (uint8_t)random_int(chance, 1, 255),
                     (uint8_t)random_int(chance, 1, 255),
                     {0}};
    int axis = random_int(chance, 0, 2), sign = random_int(chance, 0, 1) ? 1 : -1;
    made.normal[axis] = (int8_t)(76 * sign);
    made.normal[(axis + 1) % 3] = 102;
    return made;
}

/* With a `longest_gap` of 1, every edge has a crossing. */
static void scatter_crossings(islet_world *world, int index, uint64_t seed, int longest_gap) {
    allocator *memory = &world->engine->memory;
    crossing_list *list = memory_alloc_zeroed(memory, 1, crossing_list_bytes(MAX_CROSSINGS));
    for (int edge = -1; (edge += random_int(&seed, 1, longest_gap)) < MAX_CROSSINGS;)
        list->items[list->count++] = random_crossing(&seed, edge);
    assert_true(chunk_set_surface(&world->chunks[index], memory, list));
    memory_free(list);
    world->is_smooth = true;
}

/* What the smooth fixture holds. */
static islet_world *new_smooth_sample(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(70, 20, 20));
    fill_region(world, (region){CELL(2, 0, 3), CELL(50, 9, 11)}, MATERIAL_SAND);
    scatter_crossings(world, 0, 1, 9000);
    scatter_crossings(world, 2, 2, 30000);
    return world;
}

static void surface_data_comes_back(void **state) {
    islet_engine *engine = new_engine(3);
    islet_world *world = new_rubble(engine, 4, CELL(70, 40, 33), 30);
    for (int i = 0; i < 10; i++)
        scatter_crossings(world, i, (uint64_t)i, 1 << 2 * i);
    assert_round_trip(world);
    world = new_world(engine, CELL(1, 1, 1));
    world->is_smooth = true;
    assert_round_trip(world);
    end_engine(engine);
}

static void assert_saver_agrees(islet_saver *cache, const islet_world *world) {
    blob expected = saved(world);
    assert_false(saver_is_current(cache));
    assert_true(islet_saver_write(cache, PATH, NULL) && saver_is_current(cache));
    assert_path_holds(world->engine, expected);
    memory_free(expected.bytes);
}

static void a_saver_follows_surface_data(void **state) {
    islet_world *world = new_island(*state, 5, 96, 0);
    islet_saver *cache = islet_saver_create(world, NULL);
    assert_saver_agrees(cache, world);
    scatter_crossings(world, 4, 1, 100);
    assert_saver_agrees(cache, world);
    scatter_crossings(world, 4, 2, 100);
    world_mark_dirty(world, region_of_cell(CELL(48, 16, 48)));
    assert_saver_agrees(cache, world);
    assert_true(chunk_set_surface(&world->chunks[4], &world->engine->memory, NULL));
    world_mark_dirty(world, region_of_cell(CELL(48, 16, 48)));
    assert_saver_agrees(cache, world);
    islet_saver_destroy(cache);
    islet_world_destroy(world);
}

static void the_smooth_version_1_file_still_opens(void **state) {
    islet_world *expected = new_smooth_sample(*state);
    blob file = contents_of(*state, SMOOTH_FIXTURE);
    islet_world *world = parsed(*state, file);
    assert_true(world->is_smooth && world->chunks[0].surface && !world->chunks[1].surface);
    assert_int_equal(islet_world_hash(world), islet_world_hash(expected));
    for (int i = 0; i < world_chunk_count(world); i++)
        assert_same_surface(world->chunks[i].surface, expected->chunks[i].surface);
    islet_world_destroy(world);
    islet_world_destroy(expected);
    memory_free(file.bytes);
}

/* ---- Damage ---- */

static void every_truncation_is_called_one(void **state) {
    blob file = contents_of(*state, SMOOTH_FIXTURE);
    for (size_t size = 0; size < file.size; size++) {
        char words[64];
        snprintf(words, sizeof words, "truncated: it ends at byte %zu,", size);
        assert_refused(*state, (blob){file.bytes, size}, size ? words : "empty");
        assert_int_equal(save_is_ours(file.bytes, size), size >= 8);
    }
    file.bytes[file.size] = 0; /* file_read() took a byte more */
    assert_refused(*state, (blob){file.bytes, file.size + 1}, "past its end");
    memory_free(file.bytes);
}

static void every_flipped_bit_is_called_damage(void **state) {
    blob file = contents_of(*state, SMOOTH_FIXTURE);
    for (size_t at = 0; at < file.size; at++)
        for (int bit = 0; bit <= 8; bit++) {
            uint8_t flip = (uint8_t)(bit < 8 ? 1 << bit : 0xff);
            file.bytes[at] ^= flip;
            assert_refused(*state, file, at < 8 ? "not a .islet file" : "fails its checksum");
            file.bytes[at] ^= flip;
        }
    memory_free(file.bytes);
}

/* ---- Files with good checksums, built here from the documented format ---- */

#define BYTES(text) ((blob){(uint8_t *)(text), sizeof(text) - 1})
#define FACTS(size_and_sea, code) BYTES(size_and_sea "\1\0\0\0\0\0\0\0" code)

/* 1023 more of the last column. */
#define SAME_TO_THE_END "\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7e"

/* What is left out is that of a good file: one chunk, of two layers of a colour that no material
 * has. */
typedef struct forgery {
    const char *refusal;
    blob facts, palette, runs, voxels, planes, surface;
    uint32_t newer_by;
    const char *extra_tag;
} forgery;

static void append(blob *file, blob more) {
    memcpy(file->bytes + file->size, more.bytes, more.size);
    file->size += more.size;
}

static void append_number(blob *file, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        file->bytes[file->size++] = (uint8_t)(value >> 8 * i);
}

static void append_section(blob *file, const char *tag, blob contents) {
    const uint8_t *header = file->bytes + file->size;
    append(file, (blob){(uint8_t *)tag, 4});
    append_number(file, contents.size, 8);
    append_number(file, crc32_z(0, contents.bytes, contents.size), 4);
    append_number(file, crc32_z(0, header, 16), 4);
    append(file, contents);
}

static blob or_else(blob given, blob usual) {
    return given.bytes ? given : usual;
}

static blob deflated_record(blob runs) {
    static uint8_t bytes[256];
    uLongf size = sizeof bytes - 4;
    assert_int_equal(compress(bytes + 4, &size, runs.bytes, (uLong)runs.size), Z_OK);
    append_number(&(blob){bytes, 0}, 2 | size << 8, 4);
    return (blob){bytes, 4 + size};
}

static blob forge(forgery how) {
    static uint8_t bytes[1024 + 4 * PALETTE_LIMIT];
    blob file = {bytes, 0};
    append(&file, BYTES("\x89ISLET\r\n"));
    append_number(&file, 1 + how.newer_by, 4);
    append_number(&file, crc32_z(0, bytes, 12), 4);
    append_section(&file, "WRLD", or_else(how.facts, FACTS("\x20\0\x20\0\x20\0\0\0", "1")));
    append_section(&file, "PALT", or_else(how.palette, BYTES("\x33\x22\x11\2")));
    blob runs = or_else(how.runs, BYTES("\2\1\0\0" SAME_TO_THE_END));
    append_section(&file, "VOXL", or_else(how.voxels, deflated_record(runs)));
    if (how.planes.bytes || how.surface.bytes)
        append_section(&file, "SURF", how.planes.bytes ? deflated_record(how.planes) : how.surface);
    if (how.extra_tag)
        append_section(&file, how.extra_tag, BYTES(""));
    append_section(&file, "DONE", BYTES(""));
    return file;
}

static void the_files_palette_need_not_be_ours(void **state) {
    islet_world *world = parsed(*state, forge((forgery){0}));
    assert_int_equal(world_count_solid(world), 2 * 32 * 32);
    assert_int_equal(islet_world_colour(world, 31, 1, 31), 0xff112233);
    assert_int_equal(world->palette.flags[world_get(world, CELL(0, 0, 0))], VOXEL_SCORCHED);
    assert_int_equal(world->palette.colours[MATERIAL_SAND], material_colour(MATERIAL_SAND));
    islet_world_destroy(world);
}

/* Sand, loose stone, scorched stone, and a scorched colour that happens to be stone's. */
static void version_1_knew_materials_by_their_colours(void **state) {
    const blob palettes[] = {BYTES("\xa0\xd9\xf0\1"), BYTES("\x97\xa0\xa9\1"),
                             BYTES("\x52\x57\x60\2"), BYTES("\x97\xa0\xa9\2")};
    const material kinds[] = {MATERIAL_SAND, MATERIAL_STONE, MATERIAL_STONE, MATERIAL_NONE};
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        islet_world *world = parsed(*state, forge((forgery){.palette = palettes[i]}));
        voxel entry = world_get(world, CELL(0, 0, 0));
        assert_int_equal(world->palette.finishes[entry].kind, kinds[i]);
        assert_int_equal(world->palette.flags[entry], palettes[i].bytes[3]);
        assert_true((entry == MATERIAL_SAND) == (i == 0) && !world->is_model);
        islet_world_destroy(world);
    }
}

static void a_full_version_1_palette_opens_whole(void **state) {
    static uint8_t bytes[4 * PALETTE_LIMIT];
    blob colours = {bytes, 0};
    for (material kind = MATERIAL_SAND; kind <= MATERIAL_MAPLE; kind++)
        append_number(&colours,
                      (material_colour(kind) & 0xffffff) | (kind <= MATERIAL_WET_SAND) << 24, 4);
    for (uint32_t rgb = 1; rgb <= 65515; rgb++)
        append_number(&colours, rgb, 4);
    islet_world *world =
        parsed(*state, forge((forgery){.palette = colours, .voxels = BYTES("\1\xff\xff")}));
    assert_int_equal(islet_world_colour(world, 0, 0, 0), 0xff000000 + 65515);
    assert_round_trip(world);
}

static void crossings_are_read_as_documented(void **state) {
    blob planes = BYTES("\5\2"
                        "\0\4"
                        "\0\3"
                        "\x80\x40"
                        "\xff\1"
                        "\x81\0"
                        "\0\x7f"
                        "\0\0");
    const crossing expected[] = {{5, FACE_WEST, 128, 127, {-127, 0, 0}},
                                 {crossing_place(CELL(7, 1, 0)), FACE_UP, 64, 65, {0, 127, 0}}};
    islet_world *world = parsed(*state, forge((forgery){.planes = planes}));
    assert_int_equal(world->chunks[0].surface->count, 2);
    assert_memory_equal(world->chunks[0].surface->items, expected, sizeof expected);
    islet_world_destroy(world);
}

static void nonsense_with_good_checksums_is_refused(void **state) {
    const forgery cases[] = {
        {"newer Islet: the format is version 3", .newer_by = 2},
        {"newer Islet: section WIND at byte", .extra_tag = "WIND"},
        {"newer Islet: the colour flags", .palette = BYTES("\0\0\0\x80")},
        {"newer Islet: the world's flags at byte 52", .newer_by = 1},
        {"newer Islet: the material at byte", .newer_by = 1,
         .facts = FACTS("\x20\0\x20\0\x20\0\0\0", "\1"), .palette = BYTES("\0\0\0\0\0\0\0\x7f")},
        {"impossible length", .newer_by = 1, .facts = FACTS("\x20\0\x20\0\x20\0\0\0", "\0")},
        {"version 0", .newer_by = UINT32_MAX},
        {"section PALT comes again", .extra_tag = "PALT"},
        {"cut short", .facts = BYTES("\1\0\1\0\1\0")},
        {"0x32x32 is outside", .facts = FACTS("\0\0\x20\0\x20\0\0\0", "")},
        {"the sea", .facts = FACTS("\x20\0\x20\0\x20\0\1\4", "")},
        {"not a code", .facts = FACTS("\x20\0\x20\0\x20\0\0\0", "1 2")},
        {"not a code", .facts = FACTS("\x20\0\x20\0\x20\0\0\0", "1\0")},
        {"not a code",
         .facts = FACTS("\x20\0\x20\0\x20\0\0\0", "01234567890123456789012345678901"
                                                  "23456789012345678901234567890123")},
        {"too few chunks", .facts = FACTS("\0\x10\0\4\0\x10\0\0", "")},
        {"outside the world", .facts = FACTS("\x1f\0\x20\0\x20\0\0\0", "")},
        {"outside the world", .facts = FACTS("\x20\0\1\0\x20\0\0\0", "")},
        {"outside the world", .facts = FACTS("\x20\0\x20\0\x1f\0\0\0", ""),
         .voxels = BYTES("\1\1\0")},
        {"impossible length", .palette = BYTES("\1\2\3")},
        {"colour 1 of a palette of 0", .palette = BYTES("")},
        {"colour 2 of a palette of 1", .voxels = BYTES("\1\2\0")},
        {"colour 257 of", .runs = BYTES("\x80\1\1" SAME_TO_THE_END)},
        {"no known kind", .voxels = BYTES("\3")},
        {"stop short", .voxels = BYTES("\2\xff\xff\xff")},
        {"too many chunks", .voxels = BYTES("\0\0")},
        {"voxel 0,0,0, at byte 97: it does not decompress", .voxels = BYTES("\2\2\0\0zz")},
        {"too tall", .runs = BYTES("\x10\1\x10\0\0\1" SAME_TO_THE_END)},
        {"too tall", .runs = BYTES("\x40\1" SAME_TO_THE_END)},
        {"too few columns", .runs = BYTES("\0\1\x7f")},
        {"too many columns", .runs = BYTES("\0\1" SAME_TO_THE_END "\x40")},
        {"too many columns", .runs = BYTES("\0\1" SAME_TO_THE_END "\0\1")},
        {"section SURF comes again", .surface = BYTES("\0"), .extra_tag = "SURF"},
        {"stop short", .surface = BYTES("")},
        {"too many chunks", .surface = BYTES("\0\0")},
        {"no known kind", .surface = BYTES("\1\1\0")},
        {"the surface for voxel 0,0,0", .surface = BYTES("\2\2\0\0zz")},
        {"impossible length", .planes = BYTES("")},
        {"impossible length", .planes = BYTES("\0\0\0\1\0\x7f\0\0\0")},
        {"crossing 0 lies outside", .planes = BYTES("\0\x80\0\1\0\x7f\0\0")},
        {"no known face", .planes = BYTES("\0\0\6\1\0\x7f\0\0")},
        {"very end", .planes = BYTES("\0\0\0\0\1\x7f\0\0")},
        {"very end", .planes = BYTES("\0\0\0\1\xff\x7f\0\0")},
        {"wrong length", .planes = BYTES("\0\0\0\1\0\0\0\0")},
        {"wrong length", .planes = BYTES("\0\0\0\1\0\x7f\x7f\0")},
        {"wrong length", .planes = BYTES("\0\0\0\1\0\x80\0\0")},
        {"crossing 1 is out of order", .planes = BYTES("\0\0\0\0\0\1\1\1\0\0\x7f\x7f\0\0\0\0")},
        {"crossing 1 is out of order", .planes = BYTES("\0\0\0\0\2\0\1\1\0\0\x7f\x7f\0\0\0\0")},
    };
    islet_engine *engine = *state;
    engine->memory.byte_limit = 1 << 20; /* none may need more to find its fault */
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(engine, forge(cases[i]), cases[i].refusal);
}

static void a_chunk_ends_with_its_zlib_stream(void **state) {
    uint8_t bytes[256] = {0};
    blob record = {bytes, 0};
    append(&record, deflated_record(BYTES("\2\1\0\0" SAME_TO_THE_END)));
    islet_world_destroy(parsed(*state, forge((forgery){.voxels = record})));
    bytes[1]++; /* its length */
    record.size++;
    assert_refused(*state, forge((forgery){.voxels = record}), "does not decompress");
}

/* ---- Failing to save ---- */

#ifndef _WIN32
static void die_at_once(int signal_number) {
    raise(SIGKILL);
}

/* Saves in a child whose disk is full after `room` bytes. Returns its wait status. */
static int save_with_room(const islet_world *world, size_t room, void (*when_full)(int)) {
    pid_t child = fork();
    if (child == 0) {
        islet_error error;
        signal(SIGXFSZ, when_full);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        _exit(islet_world_export(world, PATH, NULL, &error) ||
              !strstr(error.message, PATH ": cannot write: File"));
    }
    int status = -1;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

static void a_full_disk_or_a_kill_leaves_the_old_file(void **state) {
    islet_world *before = new_island(*state, 1, 32, 0), *after = new_island(*state, 2, 128, 0);
    blob whole = saved(after), old = saved(before);
    for (size_t step = 0; step <= 4; step++) {
        size_t room = (whole.size - 1) * step / 4;
        assert_int_equal(save_with_room(after, room, SIG_IGN), 0);
        assert_int_equal(remove_matching(".islet-*.tmp"), 0);
        assert_path_holds(*state, old);
        int status = save_with_room(after, room, die_at_once);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_int_equal(remove_matching(".islet-*.tmp"), 1);
        assert_path_holds(*state, old);
    }
    memory_free(whole.bytes);
    memory_free(old.bytes);
    islet_world_destroy(before);
    islet_world_destroy(after);
}
#endif

static void refuse_each_allocation(const char *fixture) {
    unlink(PATH);
    islet_engine *engine = new_engine(2);
    allocator *memory = &engine->memory;
    blob file = contents_of(engine, fixture);
    islet_world *world = NULL;
    islet_error error;
    for (uint64_t allowed = 0; !world; allowed++) {
        memory->count_limit = memory->count + allowed;
        world = save_parse(engine, file.bytes, file.size, &error);
        assert_true(world ? allowed > 10 : error.status == ISLET_ERROR_MEMORY);
    }
    bool written = false;
    for (uint64_t allowed = 0; !written; allowed++) {
        memory->count_limit = memory->count + allowed;
        written = islet_world_export(world, PATH, NULL, &error);
        assert_true(written ? allowed > 10 : error.status == ISLET_ERROR_MEMORY);
        assert_int_equal(access(PATH, F_OK) == 0, written);
    }
    memory->count_limit = UINT64_MAX;
    assert_round_trip(world);
    memory_free(file.bytes);
    end_engine(engine);
}

static void any_allocation_may_fail(void **state) {
    refuse_each_allocation(FIXTURE);
    refuse_each_allocation(SMOOTH_FIXTURE);
}

/* ---- Reading whole files ---- */

#ifndef _WIN32
static bool read_from_pipe(allocator *memory, size_t size, size_t limit, blob *got,
                           islet_error *error) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        FILE *stream = fdopen(ends[1], "w");
        for (size_t i = 0; i < size; i++)
            fputc((int)(i % 251), stream);
        _exit(fclose(stream));
    }
    close(ends[1]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    bool read = file_read(memory, path, limit, &got->bytes, &got->size, error);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return read;
}

static void pipes_are_read_up_to_the_limit(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    const size_t sizes[] = {0, 1 << 16, 300000};
    blob got;
    islet_error error;
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(read_from_pipe(memory, sizes[i], 300000, &got, &error), error);
        assert_int_equal(got.size, sizes[i]);
        for (size_t at = 0; at < got.size; at++)
            assert_int_equal(got.bytes[at], at % 251);
        memory_free(got.bytes);
    }
    assert_false(read_from_pipe(memory, 300001, 300000, &got, &error));
    assert_says(&error, "limit of 300000 bytes");
}
#endif

static void a_file_takes_one_allocation_and_a_refusal_none(void **state) {
    islet_engine *engine = *state;
    uint64_t before = engine->memory.count;
    blob file = contents_of(engine, FIXTURE), got;
    islet_error error;
    assert_false(file_read(&engine->memory, FIXTURE, file.size - 1, &got.bytes, &got.size, &error));
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
    assert_false(file_read(&engine->memory, FIXTURES, 100, &got.bytes, &got.size, &error));
    assert_says(&error, "directory");
    assert_int_equal(engine->memory.count, before + 1);
    memory_free(file.bytes);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        TEST(worlds_of_any_shape_come_back),
        TEST(a_full_palette_and_pure_noise_come_back),
        TEST(a_saved_heightmap_smooths_as_an_unsaved_one),
        TEST(a_step_stops_early_among_crossings),
        TEST(the_bytes_depend_on_neither_threads_nor_storage),
        TEST(a_saver_follows_edits_and_redoes_only_those),
        TEST(the_version_1_file_still_opens),
        TEST(the_version_2_file_still_opens),
        TEST(a_view_is_kept),
        TEST(version_1_knew_materials_by_their_colours),
        TEST(a_full_version_1_palette_opens_whole),
        TEST(surface_data_comes_back),
        TEST(a_saver_follows_surface_data),
        TEST(the_smooth_version_1_file_still_opens),
        TEST(every_truncation_is_called_one),
        TEST(every_flipped_bit_is_called_damage),
        TEST(the_files_palette_need_not_be_ours),
        TEST(crossings_are_read_as_documented),
        TEST(nonsense_with_good_checksums_is_refused),
#ifndef _WIN32
        TEST(a_full_disk_or_a_kill_leaves_the_old_file),
#endif
        TEST(any_allocation_may_fail),
#ifndef _WIN32
        TEST(pipes_are_read_up_to_the_limit),
#endif
        TEST(a_file_takes_one_allocation_and_a_refusal_none),
        TEST(a_chunk_ends_with_its_zlib_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
