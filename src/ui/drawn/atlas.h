/* Room in the overlay's atlas, kept by key. Each letter, icon and picture is drawn there once, when
 * it is first shown. */
#pragma once

#include "ui/overlay.h"

typedef struct atlas_entry {
    uint64_t key; /* a hash; 0 in a free slot */
    int x, y, width, height;
    int left, top; /* for its owner: where it goes, from the pen */
} atlas_entry;

enum { ATLAS_SLOTS = 4096 };

typedef struct atlas {
    overlay_atlas *store;
    atlas_entry slots[ATLAS_SLOTS];
    int used;
    int shelf_x, shelf_y; /* where the next entry goes */
    bool is_full;         /* something has been turned away */
} atlas;

bool atlas_init(atlas *self, allocator *memory, overlay_atlas *store, islet_error *error);

/* Forgets everything, so no tile that was added before may be drawn. */
void atlas_clear(atlas *self);

/* NULL if it is not there. */
const atlas_entry *atlas_find(atlas *self, uint64_t key);

/* The caller fills all its pixels. NULL if there is no room. */
atlas_entry *atlas_add(atlas *self, uint64_t key, int width, int height);

static inline uint32_t *atlas_row(const atlas *self, const atlas_entry *entry, int y) {
    return image_row(&self->store->picture, entry->y + y) + entry->x;
}

/* A tile that shows the entry with its top left at a pixel, multiplied by a colour. */
overlay_tile atlas_tile(const atlas_entry *entry, int x, int y, float radius, uint32_t colour);
