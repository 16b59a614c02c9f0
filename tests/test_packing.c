#include "support/support.h"

#include "edit/undo.h"
#include "mesh/block_mesh.h"
#include "sim/blast.h"

#include <limits.h>

/* ---- One chunk ---- */

typedef struct plain_chunk {
    voxel at[CHUNK_SIDE][CHUNK_SIDE][CHUNK_SIDE];
} plain_chunk;

static const region WHOLE = {.max = {{CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE}}};

/* At most `columns` of its columns differ, and its lowest `layers` layers. */
static void invent(plain_chunk *plain, uint64_t seed, int columns, int layers, int colours) {
    FOR_EACH_CELL (at, WHOLE) {
        int column = (int)(hash_at(seed, 0, at.x / (int)(1 + seed % 3), at.z) % (uint32_t)columns);
        uint32_t chance = hash_at(seed, 1, column, min_int(at.y, layers - 1));
        plain->at[at.y][at.z][at.x] = (voxel)(chance % 3 ? chance / 3 % (uint32_t)colours : AIR);
    }
}

static void write_chunk(chunk *part, allocator *memory, const plain_chunk *plain) {
    FOR_EACH_CELL (at, WHOLE)
        assert_true(chunk_set(part, memory, at.x, at.y, at.z, plain->at[at.y][at.z][at.x]));
}

static void check_chunk(const chunk *part, const plain_chunk *plain) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            const voxel *row = plain->at[y][z];
            uint32_t solid = 0, like = 0, wrong = 0;
            for (int x = 0; x < CHUNK_SIDE; x++) {
                wrong |= (uint32_t)(chunk_get(part, x, y, z) != row[x]) << x;
                solid |= (uint32_t)(row[x] != AIR) << x;
                like |= (uint32_t)(row[x] == row[y]) << x;
            }
            assert_int_equal(wrong, 0);
            assert_int_equal(chunk_row(part, y, z), solid);
            assert_int_equal(chunk_row_of(part, y, z, row[y]), like);
        }
}

static void check_entries(const chunk *part, const plain_chunk *plain) {
    entry_set found = {0}, expected = {0};
    entry_set_add_chunk(&found, part);
    FOR_EACH_CELL (at, WHOLE) {
        voxel entry = plain->at[at.y][at.z][at.x];
        expected.words[entry / 64] |= 1ull << entry % 64;
    }
    assert_memory_equal(&found, &expected, sizeof found);
}

/* The counts lie on both sides of each change of method: of pages, tiles and bytes a voxel. */
static void chunks_read_the_same_packed_copied_and_unpacked(void **state) {
    static const int columns[] = {2, 40, 230, 300, 100000}, layers[] = {1, 15, 16, 17, 24, 32};
    static plain_chunk plain;
    allocator *memory = &((islet_engine *)*state)->memory;
    for (int i = 0; i < 60; i++) {
        int is_wide = i / 30, column_count = columns[i % 5], layer_count = layers[i / 5 % 6];
        invent(&plain, (uint64_t)i, column_count, layer_count, is_wide ? 65536 : 256);
        chunk part = {0}, copy;
        write_chunk(&part, memory, &plain);
        assert_true(chunk_copy(&copy, &part, memory));
        chunk_compact(&part, memory);
        assert_false(chunk_is_unpacked(&part) || chunk_is_unpacked(&copy));
        check_chunk(&part, &plain);
        check_chunk(&copy, &plain);
        check_entries(&part, &plain);
        size_t dictionary =
            (size_t)(column_count < 200 ? column_count : 1024) * (size_t)layer_count;
        assert_between(chunk_bytes(&part), 0, (double)(5500 + (dictionary << is_wide)));

        plain.at[3][4][5] = (voxel)(i % 2 ? 7 : 700);
        assert_true(chunk_set(&part, memory, 5, 3, 4, plain.at[3][4][5]));
        check_chunk(&part, &plain);
        check_entries(&part, &plain);
        chunk_clear(&part);
        chunk_clear(&copy);
    }
}

