/* The whole viewer in a fake window: its modes, its commands and its background threads. */
#include "support/fake_window.h"

#include "base/os/file.h"
#include "base/os/system.h"

static void dig(viewer *app) {
    uint64_t before = islet_world_hash(app->shown.world);
    send_key('2', false);
    send_click(80, 50);
    run_until_idle(app);
    assert_int_not_equal(islet_world_hash(app->shown.world), before);
}

static void paste(const char *code) {
    snprintf(fake.clipboard, sizeof fake.clipboard, "%s", code);
    send_key('v', true);
}

static void a_new_island_keeps_the_switch_that_was_under_way(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    send_key('v', false);
    send_key('m', false);
    send_key('n', false);
    run_until_idle(app);
    assert_string_not_equal(app->shown.world->code, "1-s64");
    assert_int_equal(app->display.kind, RENDERER_RAYTRACE);
    assert_int_equal(app->frame.surface, ISLET_SURFACE_MARCHING_CUBES);
    assert_true(app->shown.world->is_smooth);
    close_viewer(app);
}

static void so_does_a_file_that_fails_to_open(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    send_key('v', false);
    event_queue_push(&fake.events, (event){EVENT_DROP, .path = "absent.vox"});
    run_until_idle(app);
    assert_string_equal(app->shown.world->code, "1-s64");
    assert_int_equal(app->display.kind, RENDERER_RAYTRACE);
    close_viewer(app);
}

static void the_last_of_several_loads_wins_and_back_skips_the_rest(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    dig(app);
    uint64_t dug = islet_world_hash(app->shown.world);
    for (int i = 0; i < 3; i++) {
        paste(i == 2 ? "3-arches-s96" : "2-arches-s2048");
        do
            run_frame(app);
        while (app->mode == MODE_SAVING);
        assert_true(i == 2 || app->mode == MODE_LOADING);
    }
    run_until_idle(app);
    assert_string_equal(fake.title, "Islet - 3-arches-s96");
    send_key('b', false);
    run_until_idle(app);
    assert_int_equal(islet_world_hash(app->shown.world), dug);
    send_key('b', false);
    run_until_idle(app);
    assert_string_equal(app->hud.notice, "This is the first island");
    close_viewer(app);
}

static void an_export_runs_beside_the_frames_and_edits_wait(void **state) {
    viewer *app = open_viewer(*state, "4-s256");
    uint64_t hash = islet_world_hash(app->shown.world);
    send_key('e', true);
    run_frame(app);
    assert_int_equal(app->hud.panel, PANEL_EXPORT);
    send_key(KEY_ESCAPE, false);
    run_frame(app);
    assert_int_equal(app->hud.panel, PLACE_NONE);

    send_key('2', false);
    send_key('e', true);
    send_key('2', false);
    send_click(80, 50);
    run_until_idle(app);
    assert_non_null(strstr(app->hud.notice, "Exported islet-4-s256-1.vox"));
    assert_true(file_exists("islet-4-s256-1.vox"));
    assert_int_equal(islet_world_hash(app->shown.world), hash);
    close_viewer(app);
}

static void closing_in_any_mode_frees_everything(void **state) {
    static const int keys[][2] = {{'v', 0}, {'m', 0}, {KEY_F4, 0}, {'e', 0}, {'e', '1'}, {'n', 0}};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        islet_engine *engine = new_engine(2);
        viewer *app = open_viewer(engine, "5-s200");
        send_key(keys[i][0], keys[i][0] == 'e');
        if (keys[i][1])
            send_key(keys[i][1], false);
        run_frame(app);
        close_viewer(app);
        end_engine(engine);
    }
}

static void keys_and_clicks_count_in_the_order_that_they_came(void **state) {
    viewer *app = open_viewer(*state, "6-s64");
    uint64_t before = world_count_solid(app->shown.world);
    send_key('2', false);
    send_click(80, 50);
    send_key('4', false);
    run_until_idle(app);
    assert_true(world_count_solid(app->shown.world) < before);
    send_key('s', true);
    run_until_idle(app);
    assert_int_equal(hash_of_file(*state, "islet-6-s64-1.islet"),
                     islet_world_hash(app->shown.world));
    key_event undo = {.key = 'z', .control = true},
              redo = {.key = 'z', .control = true, .shift = true};
    controls_press(app, undo);
    run_until_idle(app);
    assert_int_equal(world_count_solid(app->shown.world), before);
    controls_press(app, redo);
    run_until_idle(app);
    assert_true(world_count_solid(app->shown.world) < before);
    close_viewer(app);
}

