/* Rigid bodies: against the formulas of mechanics, and by what must hold after any collapse. */
#include "support/play.h"

#include "base/os/thread.h"

#include <string.h>

enum { GROUND = 4 };

static islet_sim *new_yard(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(128, 96, 128));
    apply(world, "add half-space 0 4 0 soil");
    apply(world, lines);
    return new_sim(world, ISLET_GRAVITY_TUMBLE);
}

/* A box of one material, as a model, with the middle of its base at a place. */
static islet_body_desc block_at(islet_engine *engine, cell sides, islet_material kind, vec3s base) {
    islet_world *model = new_world(engine, sides);
    assert_true(islet_world_fill(model, (int[3]){0}, sides.axis, islet_voxel_of(kind), NULL));
    return islet_body_defaults(
        (islet_instance){.model = model,
                         .position = {base.x, base.y, base.z},
                         .rotation = {0, 0, 0, 1},
                         .scale = 1,
                         .pivot = {(float)sides.x / 2, 0, (float)sides.z / 2}});
}

/* Destroys the model, unless the body borrows it. */
static uint32_t add(islet_sim *sim, islet_body_desc desc) {
    islet_error error;
    uint32_t id = islet_sim_add_body(sim, &desc, &error);
    assert_ok(id, error);
    if (!desc.is_permanent)
        islet_world_destroy((islet_world *)desc.instance.model);
    return id;
}

static islet_body state_of(const islet_sim *sim, uint32_t id) {
    islet_body found;
    assert_true(islet_sim_body(sim, id, &found));
    return found;
}

static region bounds_of(const islet_world *world, material kind) {
    region bounds = {0};
    FOR_EACH_CELL (at, world_region(world))
        if (world->palette.finishes[world_get(world, at)].kind == kind)
            bounds = region_union(bounds, region_of_cell(at));
    return bounds;
}

/* By a plain flood from the floor. */
static uint64_t count_unsupported(const islet_world *world) {
    islet_world *left = islet_world_copy(world, NULL);
    LIST(cell) stack = {0};
    region floor = {.max = CELL(world->size.x, 1, world->size.z)};
    FOR_EACH_CELL (at, floor)
        assert_true(APPEND(&world->engine->memory, stack, at));
    while (stack.count > 0) {
        cell at = stack.items[--stack.count];
        if (world_get(left, at) == AIR)
            continue;
        world_set(left, at, AIR);
        for (int face = 0; face < FACE_COUNT; face++)
            if (world_get(left, cell_add(at, face_normal(face))) != AIR)
                assert_true(APPEND(&world->engine->memory, stack, cell_add(at, face_normal(face))));
    }
    uint64_t count = world_count_solid(left);
    memory_free(stack.items);
    islet_world_destroy(left);
    return count;
}

/* ---- Mechanics ---- */

static void a_block_has_the_mass_and_inertia_of_the_textbook(void **state) {
    islet_sim *sim = new_yard(*state, "");
    uint32_t id =
        add(sim, block_at(*state, CELL(40, 6, 2), ISLET_MATERIAL_STONE, VEC3(64, 60, 64)));
    double mass = 480 * 2.6, moment = mass * (40 * 40 + 6 * 6) / 12;
    islet_body block = state_of(sim, id);
    assert_between(block.mass, mass - 0.01, mass + 0.01);
    assert_between(glms_vec3_distance(vec3_from(block.centre), VEC3(64, 63, 64)), 0, 1e-4);
    assert_true(islet_sim_push_body(sim, id, (float[]){0, 1000, 0}, (float[]){74, 63, 64}, NULL));
    block = state_of(sim, id);
    assert_between(block.velocity[1] / (1000 / mass), 0.999, 1.001);
    assert_between(block.spin[2] / (10 * 1000 / moment), 0.999, 1.001);
    advance(sim, 1);
    block = state_of(sim, id);
    assert_between(block.centre[1] - (63 + 1000 / mass - ISLET_BODY_GRAVITY / 2.0), -0.4, 0);
    assert_between(2 * asinf(block.instance.rotation[2]) / (10 * 1000 / moment), 0.99, 1.01);
    end_sim(sim);
}

