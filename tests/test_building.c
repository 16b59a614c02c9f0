/* Building in the whole viewer, by mouse, by one finger and by the keys. */
#include "support/fake_window.h"

#include "io/save.h"

enum { MOUSE = 0, FINGER = 1, WHITEWASH = 5, LIT_WINDOW = 9 };

static int hand;    /* MOUSE or FINGER, which is the pointer's id too */
static int actions; /* clicks and drags so far */

static void look(viewer *app, vec3s eye, vec3s at) {
    islet_camera camera = {{eye.x, eye.y, eye.z}, {at.x, at.y, at.z}, DEFAULT_FOV};
    app->camera = camera_control_start(app->shown.world, &camera);
    app->camera.touched = true;
    run_frame(app);
}

static void save_made(islet_engine *engine, const char *path, cell size, const char *lines) {
    islet_world *world = new_world(engine, size);
    islet_error error;
    apply(world, lines);
    assert_ok(islet_world_export(world, path, NULL, &error), error);
    islet_world_destroy(world);
}

static const char LAWN[] = "add box 0 0 0 48 4 48 grass\n";

/* A lawn whose top is at 4, seen from the south. */
static viewer *open_lawn(islet_engine *engine, int with) {
    save_made(engine, "lawn.islet", CELL(48, 24, 48), LAWN);
    viewer *app = open_desktop(engine, "lawn.islet");
    hand = with;
    actions = 0;
    fake.state.by_touch = with == FINGER;
    look(app, VEC3(30, 30, 64), VEC3(24, 4, 26));
    return app;
}

static void assert_lawn_with(const viewer *app, const char *lines) {
    islet_world *twin = new_world(app->engine, app->shown.world->size);
    apply(twin, LAWN);
    apply(twin, lines);
    assert_int_equal(islet_world_hash(app->shown.world), islet_world_hash(twin));
    islet_world_destroy(twin);
}

/* ---- The user ---- */

static ui_point pixel_at(const viewer *app, vec3s at) {
    int index = pixel_of(&app->frame, at), row = index / app->frame.width;
    return (ui_point){(float)(index % app->frame.width) + 0.5f, (float)row + 0.5f};
}

static void pointer_to(event_kind kind, ui_point at) {
    send_pointer(kind, hand, 0, at.x, at.y);
}

/* No two of these make a double click. */
static void click_pixel(viewer *app, ui_point at) {
    app->input.last_click_time = 0;
    if (hand == MOUSE)
        pointer_to(EVENT_POINTER_MOVE, at);
    pointer_to(EVENT_POINTER_PRESS, at);
    pointer_to(EVENT_POINTER_RELEASE, at);
    actions++;
    run_until_idle(app);
}

static void click_at(viewer *app, vec3s at) {
    click_pixel(app, pixel_at(app, at));
}

static void choose(viewer *app, const char *name, int option) {
    ui_box box = find_widget(app, name, option);
    click_pixel(app, (ui_point){box.x + box.width / 2, box.y + box.height / 2});
}

static void start_drag(viewer *app, ui_point from, ui_point to) {
    enum { STEPS = 4 };
    pointer_to(EVENT_POINTER_PRESS, from);
    for (int i = 1; i <= STEPS; i++) {
        float share = (float)i / STEPS;
        pointer_to(EVENT_POINTER_MOVE,
                   (ui_point){mix(from.x, to.x, share), mix(from.y, to.y, share)});
        run_frame(app);
    }
    actions++;
}

static void drag_between(viewer *app, vec3s from, vec3s to) {
    ui_point end = pixel_at(app, to);
    start_drag(app, pixel_at(app, from), end);
    pointer_to(EVENT_POINTER_RELEASE, end);
    run_until_idle(app);
}

static void press(viewer *app, int key, bool with_control) {
    send_key(key, with_control);
    run_until_idle(app);
}

/* The top of a column of the lawn, and the south face of a voxel. */
static vec3s on_lawn(int x, int z) {
    return VEC3((float)x + 0.5f, 4, (float)z + 0.5f);
}

