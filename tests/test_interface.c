/* Whole jobs through the interface, in a fake window: by the mouse alone, and by the keys alone. */
#include "support/fake_window.h"

#include "base/os/file.h"
#include "platform/config.h"
#include "scene/light.h"

#include <stdlib.h>

static viewer *open_afresh(islet_engine *engine, const char *world) {
    file_remove(config_name().path);
    return open_desktop(engine, world);
}

static void press(viewer *app, int key) {
    send_key(key, false);
    run_frame(app);
}

static const widget *widget_named(const viewer *app, const char *name, int option) {
    const form *shown = &app->hud.form;
    for (const widget *each = shown->widgets; each < shown->widgets + shown->count; each++)
        if (strcmp(each->name, name) == 0 && each->option == option && each->kind != WIDGET_CHOICE)
            return each;
    give_up(name, "it is not on show");
}

static void assert_code(viewer *app, const char *code) {
    run_until_idle(app);
    assert_string_equal(app->shown.world->code, code);
}

/* ---- The table ---- */

static bool is_in_help(const viewer *app, key_label key) {
    const form *shown = &app->hud.form;
    for (const widget *each = shown->widgets; each < shown->widgets + shown->count; each++)
        if (each->place == PANEL_HELP && strcmp(each->label, key.text) == 0)
            return true;
    return false;
}

/* A key that chooses among panels is also shown on the button of each. */
static void every_key_has_one_meaning_and_is_in_the_help(void **state) {
    const unsigned modifiers = CONTROL_CTRL | CONTROL_SHIFT | CONTROL_LOCAL_KEY;
    viewer *app = open_afresh(*state, "1-s64");
    press(app, KEY_F1);
    assert_true(app->hud.form.count < FORM_CAPACITY);
    control_cursor at = {0};
    for (const control *row; (row = controls_next(&at));) {
        if (row->key && row->label && !(row->flags & (CONTROL_UNLISTED | CONTROL_LOCAL_KEY)))
            assert_true(is_in_help(app, key_label_of(row->key, row->flags)));
        assert_true(!(row->flags & CONTROL_REMEMBERED) || row->setting);
        control_cursor later = at;
        for (const control *other; row->key && (other = controls_next(&later));)
            if (other->key == row->key && !((other->flags ^ row->flags) & modifiers) &&
                !(row->flags & CONTROL_LOCAL_KEY) && strcmp(other->name, row->name) != 0)
                assert_true(other->opens && other->flags & CONTROL_UNLISTED &&
                            (row->run || row->flags & CONTROL_UNLISTED));
    }
    close_viewer(app);
}

/* Drawing an icon asserts that its path is well formed. */
static void every_panel_fits_any_window_and_allocates_nothing(void **state) {
    static const int sizes[][2] = {{960, 720}, {360, 640}, {640, 300}, {40, 30}};
    viewer *app = open_afresh(*state, "1-s64");
    app->settings.show_statistics = true;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (ui_place panel = PANEL_MENU; panel < PLACE_COUNT; panel++) {
            app->display.state.width = sizes[i][0];
            app->display.state.height = sizes[i][1];
            app->question.title = "Open";
            hud_open(app, panel);
            uint64_t allocations = app->engine->memory.count;
            hud_describe(app);
            hud_paint(app);
            assert_int_equal(app->engine->memory.count, allocations);
            const overlay *list = app->hud.overlay;
            assert_between(list->count, 10, OVERLAY_CAPACITY - 1);
            for (const overlay_tile *tile = list->tiles; tile < list->tiles + list->count; tile++)
                assert_true(tile->clip_max.x <= (float)sizes[i][0] &&
                            tile->clip_max.y <= (float)sizes[i][1]);
        }
    close_viewer(app);
}

/* ---- Panels ---- */

static void a_panel_takes_its_clicks_and_escape_closes_it(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    uint64_t hash = islet_world_hash(app->shown.world);
    press(app, KEY_F1);
    send_click(480, 360);
    run_until_idle(app);
    assert_int_equal(app->hud.panel, PANEL_HELP);
    press(app, KEY_ESCAPE);
    assert_true(app->hud.panel == PLACE_NONE && !app->has_quit);

    click_widget(app, "menu", 0);
    send_click(470, 360);
    run_until_idle(app);
    assert_int_equal(app->hud.panel, PLACE_NONE);
    assert_int_equal(islet_world_hash(app->shown.world), hash);
    send_click(490, 360);
    run_until_idle(app);
    assert_int_not_equal(islet_world_hash(app->shown.world), hash);
    close_viewer(app);
}

