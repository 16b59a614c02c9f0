/* Instances: where they are, against brute force; what they cost; and what is refused. */
#include "support/stage.h"

#include "render/cpu/raster.h"
#include "viewer/redraw.h"

#include <string.h>

enum { WIDTH = 160, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };

static islet_frame show_nothing(stage *set) {
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(16, 16, 16)), WIDTH, HEIGHT);
    frame.clouds = false;
    frame.lod = ISLET_LOD_OFF;
    return frame;
}

static islet_instance turned_at_random(uint64_t *chance, const islet_world *model) {
    islet_instance made = islet_instance_defaults(model);
    for (int i = 0; i < 4; i++) /* not of unit length */
        made.rotation[i] = random_float(chance, -3, 3);
    made.pivot[1] = (float)model->size.y / 2;
    return made;
}

static vec3s point_of(const islet_instance *instance, vec3s in_model) {
    islet_instance_point(instance, in_model.raw, in_model.raw);
    return in_model;
}

static void assert_at(vec3s point, float x, float y, float z) {
    assert_between(glms_vec3_distance(point, VEC3(x, y, z)), 0, 1e-4);
}

static void turns_are_anticlockwise_about_the_worlds_axes(void **state) {
    islet_world *model = new_world(((stage *)*state)->engine, CELL(8, 5, 4));
    islet_instance instance = islet_instance_defaults(model);
    assert_at(point_of(&instance, VEC3(4, 0, 2)), 0, 0, 0);
    instance.position[0] = 10;
    instance.scale = 2;
    assert_at(point_of(&instance, VEC3(5, 0, 2)), 12, 0, 0);
    islet_instance_turn(&instance, (float[]){0, 7, 0}, 90);
    assert_at(point_of(&instance, VEC3(5, 0, 2)), 10, 0, -2);
    islet_instance_turn(&instance, (float[]){1, 0, 0}, 90);
    islet_instance_turn(&instance, (float[]){0, 0, 0}, 45);
    assert_at(point_of(&instance, VEC3(5, 0, 2)), 10, 2, 0);
    islet_world_destroy(model);
}

static void bad_instances_are_refused_by_name(void **state) {
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    const islet_world *model = set->world;
    const struct {
        islet_instance given;
        int count;
        const char *word;
    } cases[] = {
        {{NULL, .rotation = {1}, .scale = 1}, 1, "model"},
        {{model, {NAN}, .rotation = {1}, .scale = 1}, 1, "position"},
        {{model, .rotation = {1}, .scale = 1, .pivot = {INFINITY}}, 1, "pivot"},
        {{model, .scale = 1}, 1, "rotation"},
        {{model, .rotation = {1, NAN}, .scale = 1}, 1, "rotation"},
        {{model, .rotation = {1}}, 1, "scale"},
        {{model, .rotation = {1}, .scale = NAN}, 1, "scale"},
        {{model, .rotation = {1}, .scale = 1}, -1, "at most"},
        {{model, .rotation = {1}, .scale = 1}, ISLET_MAX_INSTANCES + 1, "at most"},
    };
    static uint32_t pixels[PIXELS];
    islet_error error;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        frame.instances = &cases[i].given;
        frame.instance_count = cases[i].count;
        assert_false(islet_render(set->voxelspace, set->scene, &frame, pixels, &error));
        assert_non_null(strstr(error.message, cases[i].word));
    }
    frame.instances = NULL;
    frame.instance_count = 1;
    assert_false(islet_render(set->voxelspace, set->scene, &frame, pixels, &error));
    assert_non_null(strstr(error.message, "NULL"));
}

/* ---- Depths ---- */

/* The library's single ray, through the model where it stands. */
static float distance_to(const islet_instance *instance, vec3s eye, vec3s direction) {
    islet_instance unmoved = {.scale = 1};
    memcpy(unmoved.rotation, instance->rotation, sizeof unmoved.rotation);
    vec3s from, along, offset = glms_vec3_sub(eye, vec3_from(instance->position));
    for (int i = 0; i < 3; i++) {
        vec3s axis = point_of(&unmoved, VEC3(i == 0, i == 1, i == 2));
        from.raw[i] = glms_vec3_dot(axis, offset) / instance->scale + instance->pivot[i];
        along.raw[i] = glms_vec3_dot(axis, direction);
    }
    islet_hit hit;
    return islet_world_cast(instance->model, from.raw, along.raw, INFINITY, &hit)
               ? hit.distance * instance->scale
               : INFINITY;
}

