/* Keeps the surface voxels of the columns of chunks that recent frames have asked for. They lie in
 * pages, and the pages least recently used are emptied between frames. */
#pragma once

#include "base/os/thread.h"
#include "scene/surface_voxels.h"

typedef struct cache_page {
    struct cache_page *next;
    size_t used, capacity;
    atomic_uint last_frame; /* in which it was read */
    bool is_extra;          /* allocated when the others were full, and freed once emptied */
} cache_page;

/* What comes before a chunk_surface in its page. */
typedef struct cache_entry {
    cache_page *page;
    size_t bytes; /* to the next entry */
    int column;
} cache_entry;

typedef struct surface_cache {
    allocator *memory;
    _Atomic(cache_entry *) *entries; /* for each column of chunks; NULL if it is not kept */
    char *pool;                      /* the pages that are not extra */
    int pool_pages, empty_count;
    cache_page *in_use, *empty; /* two lists; new entries go in the first page in use */
    unsigned frame;
    mutex lock; /* of the two lists */
} surface_cache;

/* False when out of memory. Free it either way. */
bool surface_cache_init(surface_cache *self, const islet_world *world);
void surface_cache_free(surface_cache *self);

/* Makes room for a frame. Call these two only between frames. */
void surface_cache_next_frame(surface_cache *self);
void surface_cache_forget(surface_cache *self, int column);

/* Any thread may call the rest, and what they give lasts for the frame. NULL if it is not kept. */
static inline const chunk_surface *surface_cache_find(surface_cache *self, int column) {
    const cache_entry *entry = atomic_load_explicit(&self->entries[column], memory_order_acquire);
    if (!entry)
        return NULL;
    if (atomic_load_explicit(&entry->page->last_frame, memory_order_relaxed) != self->frame)
        atomic_store_explicit(&entry->page->last_frame, self->frame, memory_order_relaxed);
    return (const chunk_surface *)(entry + 1);
}

/* Returns its copy, or NULL when out of memory. */
const chunk_surface *surface_cache_add(surface_cache *self, int column,
                                       const chunk_surface *surface);
