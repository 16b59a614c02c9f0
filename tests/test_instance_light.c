/* How instances look: as the same voxels do in the terrain, with shadows where a formula says. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <string.h>

enum { WIDTH = 240, HEIGHT = 180, PIXELS = WIDTH * HEIGHT, SIDE = 64, GROUND = 4 };

/* The three renderers, and then a photograph. */
enum { WAYS = 4, PHOTOGRAPH = 3 };

static uint32_t *shoot_way(stage *set, int way, islet_frame frame) {
    islet_renderer *renderers[WAYS] = {set->gl, set->voxelspace, set->raytracer, set->raytracer};
    frame.samples = way == PHOTOGRAPH ? 4 : 0;
    frame.bounces = 1;
    return shoot(renderers[way], set->scene, &frame);
}

/* Of the pixels, the share that differ plainly. Frees both. */
static double share_differing(uint32_t *a, uint32_t *b, int plainly) {
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += colour_distance(a[i], b[i]) > plainly;
    memory_free(a);
    memory_free(b);
    return (double)count / PIXELS;
}

/* Level ground, under a sun 45 degrees up in the east: a shadow falls as far west as it drops. */
static islet_frame show_ground(stage *set, int sea_level) {
    islet_world *world = new_world(set->engine, CELL(SIDE, SIDE, SIDE));
    fill_region(world, (region){.max = CELL(SIDE, GROUND, SIDE)}, MATERIAL_CHALK);
    world->sea_level = sea_level;
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{32, 60, 80}, {32, GROUND, 32}, 45};
    frame.clouds = false;
    frame.hour = 12;
    frame.sun_is_placed = true;
    frame.sun_azimuth = 90;
    frame.sun_elevation = 45;
    return frame;
}

static islet_world *new_plate(stage *set) {
    islet_world *plate = new_world(set->engine, CELL(8, 1, 8));
    fill_region(plate, world_region(plate), MATERIAL_CHALK);
    return plate;
}

static islet_instance standing_at(const islet_world *model, float x, float y, float z) {
    islet_instance made = islet_instance_defaults(model);
    memcpy(made.position, VEC3(x, y, z).raw, sizeof made.position);
    return made;
}

/* ---- As the terrain ---- */

/* Copies the voxels to where the instance shows them. */
static void build_into(islet_world *world, const islet_instance *instance) {
    FOR_EACH_CELL (at, world_region(instance->model)) {
        voxel entry = world_get(instance->model, at);
        vec3s middle = glms_vec3_adds(cell_to_vec3(at), 0.5f);
        islet_instance_point(instance, middle.raw, middle.raw);
        if (entry == AIR)
            continue;
        assert_true(palette_find(&world->palette, &world->engine->memory,
                                 palette_substance(&instance->model->palette, entry), &entry,
                                 NULL));
        assert_true(world_set(world, CELL((int)middle.x, (int)middle.y, (int)middle.z), entry));
    }
    world_mark_all_dirty(world);
}

/* Unturned it has its grain, and from near its fine grain too. Turned, it has none. */
static void a_piece_looks_as_its_voxels_do_in_the_terrain(void **state) {
    stage *set = *state;
    for (int turned = 0; turned < 2; turned++) {
        islet_world *piece = new_rubble(set->engine, 3, CELL(turned ? 14 : 40, 12, 14), 5);
        apply(piece, "add sphere 7 6 9 4 #d0a040 metal 0.8\n");
        islet_frame frame = show_ground(set, 0);
        islet_instance instance = standing_at(piece, 32, turned ? 24 : 12, 32);
        islet_instance_turn(&instance, (float[]){0, 0, 1}, 90 * (float)turned);
        memcpy(instance.grain_origin, (int16_t[]){12, 12, 25}, sizeof instance.grain_origin);
        islet_light lamp = {{30, 26, 46}, 30, 0.5f, 0xff8040};
        frame.camera = (islet_camera){{30, 30, 50}, {26, 19, 34}, turned ? 50 : 16};
        frame.sun_azimuth = 130;
        frame.grain = !turned;
        frame.lights = &lamp;
        frame.light_count = 1;
        islet_frame lifted = frame;
        lifted.instances = &instance;
        lifted.instance_count = 1;
        uint32_t *shots[WAYS];
        for (int way = 0; way < WAYS; way++) {
            assert_between(
                share_differing(shoot_way(set, way, frame), shoot_way(set, way, lifted), 8), 0.15,
                1);
            shots[way] = shoot_way(set, way, lifted);
        }
        build_into(set->world, &instance);
        for (int way = 0; way < WAYS; way++) {
            bool is_exact = way >= 2; /* shadows from maps have other edges */
            double share =
                share_differing(shots[way], shoot_way(set, way, frame), way == 2 ? 2 : 8);
            assert_between(share, 0, is_exact ? 0.002 : 0.04);
        }
        islet_world_destroy(piece);
    }
}

