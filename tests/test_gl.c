/* The OpenGL renderer's own promises. Every render also fails on any OpenGL error. */
#include "support/stage.h"
#include "ui/overlay_gl.h"

#include "render/gl/gl_renderer.h"
#include "viewer/benchmark.h"

#include <string.h>

/* Flat ground in patches of colour and pits, which is full of T-junctions. */
static islet_world *new_patchwork(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(200, 4, 200));
    fill_region(world, world_region(world), MATERIAL_GRASS);
    uint64_t chance = 1;
    for (int i = 0; i < 2500; i++) {
        region patch = random_region(&chance, world->size, 9);
        patch.min.y = 3;
        patch.max.y = 4;
        fill_region(world, patch, (voxel)(i % 16));
    }
    return world;
}

/* Pixels whose ray meets the slab's top well inside its sides, yet shows nothing near there. */
static int count_cracks(const islet_frame *frame, const float *depth) {
    pinhole view = pinhole_for(&frame->camera, frame->width, frame->height);
    int cracks = 0;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            vec3s ray = pinhole_ray(&view, (2 * (float)x + 1) / (float)frame->width - 1,
                                    1 - (2 * (float)y + 1) / (float)frame->height);
            vec3s on_floor = vec3_muladd(view.eye, ray, (3 - view.eye.y) / ray.y);
            bool inside = ray.y < 0 && fabsf(on_floor.x - 100) < 98 && fabsf(on_floor.z - 100) < 98;
            cracks += inside && depth[y * frame->width + x] == 0;
        }
    return cracks;
}

static void no_background_shows_through_solid_ground(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_patchwork(set->engine), 640, 360);
    uint64_t chance = 2;
    for (int i = 0; i < 60; i++) {
        frame.camera = random_camera(&chance, set->world);
        float *depth = shoot_depth(set->gl, set->scene, &frame);
        assert_int_equal(count_cracks(&frame, depth), 0);
        memory_free(depth);
    }
}

static void assert_same_picture(uint32_t *a, uint32_t *b, const islet_frame *frame) {
    int differing = 0;
    for (int i = 0; i < frame->width * frame->height; i++)
        differing += colour_distance(a[i], b[i]) > 2;
    assert_between(differing, 0, frame->width * frame->height / 200.0); /* ties at edges */
    memory_free(a);
    memory_free(b);
}

static islet_gl_loader real_loader;

/* As in WebGL 2. */
static islet_gl_function without_multi_draw(const char *name) {
    return strstr(name, "MultiDraw") ? NULL : real_loader(name);
}

static void culled_and_edited_terrain_equals_one_plain_draw_of_a_fresh_mesh(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 3, 230, 0), 320, 180);
    real_loader = headless_loader(set->context);
    islet_renderer *plain = islet_renderer_create_gl(set->engine, without_multi_draw, NULL);
    uint64_t chance = 3;
    for (int round = 0; round < 4; round++) {
        frame.camera = random_camera(&chance, set->world);
        for (int i = 0; i < 8; i++) {
            assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
            fill_region(set->world, random_region(&chance, set->world->size, 24),
                        (voxel)(i % 2 * i));
        }
        uint32_t *edited = shoot(set->gl, set->scene, &frame);
        islet_scene *fresh = islet_scene_create(set->world, NULL);
        islet_renderer *other = islet_renderer_create_gl(set->engine, without_multi_draw, NULL);
        assert_same_picture(edited, shoot(other, fresh, &frame), &frame);
        assert_same_picture(shoot(plain, set->scene, &frame), shoot(other, fresh, &frame), &frame);
        islet_renderer_destroy(other);
        islet_scene_destroy(fresh);
    }
    islet_renderer_destroy(plain);
}

static void an_edit_uploads_only_its_chunk(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 3, 128, 0), 64, 36);
    const gl_terrain *terrain = &as_gl(set->gl)->passes.terrain;
    assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
    uint64_t before = terrain->uploaded;
    fill_region(set->world, region_of_cell(CELL(48, 20, 48)), MATERIAL_AMBER);
    assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
    assert_int_equal(terrain->uploaded - before,
                     count_mesh_bytes(set->scene, region_of_cell(CELL(1, 0, 1))));
}

static PFNGLDRAWARRAYSPROC draw_arrays;
static PFNGLDRAWARRAYSINSTANCEDPROC draw_instanced;
static PFNGLMULTIDRAWELEMENTSBASEVERTEXPROC draw_many;
static int draws;

static void count_arrays(GLenum mode, GLint first, GLsizei count) {
    draws++;
    draw_arrays(mode, first, count);
}

static void count_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    draws++;
    draw_instanced(mode, first, count, instances);
}