static void the_mouse_chooses_a_kind_and_a_size(void **state) {
    viewer *app = open_afresh(*state, "5-s64");
    click_widget(app, "world", 0);
    click_widget(app, "terrain", 4);
    assert_code(app, "5-volcano-s64");
    click_widget(app, "size", 1);
    assert_code(app, "5-volcano");
    click_widget(app, "dice", 0);
    run_until_idle(app);
    assert_non_null(strstr(app->shown.world->code, "-volcano"));
    assert_true(widget_named(app, "terrain", 4)->is_on);

    while (!app->thumbnails.ids[ISLET_TERRAIN_ARCHES])
        run_frame(app);
    const image *atoll = widget_named(app, "terrain", 3)->picture;
    const image *desert = widget_named(app, "terrain", 5)->picture;
    assert_memory_not_equal(atoll->pixels, desert->pixels, image_area(atoll) * 4);
    close_viewer(app);

    static preferences kept;
    world_source next = {.terrain = islet_terrain_defaults()};
    next.terrain.size = 16;
    preferences_read(&kept, &((islet_engine *)*state)->memory);
    preferences_shape(&kept, &next, true, true);
    assert_true(next.keeps_kind && next.terrain.kind == ISLET_TERRAIN_VOLCANO &&
                next.terrain.size == 128);
}

static void the_keys_type_words_or_a_code(void **state) {
    viewer *app = open_afresh(*state, "5-ridges-s64");
    send_text("i");
    send_text(" my new islanf");
    send_key(KEY_BACKSPACE, false);
    send_text("d ");
    send_key(KEY_ENTER, false);
    run_until_idle(app);
    assert_int_equal(app->shown.world->seed, seed_from_text("my new island"));
    assert_true(terrain_kind_of(app->shown.world) == ISLET_TERRAIN_RIDGES &&
                app->shown.world->size.x == 64);

    send_key('a', true);
    snprintf(fake.clipboard, sizeof fake.clipboard, "9-atoll-s96\r\nmore");
    send_key('v', true);
    send_key(KEY_ENTER, false);
    assert_code(app, "9-atoll-s96");

    send_key('a', true);
    send_text("9-s9999");
    press(app, KEY_ENTER);
    assert_non_null(strstr(app->hud.notice, "9999"));
    send_key('a', true);
    event_queue_push(&fake.events, (event){EVENT_TEXT, .character = 0xee});
    event_queue_push(&fake.events, (event){EVENT_TEXT, .character = 0x5cf6});
    send_key(KEY_ENTER, false);
    run_until_idle(app);
    assert_int_equal(app->shown.world->seed, seed_from_text("\xc3\xae\xe5\xb3\xb6"));
    assert_string_equal(app->hud.notice, "");
    close_viewer(app);
}

static void leaving_a_field_enters_it_but_dismissing_does_not(void **state) {
    viewer *app = open_afresh(*state, "5-ridges-s64");
    click_widget(app, "world", 0);
    click_widget(app, "seed", 0);
    send_text("77");
    click_widget(app, "terrain", 5);
    assert_code(app, "77-desert-s64");
    controls_act(app, (ui_action){"seed", 0, "St. Kilda"});
    run_until_idle(app);
    click_widget(app, "seed", 0);
    send_text("78");
    press(app, KEY_ENTER);
    assert_code(app, "78-desert-s64");
    send_text("9");
    send_click(200, 300);
    assert_code(app, "78-desert-s64");

    controls_act(app, (ui_action){.name = "save-as"});
    run_frame(app);
    send_text("typed");
    send_key(KEY_TAB, false);
    send_key(KEY_TAB, false);
    run_until_idle(app);
    assert_false(file_exists("typed.islet"));
    send_key(KEY_ENTER, false);
    run_until_idle(app);
    assert_true(file_exists("typed.islet"));
    close_viewer(app);
}

