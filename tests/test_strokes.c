/* The library's brushes against plain twins, the undo step of a drag, and the ready-made models. */
#include "support/play.h"

#include <stdlib.h>

static const islet_voxel RED = {.colour = 0xffe03020}, WHITE = {.colour = 0xfff0f0f0};

static islet_stroke stroke_of(islet_brush brush, islet_edit_mode mode, cell from, cell to,
                              float radius) {
    return (islet_stroke){brush,  mode,       {from.x, from.y, from.z}, {to.x, to.y, to.z},
                          radius, .what = RED};
}

static void draw(islet_world *world, islet_stroke made) {
    islet_error error;
    assert_ok(islet_world_stroke(world, &made, &error), error);
}

static islet_world *new_lawn(islet_engine *engine, const char *more) {
    islet_world *world = new_world(engine, CELL(70, 40, 50));
    apply(world, "add box 0 0 0 70 7 50 soil\nadd box 0 7 0 70 8 50 grass");
    apply(world, more);
    return world;
}

/* Destroys both. */
static void assert_same(islet_world *world, islet_world *twin) {
    assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
    islet_world_destroy(world);
    islet_world_destroy(twin);
}

static cell random_cell(uint64_t *chance, cell size, int margin) {
    cell at;
    for (int i = 0; i < 3; i++)
        at.axis[i] = random_int(chance, -margin, size.axis[i] - 1 + margin);
    return at;
}

/* ---- Shapes ---- */

static double distance_to_segment(cell at, cell from, cell to) {
    double along = 0, squared = 0, apart = 0;
    for (int i = 0; i < 3; i++) {
        along += (at.axis[i] - from.axis[i]) * (to.axis[i] - from.axis[i]);
        squared += pow(to.axis[i] - from.axis[i], 2);
    }
    along = squared > 0 ? fmin(fmax(along / squared, 0), 1) : 0;
    for (int i = 0; i < 3; i++)
        apart += pow(at.axis[i] - from.axis[i] - along * (to.axis[i] - from.axis[i]), 2);
    return sqrt(apart);
}

static void a_line_holds_the_voxels_within_its_radius(void **state) {
    uint64_t chance = 1;
    for (int round = 0; round < 12; round++) {
        islet_world *world = new_world(*state, CELL(45, 40, 36));
        cell from = random_cell(&chance, world->size, 5), to = random_cell(&chance, world->size, 5);
        float radius = (float)random_int(&chance, 2, 9);
        draw(world, stroke_of(ISLET_BRUSH_LINE, ISLET_ADD, from, round ? to : from, radius));
        region all = world_region(world);
        FOR_EACH_CELL (at, all) {
            double depth = radius - distance_to_segment(at, from, round ? to : from);
            assert_true(fabs(depth) < 1e-3 || (depth > 0) == (world_get(world, at) != AIR));
        }
        islet_world_destroy(world);
    }
}

/* Removes the voxels that are joined to one, by faces or also by corners, up to a level. */
static int take_joined(islet_world *world, cell start, bool by_corners, int level, voxel with) {
    static cell stack[1 << 18];
    voxel like = world_get(world, start);
    region around = region_grow(region_of_cell(CELL(0, 0, 0)), 1);
    int count = 1;
    stack[0] = start;
    world_set(world, start, with);
    for (int i = 0; i < count; i++)
        FOR_EACH_CELL (step, around) {
            cell next = cell_add(stack[i], step);
            if ((by_corners || abs(step.x) + abs(step.y) + abs(step.z) == 1) && next.y <= level &&
                region_holds(world_region(world), next) && world_get(world, next) == like) {
                world_set(world, next, with);
                stack[count++] = next;
            }
        }
    return count;
}

static void the_thinnest_line_is_one_piece(void **state) {
    uint64_t chance = 2;
    for (int round = 0; round < 40; round++) {
        islet_world *world = new_world(*state, CELL(40, 40, 40));
        cell from = random_cell(&chance, world->size, 0), to = random_cell(&chance, world->size, 0);
        draw(world, stroke_of(ISLET_BRUSH_LINE, ISLET_ADD, from, to, 1));
        take_joined(world, from, false, 40, AIR);
        assert_int_equal(world_count_solid(world), 0);
        draw(world, stroke_of(ISLET_BRUSH_LINE, ISLET_ADD, CELL(3, 4, 5), CELL(3, 13, 5), 1));
        assert_int_equal(world_count_solid(world), 10);
        islet_world_destroy(world);
    }
}

