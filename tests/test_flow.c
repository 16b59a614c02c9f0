/* Water and lava: how they flow, and how the rest of the simulation moves through them. */
#include "support/play.h"

#include <stdio.h>

static const islet_voxel RIVER = {0xff3080c0, .material = ISLET_MATERIAL_WATER};

/* ---- Scenes ---- */

static islet_world *new_scene(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(64, 48, 48));
    apply(world, lines);
    return world;
}

static void fill(islet_world *world, region box, islet_voxel what) {
    assert_true(islet_world_fill(world, box.min.axis, box.max.axis, what, NULL));
}

/* A plateau 20 high with a lake in it, and a hillside that falls to the east from x = 32. */
static const region LAKE = {{{8, 14, 14}}, {{28, 20, 34}}};

static islet_world *new_lake(islet_engine *engine, islet_voxel liquid, int sea_level) {
    islet_world *world = new_scene(engine, "add box 0 0 0 32 20 48 stone");
    for (int x = 32; x < 64; x++)
        fill_region(world, (region){CELL(x, 0, 0), CELL(x + 1, max_int(51 - x, 2), 48)},
                    MATERIAL_STONE);
    fill(world, LAKE, liquid);
    world->sea_level = sea_level;
    return world;
}

static void build_at(islet_sim *sim, vec3s centre, float radius, islet_voxel what) {
    assert_true(islet_sim_brush(sim, ISLET_ADD, centre.raw, radius, what, NULL));
}

/* ---- The plain check ---- */

static int kind_at(const islet_world *world, cell at) {
    return islet_world_get(world, at.x, at.y, at.z).material;
}

static bool is_wet(const islet_world *world, cell at) {
    return kind_at(world, at) == MATERIAL_WATER || kind_at(world, at) == MATERIAL_LAVA;
}

static bool is_air(const islet_world *world, cell at) {
    return region_holds(world_region(world), at) && at.y >= world->sea_level &&
           world_get(world, at) == AIR;
}

static int count_in(const islet_world *world, region box, material kind) {
    int count = 0;
    FOR_EACH_CELL (at, box)
        count += kind_at(world, at) == (int)kind;
    return count;
}

static int count_of(const islet_world *world, material kind) {
    return count_in(world, world_region(world), kind);
}

static bool is_waterfall(const islet_world *world, cell at) {
    while (is_wet(world, at))
        at.y++;
    for (int i = 0; i < COUNT_OF(SIDES); i++)
        if (is_wet(world, cell_add(at, SIDES[i])))
            return true;
    return false;
}

static bool is_wall_toward(const islet_world *world, cell at, cell side) {
    cell lower = cell_step(at, 1, -1), foot = cell_add(lower, side);
    if (!is_wet(world, lower) || !is_air(world, cell_add(at, side)) || !is_air(world, foot))
        return false;
    while (is_air(world, foot))
        foot.y--;
    bool is_sea = foot.y >= 0 && world_get(world, foot) == AIR;
    return !is_sea && !is_wet(world, foot) && !is_waterfall(world, at);
}

/* Of the liquid that is new, or that touches a place which has been emptied. */
static void assert_settled(const islet_world *world, const islet_world *before) {
    FOR_EACH_CELL (at, world_region(world)) {
        if (world_get(world, at) == AIR || !is_wet(world, at))
            continue;
        bool is_new = !is_wet(before, at);
        cell lower = cell_step(at, 1, -1);
        bool stands = is_air(world, lower) && (is_new || !is_air(before, lower));
        for (int i = 0; i < COUNT_OF(SIDES); i++)
            stands |= (is_new || !is_air(before, cell_add(at, SIDES[i]))) &&
                      is_wall_toward(world, at, SIDES[i]);
        if (stands || (is_new && at.y < world->sea_level))
            fail_msg("the liquid at %d %d %d has not settled", at.x, at.y, at.z);
    }
}

/* Runs the strokes that wait, checks what they leave, and returns how many ticks they took. */
static int settle(islet_sim *sim) {
    islet_world *before = islet_world_copy(sim->world, NULL);
    int ticks = run_to_rest(sim).ticks;
    assert_settled(sim->world, before);
    islet_world_destroy(before);
    return ticks;
}

/* ---- Springs ---- */