static void a_slider_follows_a_drag_and_the_arrows(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    float yaw = app->camera.pose.yaw;
    press(app, 'l');
    press(app, KEY_LEFT);
    assert_between(app->settings.hour, 15.49, 15.51);
    ui_box box = find_widget(app, "time", 0);
    send_pointer(EVENT_POINTER_PRESS, 0, 0, box.x + 20, box.y + 35);
    send_pointer(EVENT_POINTER_MOVE, 0, 0, box.x + box.width / 2, 600);
    run_frame(app);
    assert_between(app->frame.hour, 11.9, 12.1);
    send_pointer(EVENT_POINTER_MOVE, 0, 0, 0, 600);
    send_pointer(EVENT_POINTER_RELEASE, 0, 0, 0, 600);
    run_frame(app);
    assert_true(app->frame.hour == 0 && app->camera.pose.yaw == yaw &&
                app->hud.panel == PANEL_LOOK);
    close_viewer(app);
}

static void the_keys_reach_the_bars_and_a_panel_that_scrolls(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    fake.state.height = fake.state.units_high = 360;
    press(app, KEY_F6);
    press(app, KEY_TAB);
    press(app, KEY_ENTER);
    assert_int_equal(app->hud.panel, PANEL_WORLD);
    for (int i = 0; i < 4; i++)
        press(app, KEY_TAB);
    press(app, KEY_RIGHT);
    press(app, ' ');
    run_until_idle(app);
    assert_int_equal(app->frame.surface, ISLET_SURFACE_MARCHING_CUBES);
    assert_int_equal(app->camera.mode, CAMERA_ORBIT);
    close_viewer(app);
}

/* ---- Files ---- */

static void an_export_takes_its_options_and_the_opened_name(void **state) {
    islet_error error;
    islet_world *model = new_world(*state, CELL(4, 4, 4));
    apply(model, "add box 0 0 0 4 4 4 #ff0000");
    assert_ok(islet_world_export(model, "my hut.vox", NULL, &error), error);
    islet_world_destroy(model);
    viewer *app = open_afresh(*state, "my hut.vox");
    click_widget(app, "menu", 0);
    click_widget(app, "export", 0);
    click_widget(app, "format", 2);
    controls_act(app, (ui_action){"scale", 10, NULL});
    click_widget(app, "export-as", 0);
    assert_string_equal(widget_named(app, "path", 0)->text, "my hut.obj");
    click_widget(app, "path-accept", 0);
    run_until_idle(app);
    FILE *mesh = fopen("my hut.obj", "r");
    float widest = 0;
    for (char line[200]; fgets(line, sizeof line, mesh);)
        widest = line[0] == 'v' && line[1] == ' ' ? fmaxf(widest, strtof(line + 2, NULL)) : widest;
    fclose(mesh);
    assert_true(widest == 40);

    send_key('e', true);
    send_key('3', false);
    run_until_idle(app);
    assert_true(file_exists("my hut-1.obj") && !file_exists("my hut-1.mtl"));

    assert_true(file_reserve("my hut-colour.png"));
    controls_act(app, (ui_action){"format", 5, NULL});
    controls_act(app, (ui_action){.name = "export-as"});
    controls_act(app, (ui_action){.name = "path-accept"});
    run_until_idle(app);
    assert_non_null(strstr(app->hud.notice, "my hut-colour.png would be replaced"));
    assert_int_equal(file_stamp_of("my hut-colour.png").size, 0);
    close_viewer(app);
}

static void save_as(viewer *app, const char *typed) {
    controls_press(app, (key_event){'s', .control = true, .shift = true});
    run_frame(app);
    send_key('a', true);
    send_text(typed);
    send_key(KEY_ENTER, false);
    run_until_idle(app);
}

static void the_path_field_asks_before_it_replaces(void **state) {
    viewer *app = open_afresh(*state, "2-s64");
    save_as(app, " 'a world' ");
    uint64_t first = hash_of_file(*state, "a world.islet");
    apply(app->shown.world, "add box 0 30 0 4 34 4 #ff0000");
    save_as(app, "a world.islet");
    assert_string_equal(widget_named(app, "path-accept", 0)->label, "Replace");
    assert_int_equal(hash_of_file(*state, "a world.islet"), first);
    send_key(KEY_ENTER, false);
    run_until_idle(app);
    assert_int_equal(hash_of_file(*state, "a world.islet"), islet_world_hash(app->shown.world));

    save_as(app, "absent/b");
    assert_int_equal(app->hud.panel, PANEL_PATH);
    assert_non_null(strstr(app->question.remark, "absent/b.islet"));
    controls_act(app, (ui_action){.name = "open"});
    controls_act(app, (ui_action){"path", 0, FIXTURES});
    assert_int_equal(app->hud.panel, PANEL_PATH);
    assert_non_null(strstr(app->question.remark, "directory"));
    close_viewer(app);
}

