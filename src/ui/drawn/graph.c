/* A graph of stacked bars, with a labelled scale on its left and a legend under it. */
#include "ui/drawn/pen.h"

#include <math.h>
#include <stdio.h>

enum { LINE = 16, SYMBOL = 14, NARROW_COLUMN = 100, WIDE_COLUMN = 120 };

static const text_style SMALL = {11, false, DIM_INK, false}, FIGURES = {11, false, INK, true};
static const char ARROW_DOWN[] = "M12 4v16M5 13l7 7 7-7", ARROW_UP[] = "M12 20V4M5 11l7-7 7 7";

#define LIMIT_INK 0xd8f4f6fau

/* The part of the box that has the bars. */
typedef struct plot {
    pen *ink;
    const graph *shown;
    ui_box box;
} plot;

static float y_of(const plot *self, float value) {
    return self->box.y + self->box.height * (1 - min_float(value / self->shown->top, 1));
}

static float x_of(const plot *self, float bar) {
    return self->box.x + self->box.width * bar / (float)self->shown->count;
}

/* ---- The scale ---- */

typedef struct tick_label {
    char text[32];
} tick_label;

static tick_label label_for(float value, const char *unit) {
    tick_label label;
    snprintf(label.text, sizeof label.text, "%g%s%s", value, *unit ? " " : "", unit);
    return label;
}

static void paint_scale(const plot *self) {
    const graph *shown = self->shown;
    ui_box box = self->box;
    int ticks = box.height > 160 ? 4 : 2;
    for (int i = 0; i <= ticks; i++) {
        float value = shown->top * (float)i / (float)ticks, y = y_of(self, value);
        tick_label label = label_for(value, i == ticks ? shown->unit : "");
        pen_box(self->ink, (ui_box){box.x, y, box.width, 1}, 0, RULE);
        pen_text(self->ink, SMALL,
                 (ui_point){box.x - 6 - pen_measure(self->ink, SMALL, label.text), y}, label.text);
    }
    if (!shown->first_label)
        return;
    ui_box under = {box.x, box.y + box.height + 2, box.width, LINE};
    pen_label(self->ink, SMALL, under, 0, shown->first_label);
    pen_label(self->ink, SMALL, under, 1, shown->last_label);
}

/* A dashed line; or where it is off the scale, its name with an arrow. */
static void paint_limit(const plot *self) {
    enum { DASH = 5, PERIOD = 8 };
    const graph *shown = self->shown;
    ui_box box = self->box;
    if (shown->limit > shown->top && shown->limit_name) {
        ui_point at = {box.x + SYMBOL, box.y + LINE / 2.0f + 1};
        pen_icon(self->ink, ARROW_UP, (ui_point){box.x + 6, at.y}, 11, DIM_INK);
        pen_text(self->ink, SMALL, at, shown->limit_name);
    }
    if (shown->limit <= 0 || shown->limit > shown->top)
        return;
    float y = y_of(self, shown->limit) - 0.5f;
    for (int x = 0; (float)x < box.width; x += PERIOD)
        pen_box(self->ink, (ui_box){box.x + (float)x, y, min_float(DASH, box.width - (float)x), 1},
                0, LIMIT_INK);
}

/* ---- The bars ---- */

static void paint_dot(pen *ink, ui_point at, float width) {
    pen_box(ink, (ui_box){at.x - width / 2, at.y - 1, width, 2}, 0, ACCENT);
}

/* Bars that are wide enough have a gap between them. */
static void paint_bar(const plot *self, int index) {
    const graph_bar *bar = &self->shown->bars[index];
    float left = x_of(self, (float)index), width = x_of(self, (float)index + 1) - left, sum = 0;
    if (width * self->ink->scale >= 6)
        width -= max_float(width / 8, 1 / self->ink->scale);
    for (int part = 0; part < GRAPH_PARTS; part++) {
        float foot = y_of(self, sum);
        sum += bar->parts[part];
        float top = y_of(self, sum);
        pen_box(self->ink, (ui_box){left, top, width, foot - top}, 0, self->shown->colours[part]);
    }
    if (bar->dot > 0)
        paint_dot(self->ink, (ui_point){left + width / 2, y_of(self, bar->dot)}, width);
}

/* A line with a flag on it. A flag that would cover the last one goes a row lower. */
static void paint_steps(const plot *self) {
    ui_box box = self->box, last = {0};
    for (int i = 0; i < self->shown->count; i++) {
        const graph_bar *bar = &self->shown->bars[i];
        if (bar->step == 0)
            continue;
        const char *label = bar->step_to ? bar->step_to : "";
        text_style style = {11, true, ON_ACCENT, false};
        float x = x_of(self, (float)i), width = SYMBOL + pen_measure(self->ink, style, label) + 6;
        ui_box flag = {x + width <= box.x + box.width ? x : x + 1 - width, box.y, width, LINE - 1};
        if (flag.x < last.x + last.width + 2 && last.y + 2 * LINE < box.y + box.height)
            flag.y = last.y + LINE;
        pen_box(self->ink, (ui_box){x, flag.y, 1, box.y + box.height - flag.y}, 0, ACCENT);
        pen_box(self->ink, flag, 3, ACCENT);
        float middle = flag.y + flag.height / 2;
        pen_icon(self->ink, bar->step < 0 ? ARROW_DOWN : ARROW_UP, (ui_point){flag.x + 8, middle},
                 11, ON_ACCENT);
        pen_text(self->ink, style, (ui_point){flag.x + SYMBOL + 1, middle}, label);
        last = flag;
    }
}