static int ticks_to_fill(islet_engine *engine, islet_gravity gravity, islet_voxel liquid,
                         vec3s crater) {
    islet_sim *sim = new_sim(new_lake(engine, liquid, 0), gravity);
    uint64_t hash = islet_world_hash(sim->world), volume = world_count_solid(sim->world);
    blast_at(sim, crater.x, crater.y, crater.z, 5);
    int ticks = settle(sim);
    assert_int_equal(world_count_solid(sim->world), volume);
    assert_int_equal(
        count_in(sim->world, (region){CELL(0, 20, 0), CELL(64, 48, 48)}, liquid.material), 0);
    assert_true(islet_sim_undo(sim));
    assert_int_equal(islet_world_hash(sim->world), hash);
    end_sim(sim);
    return ticks;
}

static void a_crater_beside_in_or_under_a_lake_fills_to_its_level(void **state) {
    const vec3s craters[] = {{{18, 19, 11}}, {{18, 20, 24}}, {{18, 10, 24}}};
    for (islet_gravity gravity = 0; gravity <= ISLET_GRAVITY_TUMBLE; gravity += 2)
        for (int i = 0; i < COUNT_OF(craters); i++)
            assert_between(ticks_to_fill(*state, gravity, RIVER, craters[i]), 30, 90);
    islet_voxel lava = {0xffff4000, .material = ISLET_MATERIAL_LAVA};
    assert_between(ticks_to_fill(*state, ISLET_GRAVITY_ON, lava, craters[0]), 120, 360);
}

static void a_breach_runs_to_the_sea_or_pools_and_drains_nothing(void **state) {
    for (int sea_level = 0; sea_level <= 5; sea_level += 5) {
        islet_sim *sim = new_sim(new_lake(*state, RIVER, sea_level), ISLET_GRAVITY_ON);
        dig_at(sim, 31, 20, 24, 4.5f);
        settle(sim);
        for (int x = 28; x < 47; x++)
            assert_between(
                count_in(sim->world, (region){CELL(x, 0, 0), CELL(x + 1, 48, 48)}, MATERIAL_WATER),
                1, sea_level > 0 ? 50 : 48 * 8);
        region shore = {CELL(48, 0, 0), CELL(64, 48, 48)}, kept = LAKE;
        assert_int_equal(count_in(sim->world, shore, MATERIAL_WATER) > 100, sea_level == 0);
        kept.max.x -= 2;
        assert_int_equal(count_in(sim->world, kept, MATERIAL_WATER), region_volume(kept));
        end_sim(sim);
    }
}

static void a_crater_that_reaches_below_the_sea_fills_above_it(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 13), ISLET_GRAVITY_ON);
    blast_at(sim, 18, 17, 24, 7);
    settle(sim);
    assert_int_equal(count_in(sim->world, LAKE, MATERIAL_WATER), region_volume(LAKE));
    end_sim(sim);
}

static void water_that_is_built_in_a_lake_leaves_it_as_it_was(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 0), ISLET_GRAVITY_ON);
    uint64_t hash = islet_world_hash(sim->world);
    build_at(sim, VEC3(18, 20, 24), 4, islet_voxel_of(ISLET_MATERIAL_WATER));
    settle(sim);
    assert_int_equal(islet_world_hash(sim->world), hash);
    end_sim(sim);
}

static void a_bank_of_sand_that_slides_away_lets_the_water_out(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 5), ISLET_GRAVITY_ON);
    apply(sim->world, "carve box 30 10 20 42 20 28\nadd box 28 10 20 30 20 28 sand");
    dig_at(sim, 30, 20, 24, 1);
    settle(sim);
    region below = {CELL(42, 0, 0), CELL(64, 48, 48)};
    assert_true(count_in(sim->world, below, MATERIAL_WATER) > 0);
    end_sim(sim);
}

static void a_spring_on_a_plain_makes_only_a_puddle(void **state) {
    islet_world *world = new_world(*state, CELL(160, 16, 160));
    apply(world, "add box 0 0 0 160 2 160 stone\nadd box 76 2 76 84 10 84 stone");
    fill(world, (region){CELL(77, 3, 77), CELL(83, 10, 83)}, RIVER);
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_ON);
    blast_at(sim, 84, 6, 80, 3);
    settle(sim);
    assert_between(count_of(world, MATERIAL_WATER), 1000, 2500);
    end_sim(sim);
}

static void nothing_flows_without_gravity(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 0), ISLET_GRAVITY_OFF);
    dig_at(sim, 18, 20, 24, 4);
    run_to_rest(sim);
    assert_true(is_air(sim->world, CELL(18, 17, 24)));
    end_sim(sim);
}