/* The dialog never asked about the name with its extension. */
static void so_does_a_dialog_whose_answer_lacks_the_extension(void **state) {
    viewer *app = open_afresh(*state, "3-s64");
    fake.has_dialog = true;
    fake.answer = "from dialog";
    for (int time = 0; time < 2; time++) {
        controls_act(app, (ui_action){.name = "save-as"});
        run_until_idle(app);
        assert_true(file_exists("from dialog.islet"));
        assert_int_equal(app->hud.panel, time == 0 ? PLACE_NONE : PANEL_PATH);
    }
    close_viewer(app);
}

static void a_save_keeps_its_view_and_is_among_the_recent(void **state) {
    viewer *app = open_afresh(*state, "4-s64");
    app->camera.pose = (orbit_pose){VEC3(20, 30, 25), 1, 0.5f, 40};
    app->camera.wanted_distance = 40;
    app->settings.hour = 7.5f;
    save_as(app, "kept");
    islet_camera camera = app->frame.camera;
    close_viewer(app);

    app = open_desktop(*state, "1-s64");
    press(app, 'u');
    assert_string_equal(widget_named(app, "recent-world", 0)->label, "kept.islet");
    assert_string_equal(widget_named(app, "recent-world", app->recent.count - 1)->text, "4-s64");
    click_widget(app, "recent-world", 0);
    assert_code(app, "4-s64");
    assert_true(app->frame.hour == 7.5f);
    assert_between(glms_vec3_distance(vec3_from(app->frame.camera.eye), vec3_from(camera.eye)), 0,
                   0.01);
    press(app, 'h');
    islet_camera framing = camera_framing(app->shown.world, 960.0f / 720, DEFAULT_FOV);
    assert_between(glms_vec3_distance(vec3_from(app->frame.camera.eye), vec3_from(framing.eye)), 0,
                   0.01);
    close_viewer(app);
}

static void an_old_error_ends_with_the_next_success(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    event_queue_push(&fake.events, (event){EVENT_DROP, .path = "absent.vox"});
    run_until_idle(app);
    assert_non_null(strstr(app->hud.notice, "absent.vox"));
    event_queue_push(&fake.events, (event){EVENT_DROP, .path = FIXTURES "/version-1.islet"});
    run_until_idle(app);
    assert_string_equal(app->hud.notice, "");
    close_viewer(app);
}

/* ---- Preferences ---- */

static void settings_are_remembered(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    click_widget(app, "menu", 0);
    click_widget(app, "look", 0);
    click_widget(app, "clouds", 0);
    click_widget(app, "fog", 0);
    click_widget(app, "quality", QUALITY_LOW);
    close_viewer(app);
    app = open_desktop(*state, "1-s64");
    assert_true(!app->frame.clouds && app->frame.fog == 5 && viewer_quality(app) == QUALITY_LOW);
    close_viewer(app);
}

static settings settings_from(islet_engine *engine, const char *text, size_t size,
                              preferences *kept) {
    settings wanted = settings_defaults(1, 1);
    assert_true(config_write("", NULL));
    FILE *file = fopen(config_name().path, "wb");
    fwrite(text, 1, size, file);
    fclose(file);
    preferences_read(kept, &engine->memory);
    preferences_apply(kept, &wanted, NULL, NULL);
    return wanted;
}

static void the_first_settings_file_still_reads(void **state) {
    static preferences kept;
    uint8_t *bytes;
    size_t size;
    assert_true(file_read(&((islet_engine *)*state)->memory, FIXTURES "/settings-1", 9999, &bytes,
                          &size, NULL));
    settings got = settings_from(*state, (const char *)bytes, size, &kept);
    memory_free(bytes);
    assert_string_equal(kept.complaint.text, "");
    assert_true(got.hour == 18.5f && got.day == DAY_STILL && got.fog == 2.5f && !got.clouds);
    assert_true(got.renderer == RENDERER_VOXELSPACE && got.quality == QUALITY_MEDIUM);
    assert_true(got.surface == ISLET_SURFACE_DUAL_CONTOURING && got.captures_mouse &&
                got.interface_size == 1);
    path_buffer value;
    assert_true(preferences_get(&kept, "recent-file", 0, &value));
    assert_string_equal(value.path, "/home/someone/my worlds/bay.islet");
}

