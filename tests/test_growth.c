/* Growing a world: its voxels, its history, its saves and its smooth surface. */
#include "support/play.h"

#include "io/save.h"

static islet_world *grown_to(const islet_world *world, cell size) {
    islet_error error;
    islet_world *grown = islet_world_grown(world, size.axis, &error);
    assert_ok(grown, error);
    return grown;
}

static void assert_holds(const islet_world *grown, const islet_world *world, cell shift) {
    region all = world_region(world);
    FOR_EACH_CELL (at, all)
        assert_true(grown->palette.colours[world_get(grown, cell_add(at, shift))] ==
                    world->palette.colours[world_get(world, at)]);
    assert_int_equal(world_count_solid(grown), world_count_solid(world));
}

static void it_grows_by_whole_chunks_up_to_the_limit(void **state) {
    static const struct {
        cell size;
        region wanted;
        cell grown;
        bool fits;
    } cases[] = {
        {{{9, 5, 7}}, {{{0, -3, 0}}, {{9, 5, 7}}}, {{9, 5, 7}}, true},
        {{{9, 5, 7}}, {{{-1, 0, 0}}, {{9, 6, 7}}}, {{73, 32, 7}}, true},
        {{{9, 5, 7}}, {{{0, 0, -2}}, {{9, 33, 40}}}, {{9, 64, 135}}, true},
        {{{9, 1000, 7}}, {{{0, 0, 0}}, {{1, 1025, 1}}}, {{9, 1024, 7}}, false},
        {{{4032, 5, 7}}, {{{-32, 0, 0}}, {{1, 1, 1}}}, {{4096, 5, 7}}, true},
        {{{4033, 5, 7}}, {{{-1, 0, 0}}, {{1, 1, 1}}}, {{4033, 5, 7}}, false},
        {{{64, 5, 64}},
         {{{INT32_MIN, 0, 0}}, {{1, INT32_MAX, INT32_MAX}}},
         {{4096, 1024, 4096}},
         false},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        islet_world *world = new_world(*state, cases[i].size);
        cell size;
        assert_int_equal(islet_world_size_for(world, cases[i].wanted.min.axis,
                                              cases[i].wanted.max.axis, size.axis),
                         cases[i].fits);
        assert_memory_equal(&size, &cases[i].grown, sizeof size);
        islet_error error;
        size.x -= 32;
        assert_null(islet_world_grown(world, size.axis, &error));
        islet_world_destroy(world);
    }
}

static void undo_reaches_back_past_each_growth(void **state) {
    enum { STEPS = 4 };
    islet_sim *sim = new_sim(new_rubble(*state, 1, CELL(45, 20, 37), 5), ISLET_GRAVITY_OFF);
    islet_world *kept[STEPS];
    islet_error error;
    for (int i = 0; i < STEPS; i++) {
        islet_world *old = sim->world;
        kept[i] = islet_world_copy(old, NULL);
        islet_stroke half = {ISLET_BRUSH_BOX,
                             ISLET_ADD,
                             {3, 2, 5},
                             {40, 9 + i, 30},
                             .what.colour = 0xff000010u + (unsigned)i};
        assert_true(islet_sim_stroke(sim, &half, NULL));
        run_to_rest(sim);
        islet_world *grown = grown_to(old, cell_add(old->size, CELL(i % 2 * 64, 7, i / 2 * 64)));
        islet_sim *moved = islet_sim_move(sim, grown, &error);
        assert_ok(moved, error);
        islet_sim_destroy(sim);
        islet_world_destroy(old);
        sim = moved;
        half.continues = true;
        half.to[0] = grown->size.x - 1;
        assert_true(islet_sim_stroke(sim, &half, NULL));
        run_to_rest(sim);
    }
    uint64_t last = islet_world_hash(sim->world);
    for (int i = STEPS; i-- > 0;) {
        cell size = sim->world->size, then = kept[i]->size;
        assert_true(islet_sim_undo(sim));
        assert_holds(sim->world, kept[i], CELL((size.x - then.x) / 2, 0, (size.z - then.z) / 2));
        islet_world_destroy(kept[i]);
    }
    assert_false(islet_sim_undo(sim));
    while (islet_sim_redo(sim)) {
    }
    assert_int_equal(islet_world_hash(sim->world), last);

    islet_world *stale = grown_to(sim->world, sim->world->size);
    islet_sim_undo(sim);
    assert_fails(islet_history_move(sim->history, stale, &error), error, ISLET_ERROR_ARGUMENT,
                 "fresh");
    islet_world_destroy(stale);
    end_sim(sim);
}

/* Returns how many there are. */
static size_t assert_same_crossings(const islet_world *grown, const islet_world *world,
                                    cell chunks) {
    size_t count = 0;
    region grid = world_chunk_grid(world);
    FOR_EACH_CELL (position, grid) {
        const crossing_list *own = world_chunk(world, position)->surface;
        const crossing_list *moved = world_chunk(grown, cell_add(position, chunks))->surface;
        assert_true(!own == !moved);
        if (own && moved)
            assert_memory_equal(own, moved, crossing_list_bytes(own->count));
        count += own ? own->count : 0;
    }
    return count;
}

static void its_smooth_surface_is_the_same_before_or_after_a_save(void **state) {
    static const char *const codes[] = {"8-s72", "3-highland", "5-arches-s96"};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        islet_terrain_desc desc = islet_terrain_defaults();
        islet_error error;
        assert_true(islet_terrain_parse(codes[i], &desc, NULL));
        islet_world *world = islet_terrain_generate(*state, &desc, NULL);
        cell size = cell_add(world->size, CELL(64, 40, 128));
        islet_world *blocks = grown_to(world, size);
        assert_ok(islet_world_export(blocks, "grown.islet", NULL, &error), error);
        islet_world *later = islet_world_load(*state, "grown.islet", NULL, &error);
        assert_ok(later, error);
        assert_true(islet_world_smooth(world, NULL) && islet_world_smooth(later, NULL));
        islet_world *earlier = grown_to(world, size);
        assert_holds(later, world, CELL(32, 0, 64));
        assert_true(earlier->is_smooth && later->sea_level == world->sea_level);
        assert_true(assert_same_crossings(later, world, CELL(1, 0, 2)) > 5000);
        assert_same_crossings(earlier, world, CELL(1, 0, 2));
        islet_world *all[] = {world, blocks, later, earlier};
        for (int k = 0; k < COUNT_OF(all); k++)
            islet_world_destroy(all[k]);
    }
}

static void a_heightmap_keeps_its_heights_even_when_memory_runs_out(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    islet_world *world = new_rubble(*state, 2, CELL(40, 20, 30), 3), *grown = NULL;
    world->heights = NEW_ARRAY(memory, float, 40 * 30);
    world->heights[29 * 40 + 3] = 7.25f;
    for (uint64_t allowed = 0; !grown; allowed++) {
        islet_error error;
        memory->count_limit = memory->count + allowed;
        grown = islet_world_grown(world, (int[]){104, 20, 94}, &error);
        memory->count_limit = UINT64_MAX;
        assert_true(grown || error.status == ISLET_ERROR_MEMORY);
    }
    assert_true(grown->heights[(29 + 32) * 104 + 3 + 32] == 7.25f);
    islet_world_destroy(world);
    islet_world_destroy(grown);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_grows_by_whole_chunks_up_to_the_limit),
        cmocka_unit_test(undo_reaches_back_past_each_growth),
        cmocka_unit_test(its_smooth_surface_is_the_same_before_or_after_a_save),
        cmocka_unit_test(a_heightmap_keeps_its_heights_even_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
