/* Lays out a form. A bar flows from left to right and wraps; a card or a panel is a column. */
#include "ui/drawn/layout.h"

#include <math.h>

enum {
    MARGIN = 12,
    GAP = 6,
    GROUP_GAP = 13,
    BUTTON = 44,
    BAR_PADDING = 2,
    ROW = 36,
    LABEL_ROW = 26
};
enum { PANEL_WIDTH = 344, MENU_WIDTH = 272, HELP_COLUMN = 300, CARD_PADDING = 12 };

const widget *choice_of(const widget *option) {
    while (option->kind == WIDGET_OPTION)
        option--;
    return option;
}

text_style text_style_of(const widget *shown) {
    bool is_small = shown->place == PLACE_STATISTICS;
    text_style style = {is_small ? 12.0f : 14.0f, false, INK, is_small};
    if (shown->kind == WIDGET_NOTE && (shown->text || shown->style & STYLE_DIM) && !is_small)
        style.size = 13;
    if (shown->kind == WIDGET_OPTION && choice_of(shown)->columns != 1)
        style.size = 13;
    if (shown->place == PLACE_TITLE)
        style.size = 16;
    style.is_bold = shown->style & (STYLE_HEADING | STYLE_PRIMARY) || shown->place == PLACE_TITLE;
    return style;
}

float note_label_width(const widget *line, float width) {
    return roundf(width * (line->place == PANEL_HELP ? 0.36f : 0.3f));
}

/* ---- Bars ---- */

static float width_in_bar(const pen *measurer, const widget *shown) {
    enum { SWATCH = 28, SLIDER = 136, LONGEST_LABEL = 280 };
    bool has_symbol = shown->icon || shown->colour;
    if (shown->kind == WIDGET_CHOICE)
        return 0;
    if (shown->kind == WIDGET_SLIDER)
        return SLIDER;
    if (has_symbol && !(shown->style & STYLE_LABELLED))
        return shown->kind == WIDGET_OPTION && shown->colour ? SWATCH : BUTTON;
    float label = pen_measure(measurer, text_style_of(shown), shown->label);
    return ceilf(min_float(label, LONGEST_LABEL)) + (float)(has_symbol ? BUTTON + 12 : 24);
}

static void shift_place(layout *self, ui_place where, float dx, float dy) {
    self->places[where].x += dx;
    self->places[where].y += dy;
    for (int i = 0; i < self->form->count; i++)
        if (self->form->widgets[i].place == where) {
            self->boxes[i].x += dx;
            self->boxes[i].y += dy;
        }
}

/* Of the widget and, for a choice, its options: these wrap together if they can. */
static float width_of_run(const pen *measurer, const form *shown, int first) {
    float width = width_in_bar(measurer, &shown->widgets[first]);
    for (int i = first + 1; shown->widgets[first].kind == WIDGET_CHOICE && i < shown->count &&
                            shown->widgets[i].kind == WIDGET_OPTION;
         i++)
        width += width_in_bar(measurer, &shown->widgets[i]);
    return width;
}

/* At the origin, and no wider than `room`. */
static ui_box flow_bar(layout *self, const pen *measurer, ui_place where, float room) {
    float x = BAR_PADDING, y = BAR_PADDING, right = 0;
    for (int i = 0; i < self->form->count; i++) {
        const widget *each = &self->form->widgets[i];
        if (each->place != where)
            continue;
        if (x > BAR_PADDING && each->style & STYLE_NEW_GROUP)
            x += GROUP_GAP;
        if (x > BAR_PADDING && x + width_of_run(measurer, self->form, i) + BAR_PADDING > room) {
            x = BAR_PADDING;
            y += BUTTON;
        }
        float width = min_float(width_in_bar(measurer, each), room - 2 * BAR_PADDING);
        self->boxes[i] = (ui_box){x, y, width, BUTTON};
        x += width;
        right = max_float(right, x);
    }
    ui_box bar = {0, 0, right + BAR_PADDING, y + BUTTON + BAR_PADDING};
    return self->places[where] = right > 0 ? bar : (ui_box){0};
}

/* Centres a place above `foot`, and returns the foot of the next. */
static float stack_at_foot(layout *self, ui_place where, float foot) {
    ui_box box = self->places[where];
    if (box.width == 0)
        return foot;
    shift_place(self, where, roundf((self->width - box.width) / 2), foot - box.height);
    return foot - box.height - GAP;
}

/* ---- Columns ---- */

static float note_height(pen *measurer, const widget *line, float width) {
    text_style style = text_style_of(line);
    style.colour = 0;
    if (!line->text)
        return pen_paragraph(measurer, style, (ui_box){.width = width}, 0, line->label);
    float left = note_label_width(line, width);
    return max_float(
        pen_paragraph(measurer, style, (ui_box){.width = left - GAP}, 0, line->label),
        pen_paragraph(measurer, style, (ui_box){.width = width - left}, 0, line->text));
}

