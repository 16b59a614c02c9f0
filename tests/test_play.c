/* Shells, strokes with their history, and walking. */
#include "support/play.h"

#include <stdio.h>

static islet_world *new_scene(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(96, 64, 96));
    apply(world, lines);
    return world;
}

static islet_flight fly(islet_shell *fired, islet_world *world) {
    islet_sim *sim = islet_sim_create(world, NULL, NULL);
    islet_flight news;
    while ((news = islet_sim_trace(sim, fired)) == ISLET_SHELL_FLYING) {
    }
    islet_sim_destroy(sim);
    return news;
}

static islet_shell aimed(vec3s from, vec3s to, float radius) {
    return islet_shell_aimed(from.raw, to.raw, radius);
}

static void no_shell_passes_through_a_thin_wall(void **state) {
    islet_world *world = new_scene(*state, "add box 50 0 0 51 64 96 stone");
    uint64_t chance = 1;
    for (int i = 0; i < 300; i++) {
        islet_shell fired = {{random_float(&chance, -900, 40), 40, 48}, .radius = 1};
        fired.velocity[0] = random_float(&chance, 2000, 9000);
        fired.velocity[2] = random_float(&chance, -50, 50);
        assert_int_equal(fly(&fired, world), ISLET_SHELL_HIT);
        assert_between(fired.position[0], 49.99, 50.01);
    }
    islet_world_destroy(world);
}

static void a_shell_threads_a_tunnel_and_lands_where_it_was_aimed(void **state) {
    islet_world *world =
        new_scene(*state, "add box 20 0 0 30 64 96 stone\nadd box 0 0 0 96 30 96 stone");
    islet_shell first = aimed(VEC3(10, 33, 48), VEC3(40, 30, 48), 1), second = first;
    assert_int_equal(fly(&first, world), ISLET_SHELL_HIT);
    assert_between(first.position[0], 19.99, 20.01);
    apply(world, "carve box 20 31 47 30 36 49");
    assert_int_equal(fly(&second, world), ISLET_SHELL_HIT);
    assert_between(glms_vec3_distance(vec3_from(second.position), VEC3(40, 30, 48)), 0, 0.05);
    islet_shell wide = aimed(VEC3(10, 33, 48), VEC3(-200, 30, 48), 1);
    assert_int_equal(fly(&wide, world), ISLET_SHELL_LOST);
    islet_world_destroy(world);
}

static uint64_t hash_after_a_volley(islet_gravity gravity, int threads, double frame_seconds) {
    islet_engine *engine = new_engine(threads);
    islet_world *world = new_island(engine, 8, 128, 0);
    uint64_t chance = 5, before = islet_world_hash(world);
    islet_sim *sim = new_sim(world, gravity);
    for (int i = 0; i < 40; i++) {
        vec3s target = VEC3(random_float(&chance, 20, 108), 8, random_float(&chance, 20, 108));
        fire(sim, aimed(VEC3(64, 60, 200), target, random_float(&chance, 2, 9)));
    }
    while (islet_sim_activity(sim) != ISLET_SIM_QUIET)
        advance(sim, frame_seconds);
    uint64_t hash = islet_world_hash(world);
    assert_int_not_equal(hash, before);
    end_sim(sim);
    end_engine(engine);
    return hash;
}

static void the_frame_rate_and_threads_make_no_difference(void **state) {
    for (islet_gravity gravity = ISLET_GRAVITY_ON; gravity <= ISLET_GRAVITY_TUMBLE; gravity++) {
        uint64_t hash = hash_after_a_volley(gravity, 1, 1.0 / 60);
        assert_int_equal(hash_after_a_volley(gravity, 3, 1.0 / 144), hash);
        assert_int_equal(hash_after_a_volley(gravity, 2, 0.25), hash);
    }
}

