/* The typed edits of the public API, against a plain array and against the edit lines. */
#include "support/stage.h"

#include <stdio.h>

enum { SIZE_X = 70, SIZE_Y = 37, SIZE_Z = 45, MARGIN = 3 };

static const region INSIDE = {.max = {{SIZE_X, SIZE_Y, SIZE_Z}}};

typedef struct twin {
    islet_voxel at[SIZE_Y][SIZE_Z][SIZE_X];
} twin;

static uint64_t key_of(islet_voxel what) {
    if (what.colour == 0)
        return 0;
    return substance_levels(substance_from_public(what)) << 16 | (uint64_t)what.material << 8 |
           (uint64_t)what.flags << 1 | 1;
}

static islet_voxel random_voxel(uint64_t *chance) {
    islet_voxel made = islet_voxel_of((islet_material)random_int(chance, 0, ISLET_MATERIAL_LAVA));
    int kind = random_int(chance, 0, 3);
    if (kind == 0)
        made.colour = 0;
    if (kind == 1) {
        made.colour = (uint32_t)random_int(chance, 1, 200);
        made.metal = (uint8_t)random_int(chance, 0, 1);
        made.flags = (uint8_t)random_int(chance, 0, 3);
    }
    return made;
}

static void twin_set(twin *plain, cell at, islet_voxel what) {
    if (region_holds(INSIDE, at))
        plain->at[at.y][at.z][at.x] = what;
}

static void assert_like_twin(const islet_world *world, const twin *plain) {
    region around = region_grow(INSIDE, 1);
    static islet_voxel read[(SIZE_X + 2) * (SIZE_Y + 2) * (SIZE_Z + 2)];
    assert_true(islet_world_read(world, around.min.axis, around.max.axis, read, NULL));
    const islet_voxel *next = read;
    int faults = 0;
    FOR_EACH_CELL (at, around) {
        uint64_t wanted = region_holds(INSIDE, at) ? key_of(plain->at[at.y][at.z][at.x]) : 0;
        faults += key_of(*next++) != wanted;
        faults += key_of(islet_world_get(world, at.x, at.y, at.z)) != wanted;
    }
    for (int column = 0; column < SIZE_X * SIZE_Z; column++) {
        int x = column % SIZE_X, z = column / SIZE_X, top = SIZE_Y;
        while (top > 0 && plain->at[top - 1][z][x].colour == 0)
            top--;
        faults += islet_world_ground(world, x, z) != top;
    }
    assert_int_equal(faults, 0);
}

/* A set, a fill or a write, which may reach outside the world. Returns whether it succeeded. */
static bool edit_at_random(islet_world *world, twin *plain, uint64_t *chance, islet_error *error) {
    enum { LONGEST = 40 };
    static islet_voxel array[LONGEST * LONGEST * LONGEST];
    region box = random_region(chance, region_sides(region_grow(INSIDE, MARGIN)), LONGEST - 1);
    box = region_moved(box, CELL(-MARGIN, -MARGIN, -MARGIN));
    islet_voxel what = random_voxel(chance);
    int kind = region_is_empty(box) ? 0 : random_int(chance, 0, 2), count = 0;
    if (kind == 0)
        box = region_of_cell(box.min);
    FOR_EACH_CELL (at, box) {
        if (kind == 2 && random_int(chance, 0, 6) == 0)
            what = random_voxel(chance);
        array[count++] = what;
        twin_set(plain, at, what);
    }
    if (kind == 0)
        return islet_world_set(world, box.min.x, box.min.y, box.min.z, what, error);
    return kind == 1 ? islet_world_fill(world, box.min.axis, box.max.axis, what, error)
                     : islet_world_write(world, box.min.axis, box.max.axis, array, error);
}