static void a_hammer_balances_toward_its_head(void **state) {
    islet_sim *sim = new_yard(*state, "");
    islet_body_desc hammer =
        block_at(*state, CELL(20, 2, 2), ISLET_MATERIAL_WOOD, VEC3(64, 60, 64));
    apply((islet_world *)hammer.instance.model, "paint box 16 0 0 20 2 2 stone");
    double handle = 16 * 0.6, head = 4 * 2.6,
           centre = 54 + (8 * handle + 18 * head) / (handle + head);
    assert_between(state_of(sim, add(sim, hammer)).centre[0], centre - 1e-3, centre + 1e-3);
    end_sim(sim);
}

static void a_block_that_lands_square_is_unchanged(void **state) {
    islet_sim *sim = new_yard(*state, "");
    islet_body_desc block = block_at(*state, CELL(10, 6, 8), ISLET_MATERIAL_STONE, VEC3(64, 5, 64));
    apply((islet_world *)block.instance.model,
          "paint box 0 3 0 3 6 2 #ff0000\ncarve box 4 2 0 6 6 8");
    islet_world *twin = islet_world_copy(sim->world, NULL);
    apply(twin, "add box 59 4 60 69 10 68 stone\npaint box 59 7 60 62 10 62 #ff0000\n"
                "carve box 63 6 60 65 10 68");
    add(sim, block);
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_REST], 1);
    assert_int_equal(islet_world_hash(sim->world), islet_world_hash(twin));
    islet_world_destroy(twin);
    end_sim(sim);
}

static void a_slab_tips_off_a_ledge_only_if_its_centre_is_past_the_edge(void **state) {
    for (int past = -2; past <= 2; past += 4) {
        islet_sim *sim = new_yard(*state, "add box 0 4 0 64 40 128 soil");
        add(sim,
            block_at(*state, CELL(20, 2, 8), ISLET_MATERIAL_STONE, VEC3(64 + (float)past, 40, 64)));
        run_to_rest(sim);
        assert_int_equal(bounds_of(sim->world, MATERIAL_STONE).min.y, past < 0 ? 40 : GROUND);
        end_sim(sim);
    }
}

static void bodies_stack_and_pass_on_their_momentum(void **state) {
    islet_sim *sim = new_yard(*state, "");
    for (int i = 0; i < 3; i++)
        add(sim, block_at(*state, CELL(12, 4, 12), ISLET_MATERIAL_STONE,
                          VEC3(30, 5 + 5 * (float)i, 30)));
    islet_body_desc thrown =
        block_at(*state, CELL(6, 6, 6), ISLET_MATERIAL_CHALK, VEC3(70, 80, 90));
    thrown.velocity[0] = 20;
    uint32_t first = add(sim, thrown),
             second =
                 add(sim, block_at(*state, CELL(6, 6, 6), ISLET_MATERIAL_CHALK, VEC3(80, 80, 90)));
    advance(sim, 0.6);
    assert_between(state_of(sim, second).velocity[0], 9.9, 15);
    assert_between(state_of(sim, first).velocity[0] + state_of(sim, second).velocity[0], 19.9,
                   20.1);
    run_to_rest(sim);
    region stack = bounds_of(sim->world, MATERIAL_STONE);
    assert_int_equal(stack.max.y, GROUND + 12);
    assert_int_equal(region_volume(stack), 12 * 12 * 12);
    end_sim(sim);
}

static void wood_floats_as_deep_as_archimedes_says_and_stone_sinks(void **state) {
    islet_sim *sim = new_yard(*state, "");
    sim->world->sea_level = 40;
    islet_body_desc raft = block_at(*state, CELL(24, 8, 24), ISLET_MATERIAL_WOOD, VEC3(30, 50, 30));
    raft.is_permanent = true;
    uint32_t id = add(sim, raft);
    add(sim, block_at(*state, CELL(16, 3, 6), ISLET_MATERIAL_BIRCH, VEC3(90, 50, 30)));
    add(sim, block_at(*state, CELL(6, 6, 6), ISLET_MATERIAL_STONE, VEC3(90, 50, 90)));
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_SPLASH], 3);
    islet_body afloat = state_of(sim, id);
    assert_true(afloat.is_resting);
    assert_between(sea_surface(sim->world) - afloat.instance.position[1], 0.6 * 8 - 0.3,
                   0.6 * 8 + 0.3);
    assert_between(bounds_of(sim->world, MATERIAL_BIRCH).min.y, 37, 39);
    assert_int_equal(bounds_of(sim->world, MATERIAL_STONE).min.y, GROUND);
    end_sim(sim);
    islet_world_destroy((islet_world *)raft.instance.model);
}

