/* Paints each kind of widget, and the bars, cards and panel that they stand on. */
#include "ui/drawn/paint.h"

#include <math.h>

enum { ICON = 22, CORNER = 8, CARD_CORNER = 14 };

static const uint32_t WELL = 0x14ffffff, HOVERED = 0x1cffffff, PRESSED = 0x30ffffff;

/* One widget, as it is to be painted. */
typedef struct painted_widget {
    pen *ink;
    const widget *shown;
    ui_box box;
    text_style style;
    uint32_t wash; /* over it, under the pointer */
} painted_widget;

static ui_point middle_of(ui_box box) {
    return (ui_point){box.x + box.width / 2, box.y + box.height / 2};
}

static ui_box square_at(ui_point centre, float side) {
    return (ui_box){centre.x - side / 2, centre.y - side / 2, side, side};
}

static text_style dimmed(text_style style, float size) {
    return (text_style){size, false, faded(DIM_INK, (float)(style.colour >> 24) / 255),
                        style.is_tabular};
}

/* Takes a width off the left or the right of a box, and returns it. */
static ui_box cut_left(ui_box *box, float width) {
    *box = (ui_box){box->x + width, box->y, box->width - width, box->height};
    return (ui_box){box->x - width, box->y, width, box->height};
}

static ui_box cut_right(ui_box *box, float width) {
    box->width -= width;
    return (ui_box){box->x + box->width, box->y, width, box->height};
}

/* ---- Buttons, toggles and options ---- */

static void paint_swatch(const painted_widget *self, ui_point centre, float side, bool is_ringed) {
    ui_box dot = square_at(centre, side);
    pen_box(self->ink, dot, side, self->shown->colour | 0xff000000);
    pen_outline(self->ink, dot, side, 1, 0x38ffffff);
    bool is_pale = (self->shown->colour >> 8 & 255) > 188; /* green is most of brightness */
    if (self->shown->icon)
        pen_icon(self->ink, self->shown->icon, centre, 0.7f * side,
                 is_pale ? 0xc0101828 : 0xe0ffffff);
    if (is_ringed)
        pen_outline(self->ink, ui_box_inset(dot, -4), side, 2,
                    self->shown->is_on ? INK : 0x60ffffff);
}

static void paint_symbol(const painted_widget *self, ui_point centre, float size) {
    if (self->shown->colour)
        paint_swatch(self, centre, size, false);
    else
        pen_icon(self->ink, self->shown->icon, centre, size, self->style.colour);
}

/* A face is lit if it is on, or is what its panel is for. */
static void paint_face(painted_widget *self, ui_box face, uint32_t unlit) {
    bool is_lit = self->shown->is_on || self->shown->style & STYLE_PRIMARY;
    bool is_quiet = self->shown->kind == WIDGET_BUTTON && !(self->shown->style & STYLE_PRIMARY);
    uint32_t fill = !is_lit ? unlit : is_quiet ? PRESSED : ACCENT;
    pen_box(self->ink, face, CORNER + 2, self->shown->is_disabled ? faded(fill, 0.4f) : fill);
    pen_box(self->ink, face, CORNER + 2, self->wash);
    if (is_lit && !is_quiet)
        self->style.colour = ON_ACCENT;
}

/* The symbol and the label, together in the middle. */
static void paint_centred(const painted_widget *self, ui_box box, bool has_label) {
    const widget *shown = self->shown;
    float symbol = shown->icon || shown->colour ? ICON : 0, gap = symbol > 0 && has_label ? 8 : 0;
    float label = has_label ? pen_measure(self->ink, self->style, shown->label) : 0;
    label = min_float(label, box.width - symbol - gap - 6);
    cut_left(&box, (box.width - symbol - gap - label) / 2);
    if (symbol > 0)
        paint_symbol(self, middle_of(cut_left(&box, symbol)), symbol);
    cut_left(&box, gap);
    if (has_label)
        pen_label(self->ink, self->style, cut_left(&box, label), 0, shown->label);
}