/* ---- Drops ---- */

static void a_ball_of_water_falls_and_spreads_and_keeps_its_volume(void **state) {
    const islet_voxel liquids[] = {islet_voxel_of(ISLET_MATERIAL_WATER), RIVER,
                                   islet_voxel_of(ISLET_MATERIAL_LAVA)};
    int ticks[COUNT_OF(liquids)];
    for (int i = 0; i < COUNT_OF(liquids); i++) {
        islet_sim *sim =
            new_sim(new_scene(*state, "add box 0 0 0 64 2 48 stone"), ISLET_GRAVITY_ON);
        build_at(sim, VEC3(32, 20, 24), 5, liquids[i]);
        advance(sim, 1.0 / ISLET_TICKS_PER_SECOND);
        int volume = count_of(sim->world, liquids[i].material);
        ticks[i] = settle(sim);
        region film = {CELL(0, 2, 0), CELL(64, 3, 48)};
        assert_int_equal(count_in(sim->world, film, liquids[i].material), volume);
        end_sim(sim);
    }
    assert_between(ticks[0], 20, 120);
    assert_true(ticks[2] > 3 * ticks[0]);
}

static void a_great_ball_of_water_levels_out_in_a_tank(void **state) {
    islet_sim *sim = new_sim(new_world(*state, CELL(24, 48, 24)), ISLET_GRAVITY_ON);
    build_at(sim, VEC3(12, 30, 12), 11, islet_voxel_of(ISLET_MATERIAL_WATER));
    advance(sim, 1.0 / ISLET_TICKS_PER_SECOND);
    int volume = count_of(sim->world, MATERIAL_WATER);
    settle(sim);
    region level = {.max = CELL(24, volume / (24 * 24) + 2, 24)};
    assert_int_equal(count_in(sim->world, level, MATERIAL_WATER), volume);
    end_sim(sim);
}

static void a_built_lake_drains_to_its_breach_and_the_sea_takes_the_rest(void **state) {
    islet_world *world = new_lake(*state, islet_voxel_of(ISLET_MATERIAL_WATER), 5);
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_TUMBLE);
    dig_at(sim, 31, 22, 24, 6);
    settle(sim);
    assert_between(count_in(world, LAKE, MATERIAL_WATER), 20 * 20 * 3, 20 * 20 * 5);
    assert_int_equal(count_in(world, (region){CELL(37, 0, 0), CELL(64, 48, 48)}, MATERIAL_WATER),
                     0);
    end_sim(sim);
}

static void a_spring_fills_the_place_of_drops_that_drain_from_under_it(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 5), ISLET_GRAVITY_ON);
    fill(sim->world, (region){CELL(20, 12, 22), CELL(37, 14, 26)},
         islet_voxel_of(ISLET_MATERIAL_WATER));
    dig_at(sim, 39, 12, 24, 3);
    settle(sim);
    assert_true(is_wet(sim->world, CELL(27, 13, 24)));
    end_sim(sim);
}

static void lava_that_meets_water_turns_to_rock(void **state) {
    for (int x = 18; x <= 56; x += 38) {
        islet_sim *sim = new_sim(new_lake(*state, RIVER, 5), ISLET_GRAVITY_ON);
        build_at(sim, VEC3((float)x, 26, 24), 2, islet_voxel_of(ISLET_MATERIAL_LAVA));
        settle(sim);
        assert_int_equal(count_of(sim->world, MATERIAL_LAVA), 0);
        assert_int_equal(count_of(sim->world, MATERIAL_SLATE), 32);
        end_sim(sim);
    }
}

/* ---- Liquids are not ground ---- */

static void a_boulder_and_sand_sink_to_the_bed(void **state) {
    const islet_voxel liquids[] = {islet_voxel_of(ISLET_MATERIAL_WATER), RIVER};
    for (int i = 0; i < 4; i++) {
        islet_world *world = new_lake(*state, liquids[i % 2], 0);
        apply(world, "add box 12 19 22 16 22 26 chalk\nadd box 12 22 22 13 23 23 moss");
        islet_sim *sim = new_sim(world, i < 2 ? ISLET_GRAVITY_ON : ISLET_GRAVITY_TUMBLE);
        int volume = count_of(world, MATERIAL_WATER);
        blast_at(sim, 12.5f, 22.5f, 22.5f, 0.9f);
        build_at(sim, VEC3(23, 26, 24), 2, islet_voxel_of(ISLET_MATERIAL_SAND));
        settle(sim);
        region deep = {LAKE.min, CELL(28, 18, 34)};
        assert_int_equal(count_in(world, deep, MATERIAL_CHALK), 48);
        assert_int_equal(count_in(world, deep, MATERIAL_SAND), 32);
        if (i == 0)
            assert_int_equal(count_of(world, MATERIAL_WATER), volume);
        if (i % 2 == 1)
            assert_int_equal(count_in(world, LAKE, MATERIAL_WATER), region_volume(LAKE) - 48 - 32);
        end_sim(sim);
    }
}