static void a_vehicle_tilts_and_falls_with_the_ground(void **state) {
    islet_sim *sim = new_yard(*state, "add box 0 4 0 128 20 128 soil");
    islet_body_desc tank =
        block_at(*state, CELL(24, 9, 15), ISLET_MATERIAL_STONE, VEC3(64, 21, 64));
    tank.is_permanent = true;
    tank.instance.scale = 1.0f / 3;
    uint32_t id = add(sim, tank);
    run_to_rest(sim);
    islet_body level = state_of(sim, id);
    assert_true(level.voxel_count == 8 * 3 * 5 && level.instance.model == tank.instance.model);
    assert_between(glms_vec3_distance(vec3_from(level.instance.position), VEC3(64, 20, 64)), 0,
                   0.15);
    assert_int_equal(islet_sim_activity(sim), ISLET_SIM_QUIET);
    apply(sim->world, "carve box 63 18 0 128 20 128");
    assert_false(state_of(sim, id).is_resting);
    run_to_rest(sim);
    assert_between(2 * asinf(state_of(sim, id).instance.rotation[2]), -0.6, -0.3); /* atan(2 / 5) */
    blast_at(sim, 64, 19, 64, 9);
    run_to_rest(sim);
    assert_int_equal(state_of(sim, id).voxel_count, level.voxel_count);
    assert_true(islet_sim_remove_body(sim, id) && !islet_sim_body(sim, id, &level));
    end_sim(sim);
    islet_world_destroy((islet_world *)tank.instance.model);
}

/* ---- Strokes ---- */

static const char TOWER[] = "add box 60 4 60 66 50 66 stone";

static void a_blasted_tower_topples_and_keeps_its_volume(void **state) {
    islet_sim *sim = new_yard(*state, TOWER);
    uint64_t before = world_count_solid(sim->world), hash = islet_world_hash(sim->world);
    blast_at(sim, 65, 10, 63, 6.5f);
    tally all = run_to_rest(sim);
    assert_true(all.events[ISLET_EVENT_LANDING] > 0 && all.events[ISLET_EVENT_REST] == 1);
    cell ruin = region_sides(bounds_of(sim->world, MATERIAL_STONE));
    assert_true(ruin.y < 16 && max_int(ruin.x, ruin.z) > 25);
    assert_int_equal(world_count_solid(sim->world), before - all.removed);
    assert_int_equal(count_unsupported(sim->world), 0);

    uint64_t after = islet_world_hash(sim->world);
    assert_true(islet_sim_undo(sim) && !islet_sim_undo(sim));
    assert_int_equal(islet_world_hash(sim->world), hash);
    assert_true(islet_sim_redo(sim));
    assert_int_equal(islet_world_hash(sim->world), after);
    end_sim(sim);
}

static void a_body_is_shot_in_two_and_thrown(void **state) {
    islet_sim *sim = new_yard(*state, "");
    uint64_t before = world_count_solid(sim->world) + 40 * 4 * 4;
    uint32_t id =
                 add(sim, block_at(*state, CELL(40, 4, 4), ISLET_MATERIAL_STONE, VEC3(64, 80, 64))),
             struck;
    islet_hit hit;
    assert_true(
        islet_sim_cast(sim, (float[]){64.5f, 81.5f, 0}, (float[]){0, 0, 1}, 99, &hit, &struck));
    assert_true(struck == id && hit.distance == 62 && hit.voxel[2] == 62 && hit.normal[2] == -1);
    fire(sim, (islet_shell){{64, 82, 60}, {0, 0, 300}, .radius = 5});
    tally all = {0};
    tick_and_count(sim, &all);
    size_t count;
    assert_int_equal(islet_sim_events(sim, &count)->body, id);
    uint32_t halves[2];
    assert_int_equal(islet_sim_bodies(sim, halves, 2), 2);
    for (int i = 0; i < 2; i++) {
        islet_body half = state_of(sim, halves[i]);
        assert_between(half.velocity[0] * (half.centre[0] > 64 ? 1 : -1), 2, 25);
    }
    all.removed += run_to_rest(sim).removed;
    assert_int_equal(world_count_solid(sim->world), before - all.removed);
    end_sim(sim);
}