static vec3s south_of(int x, int y, int z) {
    return VEC3((float)x + 0.5f, (float)y + 0.5f, (float)z + 1);
}

/* ---- Tests ---- */

static void build_a_house(islet_engine *engine, int with) {
    viewer *app = open_lawn(engine, with);
    choose(app, "tool", TOOL_BUILD);
    choose(app, "brush", BRUSH_ROOM);
    choose(app, "swatch", WHITEWASH);
    drag_between(app, on_lawn(20, 22), on_lawn(28, 26));
    click_at(app, on_lawn(28, 26));
    choose(app, "brush", BRUSH_ROOF);
    choose(app, "swatch", 0);
    click_at(app, VEC3(24.5f, 9, 24.5f));
    choose(app, "tool", TOOL_DIG);
    choose(app, "brush", BRUSH_BOX);
    drag_between(app, south_of(22, 4, 26), south_of(23, 6, 26));
    click_at(app, south_of(23, 6, 26));
    choose(app, "tool", TOOL_PAINT);
    choose(app, "brush", BRUSH_BOX);
    choose(app, "swatch", LIT_WINDOW);
    drag_between(app, south_of(25, 5, 26), south_of(26, 6, 26));

    assert_int_equal(actions, 16);
    assert_lawn_with(app, "add box 20 4 22 29 9 27 #f8f4ea\ncarve box 21 4 23 28 8 26\n"
                          "add box 19 9 21 30 10 28 #e8503a\ncarve box 19 9 23 30 10 26\n"
                          "add box 19 10 22 30 11 27 #e8503a\ncarve box 19 10 24 30 11 25\n"
                          "add box 19 11 23 30 12 26 #e8503a\nadd box 19 12 24 30 13 25 #e8503a\n"
                          "add box 20 9 23 29 10 26 #f8f4ea\nadd box 20 10 24 29 11 25 #f8f4ea\n"
                          "carve box 22 4 26 24 7 27\npaint box 25 5 26 27 7 27 window");
    assert_int_equal(world_count_materials(app->shown.world).glow, 4);
    for (int i = 0; i < 4; i++)
        choose(app, "undo", 0);
    assert_lawn_with(app, "");
    close_viewer(app);
}

static void a_house_takes_sixteen_actions_by_mouse(void **state) {
    build_a_house(*state, MOUSE);
}

static void and_as_many_by_one_finger(void **state) {
    build_a_house(*state, FINGER);
}

static void a_box_is_pulled_by_the_mouse_a_finger_or_the_keys(void **state) {
    const char *box = "add box 20 4 22 26 11 27 #e8503a";
    viewer *app = open_lawn(*state, MOUSE);
    press(app, '8', false);
    click_at(app, on_lawn(20, 22));
    click_at(app, on_lawn(25, 26));
    assert_lawn_with(app, "");
    click_at(app, VEC3(25.5f, 9.6f, 26.5f));
    assert_lawn_with(app, box);
    press(app, 'z', true);

    hand = FINGER;
    fake.state.by_touch = true;
    drag_between(app, on_lawn(20, 22), on_lawn(25, 26));
    drag_between(app, on_lawn(25, 26), VEC3(25.5f, 9.6f, 26.5f));
    assert_lawn_with(app, box);
    press(app, 'z', true);

    look(app, VEC3(30, 30, 64), on_lawn(20, 22));
    press(app, KEY_ENTER, false);
    look(app, VEC3(30, 30, 64), on_lawn(25, 26));
    press(app, KEY_ENTER, false);
    for (int i = 0; i < 6; i++)
        press(app, '=', false);
    press(app, KEY_ENTER, false);
    assert_lawn_with(app, box);

    press(app, KEY_ENTER, false);
    press(app, KEY_ESCAPE, false);
    assert_int_equal(app->tools.draft.stage, DRAFT_IDLE);
    assert_lawn_with(app, box);
    close_viewer(app);
}

