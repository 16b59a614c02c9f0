/* Shells, the sandbox with its history, and walking. */
#include "support/support.h"

#include "sim/character.h"
#include "sim/sandbox.h"

#include <stdio.h>

static islet_world *new_scene(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(96, 64, 96));
    apply(world, lines);
    return world;
}

static shell_status fly(shell *fired, const islet_world *world) {
    shell_status news;
    while ((news = shell_tick(fired, world)) == SHELL_FLYING) {
    }
    return news;
}

static void no_shell_passes_through_a_thin_wall(void **state) {
    islet_world *world = new_scene(*state, "add box 50 0 0 51 64 96 stone");
    uint64_t chance = 1;
    for (int i = 0; i < 300; i++) {
        shell fired = {VEC3(random_float(&chance, -900, 40), 40, 48), {{0, 0, 0}}, 1};
        fired.velocity = VEC3(random_float(&chance, 2000, 9000), 0, random_float(&chance, -50, 50));
        assert_int_equal(fly(&fired, world), SHELL_HIT);
        assert_between(fired.position.x, 49.99, 50.01);
    }
    islet_world_destroy(world);
}

static void a_shell_threads_a_tunnel_and_lands_where_it_was_aimed(void **state) {
    islet_world *world =
        new_scene(*state, "add box 20 0 0 30 64 96 stone\nadd box 0 0 0 96 30 96 stone");
    shell first = shell_aimed(VEC3(10, 33, 48), VEC3(40, 30, 48), 1), second = first;
    assert_int_equal(fly(&first, world), SHELL_HIT);
    assert_between(first.position.x, 19.99, 20.01);
    apply(world, "carve box 20 31 47 30 36 49");
    assert_int_equal(fly(&second, world), SHELL_HIT);
    assert_between(glms_vec3_distance(second.position, VEC3(40, 30, 48)), 0, 0.05);
    shell wide = shell_aimed(VEC3(10, 33, 48), VEC3(-200, 30, 48), 1);
    assert_int_equal(fly(&wide, world), SHELL_LOST);
    islet_world_destroy(world);
}

static void advance(sandbox *box, double seconds) {
    islet_error error;
    assert_ok(sandbox_advance(box, seconds, &error), error);
}

static uint64_t hash_after_a_volley(int threads, double frame_seconds) {
    islet_engine *engine = new_engine(threads);
    islet_world *world = new_island(engine, 8, 128, 0);
    uint64_t chance = 5, before = islet_world_hash(world);
    sandbox *box = sandbox_create(world, true);
    for (int i = 0; i < 40; i++) {
        vec3s target = VEC3(random_float(&chance, 20, 108), 8, random_float(&chance, 20, 108));
        sandbox_fire(box, shell_aimed(VEC3(64, 60, 200), target, random_float(&chance, 2, 9)));
    }
    while (!sandbox_is_quiet(box))
        advance(box, frame_seconds);
    uint64_t hash = islet_world_hash(world);
    assert_int_not_equal(hash, before);
    sandbox_destroy(box);
    islet_world_destroy(world);
    end_engine(engine);
    return hash;
}

static void the_frame_rate_and_threads_make_no_difference(void **state) {
    uint64_t hash = hash_after_a_volley(1, 1.0 / 60);
    assert_int_equal(hash_after_a_volley(3, 1.0 / 144), hash);
    assert_int_equal(hash_after_a_volley(2, 0.25), hash);
}

static void strokes_match_edit_lines_and_undo_one_by_one(void **state) {
    const char *tower = "add box 0 0 0 96 4 96 sand\nadd box 40 4 40 44 60 44 #ff8800";
    islet_world *world = new_scene(*state, tower), *twin = new_scene(*state, tower);
    uint64_t hashes[3] = {islet_world_hash(twin)};
    apply(twin, "blast 42 20 42 6");
    hashes[1] = islet_world_hash(twin);
    apply(twin, "blast 42 4 42 7");
    hashes[2] = islet_world_hash(twin);
    sandbox *box = sandbox_create(world, true);
    sandbox_stroke(box, (stroke){.tool = TOOL_SHELL, {{42, 20, 42}, 6}});
    advance(box, 0.4);
    assert_false(sandbox_is_settled(box));
    sandbox_stroke(box, (stroke){.tool = TOOL_SHELL, {{42, 4, 42}, 7}});
    sandbox_stroke(box, (stroke){TOOL_PAINT, {{5, 60, 5}, 2}, plain_colour(0x123456)});
    advance(box, 20);
    for (int i = 2; i >= 0; i--) {
        assert_int_equal(islet_world_hash(world), hashes[i]);
        assert_int_equal(history_undo(box->history), i > 0);
    }
    assert_true(history_redo(box->history));
    assert_int_equal(islet_world_hash(world), hashes[1]);
    sandbox_stroke(box, (stroke){.tool = TOOL_DIG, {{5, 3, 5}, 2}});
    advance(box, 1);
    assert_false(history_redo(box->history));
    sandbox_destroy(box);
    islet_world_destroy(world);
    islet_world_destroy(twin);
}

