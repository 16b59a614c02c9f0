#include "support/support.h"

#include "edit/undo.h"
#include "terrain/arches/arches.h"
#include "terrain/generator.h"
#include "terrain/terrain.h"

#include <math.h>
#include <string.h>

static const char *const codes[] = {"3-s70", "4-ridges-r30-s77", "5-arches-s100", "6-arches-s16",
                                    "7-arches-s50-h120"};

static islet_terrain_desc desc_of(const char *code) {
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse(code, &desc, NULL));
    return desc;
}

static islet_world *generate(islet_engine *engine, const char *code) {
    islet_terrain_desc desc = desc_of(code);
    return islet_terrain_generate(engine, &desc, NULL);
}

static field field_of(terrain_shape *heights, islet_engine *engine, const char *code) {
    islet_terrain_desc desc = desc_of(code);
    *heights = (terrain_shape){.desc = desc};
    run_task(terrain_shape_task(engine, heights));
    return terrain_shape_field(heights);
}

static bool is_inside(const field *source, cell at) {
    const float centre[3] = {(float)at.x + 0.5f, (float)at.y + 0.5f, (float)at.z + 0.5f};
    return source->at(source->context, centre) > 0;
}

static int count_crossings(const islet_world *world) {
    int count = 0;
    for (int i = 0; i < world_chunk_count(world); i++)
        count += world->chunks[i].surface ? (int)world->chunks[i].surface->count : 0;
    return count;
}

/* As the generator makes it, but with no plants and no crumbs removed. */
static islet_world *bare_ground(islet_engine *engine, const terrain_shape *heights) {
    const islet_terrain_desc *desc = &heights->desc;
    islet_world *world = new_world(engine, CELL(desc->size, terrain_height(desc), desc->size));
    landscape land = landscape_for(world, heights->ground.heights, heights->ground.stride);
    region columns = {.max = CELL(world->grid.x, 1, world->grid.z)};
    FOR_EACH_CELL (at, columns) {
        assert_true(landscape_fill(&land, at.x, at.z));
        assert_true(!heights->overhangs || arches_carve(heights->overhangs, &land, at.x, at.z));
    }
    return world;
}

static void the_signs_are_the_ground(void **state) {
    for (int i = 0; i < COUNT_OF(codes); i++) {
        terrain_shape heights;
        field source = field_of(&heights, *state, codes[i]);
        islet_world *world = generate(*state, codes[i]), *bare = bare_ground(*state, &heights);
        int crumbs = 0;
        region all = world_region(world);
        FOR_EACH_CELL (at, all) {
            bool inside = is_inside(&source, at);
            assert_int_equal(inside, world_get(bare, at) != AIR);
            crumbs += inside && world_get(world, at) == AIR;
        }
        assert_between(crumbs, 0, heights.overhangs ? 10 : 0);
        terrain_shape_free(&heights);
        islet_world_destroy(world);
        islet_world_destroy(bare);
    }
}

static void check_short_cuts(const field *source, region box) {
    coverage said = source->coverage(source->context, box);
    FOR_EACH_CELL (at, box) {
        uint64_t row =
            source->row(source->context, CELL(box.min.x, at.y, at.z), box.max.x - box.min.x);
        assert_int_equal(row >> (at.x - box.min.x) & 1, is_inside(source, at));
        assert_int_not_equal(said, is_inside(source, at) ? COVERAGE_NONE : COVERAGE_FULL);
    }
}

static void rows_and_coverage_agree_with_the_field(void **state) {
    uint64_t chance = 1;
    for (int i = 0; i <= COUNT_OF(codes); i++) {
        const char *code = i < COUNT_OF(codes) ? codes[i] : "8-arches-s1030-h40";
        islet_terrain_desc desc = desc_of(code);
        terrain_shape heights;
        field source = field_of(&heights, *state, code);
        for (int round = 0; round < 400; round++) {
            cell first = CELL(random_int(&chance, -1, desc.size), random_int(&chance, 0, 30),
                              random_int(&chance, -1, desc.size));
            cell sides = CELL(random_int(&chance, 1, 33), 3, 2);
            check_short_cuts(&source, (region){first, cell_add(first, sides)});
        }
        terrain_shape_free(&heights);
    }
}

