/* Properties of the picture, which every renderer must have. */
#include "support/stage.h"

static islet_renderer *renderer;

/* Pale ground 4 deep, with a pillar 12 high in the middle. */
static islet_frame show_pillar(stage *set) {
    islet_world *world = new_world(set->engine, CELL(96, 20, 96));
    fill_region(world, (region){.max = CELL(96, 4, 96)}, MATERIAL_SAND);
    fill_region(world, (region){CELL(46, 4, 46), CELL(50, 16, 50)}, MATERIAL_SAND);
    islet_frame frame = stage_show(set, world, 400, 400);
    frame.camera = (islet_camera){{48, 130, 48}, {48, 0, 48}, 45};
    frame.clouds = false;
    return frame;
}

/* How much darker each pixel is with shadows. */
static int *shadow_depths(stage *set, islet_frame frame) {
    uint32_t *with = shoot(renderer, set->scene, &frame);
    frame.shadows = false;
    uint32_t *without = shoot(renderer, set->scene, &frame);
    int *darker = (int *)with;
    for (int i = 0; i < frame.width * frame.height; i++)
        darker[i] = brightness(without[i]) - brightness(with[i]);
    memory_free(without);
    return darker;
}

static void a_pillars_shadow_lies_where_the_sun_says(void **state) {
    islet_frame frame = show_pillar(*state);
    for (int hour = 8; hour <= 16; hour += 2) {
        frame.hour = (float)hour;
        float angle = (frame.hour - 6) * PI / 12;
        vec3s sun =
            VEC3(cosf(angle), sinf(angle) * cosf(glm_rad(35)), sinf(angle) * sinf(glm_rad(35)));
        vec3s foot = VEC3(48, 4, 48), fall = VEC3(-sun.x / sun.y, 0, -sun.z / sun.y);
        int *darker = shadow_depths(*state, frame);
        assert_true(darker[pixel_of(&frame, vec3_muladd(foot, fall, 11))] > 25);
        assert_int_equal(darker[pixel_of(&frame, vec3_muladd(foot, fall, 17))], 0);
        assert_int_equal(darker[pixel_of(&frame, vec3_muladd(foot, fall, -8))], 0);
        memory_free(darker);
    }
}

static void a_lone_block_has_no_acne_even_at_dawn(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(128, 44, 128));
    fill_region(world, (region){CELL(0, 0, 0), CELL(128, 20, 128)}, MATERIAL_SNOW);
    islet_frame frame = stage_show(set, world, 320, 180);
    frame.camera = (islet_camera){{140, 30, 140}, {100, 15, 100}, 45};
    frame.cloud_shadows = false;
    static const float hours[] = {6, 6.1f, 6.3f, 7, 11.95f, 17.9f, 23};
    for (int i = 0; i < COUNT_OF(hours); i++) {
        frame.hour = hours[i];
        int *darker = shadow_depths(set, frame);
        for (int pixel = 0; pixel < 320 * 180; pixel++)
            assert_between(darker[pixel], -1, 1);
        memory_free(darker);
    }
}

static void no_light_leaks_into_a_closed_room(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(128, 44, 128));
    region room = {CELL(60, 1, 60), CELL(68, 6, 68)};
    fill_region(world, region_grow(room, 1), MATERIAL_SNOW);
    fill_region(world, room, AIR);
    islet_frame frame = stage_show(set, world, 200, 200);
    frame.camera = (islet_camera){{66, 4, 66}, {60, 1, 60}, 90};
    frame.grain = false;
    for (int hour = 7; hour <= 12; hour++) {
        frame.hour = (float)hour;
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        light lighting = renderer->current.light; /* no surface can outshine the sky's own light */
        for (int pixel = 0; pixel < 200 * 200; pixel++)
            assert_between(pixels[pixel] >> 16 & 255, 0,
                           255 * sqrt(max_float(lighting.sky_light.x, lighting.ground_light.x) +
                                      0.45 * lighting.glow.x));
        memory_free(pixels);
    }
}

static int count_specks(const uint32_t *pixels, int width, int height) {
    int specks = 0;
    for (int i = 3; i < width * height - 3; i++)
        specks += i % width > 2 && i % width < width - 3 &&
                  brightness(pixels[i]) >
                      30 + max_int(brightness(pixels[i - 3]), brightness(pixels[i + 3]));
    return specks;
}

static void stars_come_out_only_at_night(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 128, 0), 640, 360);
    frame.camera = (islet_camera){{64, 60, 200}, {64, 110, 300}, 45};
    frame.clouds = false;
    for (int hour = 0; hour < 24; hour += 4) {
        frame.hour = (float)hour;
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        bool night = hour < 6 || hour > 18;
        assert_between(count_specks(pixels, 640, 360), night ? 40 : 0, night ? 5000 : 0);
        memory_free(pixels);
    }
}

