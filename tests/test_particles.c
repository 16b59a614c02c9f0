/* What a frame is given of blasts and splashes. */
#include "support/support.h"

#include "sim/sandbox.h"

#include <math.h>
#include <string.h>

static const vec3s NOON = {{1, 1, 1}}, NIGHT = {{0.09f, 0.09f, 0.09f}};

enum { GROUND = 10, SEA = 20 };

static sandbox *new_range(islet_engine *engine, int sea_level) {
    islet_world *world = new_world(engine, CELL(96, 64, 96));
    apply(world, "add half-space 0 10 0 stone");
    world->sea_level = sea_level;
    return sandbox_create(world, true);
}

static void end_range(sandbox *box) {
    islet_world *world = box->world;
    sandbox_destroy(box);
    islet_world_destroy(world);
}

static void blast_at(sandbox *box, float x, float z, float radius) {
    sandbox_stroke(box, (stroke){.tool = TOOL_SHELL, {{x, GROUND, z}, radius}});
}

/* It is a frame that a renderer would take. */
static islet_frame frame_after(sandbox *box, double seconds, vec3s ambient) {
    islet_error error;
    assert_ok(sandbox_advance(box, seconds, &error), error);
    islet_frame frame = islet_frame_defaults(box->world, 64, 64);
    sandbox_show(box, ambient, &frame);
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
    sandbox *box = new_range(*state, 0);
    blast_at(box, 30, 60, 5);
    islet_frame frame = frame_after(box, 0.04, NIGHT);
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
        frame = frame_after(box, 0.1, NIGHT);
    }
    assert_between(tenths, 5, 20);
    end_range(box);
}

static void embers_cool_from_yellow_to_dark_red(void **state) {
    sandbox *box = new_range(*state, 0);
    blast_at(box, 48, 48, 5);
    islet_frame frame = frame_after(box, 0.1, NOON);
    point_mean hot = mean_of(&frame, 0, 0.6f);
    frame = frame_after(box, 2.1, NOON);
    point_mean cool = mean_of(&frame, 0, 0.6f);
    assert_true(hot.count > 50 && cool.count > 5);
    assert_true(hot.red > 250 && hot.blue > 100);
    assert_true(cool.red < 200 && cool.blue < 30);
    end_range(box);
}

/* The display curve is a square, so 0.09 of the light is 0.3 of the level. */
static void smoke_lingers_rises_drifts_and_is_dark_at_night(void **state) {
    sandbox *box = new_range(*state, 0);
    blast_at(box, 48, 48, 5);
    islet_frame frame = frame_after(box, 2, NOON);
    point_mean early = mean_of(&frame, 1, 99);
    frame = frame_after(box, 0, NIGHT);
    assert_between(mean_of(&frame, 1, 99).red / early.red, 0.28, 0.31);
    frame = frame_after(box, 1.3, NOON);
    point_mean late = mean_of(&frame, 1, 99);
    assert_true(late.count > 20 && late.count == early.count);
    assert_true(late.position[0] > early.position[0] + 1 &&
                late.position[1] > early.position[1] + 1);
    frame = frame_after(box, 4, NOON);
    assert_true(sandbox_is_quiet(box) && frame.point_count + frame.box_count == 0);
    end_range(box);
}

static void smoke_does_not_blot_out_an_eye_inside_it(void **state) {
    sandbox *box = new_range(*state, 0);
    blast_at(box, 48, 48, 8);
    islet_frame frame = frame_after(box, 3.3, NOON);
    int from_afar = frame.point_count;
    memcpy(frame.camera.eye, frame.points[0].position, sizeof frame.camera.eye);
    sandbox_show(box, NOON, &frame);
    assert_between(frame.point_count, 1, from_afar - 1);
    for (const islet_point *one = frame.points; one < frame.points + frame.point_count; one++)
        assert_true(glms_vec3_distance(vec3_from(one->position), vec3_from(frame.camera.eye)) >
                    one->radius);
    end_range(box);
}

/* Even beyond the world's side, where nothing is hit. */
static void a_shell_splashes_where_it_meets_the_sea(void **state) {
    for (int x = 48; x < 200; x += 100) {
        sandbox *box = new_range(*state, SEA);
        sandbox_fire(box, (shell){VEC3((float)x, 60, 40), VEC3(0, -100, 0), 5});
        islet_frame frame = frame_after(box, 0.85, NOON);
        point_mean spray = mean_of(&frame, 0, 99);
        assert_true(spray.count > 30 && spray.red > 230 && spray.blue >= spray.red);
        assert_between(spray.position[0], x - 1, x + 1);
        assert_between(spray.position[1], SEA + 1, SEA + 20);
        int foam = 0;
        for (int i = 0; i < frame.box_count; i++)
            foam += fabsf(frame.boxes[i].centre[1] - sea_surface(box->world)) < 1e-3f;
        assert_between(foam, 20, 200);
        for (int i = 0; i < frame.point_count; i++)
            assert_true(frame.points[i].position[1] >= sea_surface(box->world));
        end_range(box);
    }
}

static void a_barrage_keeps_within_a_frames_limits(void **state) {
    sandbox *box = new_range(*state, GROUND + 1);
    uint64_t chance = 16;
    int most_lights = 0;
    for (int i = 0; i < 150; i++) {
        blast_at(box, random_float(&chance, 0, 96), random_float(&chance, 0, 96),
                 random_float(&chance, 1, 9));
        most_lights = max_int(most_lights, frame_after(box, 0.02, NOON).light_count);
        int puffs = 0;
        for (int k = 0; k < box->particles.count; k++)
            puffs += box->particles.particles[k].kind == PARTICLE_SMOKE;
        assert_true(puffs <= MAX_SMOKE);
    }
    assert_int_equal(most_lights, ISLET_MAX_LIGHTS);
    end_range(box);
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