static void strokes_match_edit_lines_and_undo_one_by_one(void **state) {
    const char *tower = "add box 0 0 0 96 4 96 sand\nadd box 40 4 40 44 60 44 #ff8800";
    islet_world *world = new_scene(*state, tower), *twin = new_scene(*state, tower);
    uint64_t hashes[3] = {islet_world_hash(twin)};
    apply(twin, "blast 42 20 42 6");
    hashes[1] = islet_world_hash(twin);
    apply(twin, "blast 42 4 42 7");
    hashes[2] = islet_world_hash(twin);
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_ON);
    blast_at(sim, 42, 20, 42, 6);
    advance(sim, 0.4);
    assert_int_equal(islet_sim_activity(sim), ISLET_SIM_CHANGING);
    blast_at(sim, 42, 4, 42, 7);
    assert_true(islet_sim_brush(sim, ISLET_PAINT, (float[]){5, 60, 5}, 2,
                                (islet_voxel){.colour = 0x123456}, NULL));
    advance(sim, 20);
    for (int i = 2; i >= 0; i--) {
        assert_int_equal(islet_world_hash(world), hashes[i]);
        assert_int_equal(islet_history_undo(sim->history), i > 0);
    }
    assert_true(islet_history_redo(sim->history));
    assert_int_equal(islet_world_hash(world), hashes[1]);
    dig_at(sim, 5, 3, 5, 2);
    advance(sim, 1);
    assert_false(islet_history_redo(sim->history));
    end_sim(sim);
    islet_world_destroy(twin);
}

/* The twin makes only the strokes that count, each to its end. */
static void undo_and_redo_agree_with_a_list_at_any_moment(void **state) {
    const char *scene = "add box 0 0 0 96 4 96 sand\nadd box 40 4 40 56 30 56 sand";
    uint64_t chance = 3;
    for (int round = 0; round < 12; round++) {
        islet_world *world = new_scene(*state, scene), *twin = new_scene(*state, scene);
        islet_sim *sim = new_sim(world, ISLET_GRAVITY_ON);
        int places[16], done = 0, made = 0;
        for (int move = 0; move < COUNT_OF(places); move++) {
            int roll = random_int(&chance, 0, 4);
            if (roll < 2) {
                places[done++] = 33 + 2 * move;
                made = done;
                blast_at(sim, (float)places[done - 1], 3, 40, 3);
            } else if (roll < 4) {
                assert_int_equal(islet_sim_undo(sim), done > 0);
                done -= done > 0;
            } else {
                assert_int_equal(islet_sim_redo(sim), done < made);
                done += done < made;
            }
            advance(sim, random_int(&chance, 0, 3) == 0 ? 30 : random_float(&chance, 0, 0.1f));
        }
        while (islet_sim_activity(sim) > ISLET_SIM_STIRRING)
            advance(sim, 1);
        for (int i = 0; i < done; i++) {
            char line[64];
            snprintf(line, sizeof line, "blast %d 3 40 3", places[i]);
            apply(twin, line);
        }
        assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
        end_sim(sim);
        islet_world_destroy(twin);
    }
}

static void history_keeps_within_its_bound(void **state) {
    enum { EDITS = 200, LIMIT = 1 << 20 };
    islet_world *world =
        new_scene(*state, "add half-space 0 20 0 stone\nadd half-space 0 1 0 soil");
    history *past = islet_history_create(world, LIMIT, NULL);
    double bytes = (double)world->engine->memory.bytes;
    uint64_t chance = 3, hashes[EDITS];
    for (int i = 0; i < EDITS; i++) {
        hashes[i] = islet_world_hash(world);
        islet_history_begin(past);
        fill_region(world, random_region(&chance, CELL(96, 20, 96), 9), (voxel)(11 + i % 9));
        fill_region(world, region_of_cell(CELL(0, 0, 0)), (voxel)(1 + i % 2));
        assert_between(world->engine->memory.bytes, bytes, bytes + 1.1 * LIMIT);
    }
    int undone = 0;
    while (islet_history_undo(past))
        assert_int_equal(islet_world_hash(world), hashes[EDITS - ++undone]);
    assert_between(undone, 50, 190);
    islet_history_destroy(past);
    islet_world_destroy(world);
}

