/* OpenGL draws the smooth surfaces where they are, and keeps up with edits and switches. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 90, AREA = WIDTH * HEIGHT };

static const islet_surface FIRST = ISLET_SURFACE_MARCHING_CUBES,
                           LAST = ISLET_SURFACE_DUAL_CONTOURING;

static const vec3s BALL = {{40.3f, 39.6f, 40.1f}};
static const float BALL_RADIUS = 30;

static islet_frame show_ball(stage *set) {
    islet_world *world = new_world(set->engine, CELL(80, 80, 80));
    world->is_smooth = true;
    apply(world, "add sphere 40.3 39.6 40.1 30 #c0c0c0");
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{110, 70, 95}, {40, 40, 40}, 45};
    frame.clouds = false;
    return frame;
}

static vec3s ray_through(const islet_frame *frame, int pixel) {
    pinhole view = pinhole_for(&frame->camera, WIDTH, HEIGHT);
    int x = pixel % WIDTH, y = pixel / WIDTH;
    return glms_vec3_normalize(
        pinhole_ray(&view, (2 * (float)x + 1) / WIDTH - 1, 1 - (2 * (float)y + 1) / HEIGHT));
}

static void a_ball_is_as_deep_as_the_formula_says(void **state) {
    stage *set = *state;
    islet_frame frame = show_ball(set);
    vec3s to_ball = glms_vec3_sub(BALL, vec3_from(frame.camera.eye));
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        float *depth = shoot_depth(set->gl, set->scene, &frame);
        int hits = 0;
        for (int i = 0; i < AREA; i++) {
            float along = glms_vec3_dot(ray_through(&frame, i), to_ball);
            float aside = sqrtf(max_float(glms_vec3_norm2(to_ball) - along * along, 0));
            assert_true(aside < BALL_RADIUS + 0.1f || depth[i] == 0);
            if (aside > BALL_RADIUS - 1)
                continue;
            float half_chord = sqrtf(BALL_RADIUS * BALL_RADIUS - aside * aside);
            assert_between((depth[i] - along + half_chord) * half_chord / BALL_RADIUS, -0.04, 0.04);
            hits++;
        }
        assert_true(hits > AREA / 5);
        memory_free(depth);
    }
}

/* Nothing convex can shade itself, so any difference is acne. */
static void shadows_do_not_change_a_ball(void **state) {
    stage *set = *state;
    islet_frame frame = show_ball(set);
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++)
        for (int hour = 7; hour < 19; hour += 2) {
            frame.hour = (float)hour;
            frame.shadows = true;
            uint32_t *shaded = shoot(set->gl, set->scene, &frame);
            frame.shadows = false;
            uint32_t *plain = shoot(set->gl, set->scene, &frame);
            for (int i = 0; i < AREA; i++)
                assert_between(colour_distance(shaded[i], plain[i]), 0, 2);
            memory_free(shaded);
            memory_free(plain);
        }
}

/* Flat ground is the same shape on every surface, under a roof and beside it. */
static void light_and_shadow_are_those_of_the_blocks(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(96, 24, 64));
    fill_region(world, (region){CELL(0, 0, 0), CELL(96, 4, 64)}, MATERIAL_SAND);
    fill_region(world, (region){CELL(48, 16, 0), CELL(96, 18, 64)}, MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{48, 14, 60}, {48, 4, 32}, 70};
    frame.hour = 12;
    int sunny = pixel_of(&frame, VEC3(28, 4, 32)), shady = pixel_of(&frame, VEC3(68, 4, 32));
    uint32_t *blocks = shoot(set->gl, set->scene, &frame);
    assert_true(brightness(blocks[sunny]) > brightness(blocks[shady]) + 40);
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        uint32_t *smooth = shoot(set->gl, set->scene, &frame);
        assert_between(colour_distance(smooth[sunny], blocks[sunny]), 0, 16); /* the grain */
        assert_between(colour_distance(smooth[shady], blocks[shady]), 0, 16);
        memory_free(smooth);
    }
    memory_free(blocks);
}