static float height_in_column(pen *measurer, const widget *shown, float width) {
    switch (shown->kind) {
    case WIDGET_CHOICE:
        return shown->label ? LABEL_ROW : 0;
    case WIDGET_OPTION:
        if (shown->picture)
            return roundf(width * 10 / 16) + 22;
        return shown->text ? ROW + 12 : shown->colour ? min_float(width, ROW) : ROW - 4;
    case WIDGET_SLIDER:
        return LABEL_ROW + 22;
    case WIDGET_FIELD:
        return LABEL_ROW + ROW;
    case WIDGET_NOTE:
        return note_height(measurer, shown, width);
    case WIDGET_PROGRESS:
        return LABEL_ROW + 8;
    case WIDGET_GRAPH:
        return roundf(110 + width / 5);
    default:
        return shown->place == PANEL_MENU ? ROW - 2 : ROW;
    }
}

/* How many widgets from this one share a line, and how many would fill it. */
typedef struct row_shape {
    int count, columns;
} row_shape;

static row_shape line_at(const form *shown, int first) {
    const widget *start = &shown->widgets[first];
    bool is_option = start->kind == WIDGET_OPTION;
    int columns = is_option ? choice_of(start)->columns : 0, count = 1;
    while (first + count < shown->count && count != columns &&
           (is_option ? start[count].kind == WIDGET_OPTION : start[count].style & STYLE_SAME_LINE))
        count++;
    return (row_shape){count, columns > 0 ? columns : count};
}

static float gap_before(const widget *shown) {
    if (shown->style & STYLE_NEW_GROUP)
        return GROUP_GAP;
    if (shown->kind == WIDGET_OPTION)
        return shown[-1].kind == WIDGET_OPTION ? 4 : 0;
    if (shown->kind == WIDGET_NOTE && shown->text)
        return shown->place == PLACE_STATISTICS ? 0 : 3;
    return shown->place == PANEL_MENU ? 0 : GAP;
}

/* Stacks those widgets from `first` up to `end` that are in a place, and returns their foot. A
 * button beside a field is only as large as its icon needs. */
static float fill_column(layout *self, pen *measurer, ui_place where, int first, int end,
                         ui_box room) {
    const widget *all = self->form->widgets;
    float y = room.y;
    for (int i = first; i < end;) {
        if (all[i].place != where) {
            i++;
            continue;
        }
        row_shape row = line_at(self->form, i);
        float gap = all[i].kind == WIDGET_OPTION ? 4 : GAP, x = room.x;
        float width = (room.width + gap) / (float)row.columns - gap;
        bool is_field = all[i].kind == WIDGET_FIELD;
        if (is_field)
            width = room.width - (float)(row.count - 1) * (ROW + gap);
        float height = height_in_column(measurer, &all[i], width);
        y += y > room.y ? gap_before(&all[i]) : 0;
        for (int n = 0; n < row.count; n++, i++) {
            self->boxes[i] = is_field && n > 0 ? (ui_box){x, y + height - ROW, ROW, ROW}
                                               : (ui_box){x, y, width, height};
            x += self->boxes[i].width + gap;
        }
        y += height;
    }
    return y;
}

/* At the origin. */
static void fill_card(layout *self, pen *measurer, ui_place where, float width) {
    width = min_float(width, self->width - 2 * MARGIN);
    ui_box room = {CARD_PADDING, CARD_PADDING - 3, width - 2 * CARD_PADDING, 0};
    float foot = fill_column(self, measurer, where, 0, self->form->count, room);
    self->places[where] = foot > room.y ? (ui_box){0, 0, width, foot + room.y} : (ui_box){0};
}

static float notice_width(const pen *measurer, const form *shown) {
    enum { WIDEST = 640 };
    float width = 0;
    for (const widget *each = shown->widgets; each < shown->widgets + shown->count; each++)
        if (each->place == PLACE_NOTICE)
            width = max_float(width, pen_measure(measurer, text_style_of(each), each->label));
    return min_float(ceilf(width) + 2 * CARD_PADDING + 2, WIDEST);
}

/* ---- The panel ---- */

/* The start of the group after the one at `at`. Each starts at a heading. */
static int next_group(const form *shown, int at) {
    do
        at++;
    while (at < shown->count &&
           !(shown->widgets[at].place == shown->panel && shown->widgets[at].style & STYLE_HEADING));
    return min_int(at, shown->count);
}

/* Each column but the last takes as many of the groups as fit the limit. Returns the foot of the
 * longest. */
static float fill_to_limit(layout *self, pen *measurer, int columns, ui_box room, float limit) {
    const form *shown = self->form;
    float spacing = 2 * PANEL_PADDING, foot = 0;
    room.width = (room.width + spacing) / (float)columns - spacing;
    for (int column = 1, first = 0; column <= columns; column++, room.x += room.width + spacing) {
        int end = column < columns ? next_group(shown, first) : shown->count;
        while (end < shown->count && fill_column(self, measurer, shown->panel, first,
                                                 next_group(shown, end), room) <= limit)
            end = next_group(shown, end);
        foot = max_float(foot, fill_column(self, measurer, shown->panel, first, end, room));
        first = end;
    }
    return foot;
}