static void edits_undo_and_redo_agree_with_a_plain_array(void **state) {
    enum { STEPS = 4 };
    stage *set = *state;
    static twin after[STEPS + 1];
    for (uint64_t seed = 0; seed < 2; seed++) {
        islet_world *world = new_world(set->engine, INSIDE.max);
        assert_true(seed == 0 || islet_world_smooth(world, NULL));
        islet_error error;
        islet_history *steps = islet_history_create(world, 0, &error);
        assert_fails(islet_history_create(world, 0, &error), error, ISLET_ERROR_ARGUMENT,
                     "already");
        uint64_t chance = seed;
        for (int step = 1; step <= STEPS; step++) {
            after[step] = after[step - 1];
            islet_history_begin(steps);
            for (int i = 0; i < 30; i++)
                assert_ok(edit_at_random(world, &after[step], &chance, &error), error);
        }
        for (int step = STEPS; step >= 0; step--) {
            assert_like_twin(world, &after[step]);
            assert_int_equal(islet_history_undo(steps), step > 0);
        }
        for (int step = 0; step <= STEPS; step++)
            assert_int_equal(islet_history_redo(steps), step < STEPS);
        assert_like_twin(world, &after[STEPS]);
        islet_history_destroy(steps);
        islet_world_destroy(world);
    }
}

static void an_edit_with_no_memory_can_be_undone(void **state) {
    allocator *memory = &((stage *)*state)->engine->memory;
    islet_world *world = new_rubble(((stage *)*state)->engine, 1, INSIDE.max, 20);
    islet_history *steps = islet_history_create(world, 0, NULL);
    uint64_t before = islet_world_hash(world), chance = 5;
    static twin unused;
    int failures = 0;
    for (int i = 0; i < 60; i++) {
        islet_error error;
        memory->count_limit = memory->count + (uint64_t)i % 6;
        if (!edit_at_random(world, &unused, &chance, &error))
            failures += error.status == ISLET_ERROR_MEMORY;
        memory->count_limit = UINT64_MAX;
        islet_history_undo(steps);
        islet_history_begin(steps);
    }
    assert_between(failures, 20, 60);
    assert_int_equal(islet_world_hash(world), before);
    islet_history_destroy(steps);
    islet_world_destroy(world);
}

static void scattered_voxels_leave_a_bounded_number_of_chunks_unpacked(void **state) {
    islet_world *world = new_world(((stage *)*state)->engine, CELL(1024, 64, 1024));
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        cell at = chunk_region(position).min;
        assert_true(islet_world_set(world, at.x, at.y, at.z, (islet_voxel){.colour = 1}, NULL));
    }
    int unpacked = 0;
    for (int i = 0; i < world_chunk_count(world); i++)
        unpacked += chunk_is_unpacked(&world->chunks[i]);
    assert_between(unpacked, 1, 1024 + MAX_UNPACKED);
    assert_int_equal(world_count_solid(world), 2048);
    islet_world_destroy(world);
}

/* ---- Against the edit lines ---- */

/* In their voxels, and in their smooth surfaces. It destroys both. */
static void assert_same_worlds(islet_world *one, islet_world *other) {
    int faults = 0;
    FOR_EACH_CELL (at, world_region(one))
        faults += key_of(islet_world_get(one, at.x, at.y, at.z)) !=
                  key_of(islet_world_get(other, at.x, at.y, at.z));
    assert_int_equal(faults, 0);
    islet_export_desc desc = islet_export_defaults();
    desc.surface = ISLET_SURFACE_DUAL_CONTOURING;
    islet_mesh *a = islet_mesh_create(one, &desc, NULL), *b = islet_mesh_create(other, &desc, NULL);
    assert_true(a->vertex_count > 0 && a->vertex_count == b->vertex_count);
    assert_true(memcmp((void *)a->vertices, b->vertices, a->vertex_count * sizeof(islet_vertex)) ==
                0);
    islet_mesh_destroy(a);
    islet_mesh_destroy(b);
    islet_world_destroy(one);
    islet_world_destroy(other);
}

