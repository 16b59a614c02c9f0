/* Antialiased stills, from every renderer. */
#include "support/stage.h"

#include "render/supersampling.h"

#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, AREA = WIDTH * HEIGHT };

static float overlap(float pixel, float low, float high) {
    return max_float(min_float(pixel + 1, high) - max_float(pixel, low), 0);
}

/* Seen square on from 20 away, with a field of 90 degrees, a voxel is 1.2 pixels wide. */
static void opacity_is_the_share_of_a_pixel_that_is_covered(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(32, 32, 32));
    apply(world, "add box 8 8 19 25 23 20 #ff0000");
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{16, 16, 40}, {16, 16, 20}, 90};
    frame.transparent = true;
    frame.shadows = false;
    frame.supersample = 5;
    FOR_EACH_RENDERER (each, set) {
        uint32_t *pixels = shoot(each, set->scene, &frame);
        uint32_t red = pixels[HEIGHT / 2 * WIDTH + WIDTH / 2];
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                float covered = overlap((float)x, 32 - 8 * 1.2f, 32 + 9 * 1.2f) *
                                overlap((float)y, 24 - 7 * 1.2f, 24 + 8 * 1.2f);
                uint32_t pixel = pixels[y * WIDTH + x];
                assert_between(pixel >> 24, 255 * covered - 2, 255 * covered + 2);
                if (covered > 0.1f)
                    assert_between(colour_distance(pixel | 0xff000000, red), 0, 30);
            }
        memory_free(pixels);
    }
}

static int mean_in_linear_light(const uint32_t *large, int x, int y, int shift) {
    double sum = 0;
    for (int i = 0; i < 9; i++)
        sum += pow(large[(3 * y + i / 3) * 3 * WIDTH + 3 * x + i % 3] >> shift & 255, 2);
    return (int)round(sqrt(sum / 9));
}

static void a_pixel_is_the_mean_light_of_a_larger_picture(void **state) {
    stage *set = *state;
    islet_frame large =
        stage_show(set, new_rubble(set->engine, 6, CELL(40, 30, 40), 5), 3 * WIDTH, 3 * HEIGHT);
    islet_frame small = large;
    small.width = WIDTH;
    small.height = HEIGHT;
    small.supersample = 3;
    FOR_EACH_RENDERER (each, set) {
        uint32_t *samples = shoot(each, set->scene, &large);
        uint32_t *pixels = shoot(each, set->scene, &small);
        for (int i = 0; i < AREA; i++)
            for (int shift = 0; shift < 32; shift += 8) {
                int wanted = mean_in_linear_light(samples, i % WIDTH, i / WIDTH, shift);
                assert_between(pixels[i] >> shift & 255, wanted - 1, wanted + 1);
            }
        memory_free(samples);
        memory_free(pixels);
    }
}

static void assert_same_and_free(void *a, void *b) {
    assert_memory_equal(a, b, sizeof(uint32_t) * AREA);
    memory_free(a);
    memory_free(b);
}

static void depth_and_photographs_are_left_alone(void **state) {
    stage *set = *state;
    islet_frame plain = stage_show(set, new_island(set->engine, 3, 64, 0), WIDTH, HEIGHT);
    assert_true(plain.supersample <= 1);
    islet_frame smooth = plain;
    smooth.supersample = 2;
    FOR_EACH_RENDERER (each, set)
        assert_same_and_free(shoot_depth(each, set->scene, &plain),
                             shoot_depth(each, set->scene, &smooth));
    plain.samples = smooth.samples = 2;
    assert_same_and_free(shoot(set->raytracer, set->scene, &plain),
                         shoot(set->raytracer, set->scene, &smooth));
}

/* What some white specks, each a third of a pixel in radius, add to the picture. */
static int glow_of_specks(stage *set, islet_frame frame) {
    islet_point specks[20];
    for (int i = 0; i < COUNT_OF(specks); i++)
        specks[i] = (islet_point){{2.3f * (float)i - 6, 20 + 0.37f * (float)i, 20}, 0.28f, ~0u};
    uint32_t *without = shoot(set->raytracer, set->scene, &frame);
    frame.points = specks;
    frame.point_count = COUNT_OF(specks);
    uint32_t *with = shoot(set->raytracer, set->scene, &frame);
    int glow = 0;
    for (int i = 0; i < AREA; i++)
        glow += brightness(with[i]) - brightness(without[i]);
    memory_free(without);
    memory_free(with);
    return glow;
}

static void small_points_keep_their_brightness(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(32, 32, 32)), WIDTH, HEIGHT);
    frame.camera = (islet_camera){{16, 16, 40}, {16, 16, 20}, 90};
    int plain = glow_of_specks(set, frame);
    frame.supersample = 4;
    assert_between(glow_of_specks(set, frame), 0.8 * plain, 1.25 * plain);
    assert_true(plain > 200);
}

static void large_pictures_take_fewer_samples(void **state) {
    static const int cases[][4] = {{1920, 1080, 4, 4},  {1920, 1080, 8, 5}, {4096, 4096, 2, 2},
                                   {4097, 4096, 2, 1},  {8192, 1, 8, 2},    {1, 8193, 2, 1},
                                   {16384, 16384, 8, 1}};
    stage *set = *state;
    islet_frame frame = stage_show_cubes(set);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        islet_frame sized = {cases[i][0], cases[i][1], .supersample = cases[i][2]};
        assert_int_equal(supersampling_factor(set->voxelspace, &sized), cases[i][3]);
    }
    islet_error error;
    uint32_t pixel;
    frame.width = frame.height = 1;
    for (frame.supersample = -1; frame.supersample <= 9; frame.supersample++)
        assert_int_equal(islet_render(set->voxelspace, set->scene, &frame, &pixel, &error),
                         frame.supersample >= 0 && frame.supersample <= 8);
    assert_int_equal(error.status, ISLET_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opacity_is_the_share_of_a_pixel_that_is_covered),
        cmocka_unit_test(a_pixel_is_the_mean_light_of_a_larger_picture),
        cmocka_unit_test(depth_and_photographs_are_left_alone),
        cmocka_unit_test(small_points_keep_their_brightness),
        cmocka_unit_test(large_pictures_take_fewer_samples),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