static void a_room_begun_on_a_riser_stands_level_and_a_roof_finds_its_top(void **state) {
    viewer *app = open_lawn(*state, MOUSE);
    apply(app->shown.world, "add box 0 4 0 48 5 23 grass");
    press(app, 'y', false);
    drag_between(app, south_of(20, 4, 22), VEC3(22.5f, 5, 24.5f));
    click_at(app, VEC3(22.5f, 5, 24.5f));
    press(app, 'j', false);
    click_at(app, south_of(21, 6, 24));
    assert_lawn_with(app, "add box 0 4 0 48 5 23 grass\nadd box 20 4 23 23 5 25 #e8503a\n"
                          "add box 20 5 22 23 10 25 #e8503a\ncarve box 21 5 23 22 9 24\n"
                          "add box 19 10 21 24 11 26 #e8503a\nadd box 20 11 22 23 12 25 #e8503a\n"
                          "add box 21 12 23 22 13 24 #e8503a");
    close_viewer(app);
}

static void a_drag_on_land_is_one_stroke_and_in_the_sky_it_orbits(void **state) {
    viewer *app = open_lawn(*state, MOUSE);
    float yaw = app->camera.pose.yaw;
    press(app, '3', false);
    press(app, '-', false);
    drag_between(app, on_lawn(12, 24), on_lawn(36, 24));
    assert_lawn_with(app, "add box 12 4 24 37 5 25 #e8503a");
    press(app, 'z', true);
    assert_lawn_with(app, "");

    start_drag(app, pixel_at(app, on_lawn(12, 24)), pixel_at(app, on_lawn(36, 24)));
    run_until_idle(app);
    assert_int_equal(islet_world_ground(app->shown.world, 30, 24), 5);
    send_pointer(EVENT_POINTER_PRESS, MOUSE, 1, 9, 300);
    send_pointer(EVENT_POINTER_RELEASE, MOUSE, 1, 9, 300);
    send_pointer(EVENT_POINTER_RELEASE, MOUSE, 0, 9, 300);
    run_until_idle(app);
    assert_true(app->camera.pose.yaw == yaw);

    start_drag(app, (ui_point){400, 90}, (ui_point){500, 300});
    assert_true(app->camera.pose.yaw < yaw - 0.1f);
    assert_lawn_with(app, "");
    close_viewer(app);
}

static void a_double_click_with_the_shell_moves_in_and_leaves_no_crater(void **state) {
    viewer *app = open_lawn(*state, MOUSE);
    ui_point at = pixel_at(app, on_lawn(24, 24));
    float distance = app->camera.wanted_distance;
    send_click(at.x, at.y);
    send_click(at.x, at.y);
    run_until_idle(app);
    assert_true(app->camera.wanted_distance < distance / 2);
    press(app, 'y', true);
    assert_lawn_with(app, "");
    click_pixel(app, at);
    assert_true(world_count_solid(app->shown.world) < 48 * 48 * 4);
    close_viewer(app);
}

static void colours_come_from_sliders_a_field_and_the_land(void **state) {
    viewer *app = open_lawn(*state, FINGER);
    const islet_voxel *what = &app->tools.what;
    choose(app, "tool", TOOL_PAINT);
    choose(app, "colours", 0);
    controls_act(app, (ui_action){"hex", .text = " #0f8 "});
    assert_int_equal(what->colour, 0xff00ff88);
    controls_act(app, (ui_action){"hex", .text = "#12345"});
    assert_true(what->colour == 0xff00ff88 && strstr(app->hud.notice, "hexadecimal"));
    controls_act(app, (ui_action){"brightness", .value = 0});
    controls_act(app, (ui_action){"hue", .value = 240});
    controls_act(app, (ui_action){"brightness", .value = 0.4f});
    choose(app, "material", STUFF_GLASS);
    assert_true(what->colour == 0xff000066 && what->glass > 0);
    choose(app, "eyedropper", 0);
    click_at(app, on_lawn(24, 24));
    assert_true(what->material == ISLET_MATERIAL_GRASS && what->glass == 0);
    assert_lawn_with(app, "");
    close_viewer(app);

    uint64_t chance = 1;
    for (int i = 0; i < 10000; i++) {
        uint32_t rgb = 0xff000000 | (uint32_t)random_int(&chance, 0, 0xffffff);
        assert_int_equal(rgb_of_hsv(hsv_of_rgb(rgb, (hsv_colour){0})), rgb);
    }
}