/* No frame fits a budget of a nanosecond, so only the lock can hold the quality. */
static void g_locks_the_quality(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    app->governor.budget = 1e-9;
    app->settings.time_paused = false;
    for (int locked = 1; locked >= 0; locked--) {
        send_key('g', false);
        for (int frame = 0; frame < 12; frame++) {
            app->frames.start -= 0.5;
            run_frame(app);
        }
        assert_int_equal(app->governor.level == QUALITY_HIGH, locked);
        assert_int_equal(app->display.renderer->current.frame.width == 160, locked);
    }
    close_viewer(app);
}

/* ---- Gestures ---- */

static const window_state SCREEN = {.units_wide = 400, .units_high = 200};

static double clock_now = 100;

static gesture point(viewer_input *self, event_kind kind, int id, int button, float x, float y) {
    return input_handle(self, &(event){kind, .pointer = {id, button, id > 0, x, y}}, &SCREEN,
                        clock_now);
}

static void a_click_may_slip_a_little_and_a_drag_is_no_click(void **state) {
    viewer_input self = {0};
    point(&self, EVENT_POINTER_PRESS, 0, 0, 100, 50);
    point(&self, EVENT_POINTER_MOVE, 0, 0, 103, 50);
    assert_int_equal(point(&self, EVENT_POINTER_RELEASE, 0, 0, 103, 50), GESTURE_CLICK);
    assert_true(self.cursor.x == -0.5f && self.cursor.y == 0.5f);
    assert_true(input_take_camera(&self, &SCREEN).turn.x == 0);

    for (int button = 0; button < 2; button++) {
        point(&self, EVENT_POINTER_PRESS, 0, button, 100, 50);
        point(&self, EVENT_POINTER_MOVE, 0, 0, 150, 25);
        camera_input moved = input_take_camera(&self, &SCREEN);
        drag hand = button ? moved.pan : moved.turn, other = button ? moved.turn : moved.pan;
        assert_true(hand.held && hand.x == 0.25f && hand.y == -0.125f && !other.held &&
                    other.x == 0);
        assert_false(point(&self, EVENT_POINTER_RELEASE, 0, button, 150, 25));
    }
    point(&self, EVENT_POINTER_PRESS, 1, 0, 100, 50);
    assert_false(point(&self, EVENT_POINTER_CANCEL, 1, 0, 100, 50));
    assert_false(input_take_camera(&self, &SCREEN).turn.held);
}

static void a_pinch_zooms_by_its_ratio_and_pans_by_its_middle(void **state) {
    viewer_input self = {0};
    point(&self, EVENT_POINTER_PRESS, 1, 0, 100, 100);
    point(&self, EVENT_POINTER_PRESS, 2, 0, 200, 100);
    point(&self, EVENT_POINTER_MOVE, 2, 0, 300, 100);
    camera_input moved = input_take_camera(&self, &SCREEN);
    assert_between(powf(ZOOM_PER_NOTCH, moved.zoom), 0.4999, 0.5001);
    assert_true(moved.pan.held && moved.pan.x == 0.25f && !moved.turn.held);
    assert_false(point(&self, EVENT_POINTER_RELEASE, 1, 0, 100, 100));
    assert_false(point(&self, EVENT_POINTER_RELEASE, 2, 0, 300, 100));
}

static gesture click_after(viewer_input *self, double seconds, float x) {
    clock_now += seconds;
    point(self, EVENT_POINTER_PRESS, 0, 0, x, 50);
    return point(self, EVENT_POINTER_RELEASE, 0, 0, x, 50);
}

