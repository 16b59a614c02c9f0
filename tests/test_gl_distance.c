/* OpenGL in large worlds, where shadows come from cascades and depth has far to reach. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <string.h>

static void shadows_are_sharp_near_the_eye_in_the_largest_world(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(ISLET_MAX_SIZE, 32, ISLET_MAX_SIZE));
    apply(world,
          "add box 2000 0 2000 2061 4 2061 #e0e0e0\nadd box 2030 4 2030 2031 10 2031 #e0e0e0");
    islet_frame frame = stage_show(set, world, 240, 240);
    frame.camera = (islet_camera){{2034, 16, 2035}, {2034, 4, 2029}, 45};
    frame.clouds = false;
    for (frame.lod = ISLET_LOD_OFF; frame.lod <= ISLET_LOD_ON; frame.lod++) {
        uint32_t *drawn = shoot(set->gl, set->scene, &frame);
        uint32_t *traced = shoot(set->raytracer, set->scene, &frame);
        int shaded = 0, wrong = 0, lit = brightness(traced[239]);
        for (int i = 0; i < 240 * 240; i++) {
            shaded += brightness(traced[i]) < lit - 25;
            wrong += abs(brightness(drawn[i]) - brightness(traced[i])) > 20;
        }
        assert_true(shaded > 3000);
        assert_between(wrong, 0, shaded / 10.0);
        memory_free(drawn);
        memory_free(traced);
    }
}

static void antialiased_ground_shows_no_edges_of_its_triangles(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(2048, 32, 2048));
    apply(world, "add box 1600 0 1600 1700 4 1700 #e0e0e0");
    islet_frame frame = stage_show(set, world, 160, 90);
    frame.camera = (islet_camera){{1690, 8, 1690}, {1660, 0, 1660}, 45};
    frame.antialias = true;
    uint32_t *with = shoot(set->gl, set->scene, &frame);
    frame.shadows = false;
    uint32_t *without = shoot(set->gl, set->scene, &frame);
    for (int i = 160 * 45; i < 160 * 90; i++)
        assert_between(colour_distance(with[i], without[i]), 0, 1);
    memory_free(with);
    memory_free(without);
}

/* The tower is out of view, and at another level than the far end of its shadow. */
static void a_long_shadow_crosses_levels_on_land_and_sea(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(1400, 200, 300));
    world->sea_level = 4;
    apply(world, "add box 0 0 100 31 200 261 #e0e0e0\nadd box 300 0 0 1400 6 151 #e0e0e0");
    islet_frame frame = stage_show(set, world, 320, 180);
    frame.camera = (islet_camera){{150, 120, 150}, {600, 0, 150}, 45};
    frame.hour = 17.4f;
    frame.clouds = false;
    frame.lod = ISLET_LOD_ON;
    uint32_t *pictures[2][2]; /* OpenGL's and the tracer's, without and with shadows */
    for (int i = 0; i < 4; i++) {
        frame.shadows = i % 2;
        pictures[i / 2][i % 2] = shoot(i / 2 ? set->raytracer : set->gl, set->scene, &frame);
    }
    int shaded = 0, wrong = 0;
    for (int i = 0; i < 320 * 180; i++) {
        bool is_drawn = colour_distance(pictures[0][0][i], pictures[0][1][i]) > 3;
        bool is_traced = colour_distance(pictures[1][0][i], pictures[1][1][i]) > 3;
        shaded += is_traced;
        wrong += is_drawn != is_traced;
    }
    assert_true(shaded > 5000);
    assert_between(wrong, 0, shaded / 25.0);
    for (int i = 0; i < 4; i++)
        memory_free(pictures[i / 2][i % 2]);
}