static void a_settings_file_may_be_edited_or_broken(void **state) {
    static preferences kept;
    static const char edited[] =
        "\xef\xbb\xbf# mine\r\n\r\n  Fog = 3\r\nCLOUDS\tOff \r\nfrom-later yes\r\n";
    settings got = settings_from(*state, edited, sizeof edited - 1, &kept);
    assert_true(got.fog == 3 && !got.clouds && !*kept.complaint.text);
    preferences_set(&kept, "fog", "4");
    assert_string_equal(kept.text, "# mine\nfog 4\nCLOUDS Off\nfrom-later yes\n");

    static const char *const broken[] = {"clouds off\nfog nan", "clouds off\nfog 1e9",
                                         "clouds off\nsize 3", "clouds off\nrenderer",
                                         "clouds off\n{\"fog\": 2}"};
    for (int i = 0; i < COUNT_OF(broken); i++) {
        got = settings_from(*state, broken[i], strlen(broken[i]), &kept);
        assert_non_null(strstr(kept.complaint.text, "settings: line 2 "));
        assert_true(got.fog == 1 && !got.clouds && got.renderer == RENDERER_AUTO);
        assert_non_null(strstr(kept.text, "\n# "));
        assert_non_null(strstr(kept.text, strchr(broken[i], '\n') + 1));
    }
    uint64_t chance = 1;
    for (int run = 0; run < 20; run++) {
        char noise[300];
        for (int i = 0; i < COUNT_OF(noise); i++)
            noise[i] = (char)random_int(&chance, 0, 255);
        got = settings_from(*state, noise, sizeof noise, &kept);
        assert_true(*kept.complaint.text && got.fog == 1 && got.clouds);
    }
    viewer *app = open_desktop(*state, "1-s64");
    assert_non_null(strstr(app->hud.notice, "default"));
    close_viewer(app);

    static char large[PREFERENCES_BYTES + 1];
    memset(large, 'a', sizeof large);
    settings_from(*state, large, sizeof large, &kept);
    close_viewer(open_desktop(*state, "1-s64"));
    assert_int_equal(file_stamp_of(config_name().path).size, sizeof large);
}

static void a_remembered_renderer_that_cannot_run_gives_way(void **state) {
    static preferences kept;
    settings_from(*state, "renderer gl", 11, &kept);
    viewer *app = open_desktop(*state, "1-s64");
    assert_int_equal(app->display.kind, RENDERER_VOXELSPACE);
    assert_non_null(strstr(app->hud.notice, "OpenGL"));
    close_viewer(app);
}

static void an_autosave_is_listed_by_the_name_of_its_island(void **state) {
    viewer *app = open_afresh(*state, "6-atoll-s64");
    islet_name name = islet_terrain_name(&app->shown.source.terrain);
    apply(app->shown.world, "add box 0 30 0 4 34 4 #ff0000");
    close_viewer(app);
    app = open_afresh(*state, "1-s64");
    press(app, 'u');
    assert_int_equal(app->recent.items[0].kind, RECENT_AUTOSAVE);
    assert_string_equal(app->recent.items[0].label, name.text);
    close_viewer(app);
}

/* ---- Moving ---- */

static void let_seconds_pass(viewer *app, int seconds) {
    for (int i = 0; i < 4 * seconds; i++) {
        app->frames.start -= 0.25;
        app->frames.last_stir = INFINITY;
        run_frame(app);
    }
}

static void the_wheel_keeps_the_voxel_under_the_cursor(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    islet_hit before, after;
    float distance = app->camera.pose.distance;
    send_pointer(EVENT_POINTER_MOVE, 0, 0, 60, 58);
    run_frame(app);
    assert_true(viewer_pick(app, &before));
    event_queue_push(&fake.events, (event){EVENT_WHEEL, .notches = 4});
    let_seconds_pass(app, 1);
    assert_true(viewer_pick(app, &after));
    assert_memory_equal(before.voxel, after.voxel, sizeof before.voxel);
    assert_between(app->camera.pose.distance / distance, 0.52, 0.525);

    event_queue_push(&fake.events, (event){EVENT_WHEEL, .notches = -4});
    let_seconds_pass(app, 1);
    assert_between(glms_vec3_distance(app->camera.pose.target, app->camera.home.target), 0, 2);
    close_viewer(app);
}

