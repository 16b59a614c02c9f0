/* When the viewer draws, and when it sleeps, in a fake window. Its time starts paused. */
#include "support/fake_window.h"

#include "base/os/file.h"

/* How many of `count` frames reach the window. Each seems to the viewer to take a tenth of a
 * second. */
static int frames_shown(viewer *app, int count) {
    int before = fake.shown;
    for (int i = 0; i < count; i++) {
        app->frames.start -= 0.1;
        app->frames.last_stir -= 0.1;
        app->hud.notice_until -= 0.1;
        run_frame(app);
    }
    return fake.shown - before;
}

static void come_to_rest(viewer *app) {
    for (int i = 0; !viewer_is_idle(app); i++) {
        assert_true(i < 2000);
        frames_shown(app, 1);
        chores_collect(app, INFINITY);
    }
    assert_int_equal(frames_shown(app, 10), 0);
}

/* At a fixed quality, since every frame here seems slow. */
static viewer *open_at_rest(islet_engine *engine) {
    viewer *app = open_viewer(engine, "1-s64");
    app->settings.quality = QUALITY_HIGH;
    come_to_rest(app);
    return app;
}

static uint64_t hash_of_canvas(void) {
    uint64_t hash = 0;
    for (size_t i = 0; i < image_area(&fake.canvas); i++)
        hash = hash_add(hash, fake.canvas.pixels[i]);
    return hash;
}

static void send_expose(void) {
    event_queue_push(&fake.events, (event){.kind = EVENT_EXPOSE});
}

static void paused_and_still_it_waits_for_events(void **state) {
    viewer *app = open_at_rest(*state);
    viewer_wait_for_turn(app);
    assert_true(fake.waited >= 0.1);
    send_key('t', false);
    assert_int_equal(frames_shown(app, 100), 100);
    assert_false(viewer_is_idle(app));
    float yaw = app->camera.pose.yaw;
    frames_shown(app, 1);
    assert_true(app->camera.pose.yaw != yaw);
    send_key('t', false);
    come_to_rest(app);
    close_viewer(app);
}

static void an_exposed_or_resized_window_is_drawn_once(void **state) {
    viewer *app = open_at_rest(*state);
    uint64_t picture = hash_of_canvas();
    fake.canvas.pixels[0] = 0;
    send_expose();
    assert_int_equal(frames_shown(app, 5), 1);
    assert_int_equal(hash_of_canvas(), picture);
    fake.state.width = 200;
    assert_int_equal(frames_shown(app, 5), 1);
    assert_int_equal(fake.canvas.width, 200);
    close_viewer(app);
}

/* The picture that it comes to rest on is the one that it would draw. */
static void assert_changes_and_rests(viewer *app) {
    uint64_t before = hash_of_canvas();
    assert_true(frames_shown(app, 1) > 0);
    come_to_rest(app);
    uint64_t after = hash_of_canvas();
    assert_int_not_equal(after, before);
    send_expose();
    frames_shown(app, 1);
    assert_int_equal(hash_of_canvas(), after);
}

static void resize_and_rest(viewer *app, int width) {
    fake.state.width = width;
    frames_shown(app, 1);
    come_to_rest(app);
}

static void keys_the_pointer_and_edits_all_show(void **state) {
    static const int keys[] = {'2', ']', KEY_F1, KEY_F1};
    viewer *app = open_at_rest(*state);
    int narrow = fake.state.width;
    resize_and_rest(app, 480); /* so that all of the tool bar is in the window */
    for (int i = 0; i < COUNT_OF(keys); i++) {
        send_key(keys[i], false);
        assert_changes_and_rests(app);
    }
    resize_and_rest(app, narrow);
    for (int i = 0; i < 2; i++) {
        send_pointer(EVENT_POINTER_MOVE, 0, 0, 80 - 9 * (float)i, 55);
        assert_changes_and_rests(app);
    }
    send_click(71, 55);
    assert_changes_and_rests(app);
    apply(app->shown.world, "add box 20 0 20 30 21 30 #ff0000");
    assert_changes_and_rests(app);

    float distance = app->camera.pose.distance;
    event_queue_push(&fake.events, (event){EVENT_WHEEL, .notches = 2});
    assert_true(frames_shown(app, 1) > 0);
    come_to_rest(app);
    assert_between(app->contents.picture.frame.camera.eye[2] - app->frame.camera.eye[2], -0.1, 0.1);
    assert_true(app->camera.pose.distance < 0.9f * distance);
    close_viewer(app);
}