static void count_many(GLenum mode, const GLsizei *counts, GLenum type, const void *const *offsets,
                       GLsizei runs, const GLint *bases) {
    draws++;
    draw_many(mode, counts, type, offsets, runs, bases);
}

static void a_frame_is_few_draws_and_no_allocations(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 128, 0), 160, 90);
    gl_renderer *gl = as_gl(set->gl);
    GladGLContext real = gl->gl;
    draw_arrays = real.DrawArrays;
    draw_instanced = real.DrawArraysInstanced;
    draw_many = real.MultiDrawElementsBaseVertex;
    gl->gl.DrawArrays = count_arrays;
    gl->gl.DrawArraysInstanced = count_instanced;
    gl->gl.MultiDrawElementsBaseVertex = count_many;
    overlay *hud = overlay_create(&set->engine->memory, NULL);
    gl_overlay *hud_pass = gl_overlay_create(as_gl(set->gl), NULL);
    overlay_box(hud, (ui_box){0, 0, 20, 10}, 3, 0xffffffff);
    assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
    uint64_t allocations = set->engine->memory.count;
    for (int hour = 0; hour <= 24; hour++) {
        frame.hour = (float)min_int(hour, 23); /* the last keeps its shadow map */
        draws = 0;
        assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
        gl_overlay_draw(hud_pass, hud, frame.width, frame.height);
        assert_int_equal(draws, hour < 24 ? 8 : 7);
        assert_int_equal(set->gl->stats.draw_calls, draws);
    }
    assert_int_equal(set->engine->memory.count, allocations);
    gl_overlay_destroy(hud_pass);
    overlay_destroy(hud);
    gl->gl = real;
}

static void the_benchmark_path_is_mostly_terrain(void **state) {
    stage *set = *state;
    for (int size = 128; size <= 512; size *= 4) {
        islet_frame frame = stage_show(set, new_island(set->engine, 1, size, 0), 160, 90);
        for (int i = 0; i < 15; i++) {
            benchmark_path(set->world, i, 15, DEFAULT_HOUR, &frame);
            float *depth = shoot_depth(set->gl, set->scene, &frame);
            int covered = 0;
            for (int pixel = 0; pixel < 160 * 90; pixel++)
                covered += depth[pixel] > 0;
            assert_between(covered / (160.0 * 90), 0.4, 1);
            memory_free(depth);
        }
    }
}

static void timer_queries_give_a_time(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 64, 0), 64, 36);
    gl_renderer *gl = as_gl(set->gl);
    for (int i = 0; i < 2 * TIMER_QUERIES; i++) {
        gl_timer_begin(&gl->gl, &gl->timer);
        assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL));
        gl_timer_end(&gl->gl, &gl->timer);
    }
    assert_true(gl->timer.seconds > 0 && gl->timer.read > TIMER_QUERIES);
}

static void a_bad_shader_or_frame_is_one_clear_line(void **state) {
    stage *set = *state;
    islet_error error;
    assert_int_equal(gl_program(&as_gl(set->gl)->gl, embedded_shaders, "sky.vert", "sky.frag",
                                "nonsense\n", &error),
                     0);
    assert_non_null(strstr(error.message, "cannot compile sky.vert: "));
    islet_frame good = stage_show(set, new_world(set->engine, CELL(1, 1, 1)), 8, 8);
    islet_frame bad[] = {good, good, good, good};
    bad[0].width = 0;
    bad[1].hour = NAN;
    bad[2].camera.eye[0] = INFINITY;
    bad[3].box_count = ISLET_MAX_BOXES + 1;
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(islet_render(set->gl, set->scene, &bad[i], NULL, NULL));
    assert_ok(islet_render(set->gl, set->scene, &good, NULL, &error), error);
}

/* A cube's face is two triangles. From above, the middle cube may show its top and all four sides,
 * as the eye is over its chunk; each cube beside it loses one side, and each in a corner two. */
static void chunks_outside_the_frustum_are_not_drawn(void **state) {
    islet_frame frame = stage_show_cubes(*state);
    assert_int_equal(stage_count_gl(*state, &frame, GL_PRIMITIVES_GENERATED),
                     2 * (5 + 4 * 4 + 4 * 3));
    frame.camera.fov = 4;
    assert_int_equal(stage_count_gl(*state, &frame, GL_PRIMITIVES_GENERATED), 2 * 5);
    frame.camera.target[1] = 400;
    assert_int_equal(stage_count_gl(*state, &frame, GL_PRIMITIVES_GENERATED), 0);
}

/* From beyond any corner of the world, each of the nine cubes shows three faces. */
static void faces_turned_away_are_not_drawn(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show_cubes(set);
    for (int corner = 0; corner < 8; corner++) {
        cell eye = region_corner(region_grow(world_region(set->world), 150), corner);
        frame.camera = (islet_camera){{(float)eye.x, (float)eye.y, (float)eye.z}, {48, 16, 48}, 60};
        assert_int_equal(stage_count_gl(set, &frame, GL_PRIMITIVES_GENERATED), 9 * 3 * 2);
        assert_int_equal(set->gl->stats.triangles, 9 * 3 * 2);
    }
}