static void wood_splashes_into_a_lake_and_floats(void **state) {
    islet_world *world = new_lake(*state, RIVER, 0);
    apply(world, "add box 14 26 20 22 29 28 wood\nadd box 18 29 24 19 30 25 moss");
    islet_sim *sim = new_sim(world, ISLET_GRAVITY_TUMBLE);
    dig_at(sim, 18.5f, 29.5f, 24.5f, 0.9f);
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_SPLASH], 1);
    assert_int_equal(count_in(world, (region){CELL(8, 18, 14), CELL(28, 21, 34)}, MATERIAL_WOOD),
                     8 * 3 * 8);
    end_sim(sim);
}

static void a_shell_splashes_and_bursts_on_the_bed(void **state) {
    islet_sim *sim = new_sim(new_lake(*state, RIVER, 0), ISLET_GRAVITY_ON);
    fire(sim, (islet_shell){{18, 30, 24}, .radius = 2});
    assert_int_equal(run_to_rest(sim).events[ISLET_EVENT_SPLASH], 1);
    assert_between(sim->latest.where.centre[1], 13.99, 14.01);
    assert_true(is_wet(sim->world, CELL(18, 12, 24)));
    end_sim(sim);
}

static void a_walker_wades_swims_and_climbs_out(void **state) {
    islet_world *world = new_lake(*state, RIVER, 0);
    fill(world, (region){CELL(0, 19, 4), CELL(32, 20, 9)}, RIVER);
    islet_character walker = islet_character_at((float[]){18, 20, 2});
    const float stops[][3] = {{6, 19, 19}, {11, 20, 20}, {24, 18.7f, 18.95f}, {38, 20, 20}};
    for (int i = 0; i < COUNT_OF(stops); i++) {
        for (int step = 0; step < 200 && walker.feet[2] < stops[i][0]; step++)
            assert_true(
                islet_character_move(&walker, world, (islet_stride){.south = 1}, 0.05f, NULL));
        assert_between(walker.feet[2], stops[i][0], stops[i][0] + 1);
        assert_between(walker.feet[1], stops[i][1], stops[i][2]);
    }
    islet_world_destroy(world);
}

/* ---- As part of the collapse ---- */

static islet_sim *new_flood(islet_engine *engine) {
    islet_sim *sim = new_sim(new_lake(engine, RIVER, 0), ISLET_GRAVITY_ON);
    fill(sim->world, (region){CELL(20, 16, 36), CELL(30, 20, 44)},
         islet_voxel_of(ISLET_MATERIAL_WATER));
    blast_at(sim, 30, 20, 35, 5);
    return sim;
}

static void pacing_threads_and_other_edits_change_nothing(void **state) {
    uint64_t hashes[3];
    for (int way = 0; way < COUNT_OF(hashes); way++) {
        islet_engine *engine = new_engine(1 + way);
        islet_sim *sim = new_flood(engine);
        while (islet_sim_activity(sim) == ISLET_SIM_CHANGING) {
            assert_true(way == 1 ? islet_sim_hurry(sim, NULL) : islet_sim_step(sim, 0.02, NULL));
            if (way == 2)
                world_mark_dirty(sim->world, LAKE);
        }
        hashes[way] = islet_world_hash(sim->world);
        assert_int_equal(hashes[way], hashes[0]);
        end_sim(sim);
        end_engine(engine);
    }
}

static void what_is_built_in_mid_flow_stays(void **state) {
    for (int ticks = 5; ticks < 60; ticks += 9) {
        islet_sim *sim = new_flood(*state);
        advance(sim, (double)ticks / ISLET_TICKS_PER_SECOND);
        assert_int_equal(sim->collapse->phase, PHASE_FLOW);
        apply(sim->world, "add box 29 0 0 60 19 48 chalk");
        run_to_rest(sim);
        assert_int_equal(count_of(sim->world, MATERIAL_CHALK), 31 * 19 * 48);
        end_sim(sim);
    }
}

