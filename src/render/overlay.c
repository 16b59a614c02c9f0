#include "render/overlay.h"

#include "base/embedded.h"
#include "base/error.h"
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