static void digging_cuts_a_piece_loose_only_with_tumbling(void **state) {
    for (islet_gravity gravity = ISLET_GRAVITY_ON; gravity <= ISLET_GRAVITY_TUMBLE; gravity++) {
        islet_world *world = new_world(*state, CELL(128, 64, 128));
        apply(world, "add box 60 0 60 66 50 66 stone");
        islet_sim *sim = new_sim(world, gravity);
        dig_at(sim, 63, 10, 63, 6);
        run_to_rest(sim);
        assert_int_equal(count_unsupported(world) == 0, gravity == ISLET_GRAVITY_TUMBLE);
        end_sim(sim);
    }
}

static void a_stalk_snaps_under_a_summit_but_not_under_a_tree_or_a_roof(void **state) {
    static const struct {
        const char *lines; /* beside a thick pillar, which is dug through */
        bool snaps;
    } cases[] = {
        {"add cone 64 30 64 14 20 stone\nadd box 70 4 64 71 30 65 stone", true},
        {"add cone 64 30 64 14 20 stone\nadd box 70 4 64 72 30 66 stone", true},
        {"add cone 64 30 64 14 20 stone\nadd box 75 30 64 90 31 65 stone\nadd box 90 4 60 99 40 69 "
         "soil",
         true},
        {"add sphere 64 36 64 8 leaves\nadd box 68 4 64 69 34 65 wood", false},
        {"add cone 64 30 64 14 20 stone\nadd box 72 4 56 73 30 72 stone", false},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        islet_sim *sim = new_yard(*state, cases[i].lines);
        apply(sim->world, "add box 58 4 62 62 31 66 chalk");
        uint64_t before = world_count_solid(sim->world);
        int top = islet_world_ground(sim->world, 64, 64);
        dig_at(sim, 60, 26, 64, 3.6f);
        tally all = run_to_rest(sim);
        assert_int_equal(all.events[ISLET_EVENT_SNAP] > 0, cases[i].snaps);
        assert_int_equal(all.most_bodies > 0, cases[i].snaps);
        assert_true(cases[i].snaps || islet_world_ground(sim->world, 64, 64) == top);
        assert_int_equal(world_count_solid(sim->world), before - all.removed);
        end_sim(sim);
    }
}

static void pieces_past_the_limits_fall_straight(void **state) {
    islet_sim *sim =
        new_yard(*state, "add box 30 20 30 90 50 90 stone\nadd box 60 4 60 61 20 61 soil");
    apply(sim->world, "carve box 60 4 60 61 19 61");
    blast_at(sim, 60.5f, 19, 60.5f, 0.9f);
    assert_int_equal(run_to_rest(sim).most_bodies, 0);
    assert_int_equal(bounds_of(sim->world, MATERIAL_STONE).max.y, GROUND + 30);
    end_sim(sim);

    sim = new_yard(*state, "");
    region posts = {.max = CELL(18, 1, 18)};
    FOR_EACH_CELL (at, posts)
        fill_region(sim->world,
                    (region){CELL(28 + 4 * at.x, 10, 28 + 4 * at.z),
                             CELL(30 + 4 * at.x, 14, 30 + 4 * at.z)},
                    MATERIAL_STONE);
    uint64_t before = world_count_solid(sim->world);
    dig_at(sim, 64, 10013.9f, 64, 10000); /* it only grazes them */
    tally all = run_to_rest(sim);
    assert_int_equal(all.most_bodies, ISLET_MAX_BODIES);
    assert_int_equal(world_count_solid(sim->world), before - all.removed);
    assert_int_equal(count_unsupported(sim->world), 0);
    end_sim(sim);
}

/* ---- Time ---- */

static islet_sim *start_toppling(islet_engine *engine) {
    islet_sim *sim = new_yard(engine, TOWER);
    blast_at(sim, 65, 10, 63, 6.5f);
    advance(sim, 0.5);
    blast_at(sim, 63, 30, 63, 5);
    advance(sim, 0.1);
    assert_int_equal(islet_sim_bodies(sim, NULL, 0), 2);
    return sim;
}