static void primitives_and_fills_are_the_edit_lines(void **state) {
    static const struct {
        const char *words;
        islet_primitive shape;
    } cases[] = {
        {"sphere 30 12 31.5 9", {ISLET_PRIMITIVE_SPHERE, {30, 12, 31.5f}, {9}, {0}}},
        {"box 10 2 20 40 12 26 rotate 10 20 30",
         {ISLET_PRIMITIVE_BOX, {25, 7, 23}, {15, 5, 3}, {10, 20, 30}}},
        {"cylinder 32 4 32 5 16 rotate 90 0 15",
         {ISLET_PRIMITIVE_CYLINDER, {32, 12, 32}, {5, 8}, {90, 0, 15}}},
        {"cone 32 4 32 12 20", {ISLET_PRIMITIVE_CONE, {32, 14, 32}, {12, 10}, {0}}},
        {"torus 32 9 32 14 3 rotate -20 0 0",
         {ISLET_PRIMITIVE_TORUS, {32, 9, 32}, {14, 3}, {-20, 0, 0}}},
        {"half-space 32 6 32 rotate 0 0 25",
         {ISLET_PRIMITIVE_HALF_SPACE, {32, 6, 32}, {0}, {0, 0, 25}}},
    };
    stage *set = *state;
    islet_voxel shiny = islet_voxel_of(ISLET_MATERIAL_WET_SAND);
    shiny.metal = 255;
    for (int i = 0; i < 3 * COUNT_OF(cases); i++) {
        islet_world *typed = new_island(set->engine, 3, 64, 24);
        islet_world *lined = new_island(set->engine, 3, 64, 24);
        assert_true(islet_world_smooth(typed, NULL) && islet_world_smooth(lined, NULL));
        islet_edit_mode mode = (islet_edit_mode)(i % 3);
        char line[128];
        snprintf(line, sizeof line, "%s %s %s %s", (const char *[]){"add", "carve", "paint"}[mode],
                 cases[i / 3].words,
                 mode == ISLET_CARVE ? "#" : islet_material_name(ISLET_MATERIAL_WET_SAND),
                 "metal 1\ncarve box -2 3 28 70 9 34");
        apply(lined, line);
        assert_true(islet_world_edit_primitive(typed, mode, &cases[i / 3].shape, shiny, NULL));
        assert_true(islet_world_fill(typed, (int[]){-2, 3, 28}, (int[]){70, 9, 34},
                                     (islet_voxel){0}, NULL));
        assert_same_worlds(typed, lined);
    }
}

/* Anticlockwise from above, so that its east side becomes its north. It destroys the model. */
static islet_world *turned_once(islet_world *model) {
    cell size = model->size;
    islet_world *turned = new_world(model->engine, CELL(size.z, size.y, size.x));
    FOR_EACH_CELL (at, world_region(model))
        assert_true(islet_world_set(turned, at.z, at.y, size.x - 1 - at.x,
                                    islet_world_get(model, at.x, at.y, at.z), NULL));
    islet_world_destroy(model);
    return turned;
}

static void a_turned_model_lands_as_a_turned_file_does(void **state) {
    stage *set = *state;
    islet_world *model = new_rubble(set->engine, 2, CELL(41, 9, 14), 20);
    islet_world *turned = new_rubble(set->engine, 2, CELL(41, 9, 14), 20);
    for (int turns = -4; turns <= 1; turns++, turned = turned_once(turned)) {
        islet_world *typed = new_world(set->engine, INSIDE.max);
        islet_world *lined = new_world(set->engine, INSIDE.max);
        assert_true(islet_world_export(turned, "model.islet", NULL, NULL));
        apply(lined, "place model.islet 58 30 12.5");
        assert_true(islet_world_place(typed, model, (float[]){58, 30, 12.5f}, turns, NULL));
        assert_same_worlds(typed, lined);
    }
    islet_world_destroy(model);
    islet_world_destroy(turned);
}

/* ---- Scenes follow ---- */

static void assert_pictures_are_fresh(stage *set, const islet_frame *frame) {
    FOR_EACH_RENDERER (each, set) {
        uint32_t *followed = shoot(each, set->scene, frame);
        islet_scene *scene = islet_scene_create(set->world, NULL);
        uint32_t *fresh = shoot(each, scene, frame);
        assert_true(memcmp(followed, fresh, sizeof *fresh * frame->width * frame->height) == 0);
        memory_free(shoot(each, set->scene, frame)); /* the renderer holds the old scene again */
        memory_free(followed);
        memory_free(fresh);
        islet_scene_destroy(scene);
    }
}

