/* Photo mode and clips, in the whole viewer with no display: the crop, the focus, and the jobs. */
#include "support/fake_window.h"

#include <gif_lib.h>
#include <png.h>

static void act(viewer *app, const char *name, float value) {
    assert_non_null(control_named(name));
    controls_act(app, (ui_action){name, value, NULL});
    run_frame(app);
}

static void type_size(viewer *app, const char *text) {
    controls_act(app, (ui_action){"photo-sides", 0, text});
    run_frame(app);
}

static viewer *open_photo_mode(islet_engine *engine, const char *world) {
    viewer *app = open_viewer(engine, world);
    send_key('o', false);
    run_frame(app);
    assert_true(photo_is_on(&app->photo));
    return app;
}

static void finish_all(viewer *app) {
    run_until_idle(app);
    chores_collect(app, INFINITY);
}

static int count_in(const viewer *app, ui_place where) {
    int count = 0;
    for (int i = 0; i < app->hud.form.count; i++)
        count += app->hud.form.widgets[i].place == where;
    return count;
}

static void it_hides_the_interface_and_gives_all_back(void **state) {
    viewer *app = open_photo_mode(*state, "3-s32");
    uint64_t revision = app->shown.world->revision;
    assert_int_equal(count_in(app, PLACE_TOOL_BAR) + count_in(app, PLACE_CORNER), 0);
    assert_true(count_in(app, PLACE_PHOTO_BAR) > 0);

    act(app, "exposure", 1);
    act(app, "lens", log2f(12)); /* half the film's height, for a right angle */
    send_click(80, 55);
    finish_all(app);
    assert_between(app->frame.camera.fov, 89.99, 90.01);
    assert_int_equal(app->display.kind, RENDERER_RAYTRACE);
    assert_int_equal(app->shown.world->revision, revision);

    send_key(KEY_ESCAPE, false);
    finish_all(app);
    assert_false(photo_is_on(&app->photo) || app->has_quit);
    assert_int_equal(app->display.kind, RENDERER_VOXELSPACE);
    assert_true(app->frame.camera.fov == DEFAULT_FOV && app->frame.exposure == 0);
    close_viewer(app);
}

/* The photo's corner ray, as a pixel of the window. */
static ui_point corner_in_window(const viewer *app) {
    islet_frame frame = photo_frame(app);
    pinhole photo = pinhole_for(&frame.camera, frame.width, frame.height);
    pinhole whole = viewer_pinhole(app);
    return (ui_point){(1 - photo.spread_x / whole.spread_x) / 2 * (float)app->frame.width,
                      (1 - photo.spread_y / whole.spread_y) / 2 * (float)app->frame.height};
}

static void the_window_shades_just_what_the_photo_leaves_out(void **state) {
    viewer *app = open_photo_mode(*state, "3-s32");
    app->settings.quality = 0;
    hud_end_notice(&app->hud);
    run_frame(app);
    int width = fake.canvas.width;
    uint32_t *bare = memory_copy(&app->engine->memory, fake.canvas.pixels,
                                 image_area(&fake.canvas) * sizeof *bare);
    uint64_t chance = 5;
    for (int i = 0; i < 20; i++) {
        char text[32];
        snprintf(text, sizeof text, "%dx%d", random_int(&chance, 900, 4000),
                 random_int(&chance, 900, 2000));
        type_size(app, text);
        ui_point corner = corner_in_window(app);
        assert_between(min_float(corner.x, corner.y), -0.01, 0.01); /* it is as large as fits */

        int x = 0, y = 0;
        while (fake.canvas.pixels[50 * width + x] != bare[50 * width + x])
            x++;
        while (fake.canvas.pixels[y * width + 80] != bare[y * width + 80])
            y++;
        assert_between(x, corner.x - 0.6, corner.x + 0.6);
        assert_between(y, corner.y - 0.6, corner.y + 0.6);
    }
    memory_free(bare);
    close_viewer(app);
}

static void a_bad_size_changes_nothing(void **state) {
    static const char *const bad[] = {"",      "wide",      "640",   "0x5",
                                      "-4x-4", "16385x100", "4x4x4", "99999999999999999999x1"};
    viewer *app = open_photo_mode(*state, "3-s32");
    type_size(app, " 300 × 200 ");
    for (int i = 0; i < COUNT_OF(bad); i++) {
        type_size(app, bad[i]);
        assert_non_null(strstr(app->hud.notice, "from 1 to 16384"));
        assert_true(photo_size(app).width == 300 && photo_size(app).height == 200);
    }
    close_viewer(app);
}

static float focus_distance(const viewer *app) {
    islet_camera camera = photo_frame(app).camera;
    return glms_vec3_distance(vec3_from(camera.eye), vec3_from(camera.target));
}