static void nothing_is_lost_by_hurrying_stopping_or_undoing_in_mid_fall(void **state) {
    islet_sim *waited = start_toppling(*state), *hurried = start_toppling(*state),
              *stopped = start_toppling(*state), *undone = start_toppling(*state),
              *untouched = new_yard(*state, TOWER);
    run_to_rest(waited);
    while (islet_sim_activity(hurried) > ISLET_SIM_STIRRING)
        assert_true(islet_sim_hurry(hurried, NULL));
    assert_int_equal(islet_world_hash(hurried->world), islet_world_hash(waited->world));
    islet_sim_stop(stopped);
    assert_int_equal(world_count_solid(stopped->world), world_count_solid(waited->world));
    assert_int_equal(count_unsupported(stopped->world), 0);

    assert_true(islet_sim_undo(undone) && islet_sim_undo(waited));
    assert_int_equal(islet_world_hash(undone->world), islet_world_hash(untouched->world));
    assert_int_equal(islet_world_hash(waited->world), islet_world_hash(untouched->world));
    assert_true(islet_sim_bodies(undone, NULL, 0) == 0 && islet_sim_redo(undone));
    assert_int_equal(run_to_rest(undone).events[ISLET_EVENT_IMPACT], 2);
    islet_sim *all[] = {waited, hurried, stopped, undone, untouched};
    for (int i = 0; i < COUNT_OF(all); i++)
        end_sim(all[i]);
}

static void *run_on_a_thread(void *sim) {
    while (islet_sim_activity(sim) > ISLET_SIM_STIRRING && islet_sim_hurry(sim, NULL)) {
    }
    return NULL;
}

static void simulations_on_two_threads_do_not_disturb_each_other(void **state) {
    islet_sim *sims[3];
    thread threads[2];
    for (int i = 0; i < 3; i++)
        sims[i] = start_toppling(*state);
    run_on_a_thread(sims[2]);
    for (int i = 0; i < 2; i++)
        assert_true(thread_start(&threads[i], run_on_a_thread, sims[i]));
    for (int i = 0; i < 2; i++) {
        thread_join(threads[i]);
        assert_int_equal(islet_world_hash(sims[i]->world), islet_world_hash(sims[2]->world));
        end_sim(sims[i]);
    }
    end_sim(sims[2]);
}

/* ---- Properties ---- */

static void no_body_passes_a_deck_one_voxel_thick(void **state) {
    uint64_t chance = 7;
    for (int round = 0; round < 12; round++) {
        islet_world *world = new_world(*state, CELL(48, 200, 48));
        apply(world, "add box 0 10 0 48 11 48 soil\nadd box 0 0 0 1 10 1 soil");
        islet_sim *sim = new_sim(world, ISLET_GRAVITY_TUMBLE);
        uint64_t count = world_count_solid(world);
        for (int i = 0; i < 5; i++) {
            cell sides;
            for (int k = 0; k < 3; k++)
                sides.axis[k] = random_int(&chance, 1, i == 4 ? 24 : 6);
            islet_body_desc desc =
                block_at(*state, sides, ISLET_MATERIAL_STONE, VEC3(24, 30 + 30 * (float)i, 24));
            for (int k = 0; k < 3; k++) {
                desc.velocity[k] = k == 1 ? -500 : random_float(&chance, -9, 9);
                desc.spin[k] = random_float(&chance, -9, 9);
            }
            count += (uint64_t)state_of(sim, add(sim, desc)).voxel_count;
        }
        run_to_rest(sim);
        assert_int_equal(bounds_of(world, MATERIAL_STONE).min.y, 11);
        assert_int_equal(world_count_solid(world), count);
        assert_int_equal(count_unsupported(world), 0);
        end_sim(sim);
    }
}

static void a_shelled_island_loses_only_what_its_events_say(void **state) {
    uint64_t chance = 11;
    int most_bodies = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        islet_world *world = new_island(*state, seed, 96, 0);
        world->sea_level = 0; /* so that nothing floats */
        uint64_t before = world_count_solid(world), floating = count_unsupported(world);
        islet_sim *sim = new_sim(world, ISLET_GRAVITY_TUMBLE);
        tally all = {0};
        for (int shot = 0; shot < 80; shot++) {
            int x = random_int(&chance, 24, 72), z = random_int(&chance, 24, 72);
            blast_at(sim, (float)x, (float)(islet_world_ground(world, x, z) - shot % 9), (float)z,
                     random_float(&chance, 2, 7));
            for (int i = random_int(&chance, 0, 30); i > 0; i--)
                tick_and_count(sim, &all);
        }
        all.removed += run_to_rest(sim).removed;
        most_bodies += all.most_bodies;
        assert_int_equal(world_count_solid(world), before - all.removed);
        assert_true(count_unsupported(world) <= floating);
        end_sim(sim);
    }
    assert_between(most_bodies, 8, 99);
}