static void arrows_orbit_and_a_new_island_is_in_view(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    float yaw = app->camera.pose.yaw;
    event_queue_push(&fake.events,
                     (event){EVENT_KEY_PRESS, .key = {KEY_RIGHT, KEY_RIGHT, .shift = false}});
    let_seconds_pass(app, 1);
    assert_between(remainderf(app->camera.pose.yaw - yaw, 2 * PI), 1, 1.5);
    send_key(KEY_RIGHT, false);
    press(app, KEY_TAB);
    app->camera.pose.target.x += 5000;
    send_key('n', false);
    run_until_idle(app);
    assert_true(app->camera.mode == CAMERA_ORBIT && app->camera.pose.target.x < 64);
    close_viewer(app);
}

static void a_captured_mouse_looks_until_escape(void **state) {
    viewer *app = open_afresh(*state, "1-s64");
    controls_act(app, (ui_action){"mouse-capture", 1, NULL});
    run_frame(app);
    assert_false(fake.state.is_captured);
    controls_act(app, (ui_action){"camera", CAMERA_WALK, NULL});
    run_frame(app);
    float yaw = app->camera.pose.yaw;
    send_pointer(EVENT_POINTER_MOVE, 0, 0, 9000, 0);
    send_pointer(EVENT_POINTER_MOVE, 0, 0, 9072, 0);
    run_frame(app);
    assert_between(yaw - app->camera.pose.yaw, 0.1, 0.15);
    press(app, KEY_ESCAPE);
    assert_true(!fake.state.is_captured && !app->has_quit);
    send_click(480, 300);
    run_frame(app);
    assert_true(fake.state.is_captured && viewer_has_landed(app));
    close_viewer(app);
}

static void the_day_is_still_light_after_ten_minutes(void **state) {
    viewer *app = open_viewer(*state, "1-s64");
    fake.state.width = fake.state.height = 8;
    app->settings.time_paused = false;
    let_seconds_pass(app, 60);
    assert_between(DEFAULT_HOUR + 10 * (app->settings.hour - DEFAULT_HOUR), 17, 18);
    close_viewer(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_has_one_meaning_and_is_in_the_help),
        cmocka_unit_test(every_panel_fits_any_window_and_allocates_nothing),
        cmocka_unit_test(a_panel_takes_its_clicks_and_escape_closes_it),
        cmocka_unit_test(the_mouse_chooses_a_kind_and_a_size),
        cmocka_unit_test(the_keys_type_words_or_a_code),
        cmocka_unit_test(leaving_a_field_enters_it_but_dismissing_does_not),
        cmocka_unit_test(a_slider_follows_a_drag_and_the_arrows),
        cmocka_unit_test(the_keys_reach_the_bars_and_a_panel_that_scrolls),
        cmocka_unit_test(an_export_takes_its_options_and_the_opened_name),
        cmocka_unit_test(the_path_field_asks_before_it_replaces),
        cmocka_unit_test(so_does_a_dialog_whose_answer_lacks_the_extension),
        cmocka_unit_test(a_save_keeps_its_view_and_is_among_the_recent),
        cmocka_unit_test(an_old_error_ends_with_the_next_success),
        cmocka_unit_test(settings_are_remembered),
        cmocka_unit_test(the_first_settings_file_still_reads),
        cmocka_unit_test(a_settings_file_may_be_edited_or_broken),
        cmocka_unit_test(a_remembered_renderer_that_cannot_run_gives_way),
        cmocka_unit_test(an_autosave_is_listed_by_the_name_of_its_island),
        cmocka_unit_test(the_wheel_keeps_the_voxel_under_the_cursor),
        cmocka_unit_test(arrows_orbit_and_a_new_island_is_in_view),
        cmocka_unit_test(a_captured_mouse_looks_until_escape),
        cmocka_unit_test(the_day_is_still_light_after_ten_minutes),
    };
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