/* The depth pass gives distances from the eye, and a lens is sharp in a plane. */
static void a_tap_focuses_where_the_depth_pass_says(void **state) {
    viewer *app = open_photo_mode(*state, "3-s64");
    act(app, "traced", 1);
    finish_all(app);
    float *depths = shoot_depth(app->display.renderer, app->shown.scene, &app->frame);
    pinhole view = viewer_pinhole(app);
    uint64_t chance = 9;
    int tried = 0;
    for (int i = 0; i < 60; i++) {
        int x = random_int(&chance, 40, 120), y = random_int(&chance, 30, 64);
        vec3s ray = pinhole_ray(&view, ((float)x + 0.5f) / 80 - 1, 1 - ((float)y + 0.5f) / 50);
        float depth = depths[y * 160 + x] / glms_vec3_norm(ray);
        if (depth == 0 || view.eye.y + ray.y * depth < (float)app->shown.world->sea_level)
            continue;
        app->input.last_click_time = -1; /* or it might be a double tap */
        send_pointer(EVENT_POINTER_PRESS, 1, 0, (float)x + 0.5f, (float)y + 0.5f);
        send_pointer(EVENT_POINTER_RELEASE, 1, 0, (float)x + 0.5f, (float)y + 0.5f);
        run_frame(app);
        assert_between(focus_distance(app), depth - 0.05, depth + 0.05);
        assert_true(photo_frame(app).aperture > 0);
        tried++;
    }
    assert_true(tried > 10);
    memory_free(depths);
    close_viewer(app);
}

static void a_photo_has_its_size_and_the_pixels_of_the_library(void **state) {
    viewer *app = open_photo_mode(*state, "4-s32");
    type_size(app, "70x300");
    act(app, "samples", 3);
    act(app, "blur", 0.5f);
    act(app, "take-photo", 0);
    finish_all(app);
    assert_string_equal(app->hud.notice, "Saved islet-4-s32-1.png");

    static uint32_t saved[70 * 300];
    png_image file = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&file, "islet-4-s32-1.png"));
    assert_true(file.width == 70 && file.height == 300);
    file.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&file, NULL, saved, 0, NULL));
    islet_frame frame = photo_frame(app);
    assert_true(frame.samples == 8 && frame.aperture > 0);
    uint32_t *wanted = shoot(app->display.renderer, app->shown.scene, &frame);
    assert_memory_equal(saved, wanted, sizeof saved);
    memory_free(wanted);
    close_viewer(app);
}

static void cancel_once_under_way(viewer *app) {
    for (int i = 0; i < 10000 && (app->mode != MODE_WORKING || app->work->progress == 0); i++)
        run_frame(app);
    assert_int_equal(app->mode, MODE_WORKING);
    assert_true(count_in(app, PLACE_PROGRESS) > 0);
    send_key(KEY_ESCAPE, false);
    finish_all(app);
    assert_true(photo_is_on(&app->photo));
}

static void answer(viewer *app, const char *path) {
    assert_int_equal(app->hud.panel, PANEL_PATH);
    question_answer(app, path);
}

static void escape_cancels_a_job_and_leaves_no_file(void **state) {
    viewer *app = open_photo_mode(*state, "5-s32");
    type_size(app, "1000x1000");
    act(app, "samples", 10);
    act(app, "traced", 1);
    act(app, "take-photo", 0);
    cancel_once_under_way(app);
    assert_false(file_exists("islet-5-s32-1.png"));

    act(app, "save-clip", 0);
    answer(app, "cancelled");
    cancel_once_under_way(app);
    assert_false(file_exists("cancelled.webp"));

    act(app, "take-photo", 0); /* and closing in the middle of one holds no memory */
    close_viewer(app);
    assert_false(file_exists("islet-5-s32-1.png"));
}

static void a_clip_has_the_shape_of_the_crop(void **state) {
    viewer *app = open_viewer(*state, "6-s32");
    act(app, "clip", 0);
    assert_true(photo_is_on(&app->photo) && app->hud.panel == PANEL_CLIP);
    type_size(app, "400x100");
    act(app, "clip-format", 1);
    act(app, "clip-size", 0);
    act(app, "clip-length", 1);
    act(app, "save-clip", 0);
    answer(app, "loop");
    finish_all(app);
    assert_non_null(strstr(app->hud.notice, "Saved loop.gif"));

    GifFileType *gif = DGifOpenFileName("loop.gif", NULL);
    if (!gif || DGifSlurp(gif) != GIF_OK)
        give_up("loop.gif", "giflib cannot read it");
    assert_true(gif->SWidth == 480 && gif->SHeight == 120 && gif->ImageCount == 25);
    DGifCloseFile(gif, NULL);
    close_viewer(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_hides_the_interface_and_gives_all_back),
        cmocka_unit_test(the_window_shades_just_what_the_photo_leaves_out),
        cmocka_unit_test(a_bad_size_changes_nothing),
        cmocka_unit_test(a_tap_focuses_where_the_depth_pass_says),
        cmocka_unit_test(a_photo_has_its_size_and_the_pixels_of_the_library),
        cmocka_unit_test(escape_cancels_a_job_and_leaves_no_file),
        cmocka_unit_test(a_clip_has_the_shape_of_the_crop),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