/* Fails unless nearly every pixel has the right depth. Returns how many show an instance. */
static int check_depths(stage *set, islet_renderer *renderer, const islet_frame *frame) {
    pinhole view = pinhole_for(&frame->camera, WIDTH, HEIGHT);
    raster_camera camera = raster_camera_for(&view, WIDTH, HEIGHT);
    float *found = shoot_depth(renderer, set->scene, frame);
    int covered = 0, wrong = 0;
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        vec3s direction = glms_vec3_normalize(raster_ray(&camera, (float)(i % WIDTH), (float)row));
        float truth = INFINITY;
        for (int n = 0; n < frame->instance_count; n++)
            truth = fminf(truth, distance_to(&frame->instances[n], view.eye, direction));
        covered += truth < INFINITY;
        wrong += truth < INFINITY ? !(fabsf(found[i] - truth) < 1e-3f * truth) : found[i] != 0;
    }
    memory_free(found);
    /* OpenGL grows each quad by a sliver of a pixel. */
    assert_between(wrong, 0, renderer == set->gl ? 2 + covered / 30 : 2 + covered / 1000);
    return covered;
}

static void check_every_way(stage *set, islet_frame frame) {
    cpu_path best = set->engine->cpu;
    FOR_EACH_RENDERER (each, set)
        assert_between(check_depths(set, each, &frame), 200, PIXELS);
    for (set->engine->cpu = CPU_BASELINE; set->engine->cpu < best; set->engine->cpu++)
        check_depths(set, set->voxelspace, &frame);
    frame.samples = 1;
    check_depths(set, set->raytracer, &frame);
}

/* In one brick, in several with an outline, and too large for one. */
static void depths_are_right_at_any_turn_and_scale(void **state) {
    static const cell sizes[] = {{{13, 16, 9}}, {{30, 20, 32}}, {{150, 40, 70}}};
    static const float scales[] = {1, 0.02f, 300};
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    uint64_t chance = 1;
    for (int i = 0; i < COUNT_OF(sizes) * COUNT_OF(scales); i++) {
        islet_world *model = new_rubble(set->engine, i, sizes[i % 3], 4);
        islet_instance pair[2];
        float scale = scales[i / 3], width = scale * (float)model->size.x;
        for (int n = 0; n < 2; n++) {
            pair[n] = turned_at_random(&chance, model);
            pair[n].scale = scale;
            pair[n].position[0] = (float)n * width / 2;
        }
        frame.camera = (islet_camera){{width, width / 2, 1.5f * width}, {0}, 50};
        frame.instances = pair;
        frame.instance_count = 2;
        check_every_way(set, frame);
        islet_world_destroy(model);
    }
}

static void an_eye_may_be_inside_a_model(void **state) {
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    uint64_t chance = 2;
    for (int side = 14; side < 100; side *= 5) {
        islet_world *room = new_world(set->engine, CELL(side, side, side));
        fill_region(room, world_region(room), MATERIAL_STONE);
        fill_region(room, region_grow(world_region(room), -3), AIR);
        islet_instance instance = turned_at_random(&chance, room);
        frame.camera = (islet_camera){{1, 0.5f, 2}, {0}, 100};
        frame.instances = &instance;
        frame.instance_count = 1;
        check_every_way(set, frame);
        islet_world_destroy(room);
    }
}

