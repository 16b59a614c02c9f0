#include "support/support.h"

#include "scene/tiling.h"
#include "viewer/camera_control.h"

static islet_world *world;

static camera_control new_rig(void) {
    islet_camera camera = camera_framing(world, 16.0f / 9, DEFAULT_FOV);
    return camera_control_start(world, &camera);
}

static void hold(camera_control *self, camera_input in, int frames) {
    for (int i = 0; i < frames; i++)
        camera_control_update(self, world, &in, 1.0f / 60);
}

static void it_turns_until_touched_and_coasts_after_a_drag(void **state) {
    camera_control self = new_rig();
    float yaw = self.pose.yaw;
    hold(&self, (camera_input){0}, 60);
    assert_between(self.pose.yaw - yaw, 0.02, 0.2);
    hold(&self, (camera_input){.turn = {true, 0.01f, 0}}, 10);
    yaw = self.pose.yaw;
    hold(&self, (camera_input){0}, 300);
    assert_between(self.pose.yaw - yaw, -1.5, -0.2);
    yaw = self.pose.yaw;
    hold(&self, (camera_input){0}, 60);
    assert_between(self.pose.yaw - yaw, -1e-4, 1e-4);
}

static void an_orbit_never_goes_under_the_ground(void **state) {
    camera_control self = new_rig();
    uint64_t chance = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t hands = (uint64_t)(i / 20) * 8;
        drag hand = {true, random_float(&hands, -0.05f, 0.05f),
                     random_float(&hands, -0.04f, 0.02f)};
        camera_input in = {.zoom = random_float(&hands, -0.5f, 0.6f)};
        *(i / 20 % 3 ? &in.turn : &in.pan) = hand;
        camera_control_update(&self, world, &in, random_float(&chance, 0, 0.1f));
        islet_camera camera = camera_control_view(&self);
        int ground =
            world_column_top(world, floor_to_int(camera.eye[0]), floor_to_int(camera.eye[2]));
        assert_true(camera.eye[1] > (float)max_int(ground, world->sea_level));
        assert_true(camera_check(&camera, NULL));
    }
}

static vec3s flown(camera_input in) {
    camera_control self = new_rig();
    vec3s before = vec3_from(camera_control_view(&self).eye);
    camera_control_switch_mode(&self, world);
    hold(&self, in, 15);
    return glms_vec3_sub(vec3_from(camera_control_view(&self).eye), before);
}

static void flying_goes_where_the_keys_say(void **state) {
    vec3s ahead = flown((camera_input){.moves = MOVE_FORWARD});
    assert_true(ahead.z < -3 && flown((camera_input){.moves = MOVE_BACK}).z > 3);
    assert_true(flown((camera_input){.moves = MOVE_RIGHT}).x > 3 &&
                flown((camera_input){.moves = MOVE_UP}).y > 3);
    assert_true(flown((camera_input){.moves = MOVE_FORWARD | MOVE_FAST}).z < 2 * ahead.z);
    assert_between(glms_vec3_norm(flown((camera_input){.turn = {true, 0.02f, 0.01f}})), 0, 0.01);
}

static void over_tiles_it_cruises_until_steered(void **state) {
    camera_control self = camera_control_start_wrapped(world, DEFAULT_FOV);
    float start = camera_control_view(&self).eye[2];
    hold(&self, (camera_input){0}, 120);
    assert_between(start - camera_control_view(&self).eye[2], 15, 100);
    hold(&self, (camera_input){.moves = MOVE_LEFT}, 1);
    start = camera_control_view(&self).eye[2];
    hold(&self, (camera_input){0}, 120);
    assert_between(start - camera_control_view(&self).eye[2], -0.1, 0.1);
}

/* First cruising, then diving as fast as it goes. */
static void a_long_flight_stays_near_the_origin_and_above_the_ground(void **state) {
    camera_control self = camera_control_start_wrapped(world, DEFAULT_FOV);
    float period = tiled_period(world->size.z);
    int returns = 0;
    for (int i = 0; i < 12000; i++) {
        camera_input in = {.moves = i < 6000 ? 0 : MOVE_FORWARD | MOVE_DOWN | MOVE_FAST};
        vec3s before = vec3_from(camera_control_view(&self).eye);
        camera_control_update(&self, world, &in, 0.1f);
        vec3s eye = vec3_from(camera_control_view(&self).eye);
        assert_true(eye.y > tiled_ground(world, eye) + 1);
        assert_between(fmaxf(fabsf(eye.x), fabsf(eye.z)), 0, period / 2 + 1);
        assert_between(remainderf(before.z - eye.z, period), 0.5, 20);
        assert_true(i >= 6000 || fabsf(eye.y - before.y) < 2);
        returns += eye.z > before.z;
    }
    assert_true(returns >= 3);
    camera_control_switch_mode(&self, world);
    assert_between(self.walker.feet[0], 0, world->size.x);
    assert_between(self.walker.feet[2], 0, world->size.z);
}

static void a_walk_starts_on_dry_ground_with_room_ahead(void **state) {
    static const char *const codes[] = {"2",         "3",          "4",          "8",
                                        "42-s1024",  "1-highland", "2-tropical", "3-atoll",
                                        "4-volcano", "5-desert",   "6-arctic",   "7-tropical-s512"};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        islet_terrain_desc desc;
        assert_true(islet_terrain_parse(codes[i], &desc, NULL));
        islet_world *island = islet_terrain_generate(world->engine, &desc, NULL);
        islet_camera camera = camera_framing(island, 16.0f / 9, DEFAULT_FOV);
        camera_control self = camera_control_start(island, &camera);
        camera_control_switch_mode(&self, island);
        camera_control_switch_mode(&self, island);
        camera = camera_control_view(&self);
        pinhole view = pinhole_for(&camera, 16, 9);
        assert_between(self.walker.feet[1], island->sea_level, island->size.y);
        islet_hit hit;
        for (int x = -1; x <= 1; x++)
            if (pinhole_pick(&view, island, 0.25f * (float)x, 0, &hit))
                assert_between(hit.distance, 6, 1e4);
        islet_world_destroy(island);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_turns_until_touched_and_coasts_after_a_drag),
        cmocka_unit_test(an_orbit_never_goes_under_the_ground),
        cmocka_unit_test(flying_goes_where_the_keys_say),
        cmocka_unit_test(a_walk_starts_on_dry_ground_with_room_ahead),
        cmocka_unit_test(over_tiles_it_cruises_until_steered),
        cmocka_unit_test(a_long_flight_stays_near_the_origin_and_above_the_ground),
    };
    islet_engine *engine = new_engine(1);
    world = new_island(engine, 1, 128, 0);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    return failed;
}