static void a_key_that_ends_the_wait_moves_by_one_frame(void **state) {
    viewer *app = open_at_rest(*state);
    send_key(KEY_TAB, false);
    frames_shown(app, 1);
    come_to_rest(app);
    event_queue_push(&fake.events, (event){EVENT_KEY_PRESS, .key = {'w', 'w', .control = false}});
    float steps[2];
    for (int i = 0; i < 2; i++) {
        vec3s from = vec3_from(app->frame.camera.eye);
        frames_shown(app, 1);
        steps[i] = glms_vec3_distance(from, vec3_from(app->frame.camera.eye));
    }
    assert_true(steps[0] > 0 && steps[0] < steps[1] / 5);
    close_viewer(app);
}

static void it_draws_on_while_there_is_more_to_show(void **state) {
    viewer *app = open_at_rest(*state);
    for (int i = 0; i < 3; i++) {
        app->display.renderer->stats.is_streaming = true;
        assert_int_equal(frames_shown(app, 1), 1);
    }
    come_to_rest(app);

    fake.state.width = fake.state.height = 24;
    send_key('v', false);
    send_key('t', false);
    frames_shown(app, 1);
    come_to_rest(app);
    assert_int_equal(app->display.refining.samples_shown, 256);
    close_viewer(app);
}

/* Four samples of this picture are the work of many frames, so most end without a new one. */
static void refining_takes_a_little_of_each_frame_and_gives_way_at_once(void **state) {
    viewer *app = open_at_rest(*state);
    const refining *progress = &app->display.refining;
    fake.state.width = 640;
    fake.state.height = 360;
    send_key('v', false);
    for (int i = 0; progress->stage != REFINING_ON; i++) {
        assert_true(i < 2000);
        frames_shown(app, 1);
    }
    enum { FRAMES = 15 };
    int pictures = 0;
    uint64_t overlay_before = app->contents.overlay_hash;
    for (int i = 0; i < FRAMES; i++) {
        float before = progress->progress;
        int samples = progress->samples_shown;
        assert_int_equal(frames_shown(app, 1), 1);
        pictures += progress->samples_shown != samples;
        assert_true(progress->progress >= before);
    }
    assert_true(pictures < FRAMES / 2);
    assert_between(progress->progress, 1e-5, 0.9);
    assert_true(app->contents.overlay_hash != overlay_before);
    send_key('c', false);
    frames_shown(app, 1);
    assert_true(progress->stage == REFINING_OFF && progress->progress == 0);

    refining_free(&app->display.refining);
    app->engine->memory.count_limit = app->engine->memory.count;
    assert_int_equal(frames_shown(app, 1), 1);
    app->engine->memory.count_limit = UINT64_MAX;
    assert_int_equal(progress->stage, REFINING_FAILED);
    come_to_rest(app);
    close_viewer(app);
}

static void a_screenshot_is_supersampled_and_the_window_is_not(void **state) {
    viewer *app = open_at_rest(*state);
    const islet_frame *drawn = &app->display.renderer->current.frame;
    controls_act(app, (ui_action){.name = "screenshot"});
    assert_int_equal(drawn->width, 2 * fake.state.width);
    chores_collect(app, INFINITY);
    assert_true(file_exists("islet-1-s64-1.png"));
    frames_shown(app, 1);
    assert_int_equal(drawn->width, fake.state.width);
    close_viewer(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paused_and_still_it_waits_for_events),
        cmocka_unit_test(an_exposed_or_resized_window_is_drawn_once),
        cmocka_unit_test(keys_the_pointer_and_edits_all_show),
        cmocka_unit_test(a_key_that_ends_the_wait_moves_by_one_frame),
        cmocka_unit_test(it_draws_on_while_there_is_more_to_show),
        cmocka_unit_test(refining_takes_a_little_of_each_frame_and_gives_way_at_once),
        cmocka_unit_test(a_screenshot_is_supersampled_and_the_window_is_not),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
