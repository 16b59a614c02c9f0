/* Blasts, falling pieces and sand. */
#include "support/support.h"

#include "sim/blast.h"
#include "world/world.h"

#include <math.h>

static int index_of(const islet_world *world, cell at) {
    return (at.y * world->size.z + at.z) * world->size.x + at.x;
}

/* The plain twin of the search: a flood, voxel by voxel, from the whole floor. */
static int count_unheld(const islet_world *world) {
    int volume = (int)region_volume(world_region(world)), count = 0, held = 0;
    bool *seen = NEW_ARRAY(&world->engine->memory, bool, volume);
    cell *stack = NEW_ARRAY(&world->engine->memory, cell, volume);
    FOR_EACH_CELL (at, ((region){.max = CELL(world->size.x, 1, world->size.z)}))
        if (world_get(world, at) != AIR)
            seen[index_of(world, stack[count++] = at)] = true;
    for (; count > 0; held++) {
        cell at = stack[--count];
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(at, face_normal(face));
            if (world_get(world, next) != AIR && !seen[index_of(world, next)])
                seen[index_of(world, stack[count++] = next)] = true;
        }
    }
    memory_free(seen);
    memory_free(stack);
    return (int)world_count_solid(world) - held;
}

static float distance_to(sphere where, cell at) {
    return glms_vec3_distance(vec3_from(where.centre), glms_vec3_adds(cell_to_vec3(at), 0.5f));
}

static void a_crater_is_round_with_a_scorched_rim(void **state) {
    islet_world *world = new_world(*state, CELL(70, 50, 70));
    apply(world, "add box 0 0 0 70 30 70 chalk\nblast 33.2 28.7 31.9 8\nblast 33.2 28.7 31.9 8");
    sphere where = {{33.2f, 28.7f, 31.9f}, 8};
    uint32_t clean = material_colour(MATERIAL_CHALK);
    FOR_EACH_CELL (at, ((region){.max = CELL(70, 30, 70)})) {
        uint32_t colour = islet_world_colour(world, at.x, at.y, at.z);
        float distance = distance_to(where, at);
        assert_true((colour == 0) == (distance < 8));
        assert_true(distance < 10.6f || colour == clean);
        if (colour && at.y < 29 && world_get(world, cell_add(at, CELL(0, 1, 0))) == AIR)
            assert_between(brightness(colour), 0.4 * brightness(clean), 0.7 * brightness(clean));
    }
    assert_int_equal(world->palette.count, FIXED_ENTRIES + 1);
    islet_world_destroy(world);
}

static void a_piece_falls_whole_and_what_floated_stays(void **state) {
    islet_world *world = new_world(*state, CELL(80, 100, 80));
    apply(world, "add box 0 0 0 80 2 80 stone\nadd box 30 2 30 33 60 33 stone\n"
                 "add box 20 60 20 45 63 45 #ff0000\nadd box 60 40 60 70 45 70 #00ff00\n"
                 "blast 31.5 31 31.5 29.2");
    FOR_EACH_CELL (at, ((region){CELL(20, 2, 20), CELL(45, 5, 45)}))
        assert_int_not_equal(world_get(world, at), AIR);
    assert_int_equal(world_column_top(world, 20, 20), 5);
    assert_int_equal(count_unheld(world), 500);
    apply(world, "blast 60 45 60 1.5");
    assert_int_equal(count_unheld(world), 0);
    assert_int_equal(world_column_top(world, 69, 69), 7);
    islet_world_destroy(world);
}

static void a_floater_bears_what_lands_on_it(void **state) {
    islet_world *world = new_world(*state, CELL(40, 60, 40));
    apply(world, "add box 5 10 5 35 12 35 stone\nadd box 17 40 17 23 46 23 sand\nblast 20 46 20 1");
    assert_int_equal(world_solid_bounds(world).min.y, 10);
    assert_between(world_solid_bounds(world).max.y, 14, 18);
    islet_world_destroy(world);
}

static void sand_settles_to_its_angle_and_only_near_a_change(void **state) {
    islet_world *world = new_world(*state, CELL(70, 64, 40));
    apply(world, "add box 0 0 0 4 40 4 sand\nadd box 60 0 30 64 40 34 sand\nblast 2 1 4.6 1");
    assert_int_equal(world_column_top(world, 61, 31), 40);
    assert_int_equal(world_count_solid(world), 2 * 640);
    apply(world, "blast 2 1 3.5 1");
    assert_int_equal(world_count_solid(world), 2 * 640 - 4);
    assert_int_equal(count_unheld(world), 0);
    FOR_EACH_CELL (at, ((region){.max = CELL(30, 1, 30)})) {
        int top = world_column_top(world, at.x, at.z);
        assert_between(top - world_column_top(world, at.x + 1, at.z), -1, 1);
        assert_between(top - world_column_top(world, at.x, at.z + 1), -1, 1);
    }
    islet_world_destroy(world);
}