static bool shows_label(const widget *shown) {
    if (!shown->icon && !shown->colour)
        return true;
    if (place_is_bar(shown->place))
        return shown->style & STYLE_LABELLED;
    if (shown->kind == WIDGET_OPTION)
        return !shown->colour;
    return !(shown->style & STYLE_SAME_LINE && shown[-1].kind == WIDGET_FIELD);
}

static bool is_listed(const widget *shown) {
    return shown->kind == WIDGET_OPTION ? choice_of(shown)->columns == 1
                                        : shown->place == PANEL_MENU;
}

bool widget_has_tooltip(const widget *shown) {
    if (shown->kind == WIDGET_NOTE || shown->kind == WIDGET_CHOICE || !shown->label)
        return false;
    if (place_is_bar(shown->place))
        return true;
    return !is_listed(shown) && (!shows_label(shown) || *shown->key.text);
}

/* A line of a menu or a list: its icon, its label over any second line, and its key. */
static void paint_listed(painted_widget *self) {
    const widget *shown = self->shown;
    ui_box box = self->box;
    bool is_chosen = shown->is_on && shown->kind == WIDGET_OPTION;
    pen_box(self->ink, box, CORNER, is_chosen ? faded(ACCENT, 0.16f) : 0);
    pen_box(self->ink, box, CORNER, self->wash);
    if (is_chosen || shown->is_on)
        self->style.colour = ACCENT;
    cut_left(&box, 10);
    cut_right(&box, 10);
    if (shown->icon || shown->colour) {
        paint_symbol(self, middle_of(cut_left(&box, 20)), 20);
        cut_left(&box, 10);
    }
    text_style small = dimmed(self->style, 12);
    if (*shown->key.text)
        pen_label(self->ink, small,
                  cut_right(&box, pen_measure(self->ink, small, shown->key.text) + 8), 1,
                  shown->key.text);
    if (shown->text) {
        pen_label(self->ink, small, (ui_box){box.x, box.y + 18, box.width, box.height - 18}, 0,
                  shown->text);
        box.height -= 17;
    }
    pen_label(self->ink, self->style, box, 0, shown->label);
}

static void paint_pictured(painted_widget *self) {
    const widget *shown = self->shown;
    ui_box box = self->box, picture = {box.x, box.y, box.width, box.height - 22};
    pen_box(self->ink, picture, CORNER, WELL);
    pen_picture(self->ink, shown->picture, shown->picture_id, picture, CORNER);
    if (shown->icon)
        paint_symbol(self, middle_of(picture), 28);
    pen_box(self->ink, picture, CORNER, self->wash);
    if (shown->is_on) {
        pen_outline(self->ink, picture, CORNER, 2, ACCENT);
        self->style.colour = ACCENT;
    }
    self->style.size = 12;
    pen_label(self->ink, self->style, (ui_box){box.x, picture.y + picture.height, box.width, 20},
              0.5f, shown->label);
}

static void paint_switch(const painted_widget *self) {
    ui_box box = self->box, track = cut_right(&box, 38);
    bool is_on = self->shown->is_on;
    track = (ui_box){track.x, track.y + (track.height - 22) / 2, track.width, 22};
    pen_label(self->ink, self->style, box, 0, self->shown->label);
    pen_box(self->ink, track, 11, is_on ? ACCENT : PRESSED);
    pen_box(self->ink, track, 11, self->wash);
    ui_point knob = {track.x + (is_on ? track.width - 11 : 11), track.y + 11};
    pen_box(self->ink, square_at(knob, 16), 8, is_on ? ON_ACCENT : self->style.colour);
}

