#include "support/support.h"

#include "world/world.h"

static void voxels_read_back_as_in_a_plain_array(void **state) {
    static voxel plain[37][65][70];
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(70, 37, 65));
    uint64_t chance = 1;
    for (int i = 0; i < 200; i++) {
        region box = random_region(&chance, world->size, i % 20 ? 8 : 80);
        voxel value = (voxel)(i % 3 ? random_int(&chance, 1, i > 100 ? 65535 : 255) : AIR);
        fill_region(world, box, value);
        FOR_EACH_CELL (at, box)
            plain[at.y][at.z][at.x] = value;
        chunk_compact(&world->chunks[i % world_chunk_count(world)], &engine->memory);
    }
    region beyond = region_grow(world_region(world), 2);
    FOR_EACH_CELL (at, beyond)
        assert_int_equal(world_get(world, at),
                         region_holds(world_region(world), at) ? plain[at.y][at.z][at.x] : AIR);
    islet_world_destroy(world);
    end_engine(engine);
}

static void check_survey(const islet_world *world) {
    uint64_t solid = 0, faces = 0;
    region bounds = {0};
    FOR_EACH_CELL (at, world_region(world)) {
        if (world_get(world, at) == AIR)
            continue;
        solid++;
        bounds = region_union(bounds, region_of_cell(at));
        assert_true(world_column_top(world, at.x, at.z) > at.y);
        for (int face = 0; face < FACE_COUNT; face++)
            faces += world_get(world, cell_add(at, face_normal(face))) == AIR;
    }
    region surveyed = world_solid_bounds(world);
    assert_int_equal(world_count_solid(world), solid);
    assert_int_equal(world_count_exposed_faces(world), faces);
    assert_memory_equal(&surveyed, &bounds, sizeof bounds);
}

static void the_survey_matches_a_count_of_voxels(void **state) {
    static const cell sizes[] = {{{1, 1, 1}}, {{32, 32, 32}}, {{33, 70, 5}}, {{64, 40, 70}}};
    islet_engine *engine = new_engine(1);
    for (int i = 0; i < 8; i++) {
        islet_world *world = new_rubble(engine, i, sizes[i % COUNT_OF(sizes)], 3);
        check_survey(world);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void the_hash_follows_colours_and_not_storage(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *a = new_world(engine, CELL(70, 32, 32)), *b = new_world(engine, CELL(70, 32, 32));
    islet_world *other_size = new_world(engine, CELL(71, 32, 32));
    assert_true(islet_world_hash(a) != islet_world_hash(other_size));
    voxel in_a, in_b;
    assert_true(palette_entry(&a->palette, &engine->memory, 0x123456, &in_a, NULL));
    for (uint32_t rgb = 0x123456 - 300; rgb <= 0x123456; rgb++)
        assert_true(palette_entry(&b->palette, &engine->memory, rgb, &in_b, NULL));
    fill_region(a, chunk_region(CELL(1, 0, 0)), in_a);
    fill_region(b, chunk_region(CELL(1, 0, 0)), in_b);
    chunk_compact(&a->chunks[1], &engine->memory);
    assert_null(a->chunks[1].cells);
    assert_int_equal(islet_world_hash(a), islet_world_hash(b));
    uint64_t chance = 2, same = islet_world_hash(a);
    for (int i = 0; i < 20; i++) {
        cell at = CELL(random_int(&chance, 0, 69), i, random_int(&chance, 0, 31));
        voxel old = world_get(b, at);
        assert_true(world_set(b, at, MATERIAL_SAND) && islet_world_hash(b) != same);
        assert_true(world_set(b, at, old) && islet_world_hash(b) == same);
    }
    islet_world_destroy(a);
    islet_world_destroy(b);
    islet_world_destroy(other_size);
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(voxels_read_back_as_in_a_plain_array),
        cmocka_unit_test(the_survey_matches_a_count_of_voxels),
        cmocka_unit_test(the_hash_follows_colours_and_not_storage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