static void a_chunk_survives_running_out_of_memory(void **state) {
    static plain_chunk plain;
    allocator *memory = &((islet_engine *)*state)->memory;
    invent(&plain, 1, 40, 20, 256);
    chunk part = {0}, copy;
    write_chunk(&part, memory, &plain);
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        memory->count_limit = memory->count;
        chunk_compact(&part, memory);
        assert_false(chunk_set(&part, memory, 0, 0, 0, 700));
        assert_false(chunk_copy(&copy, &part, memory));
        memory->count_limit = UINT64_MAX;
        assert_int_equal(chunk_is_unpacked(&part), !is_packed);
        check_chunk(&part, &plain);
        chunk_compact(&part, memory);
    }
    chunk_clear(&part);
}

/* ---- Worlds ---- */

static int count_unpacked(const islet_world *world) {
    int count = 0;
    for (int i = 0; i < world_chunk_count(world); i++)
        count += chunk_is_unpacked(&world->chunks[i]);
    return count;
}

static size_t bytes_if_unpacked(const islet_world *world) {
    size_t bytes = 0;
    for (int i = 0; i < world_chunk_count(world); i++)
        bytes += world->chunks[i].cells ? sizeof(chunk_cells) + sizeof(byte_cube) : 0;
    return bytes;
}

static void unpack_all(islet_world *world) {
    for (chunk *part = world->chunks; part < world->chunks + world_chunk_count(world); part++)
        assert_true(chunk_set(part, &world->engine->memory, 0, 0, 0, chunk_get(part, 0, 0, 0)));
}

static block_mesh *mesh_of(const islet_world *world) {
    block_mesh *mesh = block_mesh_create(world);
    assert_true(mesh && block_mesh_step(mesh, INT_MAX));
    return mesh;
}

static void packing_changes_no_quad_and_no_hash(void **state) {
    for (int i = 0; i < 6; i++) {
        islet_world *world =
            i < 2 ? new_island(*state, (uint64_t)i, 150, 0)
                  : new_rubble(*state, (uint64_t)i, CELL(70, 70, 70), i % 2 ? 3 : 600);
        block_mesh *packed = mesh_of(world);
        uint64_t hash = islet_world_hash(world);
        assert_int_equal(count_unpacked(world), 0);
        unpack_all(world);
        assert_true(count_unpacked(world) > 0);
        assert_int_equal(islet_world_hash(world), hash);
        block_mesh *unpacked = mesh_of(world);
        for (int index = 0; index < world_chunk_count(world); index++) {
            const chunk_mesh *a = &packed->chunks[index], *b = &unpacked->chunks[index];
            assert_memory_equal(a->first, b->first, sizeof a->first);
            assert_memory_equal(a->quads, b->quads, chunk_quad_count(a) * sizeof *a->quads);
        }
        block_mesh_destroy(packed);
        block_mesh_destroy(unpacked);
        islet_world_destroy(world);
    }
}

/* Each makes a world of some hundreds of mixed chunks, perhaps from a file of that name. */
typedef islet_world *world_maker(islet_engine *engine, const char *name);

static islet_world *generate(islet_engine *engine, const char *code) {
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse(code, &desc, NULL));
    return islet_terrain_generate(engine, &desc, NULL);
}

static islet_world *load(islet_engine *engine, const char *path) {
    return islet_world_load(engine, path, NULL, NULL);
}

static islet_world *load_draped(islet_engine *engine, const char *path) {
    islet_load_desc options = islet_load_defaults();
    options.colormap = path;
    return islet_world_load(engine, path, &options, NULL);
}

static islet_world *edit(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(640, 32, 640));
    assert_true(islet_world_apply(world, lines, NULL));
    return world;
}