static void a_small_piece_crumbles(void **state) {
    islet_world *world = new_world(*state, CELL(20, 40, 20));
    apply(world, "add box 10 0 10 11 20 11 #3366ff\nblast 10.5 5 10.5 5");
    assert_int_equal(world_count_solid(world), 10);
    assert_between(world_solid_bounds(world).max.y, 2, 3);
    islet_world_destroy(world);
}

/* Stilts, beams and slabs of stone and sand, all joined to the floor. */
static islet_world *new_scaffold(islet_engine *engine, uint64_t *chance) {
    islet_world *world = new_world(engine, CELL(70, 45, 38));
    cell at = CELL(35, 0, 19);
    for (int i = 0; i < 60; i++) {
        cell to = at;
        int axis = i % 3;
        to.axis[axis] = random_int(chance, 0, world->size.axis[axis] - 1);
        region beam = region_union(region_of_cell(at), region_of_cell(to));
        fill_region(world, region_overlap(region_grow(beam, i % 5 == 0), world_region(world)),
                    i % 7 == 3 ? MATERIAL_SAND : MATERIAL_WOOD);
        at = to;
    }
    return world;
}

static sphere ball_on_a_voxel(uint64_t *chance, const islet_world *world) {
    cell at;
    do
        at = random_region(chance, world->size, 1).min;
    while (world_get(world, at) == AIR);
    return (sphere){{(float)at.x, (float)at.y + 0.3f, (float)at.z}, random_float(chance, 1, 5)};
}

static void falling_keeps_every_voxel_and_leaves_none_in_the_air(void **state) {
    islet_error error;
    for (uint64_t seed = 0, chance = 0; seed < 12; chance = ++seed) {
        islet_world *world = new_scaffold(*state, &chance);
        collapse *after = collapse_create(world);
        for (int i = 0; i < 8; i++) {
            assert_ok(blast(world, ball_on_a_voxel(&chance, world), after, &error), error);
            uint64_t voxels = world_count_solid(world);
            while (!collapse_is_still(after)) {
                assert_ok(collapse_tick(after, &error), error);
                assert_int_equal(world_count_solid(world), voxels);
            }
            assert_int_equal(count_unheld(world), 0);
        }
        collapse_destroy(after);
        islet_world_destroy(world);
    }
}

static void a_large_collapse_takes_many_ticks(void **state) {
    islet_error error;
    islet_world *world = new_world(*state, CELL(256, 80, 256));
    apply(world, "add box 0 70 0 256 76 256 stone\nadd box 9 0 9 10 70 10 stone");
    collapse *after = collapse_create(world);
    assert_ok(blast(world, (sphere){{9.5f, 35, 9.5f}, 35}, after, &error), error);
    assert_ok(collapse_hurry(after, &error), error);
    assert_false(collapse_is_still(after));
    assert_ok(collapse_finish(after, &error), error);
    assert_int_equal(world_solid_bounds(world).max.y, 6);
    assert_int_equal(world_count_solid(world), 256 * 256 * 6);
    collapse_destroy(after);
    islet_world_destroy(world);
}

static void a_collapse_that_runs_out_of_memory_loses_nothing(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    islet_error error;
    for (bool finished = false, first = true; !finished; first = false) {
        static uint64_t allowed;
        islet_world *world = new_world(*state, CELL(40, 100, 40));
        apply(world, "add box 28 90 28 36 96 36 sand");
        collapse *after = collapse_create(world);
        assert_ok(blast(world, (sphere){{28, 96, 28}, 1}, after, &error), error);
        memory->count_limit = memory->count + allowed++;
        finished = collapse_finish(after, &error);
        memory->count_limit = UINT64_MAX;
        assert_false(first && finished);
        assert_true(collapse_is_still(after));
        assert_int_equal(world_count_solid(world), 8 * 6 * 8 - 1);
        collapse_destroy(after);
        islet_world_destroy(world);
    }
}