static void a_double_click_is_two_in_one_place_and_soon(void **state) {
    viewer_input self = {0};
    assert_int_equal(click_after(&self, 1, 100), GESTURE_CLICK);
    assert_int_equal(click_after(&self, 0.2, 102), GESTURE_DOUBLE_CLICK);
    assert_int_equal(click_after(&self, 0.1, 102), GESTURE_CLICK);
    assert_int_equal(click_after(&self, 0.1, 130), GESTURE_CLICK);
    assert_int_equal(click_after(&self, 0.5, 130), GESTURE_CLICK);
}

static void a_grabbed_drag_leaves_the_camera_until_a_second_finger_comes(void **state) {
    viewer_input self = {0};
    assert_int_equal(point(&self, EVENT_POINTER_PRESS, 1, 0, 100, 100), GESTURE_PRESS);
    self.is_grabbed = true;
    assert_int_equal(point(&self, EVENT_POINTER_MOVE, 1, 0, 150, 100), GESTURE_DRAG);
    assert_true(input_take_camera(&self, &SCREEN).turn.x == 0);
    assert_int_equal(point(&self, EVENT_POINTER_PRESS, 2, 0, 250, 100), GESTURE_CANCEL);
    point(&self, EVENT_POINTER_MOVE, 2, 0, 150, 200);
    camera_input moved = input_take_camera(&self, &SCREEN);
    assert_between(moved.twist, PI / 2 - 1e-4, PI / 2 + 1e-4);
    assert_between(moved.zoom, -1e-4, 1e-4);
}

static unsigned moves_after(viewer_input *self, event_kind kind, int position) {
    input_handle(self, &(event){kind, .key.position = position}, &SCREEN, 0);
    return input_take_camera(self, &SCREEN).moves & ~MOVE_ARROW;
}

static void a_move_lasts_while_any_of_its_keys_is_held(void **state) {
    viewer_input self = {0};
    moves_after(&self, EVENT_KEY_PRESS, 'w');
    moves_after(&self, EVENT_KEY_PRESS, KEY_UP);
    assert_int_equal(moves_after(&self, EVENT_KEY_RELEASE, 'w'), MOVE_FORWARD);
    assert_int_equal(moves_after(&self, EVENT_KEY_PRESS, KEY_CONTROL), 0);
    assert_int_equal(moves_after(&self, EVENT_KEY_RELEASE, KEY_CONTROL), MOVE_FORWARD);
    assert_int_equal(moves_after(&self, EVENT_FOCUS_LOST, 0), 0);
}

static void a_flood_of_moves_leaves_room_for_the_release(void **state) {
    static event_queue queue;
    for (int i = 0; i < 10 * MAX_EVENTS; i++)
        event_queue_push(&queue, (event){EVENT_POINTER_MOVE, .pointer.x = (float)i});
    event_queue_push(&queue, (event){.kind = EVENT_POINTER_RELEASE});
    event last = {0}, before = {0};
    for (event next; event_queue_pop(&queue, &next); last = next)
        before = last;
    assert_true(last.kind == EVENT_POINTER_RELEASE && before.pointer.x == 10 * MAX_EVENTS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_island_keeps_the_switch_that_was_under_way),
        cmocka_unit_test(so_does_a_file_that_fails_to_open),
        cmocka_unit_test(the_last_of_several_loads_wins_and_back_skips_the_rest),
        cmocka_unit_test(an_export_runs_beside_the_frames_and_edits_wait),
        cmocka_unit_test(closing_in_any_mode_frees_everything),
        cmocka_unit_test(keys_and_clicks_count_in_the_order_that_they_came),
        cmocka_unit_test(g_locks_the_quality),
        cmocka_unit_test(a_click_may_slip_a_little_and_a_drag_is_no_click),
        cmocka_unit_test(a_pinch_zooms_by_its_ratio_and_pans_by_its_middle),
        cmocka_unit_test(a_double_click_is_two_in_one_place_and_soon),
        cmocka_unit_test(a_grabbed_drag_leaves_the_camera_until_a_second_finger_comes),
        cmocka_unit_test(a_move_lasts_while_any_of_its_keys_is_held),
        cmocka_unit_test(a_flood_of_moves_leaves_room_for_the_release),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