static void debris_has_the_colours_removed_and_comes_to_rest(void **state) {
    islet_world *world = new_scene(*state, "add box 0 0 0 96 20 96 #2040f0");
    particle_system *chips = NEW(&world->engine->memory, particle_system);
    particles_emit_chips(chips, world, (sphere){{48, 20, 48}, 4}, 8);
    apply(world, "carve sphere 48 20 48 4");
    assert_between(chips->count, 40, 120);
    int ticks = 0;
    for (; chips->count > 0; ticks++) {
        for (int i = 0; i < chips->count; i++) {
            assert_int_equal(chips->particles[i].colour, 0xff2040f0);
            assert_between(chips->particles[i].position.y, 15, 40);
        }
        particles_tick(chips, world);
    }
    assert_between(ticks, 80, 181);
    memory_free(chips);
    islet_world_destroy(world);
}

/* A game that is left running emits more particles than an int can count. */
static void a_full_particle_system_takes_new_ones_for_ever(void **state) {
    particle_system *chips = NEW(&((islet_engine *)*state)->memory, particle_system);
    chips->count = MAX_PARTICLES;
    chips->emitted = INT32_MAX - 5;
    for (int i = 0; i < 10; i++)
        particles_emit_chip(chips, VEC3(0, 0, 0), VEC3(0, 0, 0), 1, 0xff2040f0);
    int kept = 0;
    for (int i = 0; i < MAX_PARTICLES; i++)
        kept += chips->particles[i].colour == 0xff2040f0;
    assert_int_equal(kept, 10);
    memory_free(chips);
}

static const islet_stride EAST = {.east = 1}, STILL = {0};

static void walk(islet_character *walker, const islet_world *world, islet_stride stride,
                 float seconds) {
    islet_error error;
    assert_ok(islet_character_move(walker, world, stride, seconds, &error), error);
}

static void a_walker_climbs_one_block_and_jumps_no_wall(void **state) {
    islet_world *world =
        new_scene(*state, "add box 0 0 0 96 5 96 stone\nadd box 12 5 0 96 6 96 stone\n"
                          "add box 20 6 0 21 8 96 stone");
    islet_character walker = islet_character_at((float[]){5.5f, 60, 5.5f});
    walk(&walker, world, STILL, 5);
    assert_between(walker.feet[1], 5, 5);
    walk(&walker, world, EAST, 5);
    assert_between(walker.feet[1], 6, 6);
    assert_between(walker.feet[0], 19.6, 19.7);
    float highest = 0;
    for (int i = 0; i < 200; i++) {
        walk(&walker, world, (islet_stride){1, 0, true, true}, 0.02f);
        highest = max_float(highest, walker.feet[1]);
    }
    assert_between(highest, 7.3, 7.99);
    assert_between(walker.feet[0], 19.6, 19.7);
    apply(world, "carve box 15 2 0 20 6 96");
    walk(&walker, world, STILL, 2);
    assert_between(walker.feet[1], 2, 2);
    apply(world, "add box 15 0 0 20 9 96 stone");
    walk(&walker, world, STILL, 1);
    assert_between(walker.feet[1], 9, 9);
    islet_world_destroy(world);
}

static void a_swimmer_floats_and_climbs_out(void **state) {
    islet_world *world = new_scene(*state, "add box 20 0 0 96 11 96 stone");
    world->sea_level = 10;
    islet_character walker = islet_character_at((float[]){5, 40, 5});
    walk(&walker, world, STILL, 6);
    assert_between(walker.eye[1], 10.2, 10.8);
    walk(&walker, world, EAST, 8);
    assert_between(walker.feet[1], 11, 11);
    assert_between(walker.feet[0], 22, 60);
    islet_world_destroy(world);
}

static void a_walker_is_never_inside_a_voxel(void **state) {
    islet_world *world = new_rubble(*state, 4, CELL(40, 30, 40), 3);
    uint64_t chance = 9;
    islet_character walker = islet_character_at((float[]){20, 31, 20});
    for (int i = 0; i < 3000; i++) {
        islet_stride wish = {
            clamp(20 - walker.feet[0], -0.2f, 0.2f) + random_float(&chance, -0.5f, 0.5f),
            clamp(20 - walker.feet[2], -0.2f, 0.2f) + random_float(&chance, -0.5f, 0.5f), true,
            i % 4 == 0};
        walk(&walker, world, wish, random_float(&chance, 0, 0.25f));
        vec3s inside =
            glms_vec3_add(vec3_from(walker.feet), VEC3(random_float(&chance, -0.29f, 0.29f),
                                                       random_float(&chance, 0, 1.79f),
                                                       random_float(&chance, -0.29f, 0.29f)));
        assert_int_equal(islet_world_colour(world, floor_to_int(inside.x), floor_to_int(inside.y),
                                            floor_to_int(inside.z)),
                         0);
    }
    islet_world_destroy(world);
}