/* The hashes are release 1's, which moved one grain at a time. */
static void slides_across_chunks_and_against_walls_end_as_they_always_have(void **state) {
    islet_world *world = new_world(*state, CELL(75, 70, 75));
    apply(world, "add cylinder 62 0 33 12 64 sand\nadd box 30 50 30 62 52 35 wood\n"
                 "blast 50 2 33 3\nblast 62 20 33 6");
    assert_int_equal(islet_world_hash(world), 0x2a037922ce6fd3b8u);
    islet_world_destroy(world);
    world = new_world(*state, CELL(75, 70, 75));
    apply(world, "add box 20 20 20 45 21 45 stone\nadd box 26 40 26 38 66 38 wet-sand\n"
                 "add box 28 50 20 29 51 30 #3366ff\nblast 32 66 32 2\nblast 32 20 32 4");
    assert_int_equal(islet_world_hash(world), 0xcfd71047150c335du);
    islet_world_destroy(world);
}

/* Blasts, and counts the calls of collapse_hurry(), which each do about the same work. */
static int hurries_after(islet_world *world, sphere where) {
    islet_error error;
    collapse *after = collapse_create(world);
    assert_ok(blast(world, where, after, &error), error);
    int count = 0;
    for (float last = 0; !collapse_is_still(after); count++) {
        assert_ok(collapse_hurry(after, &error), error);
        assert_between(collapse_progress(after), last, 1);
        last = collapse_progress(after);
        assert_true(last > 0 && (last == 1) == collapse_is_still(after));
    }
    collapse_destroy(after);
    return count;
}

static int hurries_for_a_stack(islet_engine *engine, int floors) {
    islet_world *world = new_world(engine, CELL(32, 2 * floors + 1, 64));
    for (int i = 1; i <= floors; i++)
        fill_region(world, (region){CELL(0, 2 * i, 0), CELL(32, 2 * i + 1, 64)}, MATERIAL_STONE);
    int count = hurries_after(world, (sphere){{0, (float)floors, -99998}, 100000});
    assert_int_equal(world_solid_bounds(world).max.y, floors);
    islet_world_destroy(world);
    return count;
}

static void four_times_the_floors_are_at_most_four_times_the_work(void **state) {
    assert_between(hurries_for_a_stack(*state, 400), 1, 4 * hurries_for_a_stack(*state, 100));
}

/* Release 1, which also paid for each grain that could not move, took 133. */
static void a_slide_pays_only_for_grains_that_can_move(void **state) {
    islet_world *world = new_world(*state, CELL(96, 64, 96));
    apply(world, "add cylinder 48 0 48 12 64 sand");
    assert_between(hurries_after(world, (sphere){{60, 2, 48}, 3}), 1, 50);
    islet_world_destroy(world);
}

static void no_tick_sorts_all_of_a_large_piece_and_any_can_be_the_last(void **state) {
    islet_error error;
    islet_world *world = new_world(*state, CELL(128, 70, 128));
    apply(world, "add box 0 5 0 128 69 128 stone");
    collapse *after = collapse_create(world);
    for (int stop_at = 1; world_solid_bounds(world).min.y == 5; stop_at += 7) {
        assert_true(collapse_shake(after, row_mask_of_cell(CELL(0, 68, 0))));
        for (int i = 0; i < stop_at; i++) {
            size_t sorted = after->falling.rows.count;
            assert_ok(collapse_tick(after, &error), error);
            assert_true(after->falling.rows.count <= sorted + 8192);
        }
        collapse_stop(after);
        assert_true(collapse_is_still(after));
        assert_int_equal(world_count_solid(world), 128 * 64 * 128);
    }
    collapse_destroy(after);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crater_is_round_with_a_scorched_rim),
        cmocka_unit_test(a_piece_falls_whole_and_what_floated_stays),
        cmocka_unit_test(a_floater_bears_what_lands_on_it),
        cmocka_unit_test(sand_settles_to_its_angle_and_only_near_a_change),
        cmocka_unit_test(a_small_piece_crumbles),
        cmocka_unit_test(falling_keeps_every_voxel_and_leaves_none_in_the_air),
        cmocka_unit_test(a_large_collapse_takes_many_ticks),
        cmocka_unit_test(a_collapse_that_runs_out_of_memory_loses_nothing),
        cmocka_unit_test(slides_across_chunks_and_against_walls_end_as_they_always_have),
        cmocka_unit_test(four_times_the_floors_are_at_most_four_times_the_work),
        cmocka_unit_test(a_slide_pays_only_for_grains_that_can_move),
        cmocka_unit_test(no_tick_sorts_all_of_a_large_piece_and_any_can_be_the_last),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