static void a_dropped_model_is_turned_and_set_on_the_ground(void **state) {
    save_made(*state, "bench.islet", CELL(9, 9, 9),
              "add box 2 5 2 7 6 3 wood\nadd box 6 6 2 7 8 3 snow");
    viewer *app = open_lawn(*state, FINGER);
    assert_true(islet_model_name(MODEL_COUNT - 1) && !islet_model_name(MODEL_COUNT));
    choose(app, "tool", TOOL_PLACE);
    event_queue_push(&fake.events, (event){EVENT_DROP, .path = "bench.islet"});
    run_frame(app);
    chores_collect(app, INFINITY);
    click_at(app, on_lawn(24, 24));
    choose(app, "step-back", 0);
    islet_frame frame = app->frame;
    tools_add_to_frame(app, &frame);
    assert_true(frame.instance_count == 1 && frame.instances[0].position[1] == 5.5f);
    assert_lawn_with(app, "");
    click_at(app, VEC3(24.5f, 5, 24.5f));
    assert_lawn_with(app, "add box 24 4 22 25 5 27 wood\nadd box 24 5 22 25 7 23 snow");

    ui_point at = pixel_at(app, on_lawn(30, 30));
    fake.state.by_touch = false;
    send_click(at.x, at.y);
    send_click(at.x, at.y);
    run_until_idle(app);
    assert_int_equal(world_count_solid(app->shown.world), 48 * 48 * 4 + 2 * 7);

    fake.has_dialog = true;
    fake.answer = "air.islet";
    save_made(*state, fake.answer, CELL(9, 9, 9), "");
    choose(app, "models", 0);
    choose(app, "model-file", 0);
    run_frame(app);
    chores_collect(app, INFINITY);
    assert_string_equal(app->hud.notice, "air.islet: it has no voxels");
    assert_string_equal(app->tools.models.file_name, "bench.islet");
    close_viewer(app);
}

static void the_world_grows_under_a_stroke_and_nothing_moves(void **state) {
    viewer *app = open_lawn(*state, MOUSE);
    look(app, VEC3(10, 30, 64), on_lawn(4, 24));
    press(app, '3', false);
    press(app, '-', false);
    click_at(app, on_lawn(9, 20));
    ui_point before = pixel_at(app, on_lawn(9, 20));
    drag_between(app, on_lawn(8, 24), VEC3(-9.5f, 0, 24.5f));
    const islet_world *world = app->shown.world;
    assert_true(world->size.x == 112 && world->size.y == 24 && world->size.z == 48);
    ui_point after = pixel_at(app, on_lawn(9 + 32, 20));
    assert_true(fabsf(after.x - before.x) <= 1 && fabsf(after.y - before.y) <= 1);
    assert_true(islet_world_ground(world, 32 + 8, 24) == 5 &&
                islet_world_ground(world, 32 - 10, 24) == 1);

    press(app, 's', true);
    assert_int_equal(hash_of_file(*state, "lawn.islet"), islet_world_hash(world));
    press(app, 'z', true);
    assert_int_equal(world_count_solid(world), 48 * 48 * 4 + 1);
    press(app, 'z', true);
    assert_int_equal(world_count_solid(world), 48 * 48 * 4);
    close_viewer(app);
}