static void a_tall_walker_fits_no_low_door(void **state) {
    islet_world *world =
        new_scene(*state, "add box 0 0 0 96 5 96 stone\nadd box 20 8 0 22 20 96 stone");
    for (int is_tall = 0; is_tall < 2; is_tall++) {
        islet_character walker = islet_character_at((float[]){10, 5, 10});
        walker.height = is_tall ? 3.5f : 2.5f;
        walker.width = 2;
        walk(&walker, world, EAST, 4);
        assert_between(walker.feet[0], is_tall ? 18.9 : 30, is_tall ? 19 : 35);
        walker.feet[1] = NAN;
        assert_false(islet_character_move(&walker, world, EAST, 1, NULL));
    }
    islet_world_destroy(world);
}

static void wind_carries_a_shell_as_the_formula_says(void **state) {
    islet_world *world = new_scene(*state, "add box 0 0 0 96 5 96 stone");
    islet_shell fired = {{10, 40, 10}, {20, 0, 0}, .radius = 1, .wind = {0, 0, 30}};
    assert_int_equal(fly(&fired, world), ISLET_SHELL_HIT); /* 35 voxels down takes a second */
    assert_between(fired.position[0], 29.9, 30.1);
    assert_between(fired.position[2], 24.9, 25.1);
    islet_world_destroy(world);
}

static void a_full_queue_is_an_error_and_drops_nothing(void **state) {
    islet_sim *sim = new_sim(new_scene(*state, "add box 0 0 0 96 5 96 stone"), ISLET_GRAVITY_ON);
    islet_error error;
    islet_shell fired = {{10, 40, 10}, .radius = 1};
    for (int i = 0; i < ISLET_MAX_SHELLS; i++, fired.position[0]++)
        fire(sim, fired);
    assert_false(islet_sim_fire(sim, &fired, &error));
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
    for (int i = ISLET_MAX_SHELLS; i < ISLET_MAX_STROKES; i++)
        blast_at(sim, 50, 50, 50, 1);
    error.status = ISLET_OK;
    assert_false(islet_sim_blast(sim, fired.position, 1, &error));
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_IMPACT], ISLET_MAX_STROKES);
    assert_false(islet_sim_blast(sim, fired.position, NAN, &error));
    assert_false(islet_sim_step(sim, -1, &error));
    fired.wind[1] = ISLET_SHELL_GRAVITY;
    assert_false(islet_sim_fire(sim, &fired, &error));
    end_sim(sim);
}

static void an_impact_lists_the_voxels_that_it_removed(void **state) {
    islet_world *world = new_rubble(*state, 4, CELL(40, 30, 40), 9),
                *before = islet_world_copy(world, NULL);
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_OFF);
    fire(sim, (islet_shell){{20, 60, 20}, .radius = 7.3f, .tag = 5});
    fire(sim, (islet_shell){{-20, 60, 20}, .radius = 1, .tag = 6});
    advance(sim, 3);
    size_t count;
    const islet_event *events = islet_sim_events(sim, &count);
    assert_true(count == 2 && events[0].kind == ISLET_EVENT_IMPACT && events[0].tag == 5);
    assert_true(events[1].kind == ISLET_EVENT_LOST && events[1].tag == 6 && !events[1].removed);
    assert_true(events->removed_count > 50);
    assert_int_equal(events->removed_count, world_count_solid(before) - world_count_solid(world));
    for (size_t i = 0; i < events->removed_count; i++) {
        cell at = cell_holding(vec3_from(events->removed[i].position));
        assert_int_equal(events->removed[i].voxel.colour,
                         islet_world_colour(before, at.x, at.y, at.z));
        assert_int_equal(world_get(world, at), AIR);
    }
    islet_world_destroy(before);
    end_sim(sim);
}

