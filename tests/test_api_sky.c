/* The formulas of docs/other-engines.md, fed by islet_world_sky(), against every renderer. */
#include "support/stage.h"

enum { WIDTH = 96, HEIGHT = 64, COLOUR = 0x80a060 };

static float lobe(float cosine, float tightness) {
    float falloff = 1 / (1 + tightness * (1 - cosine));
    return falloff * falloff;
}

/* These work on one channel. */
static float haze(const islet_sky *sky, vec3s ray, int i) {
    return sky->horizon[i] +
           sky->glow[i] * lobe(glms_vec3_dot(ray, vec3_from(sky->sun_direction)), 3);
}

static float sky_colour(const islet_sky *sky, vec3s ray, int i) {
    return mix(sky->zenith[i], haze(sky, ray, i), lobe(1 - fabsf(ray.y), 4));
}

static float surface_colour(const islet_sky *sky, vec3s ray, float distance, vec3s normal, int i) {
    float albedo = powf((float)(COLOUR >> (16 - 8 * i) & 255) / 255, 2);
    vec3s glow_side = VEC3(0.17f * sky->sun_direction[0], 0.2f, 0.17f * sky->sun_direction[2]);
    float ambient = mix(sky->ground_light[i], sky->sky_light[i], 0.5f + 0.5f * normal.y) +
                    sky->glow[i] * (0.25f + glms_vec3_dot(normal, glow_side));
    float facing = max_float(glms_vec3_dot(normal, vec3_from(sky->key_direction)), 0);
    float lit = ambient * (1 - 0.14f * fabsf(normal.x)) + sky->key_colour[i] * facing;
    return mix(haze(sky, ray, i), albedo * lit, expf(-sky->fog_density * distance));
}

static uint32_t encode(float colour) {
    float root = min_float(sqrtf(colour), 1.28f), over = max_float(root - 0.72f, 0);
    return (uint32_t)(255 * (root - over * over / 1.12f) + 0.5f);
}

static uint32_t predict(const islet_world *world, const islet_frame *frame, int pixel) {
    islet_sky sky;
    vec3s eye, ray;
    islet_hit hit;
    int column = pixel % WIDTH, row = pixel / WIDTH;
    assert_true(islet_world_sky(world, frame, &sky, NULL));
    assert_true(islet_frame_ray(frame, (float)column + 0.5f, (float)row + 0.5f, eye.raw, ray.raw));
    bool is_land = islet_world_cast(world, eye.raw, ray.raw, INFINITY, &hit);
    uint32_t colour = 0;
    for (int i = 0; i < 3; i++)
        colour =
            colour << 8 | encode(is_land ? surface_colour(&sky, ray, hit.distance,
                                                          cell_to_vec3(cell_from(hit.normal)), i)
                                         : sky_colour(&sky, ray, i));
    return colour;
}

static void the_formulas_give_the_pixels_of_three_faces_and_the_sky(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(16, 16, 16)), WIDTH, HEIGHT);
    apply(set->world, "add box 4 4 4 10 10 10 #80a060");
    frame.camera = (islet_camera){{-8, 18, 24}, {7, 11, 7}, 60};
    frame.clouds = frame.shadows = frame.grain = false;
    frame.fog = 20;
    const int pixels[] = {pixel_of(&frame, VEC3(4, 7, 7)), pixel_of(&frame, VEC3(7, 10, 7)),
                          pixel_of(&frame, VEC3(7, 7, 10)), 2 * WIDTH + 10, 8 * WIDTH + 80};
    const float hours[] = {9, 16, 17.7f, 22};
    for (int i = 0; i < COUNT_OF(hours); i++) {
        frame.hour = hours[i];
        frame.exposure = 0.5f * (float)(i - 1);
        FOR_EACH_RENDERER (each, set) {
            uint32_t *picture = shoot(each, set->scene, &frame);
            for (int k = 0; k < COUNT_OF(pixels); k++)
                assert_between(
                    colour_distance(picture[pixels[k]], predict(set->world, &frame, pixels[k])), 0,
                    2);
            memory_free(picture);
        }
    }
}

static void the_sea_and_the_exposure_follow_and_a_bad_frame_is_refused(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(16, 16, 16)), WIDTH, HEIGHT);
    islet_sky sky;
    assert_true(islet_world_sky(set->world, &frame, &sky, NULL));
    assert_true(sky.sea_height < -1e6f && sky.darkness == 0 && sky.exposure == 1);
    assert_true(islet_world_set_sea_level(set->world, 6, NULL));
    frame.exposure = 2;
    frame.hour = 0;
    assert_true(islet_world_sky(set->world, &frame, &sky, NULL));
    assert_between(sky.sea_height, 5.5, 6);
    assert_true(sky.darkness == 1 && sky.exposure == 4 && sky.deep_water[2] > sky.deep_water[0]);
    frame.hour = NAN;
    islet_error error;
    assert_fails(islet_world_sky(set->world, &frame, &sky, &error), error, ISLET_ERROR_ARGUMENT,
                 "hour");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formulas_give_the_pixels_of_three_faces_and_the_sky),
        cmocka_unit_test(the_sea_and_the_exposure_follow_and_a_bad_frame_is_refused),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