static void a_heightfield_is_straight_between_centres_and_level_beyond(void **state) {
    static float heights[] = {1, 3, 2.5f, NAN, 5, 7, 4, NAN};
    field source = heightfield_as_field(&(heightfield){heights, 3, 2, 4});
    static const float points[][3] = {{1, 4, 1}, {0.75f, 1.5f, 0.5f}, {-9, 1, -9}, {9, 4, 9}};
    for (int i = 0; i < COUNT_OF(points); i++)
        assert_between(source.at(source.context, points[i]), -1e-5, 1e-5);
    assert_true(is_inside(&source, CELL(2, 2, 0)) && !is_inside(&source, CELL(2, 3, 0)));
    check_short_cuts(&source, (region){CELL(-1, 0, -1), CELL(5, 8, 3)});
}

/* Returns how many of the chunk's crossings have both ends in the world. */
static int check_crossings(const islet_world *world, const field *source, cell position) {
    const crossing_list *list = world_chunk(world, position)->surface;
    int count = 0;
    for (uint32_t i = 0; list && i < list->count; i++) {
        crossing cut = list->items[i];
        cell at = cell_add(chunk_region(position).min, crossing_cell(cut)), end = at;
        end.axis[crossing_axis(cut)]++;
        assert_true(is_inside(source, at) == crossing_starts_solid(cut));
        assert_true(is_inside(source, end) != crossing_starts_solid(cut));
        count += region_holds(world_region(world), end);
    }
    return count;
}

static void every_change_of_sign_gets_a_crossing_whatever_the_voxels(void **state) {
    for (int i = 0; i < COUNT_OF(codes); i++) {
        islet_world *world = generate(*state, codes[i]);
        fill_region(world, (region){.max = CELL(16, 8, 16)}, AIR);
        uint64_t hash = islet_world_hash(world);
        assert_true(islet_world_smooth(world, NULL) && world->is_smooth);
        assert_int_equal(islet_world_hash(world), hash);
        terrain_shape heights;
        field source = field_of(&heights, *state, codes[i]);
        int changes = 0, found = 0;
        region all = world_region(world), grid = world_chunk_grid(world);
        FOR_EACH_CELL (at, all)
            for (int face = FACE_EAST; face < FACE_COUNT; face += 2) {
                cell end = cell_add(at, face_normal(face));
                changes +=
                    region_holds(all, end) && is_inside(&source, at) != is_inside(&source, end);
            }
        FOR_EACH_CELL (position, grid)
            found += check_crossings(world, &source, position);
        assert_int_equal(found, changes);
        terrain_shape_free(&heights);
        islet_world_destroy(world);
    }
}

static void it_comes_in_steps_and_touches_the_world_once(void **state) {
    islet_world *world = generate(*state, "1-s200");
    uint64_t revision = world->revision;
    int steps = run_task(islet_smooth_task(world));
    assert_true(steps > 8 && world->is_smooth && world->chunks[0].revision == revision + 1);
    run_task(islet_smooth_task(world));
    assert_int_equal(world->revision, revision + 1);

    islet_world_destroy(world);
}

static bool count_rebuild(void *context, cell position, int worker) {
    (void)position, (void)worker;
    ++*(atomic_int *)context;
    return true;
}

static int count_dirty(dirty_list *list) {
    atomic_int count = 0;
    assert_true(dirty_list_rebuild(list, INT32_MAX, count_rebuild, &count));
    assert_true(dirty_list_is_empty(list));
    return count;
}