/* The beach stands 0.3 of a voxel out of the water. */
static void a_far_beach_is_not_foam(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(ISLET_MAX_SIZE, 256, 256));
    world->sea_level = 4;
    apply(world, "add box 3600 0 0 4096 4 256 #c08040");
    islet_frame frame = stage_show(set, world, 200, 200);
    frame.camera = (islet_camera){{40, 250, 128}, {3850, 4, 128}, 2};
    frame.clouds = false;
    uint32_t *drawn = shoot(set->gl, set->scene, &frame);
    uint32_t *traced = shoot(set->raytracer, set->scene, &frame);
    for (int y = 85; y < 115; y++)
        assert_between(colour_distance(drawn[y * 200 + 100], traced[y * 200 + 100]), 0, 20);
    memory_free(drawn);
    memory_free(traced);
}

static void a_box_two_voxels_from_the_eye_is_drawn(void **state) {
    stage *set = *state;
    islet_frame frame =
        stage_show(set, new_world(set->engine, CELL(ISLET_MAX_SIZE, 32, 64)), 32, 32);
    frame.camera = (islet_camera){{40, 900, 40}, {2048, 900, 40}, 45};
    frame.boxes = &(islet_box){{42.5f, 900, 40}, {0.5f, 0.5f, 0.5f}, 0xffff0000};
    frame.box_count = 1;
    uint32_t *drawn = shoot(set->gl, set->scene, &frame);
    assert_between(drawn[16 * 32 + 16] & 0xff, 0, 30);
    memory_free(drawn);
}

static islet_gl_loader real_loader;

/* As in WebGL 2. */
static islet_gl_function without_multi_draw(const char *name) {
    return strstr(name, "MultiDraw") ? NULL : real_loader(name);
}

static islet_camera camera_on_foot(uint64_t *chance, const islet_world *world) {
    int x = random_int(chance, 150, 490), z = random_int(chance, 150, 490);
    float y = (float)max_int(world_column_top(world, x, z), world->sea_level) + 2;
    return (islet_camera){{(float)x, y, (float)z}, {random_float(chance, 0, 640), y - 20, 320}, 60};
}

/* The cascades keep what earlier frames drew, and the pool what they meshed. One renderer sees
 * every frame. Another starts afresh for each, with a mirror of the pool and gathered indices. */
static void a_frame_has_one_picture_whatever_came_before(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 5, 640, 0), 160, 90);
    real_loader = headless_loader(set->context);
    islet_renderer *other = islet_renderer_create_gl(set->engine, without_multi_draw, NULL);
    as_gl(other)->passes.terrain.can_borrow = false;
    uint64_t chance = 1;
    for (int round = 0; round < 4; round++) {
        frame.lod = round == 0 ? ISLET_LOD_OFF : ISLET_LOD_ON;
        frame.hour = 17.2f;
        for (int i = 0; i < 3; i++) {
            frame.camera = (round + i) % 2 ? random_camera(&chance, set->world)
                                           : camera_on_foot(&chance, set->world);
            fill_region(set->world, random_region(&chance, set->world->size, 30), (voxel)(i % 2));
            assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
            frame.hour = round == 1 ? 17.4f : frame.hour + 0.001f;
        }
        frame.camera.target[0] += 60;
        islet_scene *fresh = islet_scene_create(set->world, NULL);
        uint32_t *after = shoot(set->gl, set->scene, &frame), *alone = shoot(other, fresh, &frame);
        assert_memory_equal(after, alone, sizeof(uint32_t[160 * 90]));
        memory_free(after);
        memory_free(alone);
        islet_scene_destroy(fresh);
    }
    islet_renderer_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_are_sharp_near_the_eye_in_the_largest_world),
        cmocka_unit_test(antialiased_ground_shows_no_edges_of_its_triangles),
        cmocka_unit_test(a_long_shadow_crosses_levels_on_land_and_sea),
        cmocka_unit_test(a_far_beach_is_not_foam),
        cmocka_unit_test(a_box_two_voxels_from_the_eye_is_drawn),
        cmocka_unit_test(a_frame_has_one_picture_whatever_came_before),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