static void an_island_lies_within_a_voxel_of_its_traced_blocks(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 3, 96, 0), WIDTH, HEIGHT);
    assert_true(islet_world_smooth(set->world, NULL));
    frame.camera = (islet_camera){{48, 110, 70}, {48, 10, 48}, 40};
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        float *blocks = shoot_depth(set->raytracer, set->scene, &frame);
        float *smooth = shoot_depth(set->gl, set->scene, &frame);
        int covered = 0, near = 0;
        for (int i = 0; i < AREA; i++) {
            covered += blocks[i] > 0;
            near += blocks[i] > 0 && fabsf(blocks[i] - smooth[i]) < 1;
        }
        assert_true(covered > AREA / 5);
        assert_between(near / (double)covered, 0.85, 1);
        memory_free(blocks);
        memory_free(smooth);
    }
}

static islet_gl_loader real_loader;

/* As in WebGL 2. */
static islet_gl_function plain_draws_only(const char *name) {
    return strstr(name, "MultiDraw") || strstr(name, "BaseVertex") ? NULL : real_loader(name);
}

static islet_renderer *new_plain_renderer(const stage *set) {
    real_loader = headless_loader(set->context);
    return islet_renderer_create_gl(set->engine, plain_draws_only, NULL);
}

static int count_differences(const uint32_t *expected, uint32_t *pixels) {
    int differing = 0;
    for (int i = 0; i < AREA; i++)
        differing += pixels[i] != expected[i];
    memory_free(pixels);
    return differing;
}

/* The plain draw has its triangles in another order, which may settle a tie the other way. */
static void assert_both_look_fresh(const stage *set, islet_renderer *plain, islet_frame frame) {
    islet_renderer *fresh = islet_renderer_create_gl(set->engine, real_loader, NULL);
    islet_scene *scene = islet_scene_create(set->world, NULL);
    uint32_t *expected = shoot(fresh, scene, &frame);
    assert_int_equal(count_differences(expected, shoot(set->gl, set->scene, &frame)), 0);
    assert_between(count_differences(expected, shoot(plain, set->scene, &frame)), 0, 8);
    memory_free(expected);
    islet_renderer_destroy(fresh);
    islet_scene_destroy(scene);
}

static void edit_at_random(uint64_t *chance, islet_world *world) {
    char line[100];
    vec3s at;
    for (int i = 0; i < 3; i++)
        at.raw[i] = random_float(chance, 0, (float)world->size.axis[i]);
    bool adds = random_int(chance, 0, 1);
    snprintf(line, sizeof line, "%s sphere %.2f %.2f %.2f %.2f %s", adds ? "add" : "carve",
             (double)at.x, (double)at.y, (double)at.z, (double)random_float(chance, 1, 7),
             adds ? "#d06030" : "");
    apply(world, line);
}

static void edits_and_switches_leave_the_same_pictures_as_a_fresh_start(void **state) {
    static const islet_surface order[] = {1, 1, 2, 2, 0, 2, 1, 0};
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 5, 100, 0), WIDTH, HEIGHT);
    assert_true(islet_world_smooth(set->world, NULL));
    islet_renderer *plain = new_plain_renderer(set);
    uint64_t chance = 1;
    for (int round = 0; round < COUNT_OF(order); round++) {
        frame.surface = order[round];
        for (int i = 0; i < 5; i++) {
            memory_free(shoot(i % 2 ? plain : set->gl, set->scene, &frame));
            edit_at_random(&chance, set->world);
        }
        /* Another reader of the scene makes it drop the mesh that both have uploaded. */
        assert_true(round != 3 || scene_update(set->scene, NEEDS_MARCHING_CUBES, NULL));
        assert_both_look_fresh(set, plain, frame);
        frame.camera = random_camera(&chance, set->world);
    }
    islet_renderer_destroy(plain);
}

static void the_floor_is_drawn_only_from_below(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(64, 8, 64));
    fill_region(world, world_region(world), MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        frame.camera = (islet_camera){{32, 100, 33}, {32, 0, 32}, 60};
        memory_free(shoot_depth(set->gl, set->scene, &frame));
        assert_between(set->gl->stats.triangles, 1,
                       0.7 * (double)count_faces(set->scene, world_chunk_grid(set->world)));
        frame.camera.eye[1] = -100;
        float *depth = shoot_depth(set->gl, set->scene, &frame);
        assert_between(depth[pixel_of(&frame, VEC3(32, 0, 32))], 99.5, 100.5);
        memory_free(depth);
    }
}

