/* Immediate-mode widgets: each call measures its text and adds tiles to the overlay. */
#include "ui/widgets.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const uint32_t INK = 0xfffff8ea, PANEL = 0xc0101828, GOOD = 0xff7fd66a, BAD = 0xffff7a5c,
                      GUIDE = 0x90fff8ea;

/* In the font's pixels. */
enum { PADDING = 4, LINE = GLYPH_HEIGHT + 1, GRAPH_HEIGHT = 36, BAR_WIDTH = 2 };

typedef struct ui_size {
    int width, height;
} ui_size;

ui_layout ui_layout_for(overlay *list, window_state state) {
    int wanted = max_int((int)(1.5f * state.density + 0.5f), state.height / 540);
    int fits = state.by_touch ? min_int(state.width, state.height) / 240
                              : min_int(state.width / 420, state.height / 330);

    return (ui_layout){list, state.width, state.height, max_int(min_int(wanted, fits), 1),
                       state.by_touch};
}

static uint32_t faded(uint32_t colour, float opacity) {
    return (uint32_t)((float)(colour >> 24) * opacity) << 24 | (colour & 0xffffff);
}

/* Of a panel that holds the text. */
static ui_size measure(const ui_layout *self, const char *text) {
    ui_size size = {0};
    for (; *text; text += *text == '\n') {
        size_t length = strcspn(text, "\n");
        size.width = max_int(size.width, (int)length * GLYPH_WIDTH);
        size.height += LINE;
        text += length;
    }
    return (ui_size){(size.width + 2 * PADDING) * self->scale,
                     (size.height + 2 * PADDING - 1) * self->scale};
}

static void write_lines(const ui_layout *self, int x, int y, uint32_t colour, const char *text) {
    for (; *text; text += *text == '\n', y += LINE * self->scale) {
        char line[UI_LINE_BYTES];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        overlay_text(self->list, x, y, self->scale, colour, line);
        text += length;
    }
}

static void panel(const ui_layout *self, int x, int y, const char *text, float opacity) {
    ui_size size = measure(self, text);
    int inset = PADDING * self->scale;
    x = max_int(x, 0);
    overlay_rectangle(self->list, x, y, size.width, size.height, faded(PANEL, opacity));
    write_lines(self, x + inset, y + inset, faded(INK, opacity), text);
}

void ui_centred_panel(const ui_layout *self, const char *text) {
    ui_size size = measure(self, text);
    panel(self, (self->width - size.width) / 2, (self->height - size.height) / 2, text, 1);
}

/* Breaks lines at a space where there is one. */
static void wrap(const char *text, int columns, char *out) {
    for (int left = (int)strnlen(text, UI_LINE_BYTES); left > 0;) {
        int length = min_int(left, columns), at = length;
        while (length < left && at > columns / 2 && text[at] != ' ')
            at--;
        length = text[at] == ' ' ? at : length;
        out += sprintf(out, "%.*s\n", length, text);
        length += text[length] == ' ';
        text += length;
        left -= length;
    }
    *out = '\0';
}

/* A button for a finger is this much taller at each end than its label. */
static int button_margin(const ui_layout *self) {
    return self->by_touch ? 6 * self->scale : 0;
}

void ui_footer(const ui_layout *self, const char *text, float opacity) {
    char wrapped[2 * UI_LINE_BYTES];
    wrap(text, max_int(self->width / self->scale / GLYPH_WIDTH - 4, 16), wrapped);
    ui_size size = measure(self, wrapped);
    int foot = self->height - 3 * LINE * self->scale - 2 * button_margin(self);
    panel(self, (self->width - size.width) / 2, foot - size.height, wrapped, opacity);
}

typedef struct ui_rectangle {
    int x, y, width, height;
} ui_rectangle;

static int button_width(const ui_layout *self, const ui_button *button) {
    int swatch = !button->swatch ? 0 : *button->label ? LINE + PADDING : GLYPH_HEIGHT;
    return measure(self, button->label).width + swatch * self->scale;
}

static ui_rectangle button_area(const ui_layout *self, const ui_button *buttons, int count,
                                int index) {
    int height = measure(self, " ").height + 2 * button_margin(self), twice_x = self->width;
    for (int i = 0; i < count; i++)
        twice_x += (i < index ? 1 : -1) * (button_width(self, &buttons[i]) + self->scale);
    return (ui_rectangle){twice_x / 2, self->height - height - PADDING * self->scale,
                          button_width(self, &buttons[index]), height};
}

static void show_button(const ui_layout *self, const ui_button *button, ui_rectangle at) {
    int inset = PADDING * self->scale, top = at.y + inset + button_margin(self);
    int side = at.height - 2 * (top - at.y);
    overlay_rectangle(self->list, at.x, at.y, at.width, at.height, button->lit ? INK : PANEL);
    write_lines(self, at.x + inset, top, button->lit ? PANEL | 0xff000000 : INK, button->label);
    if (button->swatch)
        overlay_rectangle(self->list, at.x + at.width - inset - side, top, side, side,
                          button->swatch);
}

void ui_bar(const ui_layout *self, const ui_button *buttons, int count) {
    for (int i = 0; i < count; i++)
        show_button(self, &buttons[i], button_area(self, buttons, count, i));
}

/* The gaps beside and below a button count as its own. */
int ui_bar_pick(const ui_layout *self, const ui_button *buttons, int count, screen_point where) {
    int x = (int)((1 + where.x) / 2 * (float)self->width);
    int y = (int)((1 - where.y) / 2 * (float)self->height);
    for (int i = 0; i < count; i++) {
        ui_rectangle at = button_area(self, buttons, count, i);
        if (x >= at.x && x < at.x + at.width + self->scale && y >= at.y)
            return i;
    }
    return -1;
}

static void progress_panel(const ui_layout *self, int x, int y, const char *label, float progress) {
    ui_size size = measure(self, label);
    int thickness = 3 * self->scale;
    panel(self, x, y, label, 1);
    overlay_rectangle(self->list, x, y + size.height, size.width, thickness, PANEL);
    overlay_rectangle(self->list, x, y + size.height, (int)(progress * (float)size.width),
                      thickness, GOOD);
}

void ui_progress(const ui_layout *self, const char *label, float progress) {
    progress_panel(self, (self->width - measure(self, label).width) / 2, self->height * 2 / 3,
                   label, progress);
}

void ui_corner_progress(const ui_layout *self, const char *label, float progress) {
    int margin = PADDING * self->scale;
    progress_panel(self, self->width - measure(self, label).width - margin, margin, label,
                   progress);
}

void ui_graph_panel(const ui_layout *self, const char *heading, const float bars[UI_GRAPH_BARS],
                    unsigned first, float limit, const char *details) {
    char text[1024];
    snprintf(text, sizeof text, "%s\n\n\n\n\n%s", heading, details);
    int margin = PADDING * self->scale;
    panel(self, margin, margin, text, 1);
    int x = 2 * margin, y = 2 * margin + (LINE + 3) * self->scale;
    int height = GRAPH_HEIGHT * self->scale, width = BAR_WIDTH * self->scale;
    for (unsigned i = 0; i < UI_GRAPH_BARS; i++) {
        float value = bars[(first + i) % UI_GRAPH_BARS];
        int tall = (int)ceilf(min_float(value / (2 * limit), 1) * (float)height);
        overlay_rectangle(self->list, x + (int)i * width, y + height - tall, width, tall,
                          value > limit ? BAD : GOOD);
    }
    overlay_rectangle(self->list, x, y + height / 2, UI_GRAPH_BARS * width, self->scale, GUIDE);
}
