/* A pen draws text, icons, pictures and boxes on an overlay. Its units are points, which it scales
 * to the display and snaps to whole pixels. */
#pragma once

#include "base/engine.h"
#include "ui/drawn/atlas.h"
#include "ui/form.h"

/* The interface's colours, with their opacity. */
#define INK 0xfff4f6fau
#define DIM_INK 0xffaab3c2u
#define PAPER 0xf0151a24u
#define RULE 0x22ffffffu
#define ACCENT 0xffffc95cu
#define ON_ACCENT 0xff1c1606u

typedef struct typefaces typefaces;

typedef struct pen {
    overlay *list;
    float scale; /* pixels for each point */
    atlas atlas;
    typefaces *faces;
    islet_engine *engine;
    image scratch; /* for scaling a picture */
} pen;

/* The overlay must have no other pen. A zeroed pen may be freed, and so must one that failed. */
bool pen_init(pen *self, islet_engine *engine, overlay *list, islet_error *error);
void pen_free(pen *self);

/* ---- Shapes ---- */

ui_box pen_pixels(const pen *self, ui_box box);

void pen_box(pen *self, ui_box box, float radius, uint32_t colour);
void pen_outline(pen *self, ui_box box, float radius, float width, uint32_t colour);

/* `path` is as a widget's icon. */
void pen_icon(pen *self, const char *path, ui_point centre, float size, uint32_t colour);

/* `id` tells it from every other picture, and from its own earlier pixels. */
void pen_picture(pen *self, const image *picture, uint64_t id, ui_box box, float radius);

/* With its scale and its legend, inside the box. */
void pen_graph(pen *self, const graph *shown, ui_box box);

static inline uint32_t faded(uint32_t colour, float opacity) {
    return (uint32_t)((float)(colour >> 24) * opacity) << 24 | (colour & 0xffffff);
}

/* ---- Text, in UTF-8 ---- */

typedef struct text_style {
    float size; /* of the em */
    bool is_bold;
    uint32_t colour;
    bool is_tabular; /* every digit is as wide, so that a changing figure holds still */
} text_style;

typefaces *typefaces_create(allocator *memory);

float pen_measure(const pen *self, text_style style, const char *text);
float pen_advance(const pen *self, text_style style, int32_t character, int32_t next);

/* One line, with the middle of its capitals at `at.y`. */
void pen_text(pen *self, text_style style, ui_point at, const char *text);

/* One line inside a box, ending in an ellipsis if it does not fit. `align` is 0 for the left, 0.5
 * for the middle and 1 for the right. */
void pen_label(pen *self, text_style style, ui_box box, float align, const char *text);

/* Lines that break at spaces, from the top of the box. Returns their height. With a colour of 0 it
 * only measures. */
float pen_paragraph(pen *self, text_style style, ui_box box, float align, const char *text);