/* ---- Shadows ---- */

/* How much darker a point is than with no shadows, of 255. */
static int darkening(stage *set, int way, islet_frame frame, vec3s point) {
    uint32_t *shaded = shoot_way(set, way, frame);
    frame.shadows = false;
    uint32_t *open = shoot_way(set, way, frame);
    int difference =
        brightness(open[pixel_of(&frame, point)]) - brightness(shaded[pixel_of(&frame, point)]);
    memory_free(shaded);
    memory_free(open);
    return difference;
}

static void check_shadow(stage *set, islet_frame frame, vec3s dark, vec3s sunlit, int least) {
    for (int way = 0; way < WAYS; way++) {
        assert_between(darkening(set, way, frame, dark), least, 255);
        assert_between(darkening(set, way, frame, sunlit), -3, 3);
    }
}

static void shadows_fall_on_the_ground_the_sea_boxes_and_each_other(void **state) {
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_instance plates[] = {standing_at(plate, 48, 24, 32), standing_at(plate, 34, 13, 32)};
    islet_instance_turn(&plates[0], (float[]){0, 1, 0}, 45);
    islet_frame frame = show_ground(set, 0);
    frame.instances = plates;
    frame.instance_count = 1;
    /* A diamond, whose corners reach 5.6 along the axes. */
    check_shadow(set, frame, VEC3(27.5f, GROUND, 36), VEC3(31.5f, GROUND, 36), 30);
    frame.surface = ISLET_SURFACE_MARCHING_CUBES;
    check_shadow(set, frame, VEC3(27.5f, GROUND, 36), VEC3(31.5f, GROUND, 36), 30);
    frame.surface = ISLET_SURFACE_BLOCKS;
    frame.instance_count = 2;
    check_shadow(set, frame, VEC3(36.5f, 14, 32), VEC3(31, 14, 35), 30);

    frame.instance_count = 1;
    frame.boxes = &(islet_box){{34, 13.5f, 32}, {4, 0.5f, 4}, 0xe0e0e0};
    frame.box_count = 1;
    check_shadow(set, frame, VEC3(36.5f, 14, 32), VEC3(31, 14, 35), 30);

    frame = show_ground(set, 14);
    frame.reflections = false;
    frame.instances = plates;
    frame.instance_count = 1;
    check_shadow(set, frame, VEC3(37.5f, 13.7f, 32), VEC3(45, 13.7f, 46), 5);
    islet_world_destroy(plate);
}

/* The roof is out of view, and its shadow would leave the world before it met the ground. */
static void the_terrain_shades_them_even_outside_the_world(void **state) {
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_frame frame = show_ground(set, 0);
    fill_region(set->world, (region){CELL(0, 60, 28), CELL(10, 62, 32)}, MATERIAL_STONE);
    islet_instance plates[] = {standing_at(plate, -16, 39, 32), standing_at(plate, -16, 39, -6)};
    frame.instances = plates;
    frame.instance_count = 2;
    frame.camera = (islet_camera){{-16, 56, 44}, {-16, 40, 30}, 70};
    check_shadow(set, frame, VEC3(-16, 40, 30), VEC3(-16, 40, 34), 30);
    check_shadow(set, frame, VEC3(-16, 40, 30), VEC3(-16, 40, -6), 30);
    islet_world_destroy(plate);
}

