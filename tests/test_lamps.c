/* The light volume and the glass layer, against plain twins. */
#include "support/support.h"

#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t sample_at(const lamp_volume *volume, cell corner) {
    const int mask = LIGHT_BRICK_SIDE - 1;
    cell brick = CELL(corner.x >> LIGHT_SHIFT, corner.y >> LIGHT_SHIFT, corner.z >> LIGHT_SHIFT);
    return volume->bricks[*lamps_slot(volume, brick)]
        .samples[corner.y & mask][corner.z & mask][corner.x & mask];
}

static double red_light_at(const lamp_volume *volume, cell corner) {
    return BRIGHTEST_LAMPLIGHT * pow((sample_at(volume, corner) >> 16) / 255.0, 2);
}

static islet_scene *lit_scene(const islet_world *world) {
    islet_scene *scene = islet_scene_create(world, NULL);
    assert_true(scene_update(scene, NEEDS_LAMPS, NULL));
    return scene;
}

static void add_box(islet_world *world, region box, const char *paint) {
    char line[128];
    snprintf(line, sizeof line, "add box %d %d %d %d %d %d %s", box.min.x, box.min.y, box.min.z,
             box.max.x, box.max.y, box.max.z, paint);
    apply(world, line);
}

/* The lamp is by the corner of eight chunks. */
static void light_is_round_and_falls_by_the_inverse_square(void **state) {
    islet_world *world = new_world(*state, CELL(64, 64, 64));
    add_box(world, region_of_cell(CELL(31, 32, 33)), "#ff0000 glow 1");
    islet_scene *scene = lit_scene(world);
    region corners = region_grow(region_of_cell(CELL(31, 32, 33)), 7);
    FOR_EACH_CELL (at, corners) {
        double squared = glms_vec3_distance2(cell_to_vec3(at), VEC3(31.5f, 32.5f, 33.5f));
        if (squared < 9 || squared > 49)
            continue;
        double expected = 0.4 * 40 / (squared + 4);
        assert_between(red_light_at(scene->lamps, at) / expected, 0.85, 1.05);
        assert_int_equal(sample_at(scene->lamps, at) & 0xffff, 0);
    }
    assert_int_equal(sample_at(scene->lamps, CELL(48, 32, 33)), 0);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

/* The plain twin: how many steps through the air each voxel is from the lamp, or 0. */
static int *steps_from(const islet_world *world, cell source) {
    region all = world_region(world);
    int *steps = calloc((size_t)region_volume(all), sizeof *steps);
    cell *queue = calloc((size_t)region_volume(all) + 1, sizeof *queue);
    int count = 0;
#define STEPS(at) steps[((at).y * all.max.z + (at).z) * all.max.x + (at).x]
    queue[count++] = source;
    for (int i = 0; i < count; i++)
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(queue[i], face_normal(face));
            if (region_holds(all, next) && world_get(world, next) == AIR && STEPS(next) == 0) {
                STEPS(next) = STEPS(queue[i]) + 1;
                queue[count++] = next;
            }
        }
    free(queue);
    return steps;
}

/* Walls are one voxel thick, and some touch only along an edge. */
static void light_goes_only_where_air_leads(void **state) {
    uint64_t chance = 1;
    int lit = 0, dark_but_near = 0;
    for (int round = 0; round < 6; round++) {
        islet_world *world = new_world(*state, CELL(48, 48, 48));
        region all = world_region(world);
        cell source = CELL(random_int(&chance, 20, 27), 24, random_int(&chance, 20, 27));
        region near = region_grow(region_of_cell(source), 9);
        FOR_EACH_CELL (at, near)
            if (abs(at.x - source.x) + abs(at.y - source.y) + abs(at.z - source.z) == 4 + round
                    ? round % 2 == 0 || at.x > source.x
                    : random_int(&chance, 0, 9) == 0)
                fill_region(world, region_of_cell(at), MATERIAL_STONE);
        add_box(world, region_of_cell(source), "#ff0000 glow 1");
        islet_scene *scene = lit_scene(world);
        int *steps = steps_from(world, source);
        FOR_EACH_CELL (corner, near) {
            int fewest = 1000;
            region touching = {cell_add(corner, CELL(-1, -1, -1)), cell_add(corner, CELL(1, 1, 1))};
            FOR_EACH_CELL (at, touching)
                fewest = STEPS(at) > 0 ? min_int(fewest, STEPS(at)) : fewest;
            if (fewest <= 9 || fewest == 1000)
                assert_int_equal(sample_at(scene->lamps, corner) != 0, fewest <= 9);
            lit += fewest <= 9;
            dark_but_near += fewest == 1000;
        }
        free(steps);
        islet_scene_destroy(scene);
        islet_world_destroy(world);
    }
    assert_true(lit > 1000 && dark_but_near > 1000);
}

