#include "ui/widgets.h"

#include "viewer/report.h"

#include <string.h>

static const uint32_t INK = 0xfffff8ea, PANEL = 0xc0101828, GOOD = 0xff7fd66a, BAD = 0xffff7a5c,
                      GUIDE = 0x90fff8ea;

/* In the font's pixels. */
enum { PADDING = 4, LINE = GLYPH_HEIGHT + 1, GRAPH_HEIGHT = 36, BAR_WIDTH = 2 };

typedef struct extent {
    int width, height;
} extent;

void history_add(frame_history *history, double work_seconds, double interval_seconds) {
    unsigned slot = history->count++ % HISTORY_FRAMES;
    history->work[slot] = (float)(1000 * work_seconds);
    history->interval[slot] = (float)(1000 * interval_seconds);
}

hud hud_begin(overlay *list, window_state state) {
    int wanted = max_int((int)(1.5f * state.density + 0.5f), state.height / 540);
    int fits = state.by_touch ? min_int(state.width, state.height) / 240
                              : min_int(state.width / 420, state.height / 330);
    list->count = 0;
    return (hud){list, state.width, state.height, max_int(min_int(wanted, fits), 1),
                 state.by_touch};
}

static uint32_t faded(uint32_t colour, float opacity) {
    return (uint32_t)((float)(colour >> 24) * opacity) << 24 | (colour & 0xffffff);
}

/* Of a panel that holds the text. */
static extent measure(const hud *self, const char *text) {
    extent size = {0};
    for (; *text; text += *text == '\n') {
        size_t length = strcspn(text, "\n");
        size.width = max_int(size.width, (int)length * GLYPH_WIDTH);
        size.height += LINE;
        text += length;
    }
    return (extent){(size.width + 2 * PADDING) * self->scale,
                    (size.height + 2 * PADDING - 1) * self->scale};
}

static void write_lines(const hud *self, int x, int y, uint32_t colour, const char *text) {
    for (; *text; text += *text == '\n', y += LINE * self->scale) {
        char line[HUD_FOOTER_BYTES];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        overlay_text(self->list, x, y, self->scale, colour, line);
        text += length;
    }
}

static void panel(const hud *self, int x, int y, const char *text, float opacity) {
    extent size = measure(self, text);
    int inset = PADDING * self->scale;
    x = max_int(x, 0);
    overlay_rectangle(self->list, x, y, size.width, size.height, faded(PANEL, opacity));
    write_lines(self, x + inset, y + inset, faded(INK, opacity), text);
}

void hud_centred_panel(const hud *self, const char *text) {
    extent size = measure(self, text);
    panel(self, (self->width - size.width) / 2, (self->height - size.height) / 2, text, 1);
}

/* Breaks lines at a space where there is one. */
static void wrap(const char *text, int columns, char *out) {
    for (int left = (int)strnlen(text, HUD_FOOTER_BYTES); left > 0;) {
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
static int button_margin(const hud *self) {
    return self->by_touch ? 6 * self->scale : 0;
}

void hud_footer(const hud *self, const char *text, float opacity) {
    char wrapped[2 * HUD_FOOTER_BYTES];
    wrap(text, max_int(self->width / self->scale / GLYPH_WIDTH - 4, 16), wrapped);
    extent size = measure(self, wrapped);
    int foot = self->height - 3 * LINE * self->scale - 2 * button_margin(self);
    panel(self, (self->width - size.width) / 2, foot - size.height, wrapped, opacity);
}

typedef struct area {
    int x, y, width, height;
} area;

static int button_width(const hud *self, const hud_button *button) {
    int swatch = !button->swatch ? 0 : *button->label ? LINE + PADDING : GLYPH_HEIGHT;
    return measure(self, button->label).width + swatch * self->scale;
}

static area button_area(const hud *self, const hud_button *buttons, int count, int index) {
    int height = measure(self, " ").height + 2 * button_margin(self), twice_x = self->width;
    for (int i = 0; i < count; i++)
        twice_x += (i < index ? 1 : -1) * (button_width(self, &buttons[i]) + self->scale);
    return (area){twice_x / 2, self->height - height - PADDING * self->scale,
                  button_width(self, &buttons[index]), height};
}

static void show_button(const hud *self, const hud_button *button, area at) {
    int inset = PADDING * self->scale, top = at.y + inset + button_margin(self);
    int side = at.height - 2 * (top - at.y);
    overlay_rectangle(self->list, at.x, at.y, at.width, at.height, button->lit ? INK : PANEL);
    write_lines(self, at.x + inset, top, button->lit ? PANEL | 0xff000000 : INK, button->label);
    if (button->swatch)
        overlay_rectangle(self->list, at.x + at.width - inset - side, top, side, side,
                          button->swatch);
}

void hud_bar(const hud *self, const hud_button *buttons, int count) {
    for (int i = 0; i < count; i++)
        show_button(self, &buttons[i], button_area(self, buttons, count, i));
}

/* The gaps beside and below a button count as its own. */
int hud_bar_pick(const hud *self, const hud_button *buttons, int count, click where) {
    int x = (int)((1 + where.x) / 2 * (float)self->width);
    int y = (int)((1 - where.y) / 2 * (float)self->height);
    for (int i = 0; i < count; i++) {
        area at = button_area(self, buttons, count, i);
        if (x >= at.x && x < at.x + at.width + self->scale && y >= at.y)
            return i;
    }
    return -1;
}

void hud_progress(const hud *self, const char *label, float progress) {
    extent size = measure(self, label);
    int x = (self->width - size.width) / 2, y = self->height * 2 / 3, thickness = 3 * self->scale;
    panel(self, x, y, label, 1);
    overlay_rectangle(self->list, x, y + size.height, size.width, thickness, PANEL);
    overlay_rectangle(self->list, x, y + size.height, (int)(progress * (float)size.width),
                      thickness, GOOD);
}

/* The budget is the line at half height. */
static void graph(const hud *self, int x, int y, const frame_history *history, float budget_ms) {
    int height = GRAPH_HEIGHT * self->scale, bar = BAR_WIDTH * self->scale;
    for (unsigned i = 0; i < HISTORY_FRAMES; i++) {
        float work = history->work[(history->count + i) % HISTORY_FRAMES];
        int tall = (int)ceilf(min_float(work / (2 * budget_ms), 1) * (float)height);
        overlay_rectangle(self->list, x + (int)i * bar, y + height - tall, bar, tall,
                          work > budget_ms ? BAD : GOOD);
    }
    overlay_rectangle(self->list, x, y + height / 2, HISTORY_FRAMES * bar, self->scale, GUIDE);
}

void hud_statistics(const hud *self, const frame_history *history, double budget_seconds,
                    const char *details) {
    frame_history sorted = *history;
    int count = history->count < HISTORY_FRAMES ? (int)history->count : HISTORY_FRAMES;
    spread work = spread_of(sorted.work, count), interval = spread_of(sorted.interval, count);
    char text[1024];
    snprintf(text, sizeof text, "%5.1f fps   p50 %5.1f ms   p99 %5.1f ms \n\n\n\n\n%s",
             count > 0 ? 1000 / interval.mean : 0, work.p50, work.p99, details);
    int margin = PADDING * self->scale;
    panel(self, margin, margin, text, 1);
    graph(self, 2 * margin, 2 * margin + (LINE + 3) * self->scale, history,
          (float)(1000 * budget_seconds));
}
