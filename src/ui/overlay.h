/* Text, lines and rectangles over the picture, as a list that any presenter can draw. Units are the
 * framebuffer's pixels, from its top left. */
#pragma once

#include "base/image.h"

/* assets/font.png holds the printable ASCII characters, 16 to a row. Its last cell is solid. */
enum { GLYPH_WIDTH = 6, GLYPH_HEIGHT = 10, FONT_COLUMNS = 16, GLYPH_SOLID = 95 };
enum { OVERLAY_CAPACITY = 4096 };

typedef struct overlay_point {
    float x, y;
} overlay_point;

/* A glyph stretched over a rectangle, or a line. */
typedef struct overlay_tile {
    int x, y, width, height;
    int glyph;
    uint32_t colour; /* with its opacity */
    bool is_line;
    overlay_point corners[4]; /* of a line: 0 and 1 along one edge, 2 and 3 along the other */
} overlay_tile;

typedef struct overlay {
    image font;
    int count;
    overlay_tile tiles[OVERLAY_CAPACITY];
} overlay;

overlay *overlay_create(allocator *memory, islet_error *error);
void overlay_destroy(overlay *list);

/* Tiles past the capacity are dropped. */
void overlay_rectangle(overlay *list, int x, int y, int width, int height, uint32_t colour);

/* Its ends are square, and reach half the width past the points, so that lines join at corners.
 * The points may be any distance off the screen. If one is not finite, nothing is drawn. */
void overlay_line(overlay *list, float x0, float y0, float x1, float y1, float width,
                  uint32_t colour);

/* Each font pixel becomes `scale` pixels a side. A character that the font lacks shows as '?'. */
void overlay_text(overlay *list, int x, int y, int scale, uint32_t colour, const char *text);

/* Draws the list on the CPU. */
void overlay_paint(const overlay *list, const image *canvas);

static inline int glyph_left(int glyph) {
    return glyph % FONT_COLUMNS * GLYPH_WIDTH;
}

static inline int glyph_top(int glyph) {
    return glyph / FONT_COLUMNS * GLYPH_HEIGHT;
}