static void running_out_of_memory_is_an_error_that_undo_mends(void **state) {
    islet_engine *engine = *state;
    int failures = 0;
    for (uint64_t allowed = 0; allowed < 150; allowed += 1 + allowed / 16) {
        islet_sim *sim = new_yard(engine, "add box 60 4 60 64 24 64 stone");
        uint64_t hash = islet_world_hash(sim->world);
        blast_at(sim, 63, 8, 62, 4.5f);
        blast_at(sim, 62, 18, 62, 3);
        engine->memory.count_limit = engine->memory.count + allowed;
        islet_error error = {0};
        while (islet_sim_activity(sim) > ISLET_SIM_STIRRING)
            if (!islet_sim_hurry(sim, &error))
                assert_int_equal(error.status, ISLET_ERROR_MEMORY);
        failures += error.status != ISLET_OK;
        engine->memory.count_limit = UINT64_MAX;
        while (islet_sim_undo(sim)) {
        }
        assert_int_equal(islet_world_hash(sim->world), hash);
        end_sim(sim);
    }
    assert_true(failures > 20);
}

static void a_bad_body_is_refused_by_its_cause(void **state) {
    islet_sim *sim = new_yard(*state, "");
    islet_body_desc good = block_at(*state, CELL(4, 4, 4), ISLET_MATERIAL_STONE, VEC3(64, 60, 64));
    const char *causes[] = {"model", "position",        "rotation", "scale",
                            "long",  "voxels, outside", "density"};
    islet_body_desc bad[] = {good, good, good, good, good, good, good};
    bad[0].instance.model = NULL;
    bad[1].instance.position[1] = NAN;
    bad[2].instance.rotation[3] = 0;
    bad[3].instance.scale = 0;
    bad[4].instance.scale = 40;
    bad[5].instance.scale = 15;
    bad[6].density = -1;
    for (int i = 0; i < COUNT_OF(bad); i++) {
        islet_error error;
        assert_int_equal(islet_sim_add_body(sim, &bad[i], &error), 0);
        assert_non_null(strstr(error.message, causes[i]));
    }
    islet_world_destroy((islet_world *)good.instance.model);
    end_sim(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_has_the_mass_and_inertia_of_the_textbook),
        cmocka_unit_test(a_hammer_balances_toward_its_head),
        cmocka_unit_test(a_block_that_lands_square_is_unchanged),
        cmocka_unit_test(a_slab_tips_off_a_ledge_only_if_its_centre_is_past_the_edge),
        cmocka_unit_test(bodies_stack_and_pass_on_their_momentum),
        cmocka_unit_test(wood_floats_as_deep_as_archimedes_says_and_stone_sinks),
        cmocka_unit_test(a_vehicle_tilts_and_falls_with_the_ground),
        cmocka_unit_test(a_blasted_tower_topples_and_keeps_its_volume),
        cmocka_unit_test(a_body_is_shot_in_two_and_thrown),
        cmocka_unit_test(digging_cuts_a_piece_loose_only_with_tumbling),
        cmocka_unit_test(a_stalk_snaps_under_a_summit_but_not_under_a_tree_or_a_roof),
        cmocka_unit_test(pieces_past_the_limits_fall_straight),
        cmocka_unit_test(nothing_is_lost_by_hurrying_stopping_or_undoing_in_mid_fall),
        cmocka_unit_test(simulations_on_two_threads_do_not_disturb_each_other),
        cmocka_unit_test(no_body_passes_a_deck_one_voxel_thick),
        cmocka_unit_test(a_shelled_island_loses_only_what_its_events_say),
        cmocka_unit_test(running_out_of_memory_is_an_error_that_undo_mends),
        cmocka_unit_test(a_bad_body_is_refused_by_its_cause),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