static void only_what_reads_crossings_is_built_again(void **state) {
    for (int is_behind = 0; is_behind < 2; is_behind++) {
        islet_world *world = new_island(*state, 1, 128, 0);
        dirty_list voxels, crossings;
        assert_true(dirty_list_init(&voxels, world, DIRTY_CHUNKS) &&
                    dirty_list_init(&crossings, world, DIRTY_CHUNKS_AND_CROSSINGS));
        assert_int_equal(count_dirty(&voxels), count_dirty(&crossings));
        if (is_behind)
            world_mark_dirty(world, region_of_cell(CELL(16, 16, 16)));
        assert_true(islet_world_smooth(world, NULL));
        world_mark_dirty(world, region_of_cell(CELL(48, 16, 16)));
        assert_int_equal(count_dirty(&crossings), world_chunk_count(world));
        assert_int_equal(count_dirty(&voxels), is_behind ? world_chunk_count(world) : 1);
        dirty_list_free(&voxels);
        dirty_list_free(&crossings);
        islet_world_destroy(world);
    }
}

static void a_world_of_unknown_origin_has_nothing_to_trace(void **state) {
    static const char *const strangers[] = {"", "3-volcano", "3-s71", "3-s70-h50", "3-empty-s70"};
    for (int i = 0; i < COUNT_OF(strangers); i++) {
        islet_world *world = generate(*state, "3-s70");
        memcpy(world->code, strangers[i], strlen(strangers[i]) + 1);
        assert_true(islet_world_smooth(world, NULL) && world->is_smooth);
        assert_int_equal(count_crossings(world), 0);
        islet_world_destroy(world);
    }
}

static void each_failed_allocation_is_an_error_and_can_be_retried(void **state) {
    islet_engine *engine = new_engine(2);
    islet_world *world = generate(engine, "2-arches-s40");
    uint64_t allowed = 0;
    for (; !world->is_smooth; allowed++) {
        engine->memory.count_limit = engine->memory.count + allowed;
        islet_error error = {0};
        bool worked = islet_world_smooth(world, &error);
        assert_true(worked == world->is_smooth);
        assert_int_equal(error.status, worked ? ISLET_OK : ISLET_ERROR_MEMORY);
    }
    assert_true(allowed > 6 && count_crossings(world) > 0);
    islet_world_destroy(world);
    end_engine(engine);
}

static void undoing_an_edit_made_while_tracing_keeps_the_surface(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_island(engine, 3, 128, 44), *plain = new_island(engine, 3, 128, 44);
    history *past = islet_history_create(world, 0, NULL);
    task *work = islet_smooth_task(world);
    while (count_crossings(world) == 0)
        assert_true(task_step(work));
    assert_false(world->is_smooth);
    apply(world, "carve box 0 0 0 128 44 128");
    run_task(work);
    assert_true(islet_history_undo(past) && islet_history_redo(past) && islet_history_undo(past));
    assert_true(islet_world_smooth(plain, NULL));
    assert_int_equal(islet_world_hash(world), islet_world_hash(plain));
    assert_int_equal(count_crossings(world), count_crossings(plain));

    islet_history_destroy(past);
    islet_world_destroy(plain);
    islet_world_destroy(world);
    end_engine(engine);
}

static void a_copy_has_no_surface(void **state) {
    islet_world *world = new_island(*state, 3, 64, 32);
    assert_true(islet_world_smooth(world, NULL));
    islet_world *copy = islet_world_copy(world, NULL);
    assert_true(count_crossings(world) > 0);
    assert_int_equal(count_crossings(copy), 0);
    assert_int_equal(islet_world_hash(copy), islet_world_hash(world));
    islet_world_destroy(copy);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_signs_are_the_ground),
        cmocka_unit_test(rows_and_coverage_agree_with_the_field),
        cmocka_unit_test(a_heightfield_is_straight_between_centres_and_level_beyond),
        cmocka_unit_test(every_change_of_sign_gets_a_crossing_whatever_the_voxels),
        cmocka_unit_test(it_comes_in_steps_and_touches_the_world_once),
        cmocka_unit_test(undoing_an_edit_made_while_tracing_keeps_the_surface),
        cmocka_unit_test(only_what_reads_crossings_is_built_again),
        cmocka_unit_test(a_world_of_unknown_origin_has_nothing_to_trace),
        cmocka_unit_test(a_copy_has_no_surface),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_can_be_retried),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