static void a_room_and_its_roofs_are_these_boxes(void **state) {
    const char *slope = "carve box 0 5 0 12 8 50\nadd box 13 8 12 14 11 13 stone";
    islet_world *world = new_lawn(*state, slope), *twin = new_lawn(*state, slope);
    islet_stroke room =
        stroke_of(ISLET_BRUSH_ROOM, ISLET_ADD, CELL(16, 11, 14), CELL(10, 8, 10), 0);
    room.has_footing = true;
    draw(world, room);
    apply(twin, "add box 10 5 10 12 8 15 #e03020\nadd box 10 8 10 17 12 15 #e03020\n"
                "carve box 11 8 11 16 11 14");
    islet_stroke roof =
        stroke_of(ISLET_BRUSH_ROOF, ISLET_ADD, CELL(10, 12, 10), CELL(16, 12, 14), 0);
    roof.gables = WHITE;
    draw(world, roof);
    apply(twin, "add box 9 12 9 18 13 11 #e03020\nadd box 9 12 14 18 13 16 #e03020\n"
                "add box 10 12 11 17 13 14 #f0f0f0\nadd box 9 13 10 18 14 12 #e03020\n"
                "add box 9 13 13 18 14 15 #e03020\nadd box 10 13 12 17 14 13 #f0f0f0\n"
                "add box 9 14 11 18 15 14 #e03020\nadd box 9 15 12 18 16 13 #e03020");
    draw(world, stroke_of(ISLET_BRUSH_ROOF, ISLET_ADD, CELL(30, 8, 30), CELL(32, 8, 32), 0));
    apply(twin, "add box 29 8 29 34 9 34 #e03020\nadd box 30 9 30 33 10 33 #e03020\n"
                "add box 31 10 31 32 11 32 #e03020");
    assert_same(world, twin);
}

/* ---- Filling ---- */

static void a_fill_agrees_with_a_search_voxel_by_voxel(void **state) {
    uint64_t chance = 3;
    int filled[3] = {0};
    for (int round = 0; round < 90; round++) {
        islet_world *world = new_rubble(*state, (uint64_t)round / 3, CELL(70, 36, 34), 3);
        apply(world, "add box 0 0 0 70 36 1 snow\nadd box 0 0 33 70 36 34 snow\n"
                     "add box 0 0 0 1 36 34 snow\nadd box 69 0 0 70 36 34 snow");
        islet_world *twin = islet_world_copy(world, NULL);
        islet_edit_mode mode = (islet_edit_mode)(round % 3);
        cell start = random_cell(&chance, world->size, 0);
        while ((world_get(world, start) == AIR) != (mode == ISLET_ADD))
            start = random_cell(&chance, world->size, 0);
        voxel red = AIR;
        assert_true(mode == ISLET_CARVE ||
                    world_find_entry(twin, substance_from_public(RED), &red, NULL));
        filled[mode] +=
            take_joined(twin, start, mode != ISLET_ADD, mode == ISLET_ADD ? start.y : 99, red);
        draw(world, stroke_of(ISLET_BRUSH_FILL, mode, start, start, 0));
        assert_same(world, twin);
    }
    assert_true(filled[ISLET_ADD] > 9000 && filled[ISLET_CARVE] > 9000 &&
                filled[ISLET_PAINT] > 9000);
}

static void a_fill_that_leaks_or_is_too_large_changes_nothing(void **state) {
    islet_world *world = new_world(*state, CELL(128, 80, 128));
    apply(world, "add box 0 0 0 128 70 128 stone\ncarve box 60 66 60 128 70 61");
    uint64_t before = islet_world_hash(world);
    islet_error error;
    islet_stroke made = stroke_of(ISLET_BRUSH_FILL, ISLET_ADD, CELL(61, 67, 60), CELL(0, 0, 0), 0);
    assert_fails(islet_world_stroke(world, &made, &error), error, ISLET_ERROR_ARGUMENT,
                 "no hollow");
    made = stroke_of(ISLET_BRUSH_FILL, ISLET_PAINT, CELL(5, 5, 5), CELL(0, 0, 0), 0);
    assert_fails(islet_world_stroke(world, &made, &error), error, ISLET_ERROR_LIMIT, "1000000");
    assert_int_equal(islet_world_hash(world), before);
    islet_world_destroy(world);
}

/* ---- The ground ---- */