static void paint_pressable(painted_widget *self) {
    const widget *shown = self->shown;
    bool is_in_bar = place_is_bar(shown->place);
    if (shown->kind == WIDGET_OPTION && shown->colour && !shows_label(shown)) {
        float side = min_float(self->box.width, self->box.height) - 8;
        paint_swatch(self, middle_of(self->box), side, shown->is_on || self->wash);
    } else if (is_in_bar) {
        paint_face(self, ui_box_inset(self->box, 2), 0);
        paint_centred(self, self->box, shows_label(shown));
    } else if (shown->picture) {
        paint_pictured(self);
    } else if (is_listed(shown)) {
        paint_listed(self);
    } else if (shown->kind == WIDGET_TOGGLE) {
        paint_switch(self);
    } else {
        paint_face(self, self->box, WELL);
        paint_centred(self, self->box, shows_label(shown));
    }
}

/* ---- Sliders, fields and notes ---- */

static void paint_heading_row(const painted_widget *self, const char *reading) {
    ui_box row = {self->box.x, self->box.y, self->box.width, 26};
    text_style figures = {13, false, self->style.colour, true};
    if (reading)
        pen_label(self->ink, figures, cut_right(&row, pen_measure(self->ink, figures, reading)), 1,
                  reading);
    if (self->shown->label)
        pen_label(self->ink, dimmed(self->style, 13), row, 0, self->shown->label);
}

/* A pill at each end rounds the track. */
static void paint_gradient(pen *ink, const widget *slider, ui_box track) {
    const uint32_t *stops = slider->stops;
    int count = widget_stop_count(slider);
    ui_box band = {track.x, track.y - 5, track.width, 10};
    pen_box(ink, (ui_box){band.x - 5, band.y, 20, 10}, 5, stops[0]);
    pen_box(ink, (ui_box){band.x + band.width - 15, band.y, 20, 10}, 5, stops[count - 1]);
    float width = band.width / (float)(count - 1);
    for (int i = 0; i + 1 < count; i++) {
        ui_box stretch = pen_pixels(ink, (ui_box){band.x + (float)i * width, band.y, width, 10});
        overlay_tile tile = overlay_tile_of(stretch, 0, stops[i]);
        tile.right = stops[i + 1];
        overlay_add(ink->list, tile);
    }
}

static void paint_slider(const painted_widget *self, ui_box track) {
    const widget *shown = self->shown;
    float along =
        clamp((shown->value - shown->low) / (shown->high - shown->low), 0, 1) * track.width;
    if (!place_is_bar(shown->place)) {
        paint_heading_row(self, shown->text);
    } else if (shown->text) {
        ui_box reading = {track.x + track.width + 8, self->box.y, 30, self->box.height};
        pen_label(self->ink, (text_style){13, false, self->style.colour, true}, reading, 0.5f,
                  shown->text);
    }
    if (shown->stops[0] != 0) {
        paint_gradient(self->ink, shown, track);
    } else {
        pen_box(self->ink, (ui_box){track.x - 2, track.y - 2, track.width + 4, 4}, 2, PRESSED);
        pen_box(self->ink, (ui_box){track.x - 2, track.y - 2, along + 4, 4}, 2,
                shown->is_disabled ? PRESSED : ACCENT);
    }
    ui_box knob = square_at((ui_point){track.x + along, track.y}, KNOB);
    pen_box(self->ink, ui_box_inset(knob, self->wash ? -5 : -1), KNOB,
            self->wash ? PRESSED : 0x60000000);
    pen_box(self->ink, knob, KNOB, shown->is_disabled ? DIM_INK : INK);
}

static ui_box common_part(ui_box a, ui_box b) {
    float x = max_float(a.x, b.x), y = max_float(a.y, b.y);
    return (ui_box){x, y, min_float(a.x + a.width, b.x + b.width) - x,
                    min_float(a.y + a.height, b.y + b.height) - y};
}