/* The sanitizers judge this one, and the clock. */
static void the_ends_of_every_range_are_drawn(void **state) {
    static const float scales[] = {1e-4f, 1, 1e4f}, places[] = {0, 20, -5e4f, 5e8f};
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 64, 0), 37, 21);
    islet_world *models[] = {set->world, new_rubble(set->engine, 1, CELL(9, 9, 9), 2)};
    uint64_t chance = 5;
    for (int round = 0; round < 12; round++) {
        islet_instance few[3];
        for (int i = 0; i < COUNT_OF(few); i++) {
            few[i] = round % 2 ? turned_at_random(&chance, models[i % 2])
                               : islet_instance_defaults(models[i % 2]);
            few[i].scale = scales[(round / 2 + i) % COUNT_OF(scales)];
            for (int axis = 0; axis < 3; axis++)
                few[i].position[axis] =
                    places[hash_at(5, 0, round, 3 * i + axis) % (2 + round / 4)];
            few[i].pivot[0] = round == 11 ? 9e8f : few[i].pivot[0];
        }
        frame.camera = random_camera(&chance, set->world);
        memcpy(few[round % 3].position, frame.camera.eye, sizeof frame.camera.eye);
        frame.instances = few;
        frame.instance_count = COUNT_OF(few);
        frame.samples = round % 3 == 0;
        FOR_EACH_RENDERER (each, set)
            memory_free(shoot(each, set->scene, &frame));
    }
    islet_world_destroy(models[1]);
}

/* ---- Models that change ---- */

static void edits_show_in_the_next_frame(void **state) {
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    uint64_t chance = 3;
    islet_world *model = new_world(set->engine, CELL(80, 40, 40));
    islet_instance instance = turned_at_random(&chance, model);
    frame.camera = (islet_camera){{30, 40, 90}, {0}, 50};
    frame.instances = &instance;
    frame.instance_count = 1;
    fill_region(model, (region){CELL(34, 18, 18), CELL(44, 28, 28)}, MATERIAL_WOOD);
    for (int i = 0; i < 10; i++) {
        FOR_EACH_RENDERER (each, set)
            check_depths(set, each, &frame);
        fill_region(model, i < 8 ? random_region(&chance, model->size, 30) : world_region(model),
                    i % 3 == 2 || i >= 8 ? AIR : MATERIAL_SAND);
    }
    islet_world_destroy(model);
}

/* Each is destroyed after its frame, so the sanitizers see any later reading of it. */
static void models_come_and_go_in_bounded_memory(void **state) {
    enum { AT_ONCE = 100, ROUNDS = 36 };
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    frame.camera = (islet_camera){{50, 50, 150}, {50, 50, 0}, 45};
    frame.shadows = false;
    size_t most[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        islet_world *models[AT_ONCE];
        islet_instance pieces[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++) {
            models[i] = new_world(set->engine, CELL(1 + (i + round) % 7, 4, 4));
            fill_region(models[i], world_region(models[i]), MATERIAL_STONE);
            int row = i / 10;
            pieces[i] = (islet_instance){
                models[i], {(float)(i % 10 * 10), (float)row * 10.3f, 0}, {0, 0, 0, 1}, .scale = 1};
        }
        frame.instances = pieces;
        frame.instance_count = AT_ONCE;
        if (round == ROUNDS - 1)
            check_depths(set, set->gl, &frame);
        memory_free(shoot_depth(set->gl, set->scene, &frame));
        for (int i = 0; i < AT_ONCE; i++)
            islet_world_destroy(models[i]);
        most[2 * round / ROUNDS] = set->engine->memory.bytes;
    }
    assert_between(most[1], 0, (double)most[0] + 1e6);
}

/* ---- Costs ---- */

static void they_add_two_draws_and_no_allocation(void **state) {
    enum { MODELS = 16 };
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 64, 0), WIDTH, HEIGHT);
    static islet_instance crowd[ISLET_MAX_INSTANCES];
    static uint32_t pixels[PIXELS];
    islet_world *models[MODELS];
    uint64_t chance = 4;
    for (int i = 0; i < MODELS; i++)
        models[i] = new_rubble(set->engine, i, CELL(4, 4, 4), 3);
    for (int i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = turned_at_random(&chance, models[i % MODELS]);
        crowd[i].scale = 0.3f;
        for (int axis = 0; axis < 3; axis++)
            crowd[i].position[axis] = random_float(&chance, 0, 64);
    }
    frame.instances = crowd;
    FOR_EACH_RENDERER (each, set) {
        int draws[2];
        for (int pass = 0; pass < 2; pass++) {
            frame.instance_count = pass * COUNT_OF(crowd);
            assert_true(islet_render(each, set->scene, &frame, pixels, NULL));
            uint64_t before = set->engine->memory.count;
            for (int i = 0; i < COUNT_OF(crowd); i++)
                islet_instance_turn(&crowd[i], (float[]){1, 2, 3}, 10);
            assert_true(islet_render(each, set->scene, &frame, pixels, NULL));
            assert_int_equal(set->engine->memory.count, before);
            draws[pass] = each->stats.draw_calls;
        }
        assert_int_equal(draws[1] - draws[0], each == set->gl ? 2 : 0); /* one is the reflection */
        assert_between(draws[1], 0, 10);
    }
    for (int i = 0; i < MODELS; i++)
        islet_world_destroy(models[i]);
}