static void undo_mends_a_flow_that_runs_out_of_memory(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    bool finished = false;
    for (uint64_t allowed = 0; !finished; allowed++) {
        islet_sim *sim = new_flood(*state);
        uint64_t hash = islet_world_hash(sim->world);
        islet_error error;
        advance(sim, 1.0 / ISLET_TICKS_PER_SECOND);
        memory->count_limit = memory->count + allowed;
        finished = collapse_finish(sim->collapse, &error);
        memory->count_limit = UINT64_MAX;
        assert_true(finished ? allowed > 0 : error.status == ISLET_ERROR_MEMORY);
        assert_true(islet_sim_undo(sim));
        assert_int_equal(islet_world_hash(sim->world), hash);
        end_sim(sim);
    }
}

/* ---- Biomes ---- */

static bool find_liquid(const islet_world *world, uint64_t *chance, cell *at) {
    for (int tries = 0; tries < 20000; tries++) {
        *at = CELL(random_int(chance, 0, 127), 0, random_int(chance, 0, 127));
        at->y = world_column_top(world, at->x, at->z) - 1;
        if (is_wet(world, *at))
            return true;
    }
    return false;
}

static void blasts_at_rivers_settle_and_neither_drain_nor_flood(void **state) {
    const char *kinds[] = {"highland", "tropical", "volcano"};
    int blasts = 0;
    for (int seed = 1; seed <= 6; seed++) {
        char code[CODE_BYTES];
        snprintf(code, sizeof code, "%d-%s", seed, kinds[seed % COUNT_OF(kinds)]);
        islet_terrain_desc desc = islet_terrain_defaults();
        assert_true(islet_terrain_parse(code, &desc, NULL));
        islet_world *world = islet_terrain_generate(*state, &desc, NULL);
        islet_sim *sim = new_sim(world, seed % 2 ? ISLET_GRAVITY_ON : ISLET_GRAVITY_TUMBLE);
        uint64_t chance = (uint64_t)seed;
        cell at;
        for (int i = 0; i < 4 && find_liquid(world, &chance, &at); i++, blasts++) {
            int64_t volume = (int64_t)world_count_solid(world);
            blast_at(sim, (float)at.x + random_float(&chance, -3, 3), (float)at.y,
                     (float)at.z + random_float(&chance, -3, 3), random_float(&chance, 2, 7));
            settle(sim);
            assert_between((int64_t)world_count_solid(world) - volume, -1500, 3000);
        }
        end_sim(sim);
    }
    assert_true(blasts >= 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crater_beside_in_or_under_a_lake_fills_to_its_level),
        cmocka_unit_test(a_breach_runs_to_the_sea_or_pools_and_drains_nothing),
        cmocka_unit_test(a_crater_that_reaches_below_the_sea_fills_above_it),
        cmocka_unit_test(water_that_is_built_in_a_lake_leaves_it_as_it_was),
        cmocka_unit_test(a_bank_of_sand_that_slides_away_lets_the_water_out),
        cmocka_unit_test(a_spring_on_a_plain_makes_only_a_puddle),
        cmocka_unit_test(nothing_flows_without_gravity),
        cmocka_unit_test(a_ball_of_water_falls_and_spreads_and_keeps_its_volume),
        cmocka_unit_test(a_great_ball_of_water_levels_out_in_a_tank),
        cmocka_unit_test(a_built_lake_drains_to_its_breach_and_the_sea_takes_the_rest),
        cmocka_unit_test(a_spring_fills_the_place_of_drops_that_drain_from_under_it),
        cmocka_unit_test(lava_that_meets_water_turns_to_rock),
        cmocka_unit_test(a_boulder_and_sand_sink_to_the_bed),
        cmocka_unit_test(wood_splashes_into_a_lake_and_floats),
        cmocka_unit_test(a_shell_splashes_and_bursts_on_the_bed),
        cmocka_unit_test(a_walker_wades_swims_and_climbs_out),
        cmocka_unit_test(pacing_threads_and_other_edits_change_nothing),
        cmocka_unit_test(what_is_built_in_mid_flow_stays),
        cmocka_unit_test(undo_mends_a_flow_that_runs_out_of_memory),
        cmocka_unit_test(blasts_at_rivers_settle_and_neither_drain_nor_flood),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
