/* The overlay's two painters, and the pen that draws type and icons on it. */
#include "support/stage.h"
#include "ui/drawn/pen.h"
#include "ui/overlay_gl.h"

enum { WIDTH = 240, HEIGHT = 160, AREA = WIDTH * HEIGHT };

static const text_style WHITE_TYPE = {20, false, 0xffffffff, false};

/* Over a black picture, until the next call. */
static const uint32_t *painted(const overlay *list) {
    static uint32_t pixels[AREA];
    memset(pixels, 0, sizeof pixels);
    overlay_paint(list, &(image){WIDTH, HEIGHT, pixels});
    return pixels;
}

/* In whole pixels of white. */
static double ink_in(const overlay *list) {
    const uint32_t *pixels = painted(list);
    double sum = 0;
    for (int i = 0; i < AREA; i++)
        sum += (pixels[i] & 255) / 255.0;
    return sum;
}

static pen *new_pen(islet_engine *engine) {
    pen *ink = NEW(&engine->memory, pen);
    assert_true(pen_init(ink, engine, overlay_create(&engine->memory, NULL), NULL));
    return ink;
}

static void end_pen(pen *ink) {
    overlay_destroy(ink->list);
    pen_free(ink);
    memory_free(ink);
}

static void a_line_covers_the_pixels_beside_it(void **state) {
    stage *set = *state;
    overlay *list = overlay_create(&set->engine->memory, NULL);
    overlay_line(list, -4e6f, -2e6f, 8e6f, 4e6f, 6, 0xffffffff);
    overlay_line(list, 1e30f, 0, 2e30f, 50, 6, 0xffffffff);
    overlay_line(list, NAN, 0, 50, 50, 6, 0xffffffff);
    assert_int_equal(list->count, 1);
    const uint32_t *pixels = painted(list);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double cover = fmin(fmax(3.5 - fabs(x + 0.5 - 2 * (y + 0.5)) / sqrt(5), 0), 1);
            assert_between(pixels[y * WIDTH + x] & 255, 255 * cover - 3, 255 * cover + 3);
        }
    overlay_destroy(list);
}

static void shapes_have_their_areas(void **state) {
    pen *ink = new_pen(((stage *)*state)->engine);
    pen_box(ink, (ui_box){10, 10, 100, 60}, 20, 0xffffffff);
    assert_between(ink_in(ink->list) / (6000 - (4 - PI) * 400), 0.998, 1.002);
    overlay_clear(ink->list);
    pen_outline(ink, (ui_box){10, 10, 80, 80}, 40, 4, 0xffffffff);
    assert_between(ink_in(ink->list) / (PI * (40 * 40 - 36 * 36)), 0.99, 1.01);

    /* Three quarters of a circle of radius 8, five times as large, with round ends 9 wide. */
    overlay_clear(ink->list);
    pen_icon(ink, "M12 4a8 8 0 1 1-8 8", (ui_point){80, 80}, 120, 0xffffffff);
    assert_between(ink_in(ink->list) / (9 * 1.5 * PI * 40 + PI * 4.5 * 4.5), 0.98, 1.02);
    assert_true(painted(ink->list)[108 * WIDTH + 108] & 255);
    assert_false(painted(ink->list)[52 * WIDTH + 52] & 255);
    end_pen(ink);
}

static void type_keeps_to_its_box_at_any_scale(void **state) {
    static const char *const texts[] = {
        "An island, and the sea round it",
        "\xc3\x8ele \xff\xc3 \xd0\x9e\xd1\x81\xd1\x82\xd1\x80\xd0\xbe\xd0\xb2 \xe5\xb3\xb6",
        "/one/long/path/with/no/space/to/break/at"};
    pen *ink = new_pen(((stage *)*state)->engine);
    uint64_t chance = 1;
    for (int run = 0; run < 60; run++) {
        ui_box box = {10, 10, random_float(&chance, 50, 200), 30};
        ink->scale = random_float(&chance, 0.5f, 3);
        overlay_clear(ink->list);
        atlas_clear(&ink->atlas);
        if (run % 2)
            box.height = pen_paragraph(ink, WHITE_TYPE, box, 1, texts[run % 3]);
        else
            pen_label(ink, WHITE_TYPE, box, 1, texts[run % 3]);
        ui_box room = ui_box_inset(pen_pixels(ink, box), -3 * ink->scale);
        assert_true(ink->list->count > 1);
        for (int i = 0; i < ink->list->count; i++)
            assert_true(ui_box_holds(room, ink->list->tiles[i].clip_min) &&
                        ui_box_holds(room, ink->list->tiles[i].clip_max));
    }
    end_pen(ink);
}

static void add_random_tile(pen *ink, uint64_t *chance) {
    ui_box box = {random_float(chance, -20, WIDTH), random_float(chance, -20, HEIGHT),
                  random_float(chance, 1, 90), random_float(chance, 1, 60)};
    uint32_t colour = (uint32_t)hash_add(*chance, 1);
    overlay_tile tile = overlay_tile_of(box, random_float(chance, 0, 20), colour);
    int kind = random_int(chance, 0, 4);
    tile.stroke = kind == 0 ? 2.5f : 0;
    tile.right = kind == 1 ? ~colour : colour;
    ink->list->clip = (ui_box){0, random_float(chance, 0, 30), random_float(chance, 200, 300), 300};
    if (kind == 2)
        overlay_line(ink->list, box.x, box.y, box.width, box.height, 3, colour);
    else if (kind == 3)
        pen_text(ink, (text_style){17, true, colour, true}, (ui_point){box.x, box.y}, "Islet 42");
    else
        overlay_add(ink->list, tile);
}

static void opengl_paints_what_the_cpu_does_in_one_draw(void **state) {
    stage *set = *state;
    gl_renderer *gl = as_gl(set->gl);
    islet_error error;
    gl_overlay *pass = gl_overlay_create(gl, &error);
    assert_ok(pass, error);
    pen *ink = new_pen(set->engine);
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(8, 8, 8)), WIDTH, HEIGHT);
    static uint32_t drawn[AREA];
    for (uint64_t seed = 1; seed <= 8; seed++) {
        uint64_t chance = seed;
        uint32_t *expected = shoot(set->gl, set->scene, &frame);
        overlay_clear(ink->list);
        for (int i = 0; i < 30; i++)
            add_random_tile(ink, &chance);
        overlay_paint(ink->list, &(image){WIDTH, HEIGHT, expected});
        int draws = set->gl->stats.draw_calls;
        gl_overlay_draw(pass, ink->list, WIDTH, HEIGHT);
        assert_int_equal(set->gl->stats.draw_calls, draws + 1);
        gl_target_read(&gl->gl, &gl->plain, GL_BGRA, GL_UNSIGNED_BYTE, drawn);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_between(colour_distance(drawn[y * WIDTH + x], expected[y * WIDTH + x]), 0,
                               6);
        memory_free(expected);
    }
    end_pen(ink);
    gl_overlay_destroy(pass);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_covers_the_pixels_beside_it),
        cmocka_unit_test(shapes_have_their_areas),
        cmocka_unit_test(type_keeps_to_its_box_at_any_scale),
        cmocka_unit_test(opengl_paints_what_the_cpu_does_in_one_draw),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