/* The help's groups are shared out among its columns, under the lowest limit that all keep to. */
static float fill_columns(layout *self, pen *measurer, int columns, ui_box room) {
    float limit = 500, foot;
    while ((foot = fill_to_limit(self, measurer, columns, room, limit)) > limit && columns > 1)
        limit += 100;
    return foot;
}

/* A panel that one works beside stops short of any bar that it would cover, if that leaves room. */
static float foot_of_panel(const layout *self, float left) {
    enum { MIN_ROOM = 300 };
    float foot = self->height - MARGIN;
    for (ui_place bar = PLACE_TOOL_BAR; bar <= PLACE_PHOTO_BAR; bar++) {
        ui_box box = self->places[bar];
        if (panel_stays_open(self->form->panel) && box.x + box.width > left && box.y > MIN_ROOM)
            foot = min_float(foot, box.y - GAP);
    }
    return foot;
}

/* It hangs under the corner's bar, or in a low window over it. The help, the report and a question
 * go in the middle. */
static void fill_panel(layout *self, pen *measurer, float top) {
    ui_place panel = self->form->panel;
    bool is_central = panel == PANEL_HELP || panel == PANEL_REPORT || panel == PANEL_PATH;
    float room = self->width - 2 * MARGIN;
    int columns = panel == PANEL_HELP ? clamp_int((int)room / (HELP_COLUMN + 40), 1, 3) : 1;
    float width = panel == PANEL_MENU   ? MENU_WIDTH
                  : panel == PANEL_HELP ? (float)(columns * (HELP_COLUMN + 40))
                  : is_central          ? 520
                                        : PANEL_WIDTH;
    width = min_float(width, room);
    float padding = panel == PANEL_MENU ? 8 : PANEL_PADDING;
    ui_box inside = {padding, PANEL_HEADER, width - 2 * padding, 0};
    float wanted = fill_columns(self, measurer, columns, inside) + padding;
    float foot = foot_of_panel(self, self->width - MARGIN - width);
    top = is_central || top + wanted > self->height - MARGIN ? MARGIN : top;
    float height = min_float(wanted, foot - top);
    self->overflow = wanted - height;
    self->scrolled = clamp(self->scrolled, 0, self->overflow);
    self->places[panel] = (ui_box){0, self->scrolled, width, height};
    ui_point corner = {self->width - MARGIN - width, top};
    if (is_central)
        corner = (ui_point){roundf((self->width - width) / 2), roundf((self->height - height) / 2)};
    shift_place(self, panel, corner.x, corner.y - self->scrolled);
}

/* ---- The whole form ---- */

void layout_form(layout *self, pen *measurer, const form *shown, float width, float height) {
    *self = (layout){shown, width, height, .scrolled = self->scrolled};
    float room = width - 2 * MARGIN;
    ui_box corner = flow_bar(self, measurer, PLACE_CORNER, room);
    shift_place(self, PLACE_CORNER, width - MARGIN - corner.width, MARGIN);
    ui_box title = flow_bar(self, measurer, PLACE_TITLE, room - corner.width - GAP);
    shift_place(self, PLACE_TITLE, MARGIN, MARGIN);
    fill_card(self, measurer, PLACE_STATISTICS, 340);
    shift_place(self, PLACE_STATISTICS, MARGIN, MARGIN + title.height + GAP);

    float foot = height - MARGIN;
    for (ui_place bar = PLACE_TOOL_BAR; bar <= PLACE_PHOTO_BAR; bar++) {
        flow_bar(self, measurer, bar, room);
        foot = stack_at_foot(self, bar, foot);
    }
    fill_card(self, measurer, PLACE_PROGRESS, 320);
    foot = stack_at_foot(self, PLACE_PROGRESS, foot);
    fill_card(self, measurer, PLACE_NOTICE, notice_width(measurer, shown));
    stack_at_foot(self, PLACE_NOTICE, foot);
    if (shown->panel != PLACE_NONE)
        fill_panel(self, measurer, MARGIN + corner.height + (float)(corner.height > 0 ? GAP : 0));
}

ui_box layout_panel_body(const layout *self) {
    ui_box panel = self->places[self->form->panel];
    return (ui_box){panel.x, panel.y + PANEL_HEADER - 4, panel.width, panel.height - PANEL_HEADER};
}

ui_box layout_close_button(const layout *self) {
    ui_box panel = self->places[self->form->panel];
    return (ui_box){panel.x + panel.width - BUTTON - 2, panel.y + 2, BUTTON, BUTTON};
}

ui_box layout_track(const layout *self, int index) {
    enum { READING = 34 };
    ui_box box = self->boxes[index];
    if (place_is_bar(self->form->widgets[index].place))
        return (ui_box){box.x + KNOB, box.y + box.height / 2, box.width - KNOB - READING - 6, 0};
    return (ui_box){box.x + KNOB / 2.0f, box.y + LABEL_ROW + 9, box.width - KNOB, 0};
}

ui_box layout_entry(const layout *self, int index) {
    ui_box box = self->boxes[index];
    return (ui_box){box.x, box.y + LABEL_ROW, box.width, ROW};
}