/* The far one is in a coarser level of the clipmap, which must not blur the near one's. */
static void near_shadows_stay_sharp_among_far_ones(void **state) {
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_frame frame = show_ground(set, 0);
    islet_instance plates[] = {standing_at(plate, 33, 5, 58), standing_at(plate, 38, 10, 8),
                               standing_at(plate, 32, 0, -900)};
    plates[0].scale = 0.1f;
    plates[2].scale = 20;
    frame.instances = plates;
    frame.instance_count = 3;
    frame.camera = (islet_camera){{32, 7, 61}, {32, 5.5f, 57}, 60};
    check_shadow(set, frame, VEC3(31.75f, GROUND, 58), VEC3(31.25f, GROUND, 58), 30);
    frame.camera.eye[1] = 16;
    frame.camera.target[2] = 40;
    plates[0].position[1] = 15;
    plates[0].position[2] = 59;
    check_shadow(set, frame, VEC3(31, GROUND, 8), VEC3(20, GROUND, 8), 30);
    islet_world_destroy(plate);
}

static void a_frame_owes_nothing_to_the_instances_before_it(void **state) {
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_frame frame = show_ground(set, 6), elsewhere = frame, bare = frame;
    islet_instance plates[] = {standing_at(plate, 40, 20, 30), standing_at(plate, 20, 9, 50),
                               standing_at(plate, 50, 12, 10), standing_at(plate, 30, 12, 30)};
    frame.instances = plates;
    elsewhere.instances = plates + 1;
    frame.instance_count = elsewhere.instance_count = 3;
    for (int way = 0; way < WAYS; way++) {
        uint32_t *first_bare = shoot_way(set, way, bare), *first = shoot_way(set, way, frame);
        memory_free(shoot_way(set, way, elsewhere));
        assert_true(share_differing(first, shoot_way(set, way, frame), 0) == 0);
        assert_true(share_differing(first_bare, shoot_way(set, way, bare), 0) == 0);
    }
    islet_world_destroy(plate);
}

/* ---- With the rest of a frame ---- */

static uint32_t colour_at(stage *set, int way, islet_frame frame, vec3s point) {
    uint32_t *pixels = shoot_way(set, way, frame), colour = pixels[pixel_of(&frame, point)];
    memory_free(pixels);
    return colour;
}

static int redness(uint32_t colour) {
    return (int)(colour >> 16 & 255) - (int)(colour & 255);
}

static void they_glow_hide_sink_and_are_reflected(void **state) {
    stage *set = *state;
    islet_world *ember = new_world(set->engine, CELL(8, 8, 8));
    apply(ember, "add box 0 0 0 8 8 8 #ff2000 glow 0.3\n");
    islet_frame frame = show_ground(set, 30);
    islet_instance embers[] = {standing_at(ember, 32, 32, 32), standing_at(ember, 50, 12, 32)};
    islet_box boxes[] = {{{30, 38, 40}, {1, 1, 1}, 0x0000ff}, {{34, 34, 26}, {1, 1, 1}, 0x0000ff}};
    frame.instances = embers;
    frame.boxes = boxes;
    frame.instance_count = frame.box_count = 2;
    frame.hour = 0;
    frame.sun_is_placed = false;
    frame.camera = (islet_camera){{32, 38, 80}, {32, 30, 32}, 50};
    for (int way = 0; way < WAYS; way++) {
        assert_between(redness(colour_at(set, way, frame, VEC3(34, 34, 26))), 120, 255);
        assert_between(redness(colour_at(set, way, frame, VEC3(30, 38, 41))), -255, 0);
        assert_between(redness(colour_at(set, way, frame, VEC3(32, 59.4f - 36, 36))), 20, 255);
        assert_between(redness(colour_at(set, way, frame, VEC3(50, 16, 36))), -255, 0);
    }
    islet_world_destroy(ember);
}

