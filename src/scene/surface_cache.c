/* A page is filled by bumping its end. The pool is allocated once, so a frame allocates only if it
 * needs more than half of that at a stroke. */
#include "scene/surface_cache.h"

#include <assert.h>
#include <string.h>

/* An island's column of chunks takes about 30 kB, and a frame at 1920x1080 up to 200 of them. */
enum { PAGE_BYTES = 1 << 19, COLUMNS_PER_PAGE = 4, MIN_PAGES = 4, MAX_PAGES = 32 };

static cache_entry *entry_at(cache_page *page, size_t offset) {
    return (cache_entry *)((char *)page + offset);
}

static void add_empty_page(surface_cache *self, cache_page *page) {
    *page = (cache_page){self->empty, sizeof *page, PAGE_BYTES, 0, false};
    self->empty = page;
    self->empty_count++;
}

bool surface_cache_init(surface_cache *self, const islet_world *world) {
    int columns = world_column_count(world);
    self->memory = &world->engine->memory;
    mutex_init(&self->lock);
    self->pool_pages = clamp_int(columns / COLUMNS_PER_PAGE, MIN_PAGES, MAX_PAGES);
    self->entries = memory_alloc_zeroed(self->memory, (size_t)columns, sizeof(cache_entry *));
    self->pool = memory_alloc_sparse(self->memory, (size_t)self->pool_pages, PAGE_BYTES);
    for (int i = self->pool_pages - 1; self->pool && i >= 0; i--)
        add_empty_page(self, (cache_page *)(self->pool + (size_t)i * PAGE_BYTES));
    return self->entries && self->pool;
}

/* `link` points to the page, in the list of those in use. */
static void evict(surface_cache *self, cache_page **link) {
    cache_page *page = *link;
    *link = page->next;
    for (size_t offset = sizeof *page; offset < page->used; offset += entry_at(page, offset)->bytes)
        if (self->entries[entry_at(page, offset)->column] == entry_at(page, offset))
            surface_cache_forget(self, entry_at(page, offset)->column);
    if (page->is_extra)
        memory_free(page);
    else
        add_empty_page(self, page);
}

void surface_cache_free(surface_cache *self) {
    while (self->in_use)
        evict(self, &self->in_use);
    memory_free(self->pool);
    memory_free(self->entries);
    mutex_free(&self->lock);
}

void surface_cache_forget(surface_cache *self, int column) {
    self->entries[column] = NULL;
}

/* NULL if the last frame read them all. */
static cache_page **least_recently_used(surface_cache *self) {
    cache_page **oldest = NULL;
    unsigned greatest_age = 0;
    for (cache_page **link = &self->in_use; *link; link = &(*link)->next)
        if (self->frame - (*link)->last_frame > greatest_age) {
            greatest_age = self->frame - (*link)->last_frame;
            oldest = link;
        }
    return oldest;
}

void surface_cache_next_frame(surface_cache *self) {
    while (self->empty_count < self->pool_pages / 2) {
        cache_page **oldest = least_recently_used(self);
        if (!oldest)
            break;
        evict(self, oldest);
    }
    self->frame++;
}

static bool start_page(surface_cache *self, size_t entry_bytes) {
    size_t needed = sizeof(cache_page) + entry_bytes;
    cache_page *page = self->empty;
    if (page && needed <= PAGE_BYTES) {
        self->empty = page->next;
        self->empty_count--;
    } else {
        size_t capacity = needed > PAGE_BYTES ? needed : PAGE_BYTES;
        page = memory_alloc(self->memory, 1, capacity);
        if (!page)
            return false;
        *page = (cache_page){NULL, sizeof *page, capacity, 0, true};
    }
    page->next = self->in_use;
    self->in_use = page;
    return true;
}

static cache_entry *take_room(surface_cache *self, int column, size_t bytes) {
    if ((!self->in_use || self->in_use->used + bytes > self->in_use->capacity) &&
        !start_page(self, bytes))
        return NULL;
    cache_page *page = self->in_use;
    cache_entry *entry = entry_at(page, page->used);
    *entry = (cache_entry){page, bytes, column};
    page->used += bytes;
    assert(page->used <= page->capacity);
    return entry;
}

/* Two threads may add one column at once. Their copies are alike, so either will do. */
const chunk_surface *surface_cache_add(surface_cache *self, int column,
                                       const chunk_surface *surface) {
    size_t bytes = chunk_surface_bytes(surface);
    mutex_lock(&self->lock);
    cache_entry *entry = take_room(self, column, sizeof *entry + bytes + -bytes % sizeof(void *));
    mutex_unlock(&self->lock);
    if (!entry)
        return NULL;
    memcpy(entry + 1, surface, bytes);
    self->entries[column] = entry;
    return surface_cache_find(self, column);
}