/* Chunks swell and empty in turn, so that their ranges keep moving. */
static void the_buffer_follows_chunks_that_swell_and_empty(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(128, 32, 64)), WIDTH, HEIGHT);
    frame.surface = ISLET_SURFACE_MARCHING_CUBES;
    islet_renderer *plain = new_plain_renderer(set);
    const gl_terrain *terrain = &as_gl(set->gl)->passes.terrain;
    double largest = 0;
    for (int i = 0; i < 15; i++) {
        cell corner = CELL(i % 4 * CHUNK_SIDE + 6, 6, i / 4 % 2 * CHUNK_SIDE + 6);
        region box = {corner, cell_add(corner, CELL(16, 12, 16))};
        FOR_EACH_CELL (at, box)
            assert_true(world_set(set->world, at, i < 8 && (at.x + at.y + at.z) % 2));
        world_mark_dirty(set->world, box);
        uint64_t uploaded = terrain->uploaded, capacity = terrain->capacity;
        memory_free(shoot_depth(set->gl, set->scene, &frame));
        memory_free(shoot_depth(plain, set->scene, &frame));
        if (terrain->capacity == capacity)
            assert_int_equal(terrain->uploaded - uploaded,
                             count_mesh_bytes(set->scene, region_of_cell(chunk_holding(corner))));
        double bytes = (double)count_mesh_bytes(set->scene, world_chunk_grid(set->world));
        largest = fmax(largest, bytes);
        assert_between(terrain->capacity * (double)POOL_UNIT, bytes, 2 * largest + 1e6);
        if (i == 7 || i == 14)
            assert_both_look_fresh(set, plain, frame);
    }
    islet_renderer_destroy(plain);
}

static void a_frame_is_few_draws_and_no_allocations(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 96, 0), WIDTH, HEIGHT);
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
        uint64_t allocations = set->engine->memory.count;
        for (int hour = 0; hour < 24; hour += 6) {
            frame.hour = (float)hour;
            assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
            assert_between(set->gl->stats.draw_calls, 5, 7);
        }
        assert_int_equal(set->engine->memory.count, allocations);
    }
}

static void the_ray_tracer_needs_no_smooth_mesh_and_all_check_the_surface(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(8, 8, 8)), 8, 8);
    frame.surface = ISLET_SURFACE_DUAL_CONTOURING;
    assert_int_equal(renderer_needs(set->gl, frame.surface, ISLET_LOD_OFF),
                     NEEDS_SHORE | NEEDS_LAMPS | NEEDS_DUAL_CONTOURING);
    memory_free(shoot(set->raytracer, set->scene, &frame));
    frame.wrap = true; /* nor does a world that wraps */
    memory_free(shoot(set->voxelspace, set->scene, &frame));
    assert_null(set->scene->meshes);
    frame.surface++;
    islet_error error;
    assert_false(islet_render(set->gl, set->scene, &frame, NULL, &error));
    assert_non_null(strstr(error.message, "surface is 3"));
}

static void chunks_outside_the_frustum_are_not_drawn(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show_cubes(set);
    for (frame.surface = FIRST; frame.surface <= LAST; frame.surface++) {
        islet_frame narrow = frame, away = frame;
        narrow.camera.fov = 4;
        away.camera.target[1] = 400;
        unsigned all = stage_count_gl(set, &frame, GL_PRIMITIVES_GENERATED);
        assert_true(all > 0);
        assert_int_equal(all, count_faces(set->scene, world_chunk_grid(set->world)));
        assert_int_equal(stage_count_gl(set, &narrow, GL_PRIMITIVES_GENERATED), all / 9);
        assert_int_equal(stage_count_gl(set, &away, GL_PRIMITIVES_GENERATED), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_is_as_deep_as_the_formula_says),
        cmocka_unit_test(shadows_do_not_change_a_ball),
        cmocka_unit_test(light_and_shadow_are_those_of_the_blocks),
        cmocka_unit_test(an_island_lies_within_a_voxel_of_its_traced_blocks),
        cmocka_unit_test(edits_and_switches_leave_the_same_pictures_as_a_fresh_start),
        cmocka_unit_test(the_floor_is_drawn_only_from_below),
        cmocka_unit_test(the_buffer_follows_chunks_that_swell_and_empty),
        cmocka_unit_test(a_frame_is_few_draws_and_no_allocations),
        cmocka_unit_test(the_ray_tracer_needs_no_smooth_mesh_and_all_check_the_surface),
        cmocka_unit_test(chunks_outside_the_frustum_are_not_drawn),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