/* ---- The legend ---- */

typedef enum legend_symbol { SYMBOL_SWATCH, SYMBOL_DASHES, SYMBOL_DOT, SYMBOL_STEP } legend_symbol;

typedef struct legend_entry {
    const char *name;
    legend_symbol symbol;
    float value;
    uint32_t colour;
} legend_entry;

typedef struct legend {
    legend_entry entries[GRAPH_PARTS + 3];
    int count;
} legend;

static void add_entry(legend *self, legend_entry entry) {
    if (entry.name)
        self->entries[self->count++] = entry;
}

static legend legend_of(const graph *shown) {
    legend key = {0};
    for (int part = 0; part < GRAPH_PARTS; part++)
        add_entry(&key, (legend_entry){shown->names[part], SYMBOL_SWATCH, shown->means[part],
                                       shown->colours[part]});
    add_entry(&key, (legend_entry){shown->dot_name, SYMBOL_DOT, shown->dot_mean, ACCENT});
    add_entry(&key, (legend_entry){shown->limit_name, SYMBOL_DASHES, shown->limit, LIMIT_INK});
    add_entry(&key, (legend_entry){shown->step_name, SYMBOL_STEP, 0, ACCENT});
    return key;
}

static void paint_symbol(pen *ink, const legend_entry *entry, ui_point at) {
    if (entry->symbol == SYMBOL_SWATCH) {
        pen_box(ink, (ui_box){at.x - 4, at.y - 4, 8, 8}, 2, entry->colour);
    } else if (entry->symbol == SYMBOL_DASHES) {
        pen_box(ink, (ui_box){at.x - 4, at.y - 0.5f, 3, 1}, 0, entry->colour);
        pen_box(ink, (ui_box){at.x + 1, at.y - 0.5f, 3, 1}, 0, entry->colour);
    } else if (entry->symbol == SYMBOL_DOT) {
        paint_dot(ink, at, 8);
    } else {
        pen_icon(ink, ARROW_DOWN, at, 11, entry->colour);
    }
}

/* A figure has about three digits, whatever its size. */
static void paint_entry(pen *ink, const legend_entry *entry, const char *unit, ui_point at) {
    paint_symbol(ink, entry, (ui_point){at.x + 4, at.y});
    at.x += SYMBOL - 2;
    pen_text(ink, SMALL, at, entry->name);
    if (entry->symbol == SYMBOL_STEP)
        return;
    char figure[64];
    int decimals = (entry->value < 9.995f) + (entry->value < 99.95f);
    snprintf(figure, sizeof figure, "%.*f %s", decimals, entry->value, unit);
    pen_text(ink, FIGURES, (ui_point){at.x + pen_measure(ink, SMALL, entry->name) + 4, at.y},
             figure);
}

/* At the foot of the box. Only wide columns have room for the unit. Returns its height. */
static float paint_legend(pen *ink, const graph *shown, ui_box box) {
    legend key = legend_of(shown);
    bool is_wide = box.width >= 4 * WIDE_COLUMN;
    int columns = max_int((int)box.width / (is_wide ? WIDE_COLUMN : NARROW_COLUMN), 1);
    float pitch = box.width / (float)columns,
          height = (float)(divide_up(key.count, columns) * LINE);
    for (int i = 0; i < key.count; i++) {
        int row = i / columns, column = i % columns;
        ui_point at = {box.x + (float)column * pitch,
                       box.y + box.height - height + ((float)row + 0.5f) * LINE};
        paint_entry(ink, &key.entries[i], is_wide ? shown->unit : "", at);
    }
    return height;
}

void pen_graph(pen *self, const graph *shown, ui_box box) {
    enum { HEADROOM = 7, FOOTROOM = 9, NARROWEST_SCALE = 38 };
    if (shown->count == 0)
        return;
    float below =
        paint_legend(self, shown, box) + FOOTROOM + (shown->first_label ? (float)LINE : 0.0f);
    float top_label = pen_measure(self, SMALL, label_for(shown->top, shown->unit).text);
    float left = ceilf(max_float(top_label + 6, NARROWEST_SCALE));
    plot bars = {self,
                 shown,
                 {box.x + left, box.y + HEADROOM, box.width - left, box.height - HEADROOM - below}};
    paint_scale(&bars);
    for (int i = 0; i < shown->count; i++)
        paint_bar(&bars, i);
    paint_limit(&bars);
    paint_steps(&bars);
}
