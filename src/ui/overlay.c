/* Builds the overlay's list of tiles, and paints it on the CPU. */
#include "ui/overlay.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/maths.h"
#include "io/decode.h"

#include <math.h>

/* In pixels: past the edge of any screen, and near enough for a float to hold small fractions. */
enum { LINE_REACH = 1 << 15 };

overlay *overlay_create(allocator *memory, islet_error *error) {
    overlay *list = NEW(memory, overlay);
    if (!list) {
        fail_memory(error, "the overlay");
        return NULL;
    }
    embedded_file font = embedded_find(embedded_ui_files, "font.png");
    if (decode_image(memory, font.bytes, font.size, &list->font, error))
        return list;
    memory_free(list);
    return NULL;
}

void overlay_destroy(overlay *list) {
    if (list)
        image_free(&list->font);
    memory_free(list);
}

static void add(overlay *list, overlay_tile tile) {
    if (list->count < OVERLAY_CAPACITY && (tile.is_line || (tile.width > 0 && tile.height > 0)))
        list->tiles[list->count++] = tile;
}

void overlay_rectangle(overlay *list, int x, int y, int width, int height, uint32_t colour) {
    add(list, (overlay_tile){x, y, width, height, GLYPH_SOLID, .colour = colour});
}

/* Brings one end of a line within LINE_REACH along an axis. False if both ends lie beyond it. */
static bool shorten(double end[2], const double other[2], int axis) {
    double limit = copysign(LINE_REACH, end[axis]);
    if (fabs(end[axis]) <= LINE_REACH)
        return true;
    if (other[axis] / limit >= 1)
        return false;
    double share = (limit - other[axis]) / (end[axis] - other[axis]);
    end[!axis] = other[!axis] + share * (end[!axis] - other[!axis]);
    end[axis] = limit;
    return true;
}

void overlay_line(overlay *list, float x0, float y0, float x1, float y1, float width,
                  uint32_t colour) {
    double ends[2][2] = {{x0, y0}, {x1, y1}};
    if (!isfinite(ends[0][0] + ends[0][1] + ends[1][0] + ends[1][1]) || !(width > 0))
        return;
    for (int i = 0; i < 4; i++)
        if (!shorten(ends[i % 2], ends[1 - i % 2], i / 2))
            return;
    double angle = atan2(ends[1][1] - ends[0][1], ends[1][0] - ends[0][0]);
    double half = min_float(width, LINE_REACH) / 2, dx = half * cos(angle), dy = half * sin(angle);
    overlay_tile tile = {.glyph = GLYPH_SOLID, .colour = colour, .is_line = true};
    for (int i = 0; i < 4; i++) {
        int along = i & 1 ? 1 : -1, across = i & 2 ? 1 : -1;
        tile.corners[i] = (overlay_point){(float)(ends[i & 1][0] + along * dx - across * dy),
                                          (float)(ends[i & 1][1] + along * dy + across * dx)};
    }
    add(list, tile);
}

void overlay_text(overlay *list, int x, int y, int scale, uint32_t colour, const char *text) {
    for (; *text; text++, x += GLYPH_WIDTH * scale) {
        int glyph = (*text >= ' ' && *text <= '~' ? *text : '?') - ' ';
        if (glyph != 0)
            add(list, (overlay_tile){x, y, GLYPH_WIDTH * scale, GLYPH_HEIGHT * scale, glyph,
                                     .colour = colour});
    }
}

static void paint_run(const image *canvas, int y, int left, int right, uint32_t colour) {
    uint32_t *row = image_row(canvas, y), opacity = (colour >> 24) + (colour >> 31);
    for (int x = max_int(left, 0), end = min_int(right, canvas->width); x < end; x++)
        row[x] = pixel_mix(row[x], colour | 0xff000000, opacity);
}

static void paint_tile(const overlay *list, const overlay_tile *tile, const image *canvas) {
    int parts = tile->glyph == GLYPH_SOLID ? 1 : GLYPH_WIDTH, step = tile->width / parts;
    for (int y = max_int(tile->y, 0); y < min_int(tile->y + tile->height, canvas->height); y++) {
        int line = glyph_top(tile->glyph) + (y - tile->y) * GLYPH_HEIGHT / tile->height;
        const uint32_t *ink = image_row(&list->font, line) + glyph_left(tile->glyph);
        for (int i = 0; i < parts; i++)
            if (ink[i] & 0xff)
                paint_run(canvas, y, tile->x + i * step, tile->x + (i + 1) * step, tile->colour);
    }
}

/* The first pixel whose middle is at or past a coordinate. */
static int pixel_from(float coordinate, int limit) {
    return (int)ceilf(clamp(coordinate - 0.5f, 0, (float)limit));
}

static void paint_line_row(const overlay_tile *line, int y, const image *canvas) {
    static const int outline[] = {0, 1, 3, 2, 0};
    float middle = (float)y + 0.5f, left = INFINITY, right = -INFINITY;
    for (int i = 0; i < 4; i++) {
        overlay_point from = line->corners[outline[i]], to = line->corners[outline[i + 1]];
        if ((from.y <= middle) == (to.y <= middle))
            continue;
        float x = mix(from.x, to.x, (middle - from.y) / (to.y - from.y));
        left = min_float(left, x);
        right = max_float(right, x);
    }
    paint_run(canvas, y, pixel_from(left, canvas->width), pixel_from(right, canvas->width),
              line->colour);
}

static void paint_line(const overlay_tile *line, const image *canvas) {
    int top = canvas->height, bottom = 0;
    for (int i = 0; i < 4; i++) {
        top = min_int(top, pixel_from(line->corners[i].y, canvas->height));
        bottom = max_int(bottom, pixel_from(line->corners[i].y, canvas->height));
    }
    for (int y = top; y < bottom; y++)
        paint_line_row(line, y, canvas);
}

void overlay_paint(const overlay *list, const image *canvas) {
    for (int i = 0; i < list->count; i++)
        if (list->tiles[i].is_line)
            paint_line(&list->tiles[i], canvas);
        else
            paint_tile(list, &list->tiles[i], canvas);
}