static void a_distant_model_is_coarser_and_loses_nothing(void **state) {
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    islet_world *island = new_island(set->engine, 2, 128, 0);
    islet_instance instance = islet_instance_defaults(island);
    frame.camera = (islet_camera){{0, 600, 800}, {0}, 30};
    frame.instances = &instance;
    frame.instance_count = 1;
    float *exact = shoot_depth(set->gl, set->scene, &frame);
    uint64_t all = set->gl->stats.triangles;
    frame.lod = ISLET_LOD_ON;
    float *coarse = shoot_depth(set->gl, set->scene, &frame);
    assert_between(set->gl->stats.triangles, 1, (double)all / 6);
    int covered = 0, lost = 0, gained = 0;
    for (int i = 0; i < PIXELS; i++) {
        covered += exact[i] > 0;
        lost += exact[i] > 0 && !(coarse[i] > 0 && coarse[i] < exact[i] + 0.5f);
        gained += exact[i] == 0 && coarse[i] > 0;
    }
    assert_between(covered, 300, PIXELS);
    assert_between(lost, 0, 2);
    assert_between(gained, 0, covered / 4.0);
    memory_free(exact);
    memory_free(coarse);
    islet_world_destroy(island);
}

static void running_out_of_memory_spoils_no_later_frame(void **state) {
    stage *set = *state;
    islet_frame frame = show_nothing(set);
    allocator *memory = &set->engine->memory;
    static uint32_t pixels[PIXELS];
    FOR_EACH_RENDERER (each, set) {
        uint32_t *expected = NULL;
        bool drawn = false;
        for (uint64_t allowed = 0; !drawn; allowed++) {
            islet_world *model = new_rubble(set->engine, 5, CELL(20, 12, 12), 3);
            islet_instance instance = islet_instance_defaults(model);
            frame.instances = &instance;
            frame.instance_count = 1;
            expected = expected ? expected : shoot(each, set->scene, &frame);
            instances_free(&each->current.instances);
            islet_error error;
            memory->count_limit = memory->count + allowed;
            drawn = islet_render(each, set->scene, &frame, pixels, &error);
            memory->count_limit = UINT64_MAX;
            assert_true(drawn || error.status == ISLET_ERROR_MEMORY);
            assert_true(drawn || islet_render(each, set->scene, &frame, pixels, NULL));
            assert_memory_equal(pixels, expected, sizeof pixels);
            islet_world_destroy(model);
        }
        memory_free(expected);
    }
}

static void the_viewer_redraws_with_instances_and_once_after(void **state) {
    picture_state still = {.frame = show_nothing(*state)}, busy = still;
    busy.frame.instance_count = 1;
    assert_true(pictures_look_alike(&still, &still));
    assert_false(pictures_look_alike(&busy, &busy));
    assert_false(pictures_look_alike(&still, &busy));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_are_anticlockwise_about_the_worlds_axes),
        cmocka_unit_test(bad_instances_are_refused_by_name),
        cmocka_unit_test(depths_are_right_at_any_turn_and_scale),
        cmocka_unit_test(an_eye_may_be_inside_a_model),
        cmocka_unit_test(the_ends_of_every_range_are_drawn),
        cmocka_unit_test(edits_show_in_the_next_frame),
        cmocka_unit_test(models_come_and_go_in_bounded_memory),
        cmocka_unit_test(they_add_two_draws_and_no_allocation),
        cmocka_unit_test(a_distant_model_is_coarser_and_loses_nothing),
        cmocka_unit_test(running_out_of_memory_spoils_no_later_frame),
        cmocka_unit_test(the_viewer_redraws_with_instances_and_once_after),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