static void night_is_dark_yet_readable(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 2, 128, 0), 160, 90);
    float *depth = shoot_depth(renderer, set->scene, &frame);
    for (int hour = 0; hour <= 12; hour += 12) {
        frame.hour = (float)hour;
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        double sum = 0, count = 0;
        for (int i = 0; i < 160 * 90; i++)
            if (depth[i] > 0) {
                sum += brightness(pixels[i]);
                count++;
            }
        assert_between(sum / count, hour ? 100 : 35, hour ? 200 : 80);
        memory_free(pixels);
    }
    memory_free(depth);
}

static void the_sea_shows_no_edge_of_the_world_and_melts_into_the_sky_only_in_fog(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 128, 0), 400, 400);
    frame.camera = (islet_camera){{64, 260, 64}, {64, 0, 64}, 45};
    frame.shadows = frame.clouds = false;
    uint32_t *pixels = shoot(renderer, set->scene, &frame);
    for (int z = 0; z < 128; z += 4)
        assert_between(colour_distance(pixels[pixel_of(&frame, VEC3(-1, 6.7f, (float)z))],
                                       pixels[pixel_of(&frame, VEC3(0.9f, 6.7f, (float)z))]),
                       0, 4);
    memory_free(pixels);
    frame.camera = (islet_camera){{64, 50, 200}, {64, 50, 300}, 45};
    for (int is_foggy = 0; is_foggy < 2; is_foggy++) {
        frame.fog = is_foggy ? 12 : 1;
        pixels = shoot(renderer, set->scene, &frame);
        int step = brightness(pixels[199 * 400 + 200]) - brightness(pixels[200 * 400 + 200]);
        assert_between(step, is_foggy ? 0 : 20, is_foggy ? 6 : 70);
        memory_free(pixels);
    }
}

static void clouds_never_hide_the_island_in_the_default_view(void **state) {
    stage *set = *state;
    int cloud_pixels = 0;
    for (int i = 0; i < 24; i++) {
        islet_frame frame =
            stage_show(set, new_island(set->engine, i, i % 4 ? 128 : 32, 0), i % 3 ? 160 : 50, 90);
        frame.seconds = 97.0 * i;
        frame.shadows = false;
        float *depth = shoot_depth(renderer, set->scene, &frame);
        uint32_t *with = shoot(renderer, set->scene, &frame);
        frame.clouds = false;
        uint32_t *without = shoot(renderer, set->scene, &frame);
        for (int pixel = 0; pixel < frame.width * frame.height; pixel++) {
            assert_true(depth[pixel] == 0 || with[pixel] == without[pixel]);
            cloud_pixels += with[pixel] != without[pixel];
        }
        memory_free(depth);
        memory_free(with);
        memory_free(without);
    }
    assert_true(cloud_pixels > 1000);
}

static void boxes_and_points_are_hidden_by_terrain(void **state) {
    islet_frame frame = show_pillar(*state);
    const islet_box boxes[] = {{{20, 8, 20}, {2, 2, 2}, 0xffff0000},
                               {{70, 2, 20}, {1, 1, 1}, 0xffff0000}};
    const islet_point points[] = {{{20, 8, 70}, 2, 0xffff0000}, {{70, 2, 70}, 2, 0xffff0000}};
    frame.boxes = boxes;
    frame.box_count = 2;
    frame.points = points;
    frame.point_count = 2;
    uint32_t *pixels = shoot(renderer, ((stage *)*state)->scene, &frame);
    for (int i = 0; i < 2; i++) {
        assert_int_equal((pixels[pixel_of(&frame, vec3_from(boxes[i].centre))] >> 8 & 255) < 80,
                         i == 0);
        assert_int_equal((pixels[pixel_of(&frame, vec3_from(points[i].position))] >> 8 & 255) < 80,
                         i == 0);
    }
    memory_free(pixels);
}

static void a_transparent_picture_has_only_the_world(void **state) {
    stage *set = *state;
    islet_frame frame = show_pillar(set);
    frame.camera = (islet_camera){{48, 30, 160}, {48, 20, 48}, 60};
    frame.transparent = frame.clouds = true;
    frame.hour = 23;
    uint32_t *pixels = shoot(renderer, set->scene, &frame);
    float *depth = shoot_depth(renderer, set->scene, &frame);
    for (int i = 0; i < frame.width * frame.height; i++)
        assert_int_equal(pixels[i] >> 24, depth[i] > 0 ? 255 : 0);
    memory_free(pixels);
    memory_free(depth);
}

/* The green of the pixel that shows a point, in linear colour. */
static double linear_green(const uint32_t *pixels, const islet_frame *frame, vec3s point) {
    return colour_to_linear(pixels[pixel_of(frame, point)]).y;
}

/* The ground north of the pillar is in its shadow at noon, so it has only ambient light. Two of a
 * corner's three neighbours are solid along the wall, which takes half of that light. */
