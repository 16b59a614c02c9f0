/* Shelf packing, and a hash table with linear probing. */
#include "ui/drawn/atlas.h"

#include "base/error.h"

#include <string.h>

bool atlas_init(atlas *self, allocator *memory, overlay_atlas *store, islet_error *error) {
    uint32_t *pixels = memory_alloc_sparse(memory, (size_t)ATLAS_WIDTH * ATLAS_HEIGHT, 4);
    if (!pixels)
        return fail_memory(error, "the interface");
    store->picture = (image){ATLAS_WIDTH, ATLAS_HEIGHT, pixels};
    self->store = store;
    atlas_clear(self);
    return true;
}

void atlas_clear(atlas *self) {
    memset(self->slots, 0, sizeof self->slots);
    self->used = self->shelf_x = self->shelf_y = self->store->rows_used = 0;
    self->is_full = false;
    self->store->revision++;
}

static atlas_entry *slot_for(atlas *self, uint64_t key) {
    size_t at = key % ATLAS_SLOTS;
    while (self->slots[at].key != 0 && self->slots[at].key != key)
        at = (at + 1) % ATLAS_SLOTS;
    return &self->slots[at];
}

const atlas_entry *atlas_find(atlas *self, uint64_t key) {
    const atlas_entry *slot = slot_for(self, key);
    return slot->key != 0 ? slot : NULL;
}

atlas_entry *atlas_add(atlas *self, uint64_t key, int width, int height) {
    overlay_atlas *store = self->store;
    if (width > ATLAS_WIDTH)
        return NULL;
    if (self->shelf_x + width > ATLAS_WIDTH) {
        self->shelf_x = 0;
        self->shelf_y = store->rows_used;
    }
    int foot = self->shelf_y + height;
    if (foot > ATLAS_HEIGHT || self->used > ATLAS_SLOTS * 3 / 4) {
        self->is_full = true;
        return NULL;
    }
    for (; store->rows_used < foot; store->rows_used++)
        memset(image_row(&store->picture, store->rows_used), 0, ATLAS_WIDTH * sizeof(uint32_t));
    atlas_entry *entry = slot_for(self, key);
    *entry = (atlas_entry){key, self->shelf_x, self->shelf_y, width, height, 0, 0};
    self->shelf_x += width;
    self->used++;
    store->revision++;
    return entry;
}

overlay_tile atlas_tile(const atlas_entry *entry, int x, int y, float radius, uint32_t colour) {
    ui_box box = {(float)x, (float)y, (float)entry->width, (float)entry->height};
    overlay_tile tile = overlay_tile_of(box, radius, colour);
    tile.to_atlas = (ui_point){(float)(entry->x - x), (float)(entry->y - y)};
    tile.is_textured = 1;
    return tile;
}