/* Inside a cube, every face is sent to OpenGL, which must cull them. */
static void the_backs_of_triangles_are_not_drawn(void **state) {
    islet_frame frame = stage_show_cubes(*state);
    frame.camera = (islet_camera){{48, 16, 48}, {48, 40, 48}, 60};
    for (frame.surface = 0; frame.surface <= ISLET_SURFACE_DUAL_CONTOURING; frame.surface++) {
        assert_true(stage_count_gl(*state, &frame, GL_PRIMITIVES_GENERATED) > 0);
        assert_int_equal(stage_count_gl(*state, &frame, GL_SAMPLES_PASSED), 0);
    }
}

/* The nearest of three cubes in a row fills the picture. */
static void chunks_go_from_front_to_back_so_that_each_pixel_is_shaded_once(void **state) {
    static const float eyes[][2] = {{-20, 48}, {116, 48}, {48, -20}, {48, 116}};
    islet_frame frame = stage_show_cubes(*state);
    for (int i = 0; i < COUNT_OF(eyes); i++) {
        frame.camera = (islet_camera){{eyes[i][0], 16, eyes[i][1]}, {48, 16, 48}, 10};
        assert_int_equal(stage_count_gl(*state, &frame, GL_SAMPLES_PASSED),
                         frame.width * frame.height);
    }
}

/* With no premultiplied alpha left in, a partly covered pixel is as bright as a covered one. */
static void antialiased_edges_are_partly_transparent_and_keep_their_colour(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show_cubes(set);
    frame.camera = (islet_camera){{48.3f, 60, 48.5f}, {48, 16, 48}, 25};
    frame.antialias = true;
    frame.transparent = true;
    uint32_t *pixels = shoot(set->gl, set->scene, &frame);
    int top = brightness(pixels[pixel_of(&frame, VEC3(48, 20, 48))]), edges = 0;
    for (int i = 0; i < frame.width * frame.height; i++)
        if (pixels[i] >> 24 > 0 && pixels[i] >> 24 < 255) {
            assert_between(brightness(pixels[i]), 0.85 * top, 1.15 * top);
            edges++;
        }
    assert_true(edges > 20);
    memory_free(pixels);
}

static PFNGLISENABLEDPROC is_enabled;
static int scissored_draws;

static void count_scissored(GLenum mode, const GLsizei *counts, GLenum type,
                            const void *const *offsets, GLsizei runs, const GLint *bases) {
    scissored_draws += is_enabled(GL_SCISSOR_TEST);
    draw_many(mode, counts, type, offsets, runs, bases);
}

/* Of a frame's two draws of the terrain, only that for the shadow map is scissored. */
static void the_shadow_map_and_its_patches_are_drawn_in_one_state(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show_cubes(set);
    GladGLContext *gl = &as_gl(set->gl)->gl;
    is_enabled = gl->IsEnabled;
    draw_many = gl->MultiDrawElementsBaseVertex;
    gl->MultiDrawElementsBaseVertex = count_scissored;
    memory_free(shoot(set->gl, set->scene, &frame));
    int for_whole = scissored_draws;
    fill_region(set->world, region_of_cell(CELL(48, 20, 48)), MATERIAL_AMBER);
    memory_free(shoot(set->gl, set->scene, &frame));
    gl->MultiDrawElementsBaseVertex = draw_many;
    assert_int_equal(for_whole, 1);
    assert_int_equal(scissored_draws - for_whole, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_background_shows_through_solid_ground),
        cmocka_unit_test(culled_and_edited_terrain_equals_one_plain_draw_of_a_fresh_mesh),
        cmocka_unit_test(an_edit_uploads_only_its_chunk),
        cmocka_unit_test(a_frame_is_few_draws_and_no_allocations),
        cmocka_unit_test(the_benchmark_path_is_mostly_terrain),
        cmocka_unit_test(timer_queries_give_a_time),
        cmocka_unit_test(a_bad_shader_or_frame_is_one_clear_line),
        cmocka_unit_test(chunks_outside_the_frustum_are_not_drawn),
        cmocka_unit_test(faces_turned_away_are_not_drawn),
        cmocka_unit_test(the_backs_of_triangles_are_not_drawn),
        cmocka_unit_test(chunks_go_from_front_to_back_so_that_each_pixel_is_shaded_once),
        cmocka_unit_test(antialiased_edges_are_partly_transparent_and_keep_their_colour),
        cmocka_unit_test(the_shadow_map_and_its_patches_are_drawn_in_one_state),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