static void ambient_occlusion_darkens_the_foot_of_a_wall(void **state) {
    stage *set = *state;
    islet_frame frame = show_pillar(set);
    frame.camera = (islet_camera){{48, 9, 43}, {48, 4, 45.5f}, 30};
    frame.hour = 12;
    frame.fog = 0;
    uint32_t *pixels = shoot(renderer, set->scene, &frame);
    double near = linear_green(pixels, &frame, VEC3(47.5f, 4, 45.9f));
    double far = linear_green(pixels, &frame, VEC3(47.5f, 4, 45.1f));
    assert_between(near / far, 0.55 / 0.95 - 0.03, 0.55 / 0.95 + 0.03);
    memory_free(pixels);
}

/* Twice the fog lets through the square of the share: so with colours a, b and c at no fog, some
 * and twice as much, (c - b) / (b - a) is the share that some fog lets through. */
static void fog_is_exponential_in_distance(void **state) {
    stage *set = *state;
    islet_frame frame = show_pillar(set);
    frame.camera = (islet_camera){{48, 400, 60}, {48, 0, 60}, 10};
    frame.hour = 12;
    double green[3];
    for (int i = 0; i < 3; i++) {
        frame.fog = 4 * (float)i;
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        green[i] = linear_green(pixels, &frame, VEC3(48.5f, 4, 42.5f)); /* dark, in the shadow */
        memory_free(pixels);
    }
    double clear = exp(-4 * 0.028 * 396 / 96);
    assert_between((green[2] - green[1]) / (green[1] - green[0]), clear - 0.05, clear + 0.05);
}

/* A pillar in deep water, with a roof over the sea to its east. */
static islet_frame show_sea(stage *set) {
    islet_world *world = new_world(set->engine, CELL(96, 24, 96));
    world->sea_level = 10;
    fill_region(world, (region){CELL(20, 0, 40), CELL(30, 11, 50)}, MATERIAL_STONE);
    fill_region(world, (region){CELL(56, 20, 20), CELL(96, 21, 70)}, MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, 400, 400);
    frame.hour = 12;
    frame.clouds = false;
    return frame;
}

static void foam_rims_the_shore_and_follows_an_edit(void **state) {
    stage *set = *state;
    islet_frame frame = show_sea(set);
    frame.camera = (islet_camera){{25, 50, 56}, {25, 10, 55}, 45};
    float sea = sea_surface(set->world);
    int rim = pixel_of(&frame, VEC3(25, sea, 50.3f)), open = pixel_of(&frame, VEC3(25, sea, 60.3f));
    uint32_t *pixels = shoot(renderer, set->scene, &frame);
    int water = brightness(pixels[open]);
    assert_true(brightness(pixels[rim]) > water + 60);
    memory_free(pixels);
    fill_region(set->world, (region){CELL(20, 0, 50), CELL(30, 11, 60)}, MATERIAL_STONE);
    pixels = shoot(renderer, set->scene, &frame);
    assert_true(brightness(pixels[open]) > water + 60);
    memory_free(pixels);
}

static void shadows_fall_on_the_sea(void **state) {
    stage *set = *state;
    islet_frame frame = show_sea(set);
    frame.camera = (islet_camera){{56, 19, 50}, {56, 10, 35}, 90};
    int *darker = shadow_depths(set, frame);
    assert_true(darker[pixel_of(&frame, VEC3(64, sea_surface(set->world), 35))] > 5);
    assert_int_equal(darker[pixel_of(&frame, VEC3(48, sea_surface(set->world), 35))], 0);
    memory_free(darker);
}

static int group;

static int with_next_renderer(void **state) {
    int failed = stage_open(state);
    const stage *set = *state;
    renderer = (islet_renderer *[]){set->gl, set->voxelspace, set->raytracer}[group];
    return failed;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pillars_shadow_lies_where_the_sun_says),
        cmocka_unit_test(a_lone_block_has_no_acne_even_at_dawn),
        cmocka_unit_test(no_light_leaks_into_a_closed_room),
        cmocka_unit_test(stars_come_out_only_at_night),
        cmocka_unit_test(night_is_dark_yet_readable),
        cmocka_unit_test(the_sea_shows_no_edge_of_the_world_and_melts_into_the_sky_only_in_fog),
        cmocka_unit_test(clouds_never_hide_the_island_in_the_default_view),
        cmocka_unit_test(boxes_and_points_are_hidden_by_terrain),
        cmocka_unit_test(a_transparent_picture_has_only_the_world),
        cmocka_unit_test(ambient_occlusion_darkens_the_foot_of_a_wall),
        cmocka_unit_test(fog_is_exponential_in_distance),
        cmocka_unit_test(foam_rims_the_shore_and_follows_an_edit),
        cmocka_unit_test(shadows_fall_on_the_sea),
    };
    int failed = 0;
    for (group = 0; group < 3; group++)
        failed += cmocka_run_group_tests(tests, with_next_renderer, stage_close);
    return failed;
}
