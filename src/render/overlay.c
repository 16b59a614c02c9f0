#include "render/overlay.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/maths.h"
#include "io/decode.h"

overlay *overlay_create(allocator *memory, islet_error *error) {
    overlay *list = NEW(memory, overlay);
    if (!list) {
        fail_memory(error, "the overlay");
        return NULL;
    }
    embedded_file font = embedded("font.png");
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
    if (list->count < OVERLAY_CAPACITY && tile.width > 0 && tile.height > 0)
        list->tiles[list->count++] = tile;
}

void overlay_rectangle(overlay *list, int x, int y, int width, int height, uint32_t colour) {
    add(list, (overlay_tile){x, y, width, height, GLYPH_SOLID, colour});
}

void overlay_text(overlay *list, int x, int y, int scale, uint32_t colour, const char *text) {
    for (; *text; text++, x += GLYPH_WIDTH * scale) {
        int glyph = (*text >= ' ' && *text <= '~' ? *text : '?') - ' ';
        if (glyph != 0)
            add(list,
                (overlay_tile){x, y, GLYPH_WIDTH * scale, GLYPH_HEIGHT * scale, glyph, colour});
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

void overlay_paint(const overlay *list, const image *canvas) {
    for (int i = 0; i < list->count; i++)
        paint_tile(list, &list->tiles[i], canvas);
}