static void every_renderer_follows_the_sea_and_typed_edits(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 8, 64, 80), 120, 72);
    frame.camera.eye[1] += 60;
    assert_pictures_are_fresh(set, &frame);
    const int levels[] = {40, 0, 9, 20};
    for (int i = 0; i < COUNT_OF(levels); i++) {
        assert_true(islet_world_set_sea_level(set->world, levels[i], NULL));
        assert_int_equal(islet_world_sea_level(set->world), levels[i]);
        assert_pictures_are_fresh(set, &frame);
        islet_voxel what = islet_voxel_of(i == 1 ? ISLET_MATERIAL_WATER : ISLET_MATERIAL_SNOW);
        for (int x = 0; x < 64; x++)
            assert_true(islet_world_set(set->world, x, 70, 8 * i, what, NULL));
        assert_pictures_are_fresh(set, &frame);
    }
}

static void bad_arguments_are_named_and_change_nothing(void **state) {
    islet_world *world = new_world(((stage *)*state)->engine, CELL(8, 8, 8));
    islet_world *empty = new_world(world->engine, CELL(8, 8, 8));
    islet_voxel stone = islet_voxel_of(ISLET_MATERIAL_STONE), odd = {.colour = 1, .material = 99};
    const int low[3] = {0}, high[3] = {2, 1, 1}, far[3] = {1, INT32_MAX, 1};
    const islet_status ARGUMENT = ISLET_ERROR_ARGUMENT;
    islet_error error;
    assert_fails(islet_world_set(world, 0, 0, 0, odd, &error), error, ARGUMENT, "material 99");
    assert_fails(islet_world_fill(world, high, low, stone, &error), error, ARGUMENT, "along X");
    assert_fails(islet_world_fill(world, low, far, stone, &error), error, ARGUMENT, "along Y");
    assert_fails(islet_world_read(world, low, high, NULL, &error), error, ARGUMENT, "NULL");
    assert_fails(islet_world_write(world, low, high, (islet_voxel[]){stone, odd}, &error), error,
                 ARGUMENT, "voxel 1: there is no material");
    assert_fails(islet_world_set_sea_level(world, 9, &error), error, ISLET_ERROR_LIMIT, "0 to 8");
    assert_fails(islet_world_place(world, world, (float[3]){0}, 0, &error), error, ARGUMENT,
                 "another");
    assert_fails(islet_world_place(world, empty, (float[3]){0}, 1, &error), error, ARGUMENT,
                 "none of");
    assert_fails(islet_world_place(world, empty, (float[3]){NAN}, 0, &error), error, ARGUMENT,
                 "base");
    islet_primitive ball = {.size = {4}}, inverted = {.size = {-4}}, unknown = {.kind = 6};
    assert_fails(islet_world_edit_primitive(world, ISLET_ADD, &ball, (islet_voxel){0}, &error),
                 error, ARGUMENT, "air");
    assert_fails(islet_world_edit_primitive(world, ISLET_ADD, &inverted, stone, &error), error,
                 ARGUMENT, "size has -4");
    assert_fails(islet_world_edit_primitive(world, ISLET_ADD, &unknown, stone, &error), error,
                 ARGUMENT, "kind of shape");
    assert_true(islet_world_set(world, INT32_MAX, INT32_MIN, 0, stone, NULL));
    assert_true(islet_world_fill(world, low, low, stone, NULL));
    assert_int_equal(world_count_solid(world), 0);
    assert_int_equal(islet_world_ground(world, INT32_MIN, INT32_MAX), 0);
    assert_null(islet_material_name((islet_material)99));
    assert_int_equal(islet_voxel_of((islet_material)99).colour, 0);
    islet_world_destroy(world);
    islet_world_destroy(empty);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_undo_and_redo_agree_with_a_plain_array),
        cmocka_unit_test(an_edit_with_no_memory_can_be_undone),
        cmocka_unit_test(scattered_voxels_leave_a_bounded_number_of_chunks_unpacked),
        cmocka_unit_test(primitives_and_fills_are_the_edit_lines),
        cmocka_unit_test(a_turned_model_lands_as_a_turned_file_does),
        cmocka_unit_test(every_renderer_follows_the_sea_and_typed_edits),
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
