/* A pen's boxes and pictures. */
#include "ui/drawn/pen.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

enum { LARGEST_PICTURE = 512 }; /* in pixels a side */

bool pen_init(pen *self, islet_engine *engine, overlay *list, islet_error *error) {
    allocator *memory = &engine->memory;
    self->list = list;
    self->engine = engine;
    self->scale = 1;
    self->faces = typefaces_create(memory);
    self->scratch.pixels =
        memory_alloc_sparse(memory, (size_t)LARGEST_PICTURE * LARGEST_PICTURE, 4);
    if (!self->faces || !self->scratch.pixels)
        return fail_memory(error, "the interface");
    return atlas_init(&self->atlas, memory, &list->atlas, error);
}

void pen_free(pen *self) {
    memory_free(self->faces);
    image_free(&self->scratch);
}

ui_box pen_pixels(const pen *self, ui_box box) {
    float left = roundf(box.x * self->scale), top = roundf(box.y * self->scale);
    return (ui_box){left, top, roundf((box.x + box.width) * self->scale) - left,
                    roundf((box.y + box.height) * self->scale) - top};
}

void pen_box(pen *self, ui_box box, float radius, uint32_t colour) {
    overlay_box(self->list, pen_pixels(self, box), radius * self->scale, colour);
}

void pen_outline(pen *self, ui_box box, float radius, float width, uint32_t colour) {
    overlay_tile tile = overlay_tile_of(pen_pixels(self, box), radius * self->scale, colour);
    tile.stroke = max_float(roundf(width * self->scale), 1);
    overlay_add(self->list, tile);
}

static const atlas_entry *add_picture(pen *self, const image *picture, uint64_t key, int width,
                                      int height) {
    const atlas_entry *entry = atlas_add(&self->atlas, key, width, height);
    if (!entry)
        return NULL;
    image scaled = {width, height, self->scratch.pixels};
    image_stretch(self->engine->jobs, picture, &scaled);
    for (int y = 0; y < height; y++)
        memcpy(atlas_row(&self->atlas, entry, y), image_row(&scaled, y),
               (size_t)width * sizeof(uint32_t));
    return entry;
}

void pen_picture(pen *self, const image *picture, uint64_t id, ui_box box, float radius) {
    ui_box at = pen_pixels(self, box);
    int width = min_int((int)at.width, LARGEST_PICTURE);
    int height = min_int((int)at.height, LARGEST_PICTURE);
    if (!picture->pixels || width < 1 || height < 1)
        return;
    uint64_t key =
        hash_add(hash_add(id, (uintptr_t)picture), (uint64_t)width << 32 | (uint64_t)height);
    const atlas_entry *entry = atlas_find(&self->atlas, key);
    if (!entry)
        entry = add_picture(self, picture, key, width, height);
    if (entry)
        overlay_add(self->list,
                    atlas_tile(entry, (int)at.x, (int)at.y, radius * self->scale, 0xffffffff));
}