static void paint_field(const painted_widget *self, ui_box entry, const highlights *marks,
                        bool is_edited) {
    line_editor *editor = is_edited && marks->is_typing ? marks->editor : NULL;
    const char *text = is_edited ? editor_text(marks->editor) : self->shown->text;
    overlay *list = self->ink->list;
    ui_box clip = list->clip, line = entry;
    paint_heading_row(self, NULL);
    pen_box(self->ink, entry, CORNER, 0x50000000);
    pen_outline(self->ink, entry, CORNER, 1, editor ? ACCENT : self->wash ? 0x60ffffff : PRESSED);
    cut_left(&line, FIELD_PADDING);
    cut_right(&line, FIELD_PADDING);
    list->clip = common_part(clip, pen_pixels(self->ink, ui_box_inset(line, -1)));
    if (editor)
        editor_paint(editor, line);
    else if (text)
        pen_label(self->ink, FIELD_STYLE, line, 0, text);
    list->clip = clip;
}

static void paint_note(painted_widget *self) {
    const widget *line = self->shown;
    text_style dim = dimmed(self->style, self->style.size);
    if (line->text) {
        ui_box label = cut_left(&self->box, note_label_width(line, self->box.width));
        label.width -= 6;
        pen_paragraph(self->ink, dim, label, 0, line->label);
    }
    pen_paragraph(self->ink, line->style & STYLE_DIM ? dim : self->style, self->box,
                  line->place == PLACE_NOTICE ? 0.5f : 0, line->text ? line->text : line->label);
}

static void paint_progress(const painted_widget *self) {
    ui_box box = self->box, bar = {box.x, box.y + box.height - 6, box.width, 4};
    box.height -= 10;
    if (self->shown->text) {
        text_style figures = {13, false, DIM_INK, true};
        float width = pen_measure(self->ink, figures, self->shown->text) + 8;
        pen_label(self->ink, figures, cut_right(&box, width), 1, self->shown->text);
    }
    pen_label(self->ink, self->style, box, 0, self->shown->label);
    pen_box(self->ink, bar, 2, PRESSED);
    bar.width *= clamp(self->shown->value, 0, 1);
    pen_box(self->ink, bar, 2, ACCENT);
}

/* ---- The whole form ---- */

static uint32_t wash_of(const highlights *marks, int index) {
    return marks->pressed == index ? PRESSED : marks->hovered == index ? HOVERED : 0;
}

static void paint_rule(pen *ink, const widget *shown, ui_box box, ui_box around) {
    if (!(shown->style & STYLE_NEW_GROUP) || shown->style & STYLE_HEADING)
        return;
    if (place_is_bar(shown->place) && box.x > around.x + 8)
        pen_box(ink, (ui_box){box.x - 7, box.y + 10, 1, box.height - 20}, 0, RULE);
    else if (!place_is_bar(shown->place) && box.y > around.y + PANEL_HEADER)
        pen_box(ink, (ui_box){box.x, box.y - 7, around.width - 2 * (box.x - around.x), 1}, 0, RULE);
}

static void paint_widget(pen *ink, const layout *places, const highlights *marks, int index,
                         float opacity) {
    const widget *shown = &places->form->widgets[index];
    painted_widget self = {ink, shown, places->boxes[index], text_style_of(shown),
                           wash_of(marks, index)};
    self.style.colour = faded(INK, shown->is_disabled ? 0.35f : opacity);
    paint_rule(ink, shown, self.box, places->places[shown->place]);
    switch (shown->kind) {
    case WIDGET_CHOICE:
        if (!place_is_bar(shown->place))
            paint_heading_row(&self, shown->text);
        break;
    case WIDGET_SLIDER:
        paint_slider(&self, layout_track(places, index));
        break;
    case WIDGET_FIELD:
        paint_field(&self, layout_entry(places, index), marks, marks->edited == index);
        break;
    case WIDGET_NOTE:
        paint_note(&self);
        break;
    case WIDGET_PROGRESS:
        paint_progress(&self);
        break;
    case WIDGET_GRAPH:
        pen_graph(ink, shown->graph, self.box);
        break;
    default:
        paint_pressable(&self);
    }
    if (marks->focused != index || marks->edited == index)
        return;
    ui_box ring = places->boxes[index];
    if (!place_is_bar(shown->place) && !is_listed(shown)) {
        float margin = shown->kind == WIDGET_SLIDER || shown->kind == WIDGET_TOGGLE ? 8 : 3;
        ring = (ui_box){ring.x - margin, ring.y - 3, ring.width + 2 * margin, ring.height + 6};
    }
    pen_outline(ink, ring, CORNER + 3, 2, INK);
}