static void raised_and_lowered_ground_keeps_its_grass(void **state) {
    for (int sign = -1; sign <= 1; sign += 2) {
        islet_world *world = new_lawn(*state, "");
        cell middle = CELL(33, 7, 25);
        draw(world,
             stroke_of(ISLET_BRUSH_RAISE, sign > 0 ? ISLET_ADD : ISLET_CARVE, middle, middle, 16));
        assert_int_equal(islet_world_ground(world, 33, 25), 8 + 4 * sign);
        assert_int_equal(islet_world_ground(world, 41, 25), 8 + 3 * sign);
        assert_int_equal(islet_world_ground(world, 33, 9), 8);
        for (int x = 0; x < 70; x++)
            assert_int_equal(
                islet_world_get(world, x, islet_world_ground(world, x, 25) - 1, 25).material,
                ISLET_MATERIAL_GRASS);
        islet_world_destroy(world);
    }
}

static void flattening_levels_a_disc_and_fells_whole_trees(void **state) {
#define FAR_TREE "add box 42 8 25 43 13 26 wood\nadd box 40 12 23 45 15 28 pine\n"
    islet_world *world =
        new_lawn(*state, FAR_TREE "add box 34 8 25 35 13 26 wood\n"
                                  "add box 31 12 22 38 15 29 leaves\n"
                                  "add box 28 8 24 30 20 26 stone\ncarve box 31 5 24 32 8 25");
    islet_stroke made =
        stroke_of(ISLET_BRUSH_FLATTEN, ISLET_ADD, CELL(30, 7, 25), CELL(0, 0, 0), 6);
    made.what = islet_voxel_of(ISLET_MATERIAL_GRASS);
    draw(world, made);
    assert_same(world, new_lawn(*state, FAR_TREE "add box 31 5 24 32 7 25 soil"));
}

/* ---- Every brush ---- */

static islet_stroke random_stroke(uint64_t *chance, cell size, const islet_world *model) {
    islet_brush brush = (islet_brush)random_int(chance, 0, ISLET_BRUSH_MODEL);
    int last_mode = brush < ISLET_BRUSH_RAISE ? ISLET_PAINT : brush == ISLET_BRUSH_RAISE;
    cell from = random_cell(chance, size, 3);
    cell to = cell_add(from, random_cell(chance, CELL(1, 1, 1), 12));
    islet_stroke made = stroke_of(brush, (islet_edit_mode)random_int(chance, 0, last_mode), from,
                                  to, (float)random_int(chance, 1, 9));
    made.model = model;
    made.gables = WHITE;
    made.quarter_turns = random_int(chance, -4, 4);
    return made;
}

static void a_stroke_stays_in_its_bounds_and_is_announced(void **state) {
    uint64_t chance = 4;
    islet_world *model = islet_model_create(*state, 2, 0, NULL);
    for (int round = 0; round < 120; round++) {
        islet_world *world = new_lawn(*state, "add sphere 30 8 20 14 stone");
        islet_world *before = islet_world_copy(world, NULL);
        uint64_t revision = world->revision;
        islet_stroke made = random_stroke(&chance, CELL(70, 24, 50), model);
        region bounds = {0}, all = world_region(world);
        islet_stroke_bounds(world, &made, bounds.min.axis, bounds.max.axis, NULL);
        islet_world_stroke(world, &made, NULL);
        FOR_EACH_CELL (at, all)
            if (world_get(world, at) != world_get(before, at)) {
                assert_true(region_holds(bounds, at));
                assert_true(world_chunk(world, chunk_holding(at))->revision > revision);
            }
        islet_world_destroy(world);
        islet_world_destroy(before);
    }
    islet_world_destroy(model);
}