/* The twin makes only the strokes that count, each to its end. */
static void undo_and_redo_agree_with_a_list_at_any_moment(void **state) {
    const char *scene = "add box 0 0 0 96 4 96 sand\nadd box 40 4 40 56 30 56 sand";
    uint64_t chance = 3;
    for (int round = 0; round < 12; round++) {
        islet_world *world = new_scene(*state, scene), *twin = new_scene(*state, scene);
        sandbox *box = sandbox_create(world, true);
        int places[16], done = 0, made = 0;
        for (int move = 0; move < COUNT_OF(places); move++) {
            int roll = random_int(&chance, 0, 4);
            if (roll < 2) {
                places[done++] = 33 + 2 * move;
                made = done;
                sandbox_stroke(box,
                               (stroke){.tool = TOOL_SHELL, {{(float)places[done - 1], 3, 40}, 3}});
            } else if (roll < 4) {
                assert_int_equal(sandbox_undo(box), done > 0);
                done -= done > 0;
            } else {
                assert_int_equal(sandbox_redo(box), done < made);
                done += done < made;
            }
            advance(box, random_int(&chance, 0, 3) == 0 ? 30 : random_float(&chance, 0, 0.1f));
        }
        while (!sandbox_has_landed(box))
            advance(box, 1);
        for (int i = 0; i < done; i++) {
            char line[64];
            snprintf(line, sizeof line, "blast %d 3 40 3", places[i]);
            apply(twin, line);
        }
        assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
        sandbox_destroy(box);
        islet_world_destroy(world);
        islet_world_destroy(twin);
    }
}

static void history_keeps_within_its_bound(void **state) {
    enum { EDITS = 200, LIMIT = 1 << 20 };
    islet_world *world =
        new_scene(*state, "add half-space 0 20 0 stone\nadd half-space 0 1 0 soil");
    history *past = history_create(world, LIMIT);
    double bytes = (double)world->engine->memory.bytes;
    uint64_t chance = 3, hashes[EDITS];
    for (int i = 0; i < EDITS; i++) {
        hashes[i] = islet_world_hash(world);
        history_begin(past);
        fill_region(world, random_region(&chance, CELL(96, 20, 96), 9), (voxel)(11 + i % 9));
        fill_region(world, region_of_cell(CELL(0, 0, 0)), (voxel)(1 + i % 2));
        assert_between(world->engine->memory.bytes, bytes, bytes + 1.1 * LIMIT);
    }
    int undone = 0;
    while (history_undo(past))
        assert_int_equal(islet_world_hash(world), hashes[EDITS - ++undone]);
    assert_between(undone, 50, 190);
    history_destroy(past);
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

static const character_input EAST = {.east = 1}, STILL = {0};

static void a_walker_climbs_one_block_and_jumps_no_wall(void **state) {
    islet_world *world =
        new_scene(*state, "add box 0 0 0 96 5 96 stone\nadd box 12 5 0 96 6 96 stone\n"
                          "add box 20 6 0 21 8 96 stone");
    character body = {.feet = VEC3(5.5f, 60, 5.5f)};
    character_move(&body, world, STILL, 5);
    assert_between(body.feet.y, 5, 5);
    character_move(&body, world, EAST, 5);
    assert_between(body.feet.y, 6, 6);
    assert_between(body.feet.x, 19.6, 19.7);
    float highest = 0;
    for (int i = 0; i < 200; i++) {
        character_move(&body, world, (character_input){1, 0, true, true}, 0.02f);
        highest = max_float(highest, body.feet.y);
    }
    assert_between(highest, 7.3, 7.99);
    assert_between(body.feet.x, 19.6, 19.7);
    apply(world, "carve box 15 2 0 20 6 96");
    character_move(&body, world, STILL, 2);
    assert_between(body.feet.y, 2, 2);
    apply(world, "add box 15 0 0 20 9 96 stone");
    character_move(&body, world, STILL, 1);
    assert_between(body.feet.y, 9, 9);
    islet_world_destroy(world);
}

static void a_swimmer_floats_and_climbs_out(void **state) {
    islet_world *world = new_scene(*state, "add box 20 0 0 96 11 96 stone");
    world->sea_level = 10;
    character body = {.feet = VEC3(5, 40, 5)};
    character_move(&body, world, STILL, 6);
    assert_between(character_eye(&body).y, 10.2, 10.8);
    character_move(&body, world, EAST, 8);
    assert_between(body.feet.y, 11, 11);
    assert_between(body.feet.x, 22, 60);
    islet_world_destroy(world);
}

static void a_walker_is_never_inside_a_voxel(void **state) {
    islet_world *world = new_rubble(*state, 4, CELL(40, 30, 40), 3);
    uint64_t chance = 9;
    character body = {.feet = VEC3(20, 31, 20)};
    for (int i = 0; i < 3000; i++) {
        character_input wish = {
            clamp(20 - body.feet.x, -0.2f, 0.2f) + random_float(&chance, -0.5f, 0.5f),
            clamp(20 - body.feet.z, -0.2f, 0.2f) + random_float(&chance, -0.5f, 0.5f), true,
            i % 4 == 0};
        character_move(&body, world, wish, random_float(&chance, 0, 0.25f));
        vec3s inside = glms_vec3_add(body.feet, VEC3(random_float(&chance, -0.29f, 0.29f),
                                                     random_float(&chance, 0, 1.79f),
                                                     random_float(&chance, -0.29f, 0.29f)));
        assert_int_equal(islet_world_colour(world, floor_to_int(inside.x), floor_to_int(inside.y),
                                            floor_to_int(inside.z)),
                         0);
    }
    islet_world_destroy(world);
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
        cmocka_unit_test(a_walker_climbs_one_block_and_jumps_no_wall),
        cmocka_unit_test(a_swimmer_floats_and_climbs_out),
        cmocka_unit_test(a_walker_is_never_inside_a_voxel),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