static void they_are_opaque_in_a_transparent_frame_and_follow_a_wrapped_eye(void **state) {
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_frame frame = show_ground(set, 0);
    islet_instance instance = standing_at(plate, 32, 40, 32);
    islet_instance_turn(&instance, (float[]){1, 0, 0}, 70);
    frame.instances = &instance;
    frame.instance_count = 1;
    frame.camera = (islet_camera){{32, 30, 60}, {32, 40, 32}, 45};
    frame.transparent = true;
    frame.supersample = 2;
    for (int way = 0; way < WAYS; way++) {
        assert_int_equal(colour_at(set, way, frame, VEC3(32, 40, 32)) >> 24, 255);
        assert_int_equal(colour_at(set, way, frame, VEC3(42, 40, 32)) >> 24, 0);
    }
    frame.wrap = true;
    frame.camera.eye[0] = frame.camera.target[0] = instance.position[0] = 32 + 100 * SIDE;
    assert_int_equal(colour_at(set, 1, frame, vec3_from(instance.position)) >> 24, 255);
    islet_world_destroy(plate);
}

/* ---- Over a host's picture ---- */

/* The host's picture is a magenta sky, with a wall across the left half at the depth of a point. */
static uint32_t *shoot_over_host(stage *set, const islet_frame *frame, vec3s on_wall) {
    gl_api gl = &as_gl(set->gl)->gl;
    gl_target target = {0};
    mat4s to_clip;
    assert_true(islet_frame_to_clip(set->world, frame, (float *)to_clip.raw, NULL));
    vec4s wall = glms_mat4_mulv(to_clip, glms_vec4(on_wall, 1));
    assert_true(gl_target_bind(gl, &target, (gl_target_shape){WIDTH, HEIGHT, 0, GL_RGBA8}, NULL));
    gl->ClearColor(1, 0, 1, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, 0, WIDTH / 2, HEIGHT);
    gl->ClearDepth(0.5 + 0.5 * wall.z / wall.w);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    assert_true(islet_render_gl_over(set->gl, set->scene, frame, NULL));
    uint32_t *pixels = memory_alloc(&set->engine->memory, PIXELS, sizeof *pixels);
    gl_target_read(gl, &target, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    gl_target_free(gl, &target);
    return pixels;
}

static void a_host_may_draw_first_and_keep_its_sky(void **state) {
    const uint32_t magenta = 0xffff00ff;
    stage *set = *state;
    islet_world *plate = new_plate(set);
    islet_frame frame = show_ground(set, 5);
    islet_instance plates[] = {standing_at(plate, 24, 10, 44), standing_at(plate, 10, 10, 30)};
    frame.instances = plates;
    frame.instance_count = 2;
    frame.camera = (islet_camera){{32, 30, 100}, {32, 20, 32}, 45};
    uint32_t *alone = shoot(set->gl, set->scene, &frame),
             *over = shoot_over_host(set, &frame, VEC3(32, 10, 38));
    int in_front = pixel_of(&frame, VEC3(24, 11, 44));
    assert_between(colour_distance(over[in_front], alone[in_front]), 0, 1);
    assert_int_equal(over[pixel_of(&frame, VEC3(10, 11, 30))], magenta);
    for (int i = 0; i < PIXELS; i++)
        over[i] = i % WIDTH < WIDTH / 2 ? alone[i] : over[i];
    assert_between(share_differing(alone, over, 1), 0, 0.001);
    frame.transparent = true;
    over = shoot_over_host(set, &frame, VEC3(32, 10, 38));
    assert_int_equal(over[WIDTH - 1], magenta);
    assert_int_not_equal(over[PIXELS - 1], magenta);
    memory_free(over);
    assert_false(islet_render_gl_over(set->voxelspace, set->scene, &frame, NULL));
    assert_false(islet_frame_to_clip(set->world, &frame, NULL, NULL));
    islet_world_destroy(plate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_piece_looks_as_its_voxels_do_in_the_terrain),
        cmocka_unit_test(shadows_fall_on_the_ground_the_sea_boxes_and_each_other),
        cmocka_unit_test(the_terrain_shades_them_even_outside_the_world),
        cmocka_unit_test(near_shadows_stay_sharp_among_far_ones),
        cmocka_unit_test(a_frame_owes_nothing_to_the_instances_before_it),
        cmocka_unit_test(they_glow_hide_sink_and_are_reflected),
        cmocka_unit_test(they_are_opaque_in_a_transparent_frame_and_follow_a_wrapped_eye),
        cmocka_unit_test(a_host_may_draw_first_and_keep_its_sky),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