static void a_bad_stroke_is_refused(void **state) {
    islet_world *world = new_lawn(*state, "");
    const struct {
        islet_stroke made;
        const char *words;
    } bad[] = {
        {{.brush = 99}, "no brush 99"},
        {{ISLET_BRUSH_ROOF, .mode = ISLET_CARVE}, "no edit mode 1"},
        {{ISLET_BRUSH_BOX, .mode = ISLET_ADD}, "air"},
        {{ISLET_BRUSH_BOX, ISLET_CARVE, .to = {0, INT32_MIN, 0}}, "within +/-100000"},
        {{ISLET_BRUSH_LINE, ISLET_CARVE, .radius = NAN}, "outside 1 to 64"},
        {{ISLET_BRUSH_MODEL, .model = world}, "another world"},
        {{ISLET_BRUSH_ROOF, .what = RED, .gables.material = 200}, "no material 200"},
    };
    islet_error error;
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_fails(islet_world_stroke(world, &bad[i].made, &error), error, ISLET_ERROR_ARGUMENT,
                     bad[i].words);
    draw(world, stroke_of(ISLET_BRUSH_BOX, ISLET_CARVE, CELL(-100000, -100000, -100000),
                          CELL(100000, 100000, 100000), 0));
    assert_int_equal(world_count_solid(world), 0);
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    islet_world *model = islet_model_create(*state, 0, 0, NULL);
    islet_sim *sim = new_sim(new_lawn(*state, "add box 9 8 9 50 12 40 leaves"), ISLET_GRAVITY_ON);
    uint64_t chance = 5, before = islet_world_hash(sim->world);
    int failures = 0;
    for (int round = 0; round < 300; round++) {
        islet_stroke made = random_stroke(&chance, CELL(70, 14, 50), model);
        islet_error error = {0};
        memory->count_limit = memory->count + (uint64_t)round % 20;
        if (islet_sim_stroke(sim, &made, &error))
            islet_sim_step(sim, 0.02, &error);
        islet_world_destroy(islet_model_create(*state, round % 20, 0, NULL));
        memory->count_limit = UINT64_MAX;
        failures += error.status == ISLET_ERROR_MEMORY;
        islet_sim_undo(sim);
    }
    assert_between(failures, 30, 290);
    assert_int_equal(islet_world_hash(sim->world), before);
    end_sim(sim);
    islet_world_destroy(model);
}

/* ---- In a simulation ---- */

/* Along a row of pillars that hold up a beam, with a tick or none between its parts. */
static void drag_along(islet_sim *sim, islet_edit_mode mode, uint64_t *chance) {
    for (int x = 5; x < 65; x += 2) {
        islet_stroke part =
            stroke_of(ISLET_BRUSH_LINE, mode, CELL(x, 11, 25), CELL(x + 2, 11, 25), 3);
        part.continues = x > 5;
        islet_error error;
        assert_ok(islet_sim_stroke(sim, &part, &error), error);
        advance(sim, random_int(chance, 0, 1) / 60.0);
    }
}

static void a_drag_is_one_step_however_it_ends(void **state) {
    uint64_t chance = 6;
    islet_sim *sim = new_sim(new_lawn(*state, "add box 10 8 24 12 20 26 stone\n"
                                              "add box 30 8 24 32 20 26 stone\n"
                                              "add box 50 8 24 52 20 26 stone"),
                             ISLET_GRAVITY_TUMBLE);
    uint64_t first = islet_world_hash(sim->world);
    dig_at(sim, 20, 8, 10, 3);
    run_to_rest(sim);
    uint64_t before = islet_world_hash(sim->world);

    drag_along(sim, ISLET_CARVE, &chance);
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_REST], 3);
    uint64_t after = islet_world_hash(sim->world);
    assert_true(islet_sim_undo(sim) && islet_world_hash(sim->world) == before);
    assert_true(islet_sim_redo(sim) && islet_world_hash(sim->world) == after);
    assert_true(islet_sim_undo(sim));

    drag_along(sim, ISLET_CARVE, &chance); /* its pieces are still in the air */
    assert_int_equal(islet_sim_activity(sim), ISLET_SIM_CHANGING);
    assert_true(islet_sim_undo(sim) && islet_world_hash(sim->world) == before);
    assert_true(islet_sim_redo(sim) && world_get(sim->world, CELL(30, 19, 24)) == AIR);
    assert_true(islet_sim_undo(sim));

    drag_along(sim, ISLET_CARVE, &chance);
    islet_sim_cancel_stroke(sim);
    run_to_rest(sim);
    assert_true(islet_world_hash(sim->world) == before && !islet_sim_redo(sim));
    islet_sim_cancel_stroke(sim);
    assert_true(islet_sim_undo(sim) && islet_world_hash(sim->world) == first);
    end_sim(sim);
}

static void a_drag_is_aimed_at_what_was_there_before_it(void **state) {
    uint64_t chance = 7;
    islet_sim *sim = new_sim(new_lawn(*state, ""), ISLET_GRAVITY_TUMBLE);
    const float above[] = {30.5f, 39, 25.5f}, down[] = {0, -1, 0};
    islet_hit hit;
    drag_along(sim, ISLET_ADD, &chance);
    run_to_rest(sim);
    assert_true(islet_sim_cast_under(sim, above, down, 99, &hit) && hit.voxel[1] == 7);
    islet_stroke next =
        stroke_of(ISLET_BRUSH_BOX, ISLET_ADD, CELL(30, 20, 25), CELL(30, 20, 25), 0);
    assert_true(islet_sim_stroke(sim, &next, NULL));
    for (int ticks = 0; ticks < 3; ticks++) {
        assert_true(islet_sim_cast_under(sim, above, down, 99, &hit) && hit.voxel[1] == 13);
        advance(sim, 1.0 / 60);
    }
    assert_int_equal(islet_world_ground(sim->world, 30, 25), 21);
    end_sim(sim);
}