static void paint_header(pen *ink, const layout *places, const highlights *marks) {
    ui_box panel = places->places[places->form->panel], close = layout_close_button(places);
    ui_box title = {panel.x + PANEL_PADDING, panel.y, close.x - panel.x - PANEL_PADDING,
                    PANEL_HEADER};
    pen_label(ink, (text_style){16, true, INK, false}, title, 0, places->form->panel_title);
    pen_box(ink, ui_box_inset(close, 6), CORNER, wash_of(marks, CLOSE_BUTTON));
    pen_icon(ink, "M6 6l12 12M18 6L6 18", middle_of(close), 18, DIM_INK);
    if (places->overflow > 0) {
        ui_box body = layout_panel_body(places);
        float share = (body.height - 8) / (body.height + places->overflow);
        ui_box thumb = {body.x + body.width - 7, body.y + places->scrolled * share, 4,
                        body.height * share};
        pen_box(ink, thumb, 2, 0x50ffffff);
    }
}

static void paint_place(pen *ink, const layout *places, const highlights *marks, ui_place where) {
    ui_box box = places->places[where], clip = ink->list->clip;
    float opacity = where == PLACE_NOTICE ? places->form->notice_opacity : 1;
    uint32_t paper = place_is_panel(where) ? PAPER | 0xfa000000 : faded(PAPER, 0.9f * opacity);
    pen_box(ink, box, CARD_CORNER, paper);
    pen_outline(ink, box, CARD_CORNER, 1, faded(RULE, 0.7f * opacity));
    if (place_is_panel(where)) {
        paint_header(ink, places, marks);
        ink->list->clip = pen_pixels(ink, layout_panel_body(places));
    }
    for (int i = 0; i < places->form->count; i++)
        if (places->form->widgets[i].place == where)
            paint_widget(ink, places, marks, i, opacity);
    ink->list->clip = clip;
}

/* Above the widget, unless that is at the top of the window. */
static void paint_tooltip(pen *ink, const layout *places, int index) {
    const widget *shown = &places->form->widgets[index];
    text_style style = {13, false, ON_ACCENT, false}, key_style = {13, true, 0xff6b5a36, false};
    const char *text = shown->kind == WIDGET_BUTTON && shown->text ? shown->text : shown->label;
    float label = pen_measure(ink, style, text);
    float key = *shown->key.text ? pen_measure(ink, key_style, shown->key.text) + 10 : 0;
    ui_box target = places->boxes[index], tip = {.width = ceilf(label + key) + 20, .height = 28};
    tip.x = clamp(middle_of(target).x - tip.width / 2, 4, places->width - tip.width - 4);
    tip.y = target.y > 48 ? target.y - tip.height - 8 : target.y + target.height + 8;
    pen_box(ink, tip, CORNER, INK);
    pen_text(ink, style, (ui_point){tip.x + 10, middle_of(tip).y}, text);
    pen_text(ink, key_style, (ui_point){tip.x + 20 + label, middle_of(tip).y}, shown->key.text);
}

void paint_form(pen *ink, const layout *places, const highlights *marks) {
    for (ui_place where = PLACE_TITLE; where < PLACE_COUNT; where++)
        if (where != PLACE_NOTICE && places->places[where].width > 0)
            paint_place(ink, places, marks, where);
    if (places->places[PLACE_NOTICE].width > 0)
        paint_place(ink, places, marks, PLACE_NOTICE);
    if (marks->explained >= 0)
        paint_tooltip(ink, places, marks->explained);
}