/* A moving platform, say. The piece lands on a floor that was put under it in mid-fall. */
static void the_world_may_be_edited_while_a_piece_falls(void **state) {
    islet_world *world =
        new_scene(*state, "add box 40 0 40 42 50 42 stone\nadd box 10 50 10 80 60 80 slate");
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_ON);
    apply(world, "carve box 0 0 0 96 49 96");
    blast_at(sim, 41, 48, 41, 2.2f);
    tally all = {0};
    uint64_t count = 0;
    do {
        tick_and_count(sim, &all);
        count = all.ticks == 1 ? world_count_solid(world) : count;
        apply(world, all.ticks % 2 ? "add box 0 0 0 1 1 1 soil" : "carve box 0 0 0 1 1 1");
        if (all.ticks == 30)
            apply(world, "add box 20 0 20 21 20 21 soil");
    } while (islet_sim_activity(sim) == ISLET_SIM_CHANGING && all.ticks < 600);
    apply(world, "carve box 0 0 0 1 1 1");
    assert_int_equal(islet_world_ground(world, 70, 70), 30);
    assert_int_equal(world_count_solid(world), count + 20);
    assert_int_equal(all.events[ISLET_EVENT_LANDING], 1);
    end_sim(sim);
}

static void a_frame_keeps_its_own_things_beside_the_simulations(void **state) {
    islet_sim *sim = new_sim(new_scene(*state, "add box 0 0 0 96 5 96 stone"), ISLET_GRAVITY_ON);
    static islet_box boxes[ISLET_MAX_BOXES] = {{.colour = 0xff123456}};
    assert_true(islet_sim_add_debris(sim, (float[]){9, 20, 9}, (float[3]){0}, 1, 0xffabcdef, NULL));
    fire(sim, (islet_shell){{10, 40, 10}, .radius = 1});
    islet_frame mine = islet_frame_defaults(sim->world, 64, 64);
    mine.boxes = boxes;
    const int counts[] = {1, ISLET_MAX_BOXES - 1, ISLET_MAX_BOXES};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        islet_frame frame = mine;
        frame.box_count = counts[i];
        assert_int_equal(islet_sim_show(sim, &frame, NULL), i < 2);
        assert_int_equal(frame.box_count, i == 0 ? 3 : ISLET_MAX_BOXES);
        assert_int_equal(frame.boxes[0].colour, 0xff123456);
        assert_int_equal(frame.boxes[2].colour, i == 0 ? 0xffabcdef : 0);
    }
    end_sim(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_shell_passes_through_a_thin_wall),
        cmocka_unit_test(a_shell_threads_a_tunnel_and_lands_where_it_was_aimed),
        cmocka_unit_test(the_frame_rate_and_threads_make_no_difference),
        cmocka_unit_test(strokes_match_edit_lines_and_undo_one_by_one),
        cmocka_unit_test(undo_and_redo_agree_with_a_list_at_any_moment),
        cmocka_unit_test(history_keeps_within_its_bound),
        cmocka_unit_test(debris_has_the_colours_removed_and_comes_to_rest),
        cmocka_unit_test(a_full_particle_system_takes_new_ones_for_ever),
        cmocka_unit_test(a_walker_climbs_one_block_and_jumps_no_wall),
        cmocka_unit_test(a_swimmer_floats_and_climbs_out),
        cmocka_unit_test(a_walker_is_never_inside_a_voxel),
        cmocka_unit_test(a_tall_walker_fits_no_low_door),
        cmocka_unit_test(wind_carries_a_shell_as_the_formula_says),
        cmocka_unit_test(a_full_queue_is_an_error_and_drops_nothing),
        cmocka_unit_test(an_impact_lists_the_voxels_that_it_removed),
        cmocka_unit_test(the_world_may_be_edited_while_a_piece_falls),
        cmocka_unit_test(a_frame_keeps_its_own_things_beside_the_simulations),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