static void an_edit_waits_for_the_strokes_behind_one_that_fails(void **state) {
    islet_sim *sim = new_sim(new_lawn(*state, ""), ISLET_GRAVITY_TUMBLE);
    islet_world *twin = new_lawn(*state, "");
    cell open_air = CELL(30, 9, 25);
    islet_stroke leak = stroke_of(ISLET_BRUSH_FILL, ISLET_ADD, open_air, open_air, 0),
                 box = stroke_of(ISLET_BRUSH_BOX, ISLET_ADD, CELL(5, 8, 5), CELL(9, 12, 9), 0);
    assert_true(islet_sim_stroke(sim, &leak, NULL) && islet_sim_stroke(sim, &box, NULL));
    islet_error error;
    assert_fails(islet_sim_begin_edit(sim, &error), error, ISLET_ERROR_ARGUMENT, "no hollow");
    assert_true(islet_sim_activity(sim) <= ISLET_SIM_STIRRING);

    apply(sim->world, "add box 40 8 40 44 12 44 stone");
    assert_true(islet_sim_undo(sim));
    draw(twin, box);
    assert_int_equal(islet_world_hash(sim->world), islet_world_hash(twin));
    islet_world_destroy(twin);
    end_sim(sim);
}

/* ---- Models ---- */

static void each_model_is_one_piece_that_stands_on_a_slope(void **state) {
    int number = 0;
    for (; islet_model_name(number); number++) {
        islet_world *model = islet_model_create(*state, number, (uint64_t)number, NULL);
        region bounds = world_solid_bounds(model);
        assert_true(bounds.min.x > 0 && bounds.min.z > 0 && bounds.max.y < model->size.y &&
                    bounds.max.x < model->size.x && bounds.max.z < model->size.z);
        islet_world *world = new_lawn(*state, "add box 31 8 0 70 10 50 stone");
        int y = islet_world_drop(world, model, (float[]){30, 30, 25}, number);
        assert_true(y == 8 || y == 10);
        draw(world, (islet_stroke){ISLET_BRUSH_MODEL, .from = {30, y, 25}, .model = model,
                                   .quarter_turns = number, .has_footing = true});
        region foot = {CELL(0, y, 0), CELL(70, y + 1, 50)}, all = world_region(world);
        FOR_EACH_CELL (at, foot)
            assert_true(world_get(world, at) == AIR ||
                        (world_get(world, cell_step(at, 1, -1)) != AIR));
        FOR_EACH_CELL (at, all)
            if (world_get(world, at) != AIR)
                world_set(world, at, MATERIAL_STONE);
        take_joined(world, CELL(0, 0, 0), false, 99, AIR);
        assert_int_equal(world_count_solid(world), 0);
        islet_world_destroy(world);
        islet_world_destroy(model);
    }
    islet_error error;
    assert_fails(islet_model_create(*state, number, 0, &error), error, ISLET_ERROR_ARGUMENT,
                 "no model 20");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_holds_the_voxels_within_its_radius),
        cmocka_unit_test(the_thinnest_line_is_one_piece),
        cmocka_unit_test(a_room_and_its_roofs_are_these_boxes),
        cmocka_unit_test(a_fill_agrees_with_a_search_voxel_by_voxel),
        cmocka_unit_test(a_fill_that_leaks_or_is_too_large_changes_nothing),
        cmocka_unit_test(raised_and_lowered_ground_keeps_its_grass),
        cmocka_unit_test(flattening_levels_a_disc_and_fells_whole_trees),
        cmocka_unit_test(a_stroke_stays_in_its_bounds_and_is_announced),
        cmocka_unit_test(a_bad_stroke_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_drag_is_one_step_however_it_ends),
        cmocka_unit_test(a_drag_is_aimed_at_what_was_there_before_it),
        cmocka_unit_test(an_edit_waits_for_the_strokes_behind_one_that_fails),
        cmocka_unit_test(each_model_is_one_piece_that_stands_on_a_slope),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