static void a_model_has_room_above_it_up_to_the_limit(void **state) {
    save_made(*state, "tower.islet", CELL(9, 1022, 9), "add box 0 0 0 9 1022 9 stone");
    viewer *app = open_desktop(*state, "tower.islet");
    hand = MOUSE;
    look(app, VEC3(4, 1050, 20), VEC3(4, 1022, 4));
    press(app, '3', false);
    click_at(app, VEC3(4.5f, 1022, 4.5f));
    assert_int_equal(islet_world_ground(app->shown.world, 4, 4), 1024);
    assert_non_null(strstr(app->hud.notice, "grown to 9 × 1024 × 9"));
    click_at(app, VEC3(4.5f, 1024, 4.5f));
    assert_non_null(strstr(app->hud.notice, "no taller than 1024"));
    close_viewer(app);
}

static int count_outline_tiles(viewer *app) {
    run_frame(app);
    overlay_clear(app->hud.overlay);
    tools_outline(app, app->hud.overlay, 1);
    return app->hud.overlay->count;
}

static void a_walker_sees_no_ring_and_hovering_allocates_nothing(void **state) {
    enum { EDGES_OF_A_VOXEL = 2 * 9 };
    viewer *app = open_lawn(*state, MOUSE);
    pointer_to(EVENT_POINTER_MOVE, (ui_point){480, 440});
    assert_true(count_outline_tiles(app) > EDGES_OF_A_VOXEL);
    press(app, '6', false);
    run_frame(app);
    uint64_t allocations = app->engine->memory.count;
    for (int i = 0; i < 5; i++) {
        pointer_to(EVENT_POINTER_MOVE, (ui_point){480 + 9 * (float)i, 440});
        run_frame(app);
    }
    assert_int_equal(app->engine->memory.count, allocations);

    press(app, '1', false);
    pointer_to(EVENT_POINTER_MOVE, (ui_point){480, 440});
    run_frame(app);
    app->camera.mode = CAMERA_WALK;
    overlay_clear(app->hud.overlay);
    tools_outline(app, app->hud.overlay, 1);
    assert_between(app->hud.overlay->count, 1, EDGES_OF_A_VOXEL);
    close_viewer(app);
}

static void the_bars_fit_a_phone(void **state) {
    viewer *app = open_lawn(*state, FINGER);
    for (int i = 0; i < app->hud.form.count; i++)
        assert_true(app->hud.form.widgets[i].place != PLACE_BRUSH_BAR);
    fake.state.width = fake.state.units_wide = 360;
    for (tool each = 0; each < TOOL_COUNT; each++) {
        run_frame(app);
        choose(app, "tool", (int)each);
        for (int i = 0; i < app->hud.form.count; i++) {
            const widget *shown = &app->hud.form.widgets[i];
            if (shown->place != PLACE_BRUSH_BAR || shown->kind == WIDGET_CHOICE)
                continue;
            ui_box box = find_widget(app, shown->name, shown->option);
            assert_true(box.x >= 0 && box.x + box.width <= 360 && box.y > 720 - 260);
        }
    }
    close_viewer(app);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_house_takes_sixteen_actions_by_mouse),
        cmocka_unit_test(and_as_many_by_one_finger),
        cmocka_unit_test(a_box_is_pulled_by_the_mouse_a_finger_or_the_keys),
        cmocka_unit_test(a_room_begun_on_a_riser_stands_level_and_a_roof_finds_its_top),
        cmocka_unit_test(a_drag_on_land_is_one_stroke_and_in_the_sky_it_orbits),
        cmocka_unit_test(a_double_click_with_the_shell_moves_in_and_leaves_no_crater),
        cmocka_unit_test(colours_come_from_sliders_a_field_and_the_land),
        cmocka_unit_test(a_dropped_model_is_turned_and_set_on_the_ground),
        cmocka_unit_test(the_world_grows_under_a_stroke_and_nothing_moves),
        cmocka_unit_test(a_model_has_room_above_it_up_to_the_limit),
        cmocka_unit_test(a_walker_sees_no_ring_and_hovering_allocates_nothing),
        cmocka_unit_test(the_bars_fit_a_phone),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
