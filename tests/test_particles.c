/* What a frame is given of blasts and splashes. */
#include "support/play.h"

#include <math.h>
#include <string.h>

static const vec3s NOON = {{1, 1, 1}}, NIGHT = {{0.09f, 0.09f, 0.09f}};

enum { GROUND = 10, SEA = 20 };

static islet_sim *new_range(islet_engine *engine, int sea_level) {
    islet_world *world = new_world(engine, CELL(96, 64, 96));
    apply(world, "add half-space 0 10 0 stone");
    world->sea_level = sea_level;
    return new_sim(world, ISLET_GRAVITY_ON);
}

/* It is a frame that a renderer would take. */
static islet_frame frame_after(islet_sim *sim, double seconds, vec3s ambient) {
    islet_error error;
    advance(sim, seconds);
    islet_frame frame = islet_frame_defaults(sim->world, 64, 64);
    assert_ok(sim_show(sim, ambient, &frame, &error), error);
    assert_ok(frame_check(&frame, &error), error);
    return frame;
}

typedef struct point_mean {
    int count;
    double position[3], red, blue;
} point_mean;

static point_mean mean_of(const islet_frame *frame, float least_radius, float most_radius) {
    point_mean mean = {0};
    for (const islet_point *one = frame->points; one < frame->points + frame->point_count; one++) {
        if (one->radius < least_radius || one->radius > most_radius)
            continue;
        mean.count++;
        for (int i = 0; i < 3; i++)
            mean.position[i] += (one->position[i] - mean.position[i]) / mean.count;
        mean.red += ((one->colour >> 16 & 255) - mean.red) / mean.count;
        mean.blue += ((one->colour & 255) - mean.blue) / mean.count;
    }
    return mean;
}

static void a_flash_lights_the_crater_and_dies_away(void **state) {
    islet_sim *sim = new_range(*state, 0);
    blast_at(sim, 30, GROUND, 60, 5);
    islet_frame frame = frame_after(sim, 0.04, NIGHT);
    assert_int_equal(frame.light_count, 1);
    assert_between(glms_vec3_distance(vec3_from(frame.lights[0].position), VEC3(30, GROUND, 60)), 0,
                   4);
    assert_between(frame.lights[0].reach, 15, 60);
    assert_between(brightness(frame.points[frame.point_count - 1].colour), 230, 255);
    assert_between(frame.points[frame.point_count - 1].radius, 5, 20);
    int tenths = 0;
    for (float strength = INFINITY; frame.light_count > 0; tenths++) {
        assert_true(frame.lights[0].strength < strength);
        strength = frame.lights[0].strength;
        frame = frame_after(sim, 0.1, NIGHT);
    }
    assert_between(tenths, 5, 20);
    end_sim(sim);
}

static void embers_cool_from_yellow_to_dark_red(void **state) {
    islet_sim *sim = new_range(*state, 0);
    blast_at(sim, 48, GROUND, 48, 5);
    islet_frame frame = frame_after(sim, 0.1, NOON);
    point_mean hot = mean_of(&frame, 0, 0.6f);
    frame = frame_after(sim, 2.1, NOON);
    point_mean cool = mean_of(&frame, 0, 0.6f);
    assert_true(hot.count > 50 && cool.count > 5);
    assert_true(hot.red > 250 && hot.blue > 100);
    assert_true(cool.red < 200 && cool.blue < 30);
    end_sim(sim);
}

/* The display curve is a square, so 0.09 of the light is 0.3 of the level. */
static void smoke_lingers_rises_drifts_and_is_dark_at_night(void **state) {
    islet_sim *sim = new_range(*state, 0);
    blast_at(sim, 48, GROUND, 48, 5);
    islet_frame frame = frame_after(sim, 2, NOON);
    point_mean early = mean_of(&frame, 1, 99);
    frame = frame_after(sim, 0, NIGHT);
    assert_between(mean_of(&frame, 1, 99).red / early.red, 0.28, 0.31);
    frame = frame_after(sim, 1.3, NOON);
    point_mean late = mean_of(&frame, 1, 99);
    assert_true(late.count > 20 && late.count == early.count);
    assert_true(late.position[0] > early.position[0] + 1 &&
                late.position[1] > early.position[1] + 1);
    frame = frame_after(sim, 4, NOON);
    assert_true(islet_sim_activity(sim) == ISLET_SIM_QUIET &&
                frame.point_count + frame.box_count == 0);
    end_sim(sim);
}

static void smoke_does_not_blot_out_an_eye_inside_it(void **state) {
    islet_sim *sim = new_range(*state, 0);
    blast_at(sim, 48, GROUND, 48, 8);
    islet_frame frame = frame_after(sim, 3.3, NOON);
    int from_afar = frame.point_count;
    memcpy(frame.camera.eye, frame.points[0].position, sizeof frame.camera.eye);
    frame.box_count = frame.point_count = frame.light_count = 0;
    assert_true(sim_show(sim, NOON, &frame, NULL));
    assert_between(frame.point_count, 1, from_afar - 1);
    for (const islet_point *one = frame.points; one < frame.points + frame.point_count; one++)
        assert_true(glms_vec3_distance(vec3_from(one->position), vec3_from(frame.camera.eye)) >
                    one->radius);
    end_sim(sim);
}

/* Even beyond the world's side, where nothing is hit. */
static void a_shell_splashes_where_it_meets_the_sea(void **state) {
    for (int x = 48; x < 200; x += 100) {
        islet_sim *sim = new_range(*state, SEA);
        fire(sim, (islet_shell){{(float)x, 60, 40}, {0, -100, 0}, .radius = 5});
        islet_frame frame = frame_after(sim, 0.85, NOON);
        point_mean spray = mean_of(&frame, 0, 99);
        assert_true(spray.count > 30 && spray.red > 230 && spray.blue >= spray.red);
        assert_between(spray.position[0], x - 1, x + 1);
        assert_between(spray.position[1], SEA + 1, SEA + 20);
        int foam = 0;
        for (int i = 0; i < frame.box_count; i++)
            foam += fabsf(frame.boxes[i].centre[1] - sea_surface(sim->world)) < 1e-3f;
        assert_between(foam, 20, 200);
        for (int i = 0; i < frame.point_count; i++)
            assert_true(frame.points[i].position[1] >= sea_surface(sim->world));
        end_sim(sim);
    }
}

static void a_barrage_keeps_within_a_frames_limits(void **state) {
    islet_sim *sim = new_range(*state, GROUND + 1);
    uint64_t chance = 16;
    int most_lights = 0;
    for (int i = 0; i < 150; i++) {
        blast_at(sim, random_float(&chance, 0, 96), GROUND, random_float(&chance, 0, 96),
                 random_float(&chance, 1, 9));
        most_lights = max_int(most_lights, frame_after(sim, 0.02, NOON).light_count);
        int puffs = 0;
        for (int k = 0; k < sim->effects.particles.count; k++)
            puffs += sim->effects.particles.particles[k].kind == PARTICLE_SMOKE;
        assert_true(puffs <= MAX_SMOKE);
    }
    assert_int_equal(most_lights, ISLET_MAX_LIGHTS);
    end_sim(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flash_lights_the_crater_and_dies_away),
        cmocka_unit_test(embers_cool_from_yellow_to_dark_red),
        cmocka_unit_test(smoke_lingers_rises_drifts_and_is_dark_at_night),
        cmocka_unit_test(smoke_does_not_blot_out_an_eye_inside_it),
        cmocka_unit_test(a_shell_splashes_where_it_meets_the_sea),
        cmocka_unit_test(a_barrage_keeps_within_a_frames_limits),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
