/* A report as one picture that explains itself: a title, the headline figures, the graph, and what
 * was measured. It is drawn with the interface's own pen. */
#include "viewer/report.h"

#include "ui/drawn/pen.h"

/* In points. */
enum { WIDTH = 960, HEIGHT = 600, MARGIN = 36, GAP = 12, PIXELS_PER_POINT = 2 };
enum { HEADLINES_TOP = 92, HEADLINE_HEIGHT = 66, GRAPH_TOP = 170, DETAILS_TOP = 490 };

#define BACKGROUND 0xff11151du
#define CARD 0xff1b212du

static const float INSIDE = WIDTH - 2 * MARGIN;

static void paint_title(pen *ink, const benchmark *run) {
    char text[512];
    const char *name = run->name.text;
    snprintf(text, sizeof text, "%s%s%s", name, *name ? "  ·  " : "", run->world);
    pen_label(ink, (text_style){26, true, INK, false}, (ui_box){MARGIN, 24, INSIDE - 150, 34}, 0,
              text);
    pen_label(ink, (text_style){14, true, ACCENT, false}, (ui_box){MARGIN, 24, INSIDE, 34}, 1,
              "Islet benchmark");
    snprintf(text, sizeof text,
             "One orbit and a low pass, drawn by %s at %dx%d. The 1%% low is the rate over the "
             "slowest hundredth of the frames.",
             run->renderer, run->plan.frame.width, run->plan.frame.height);
    pen_label(ink, (text_style){13, false, DIM_INK, false}, (ui_box){MARGIN, 58, INSIDE, 20}, 0,
              text);
}

static void paint_headlines(pen *ink, const frame_summary *summary) {
    const struct {
        const char *label, *unit;
        float value;
    } figures[] = {
        {"Frame rate", "fps", summary->fps},        {"1% low", "fps", summary->low_fps},
        {"Median frame", "ms", summary->ms.p50},    {"95th percentile", "ms", summary->ms.p95},
        {"99th percentile", "ms", summary->ms.p99}, {"Slowest frame", "ms", summary->ms.max}};
    float width = (INSIDE + GAP) / (float)COUNT_OF(figures) - GAP;
    for (int i = 0; i < COUNT_OF(figures); i++) {
        float left = MARGIN + (float)i * (width + GAP), value = figures[i].value;
        text_style large = {24, true, i == 0 ? ACCENT : INK, false};
        text_style small = {12, false, DIM_INK, false};
        char text[48];
        snprintf(text, sizeof text, "%.*f", value < 10 ? 2 : value < 1000 ? 1 : 0, value);
        pen_box(ink, (ui_box){left, HEADLINES_TOP, width, HEADLINE_HEIGHT}, 10, CARD);
        pen_text(ink, small, (ui_point){left + 14, HEADLINES_TOP + 18}, figures[i].label);
        pen_text(ink, large, (ui_point){left + 14, HEADLINES_TOP + 43}, text);
        pen_text(ink, small,
                 (ui_point){left + 19 + pen_measure(ink, large, text), HEADLINES_TOP + 47.4f},
                 figures[i].unit);
    }
}

static void paint_graph(pen *ink, const benchmark *run) {
    benchmark_graph drawn;
    benchmark_draw_graph(run, &drawn);
    ui_box card = {MARGIN, GRAPH_TOP, INSIDE, DETAILS_TOP - GRAPH_TOP - 16};
    ui_box heading = {card.x + 14, card.y + 10, card.width - 28, 20};
    pen_box(ink, card, 10, CARD);
    pen_label(ink, (text_style){13, true, INK, false}, heading, 0, "Where each frame's time went");
    pen_label(ink, (text_style){11, false, DIM_INK, false}, heading, 1,
              run->count > MAX_GRAPH_BARS
                  ? "Lower is faster. Each bar is the slowest of its frames; the legend has means."
                  : "Lower is faster. Each bar is a frame; the legend has means.");
    pen_graph(ink, &drawn.frames.shown,
              (ui_box){heading.x, card.y + 36, heading.width, card.height - 46});
}

static void paint_details(pen *ink, const benchmark *run) {
    enum { LINE = 21, LABEL = 90 };
    report_lines lines = benchmark_describe(run, REPORT_WITHOUT_TIMES);
    int rows = divide_up(lines.count, 2);
    for (int i = 0; i < lines.count; i++) {
        ui_box box = {i < rows ? MARGIN : MARGIN + 0.56f * INSIDE,
                      (float)(DETAILS_TOP + i % rows * LINE), (i < rows ? 0.54f : 0.44f) * INSIDE,
                      LINE};
        pen_label(ink, (text_style){12, false, DIM_INK, false}, box, 0, lines.each[i].label);
        box.x += LABEL;
        box.width -= LABEL;
        pen_label(ink, (text_style){12, false, INK, false}, box, 0, lines.each[i].text);
    }
}

static void paint_all(pen *ink, const benchmark *run, const image *picture) {
    ink->scale = PIXELS_PER_POINT;
    paint_title(ink, run);
    paint_headlines(ink, &run->summary);
    paint_graph(ink, run);
    paint_details(ink, run);
    for (size_t i = 0; i < image_area(picture); i++)
        picture->pixels[i] = BACKGROUND;
    overlay_paint(ink->list, picture);
}

bool report_paint(const benchmark *run, islet_engine *engine, image *picture, islet_error *error) {
    pen *ink = NEW(&engine->memory, pen);
    if (!ink)
        return fail_memory(error, "the picture");
    overlay *list = overlay_create(&engine->memory, error);
    bool is_ready = list && pen_init(ink, engine, list, error) &&
                    image_resize(picture, &engine->memory, WIDTH * PIXELS_PER_POINT,
                                 HEIGHT * PIXELS_PER_POINT, error);
    if (is_ready)
        paint_all(ink, run, picture);
    pen_free(ink);
    memory_free(ink);
    overlay_destroy(list);
    return is_ready;
}