static void edit_at_random(islet_world *world, uint64_t *chance) {
    static const char *const paints[] = {"#ff8020 glow 1", "#4060ff glow 0.7",  "lava",
                                         "water",          "#ff0000 glass 0.5", "stone"};
    int pick = random_int(chance, 0, COUNT_OF(paints) + 1);
    if (pick < COUNT_OF(paints))
        add_box(world, random_region(chance, world->size, pick < 2 ? 2 : 12), paints[pick]);
    else
        fill_region(world, random_region(chance, world->size, 30), AIR);
}

static void edited_light_equals_a_fresh_flood(void **state) {
    uint64_t chance = 2;
    islet_world *world = new_rubble(*state, 3, CELL(70, 40, 50), 4);
    add_box(world, region_of_cell(CELL(30, 39, 30)), "#ffffff glow 1");
    islet_scene *scene = lit_scene(world);
    region all = world_region(world);
    for (int i = 1; i <= 40; i++) {
        edit_at_random(world, &chance);
        assert_true(scene_update(scene, NEEDS_LAMPS, NULL));
        if (i % 4 != 0)
            continue;
        islet_scene *fresh = lit_scene(world);
        FOR_EACH_CELL (at, all)
            if (sample_at(scene->lamps, at) != sample_at(fresh->lamps, at))
                fail_msg("edit %d left stale light at %d, %d, %d", i, at.x, at.y, at.z);
        islet_scene_destroy(fresh);
    }
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static void an_edit_floods_only_what_is_near_and_light_that_goes_is_freed(void **state) {
    islet_world *world = new_world(*state, CELL(256, 32, 64));
    add_box(world, region_of_cell(CELL(24, 8, 24)), "#ffffff glow 1");
    add_box(world, region_of_cell(CELL(200, 8, 24)), "#ffffff glow 1");
    islet_scene *scene = lit_scene(world);
    const lamp_volume *volume = scene->lamps;
    uint64_t seen = volume->log.count;
    fill_region(world, region_of_cell(CELL(110, 8, 24)), MATERIAL_STONE);
    assert_true(scene_update(scene, NEEDS_LAMPS, NULL));
    assert_int_equal(volume->log.count, seen);
    fill_region(world, region_of_cell(CELL(200, 8, 24)), AIR);
    assert_true(scene_update(scene, NEEDS_LAMPS, NULL));
    assert_between(volume->log.count - seen, 1, 27);
    for (; seen < volume->log.count; seen++) {
        assert_between(change_log_at(&volume->log, seen).min.x, 11, 13);
        assert_int_equal(*lamps_slot(volume, change_log_at(&volume->log, seen).min), 0);
    }
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static bool is_clear(const islet_world *world, cell at) {
    return finish_is_clear(world->palette.finishes[world_get(world, at)]);
}

/* Each face of each pane must be a clear voxel's toward the air. Returns how many there are. */
static int check_pane(const islet_world *world, const pane *each) {
    int face = (int)each->face, axis = face / 2;
    region voxels;
    for (int i = 0; i < 3; i++) {
        voxels.min.axis[i] =
            (int)(each->centre.raw[i] - each->half_size.raw[i]) - (i == axis && face % 2);
        voxels.max.axis[i] =
            voxels.min.axis[i] + (i == axis ? 1 : (int)(2 * each->half_size.raw[i]));
    }
    FOR_EACH_CELL (at, voxels) {
        assert_true(is_clear(world, at) &&
                    world_get(world, cell_add(at, face_normal(face))) == AIR);
        assert_int_equal(each->colour << 8, islet_world_colour(world, at.x, at.y, at.z) << 8);
    }
    return (int)region_volume(voxels);
}

static void the_glass_layer_parts_the_world_exactly(void **state) {
    uint64_t chance = 4;
    islet_world *world = new_rubble(*state, 5, CELL(70, 40, 50), 4);
    islet_scene *scene = islet_scene_create(world, NULL);
    region all = world_region(world);
    add_box(world, (region){CELL(0, 0, 0), CELL(34, 34, 34)}, "water");
    for (int i = 0; i < 30; i++) {
        edit_at_random(world, &chance);
        assert_true(scene_update(scene, NEEDS_TREE, NULL));
        if (i % 6 != 0)
            continue;
        int faces = 0;
        FOR_EACH_CELL (at, all) {
            if (world_get(scene->glass->opaque, at) !=
                (is_clear(world, at) ? AIR : world_get(world, at)))
                fail_msg("the opaque world differs at %d, %d, %d", at.x, at.y, at.z);
            for (int face = 0; is_clear(world, at) && face < FACE_COUNT; face++)
                faces += world_get(world, cell_add(at, face_normal(face))) == AIR;
        }
        assert_between(scene->glass->pane_count, 1, faces / 4.0);
        for (int n = 0; n < world_chunk_count(world); n++)
            for (size_t k = 0; k < scene->glass->chunks[n].panes.count; k++)
                faces -= check_pane(world, &scene->glass->chunks[n].panes.items[k]);
        assert_int_equal(faces, 0);
    }
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static void a_plain_world_has_neither_layer(void **state) {
    islet_world *world = new_island(*state, 1, 64, 0);
    islet_scene *scene = lit_scene(world);
    assert_null(scene->lamps);
    assert_null(scene->glass);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static void any_allocation_may_fail_and_the_next_update_is_right(void **state) {
    islet_engine *engine = *state;
    islet_world *world = new_world(engine, CELL(40, 20, 20));
    add_box(world, region_of_cell(CELL(30, 8, 8)), "#ff0000 glow 1");
    add_box(world, (region){CELL(28, 0, 0), CELL(36, 4, 20)}, "water");
    islet_scene *expected = lit_scene(world);
    bool done = false;
    for (uint64_t allowed = 0; !done; allowed++) {
        islet_scene *scene = islet_scene_create(world, NULL);
        engine->memory.count_limit = engine->memory.count + allowed;
        done = scene_update(scene, NEEDS_LAMPS | NEEDS_TREE, NULL);
        engine->memory.count_limit = UINT64_MAX;
        assert_true(scene_update(scene, NEEDS_LAMPS | NEEDS_TREE, NULL));
        for (int x = 20; x < 40; x++)
            assert_int_equal(sample_at(scene->lamps, CELL(x, 2, 8)),
                             sample_at(expected->lamps, CELL(x, 2, 8)));
        assert_int_equal(scene->glass->pane_count, expected->glass->pane_count);
        islet_scene_destroy(scene);
    }
    assert_true(sample_at(expected->lamps, CELL(30, 2, 8)) != 0); /* water lets light in */
    islet_scene_destroy(expected);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_is_round_and_falls_by_the_inverse_square),
        cmocka_unit_test(light_goes_only_where_air_leads),
        cmocka_unit_test(edited_light_equals_a_fresh_flood),
        cmocka_unit_test(an_edit_floods_only_what_is_near_and_light_that_goes_is_freed),
        cmocka_unit_test(the_glass_layer_parts_the_world_exactly),
        cmocka_unit_test(a_plain_world_has_neither_layer),
        cmocka_unit_test(any_allocation_may_fail_and_the_next_update_is_right),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