/* It must end packed, even with too little memory to hold the whole world unpacked on the way. */
static void check_maker(islet_engine *engine, world_maker *make, const char *name) {
    islet_world *world = make(engine, name);
    assert_non_null(world);
    size_t unpacked_bytes = bytes_if_unpacked(world), usual_limit = engine->memory.byte_limit;
    uint64_t hash = islet_world_hash(world);
    islet_world_destroy(world);
    engine->memory.byte_limit = engine->memory.bytes + unpacked_bytes;
    world = make(engine, name);
    engine->memory.byte_limit = usual_limit;
    if (!world || count_unpacked(world) > 0)
        give_up(name, "it does not pack as it goes");
    assert_int_equal(islet_world_hash(world), hash);
    islet_world_destroy(world);
}

static void every_way_of_making_a_world_packs_it_as_it_goes(void **state) {
    enter_scratch_folder();
    islet_world *island = new_island(*state, 1, 512, 0);
    islet_world *sheet = edit(*state, "add box 0 0 0 640 1 640 stone\nadd box 0 0 0 1 9 1 soil");
    assert_true(islet_world_export(island, "island.islet", NULL, NULL));
    assert_true(islet_world_export(island, "island.png", NULL, NULL));
    assert_true(islet_world_export(sheet, "sheet.islet", NULL, NULL));
    assert_true(islet_world_export(sheet, "sheet.vox", NULL, NULL));
    islet_world_destroy(island);
    islet_world_destroy(sheet);
    check_maker(*state, generate, "1-s512");
    check_maker(*state, generate, "1-ridges-s512");
    check_maker(*state, generate, "1-arches-s512");
    check_maker(*state, load, "island.islet");
    check_maker(*state, load, "island.png");
    check_maker(*state, load_draped, "island.png");
    check_maker(*state, load, "sheet.vox");
    check_maker(*state, edit, "add half-space 0 5 0 stone");
    check_maker(*state, edit, "place sheet.islet 315 3 315");
}

static void edits_leave_only_a_few_chunks_unpacked(void **state) {
    islet_world *world = new_island(*state, 2, 512, 0);
    history *past = islet_history_create(world, 0, NULL);
    uint64_t chance = 1, hash = islet_world_hash(world);
    for (int i = 0; i < 300; i++) {
        int x = random_int(&chance, 0, 511), z = random_int(&chance, 0, 511);
        sphere where = {{(float)x, (float)world_column_top(world, x, z), (float)z}, 4};
        islet_history_begin(past);
        assert_true(i % 2
                        ? blast(world, where, NULL, NULL)
                        : brush_apply(world, ISLET_ADD, where, plain_colour(0x102030), NULL, NULL));
        assert_between(count_unpacked(world), i > 150 ? MAX_UNPACKED / 2 : 0, MAX_UNPACKED);
    }
    while (islet_history_undo(past)) {
    }
    assert_int_equal(islet_world_hash(world), hash);
    assert_int_equal(count_unpacked(world), 0);
    islet_history_destroy(past);
    islet_world_destroy(world);
}

static void a_wide_collapse_ends_packed(void **state) {
    islet_world *world = edit(*state, "add box 0 12 0 640 13 640 stone\n"
                                      "add box 9 0 9 10 12 10 stone\nblast 9.5 2 9.5 8");
    assert_int_equal(world_get(world, CELL(600, 12, 600)), AIR);
    assert_between(count_unpacked(world), 0, MAX_UNPACKED);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_read_the_same_packed_copied_and_unpacked),
        cmocka_unit_test(a_chunk_survives_running_out_of_memory),
        cmocka_unit_test(packing_changes_no_quad_and_no_hash),
        cmocka_unit_test(every_way_of_making_a_world_packs_it_as_it_goes),
        cmocka_unit_test(edits_leave_only_a_few_chunks_unpacked),
        cmocka_unit_test(a_wide_collapse_ends_packed),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
