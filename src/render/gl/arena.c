#include "render/gl/arena.h"

#include "base/error.h"

#include <assert.h>

enum { SPARE_ITEMS = 16384 };

/* So that a count of indices fits a GLsizei, at up to six to an item. */
enum { MAX_ITEMS = INT32_MAX / 6 };

static void replace_buffer(gl_api gl, gl_store *store) {
    gl->GenBuffers(1, &store->buffer);
    gl->BindBuffer(store->target, store->buffer);
}

bool gl_store_open(gl_api gl, gl_store *store, GLenum target, size_t item_size, allocator *memory,
                   int chunks) {
    gl_store_free(gl, store);
    *store =
        (gl_store){target, .item_size = item_size, .chunks = chunks, .uploaded = store->uploaded};
    replace_buffer(gl, store);
    store->ranges = NEW_ARRAY(memory, chunk_range, chunks);
    return store->ranges != NULL;
}

void gl_store_free(gl_api gl, gl_store *store) {
    gl->DeleteBuffers(1, &store->buffer);
    memory_free(store->ranges);
}

static GLintptr bytes_of(const gl_store *store, size_t items) {
    return (GLintptr)(items * store->item_size);
}

void gl_store_write(gl_api gl, gl_store *store, uint32_t start, uint32_t count, const void *items) {
    assert(start + count <= store->capacity);
    if (count > 0)
        gl->BufferSubData(store->target, bytes_of(store, start), bytes_of(store, count), items);
    store->uploaded += count;
}

static void erase(gl_api gl, const gl_store *store, uint32_t from, uint32_t to) {
    static const uint8_t zeros[32768];
    const GLintptr end = bytes_of(store, to), most = sizeof zeros;
    for (GLintptr at = bytes_of(store, from); at < end; at += most)
        gl->BufferSubData(store->target, at, end - at < most ? end - at : most, zeros);
}

bool gl_store_resize(gl_api gl, gl_store *store, size_t items, islet_error *error) {
    store->capacity = 0;
    if (items > MAX_ITEMS)
        return fail(error, ISLET_ERROR_LIMIT, "the mesh has too many faces for OpenGL");
    gl->BufferData(store->target, bytes_of(store, items), NULL, GL_STATIC_DRAW);
    if (!gl_check(gl, "the terrain", error))
        return false;
    store->capacity = (uint32_t)items;
    return true;
}

/* A buffer has room at its end for the chunks that outgrow their ranges. */
static size_t buffer_for(size_t items) {
    return items + items / 8 + SPARE_ITEMS;
}

static uint32_t range_for(uint32_t items) {
    return items + items / 4 + (uint32_t)min_int((int)items, 64);
}

bool gl_store_clear(gl_api gl, gl_store *store, size_t items, islet_error *error) {
    size_t needed = buffer_for(items);
    store->used = 0;
    store->held = 0;
    return (needed <= store->capacity && store->capacity <= 2 * needed) ||
           gl_store_resize(gl, store, needed + needed / 16, error);
}

void gl_store_append(gl_store *store, int index, uint32_t count) {
    assert(index < store->chunks && count <= store->capacity - store->used);
    store->ranges[index] = (chunk_range){store->used, count, count};
    store->used += count;
    store->held += count;
}

static void copy_items(gl_api gl, const gl_store *store, uint32_t from, uint32_t count) {
    if (count > 0)
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, store->target, bytes_of(store, from),
                              bytes_of(store, store->used - count), bytes_of(store, count));
}

/* Ranges that were neighbours go in one copy. */
static void copy_ranges(gl_api gl, gl_store *store) {
    uint32_t from = 0, count = 0;
    store->used = 0;
    for (int i = 0; i < store->chunks; i++) {
        chunk_range *range = &store->ranges[i];
        if (range->capacity > 0 && range->start != from + count) {
            copy_items(gl, store, from, count);
            from = range->start;
            count = 0;
        }
        range->start = store->used;
        store->used += range->capacity;
        count += range->capacity;
    }
    copy_items(gl, store, from, count);
}

/* Moves the ranges to a new buffer with no gaps, and room for `extra` items. The device does the
 * copying, so nothing is meshed or uploaded again. */
static bool compact(gl_api gl, gl_store *store, size_t extra, islet_error *error) {
    size_t items = extra;
    for (int i = 0; i < store->chunks; i++) {
        chunk_range *range = &store->ranges[i];
        range->capacity = (uint32_t)min_int((int)range->capacity, (int)range_for(range->count));
        items += range->capacity;
    }
    GLuint old = store->buffer;
    gl->BindBuffer(GL_COPY_READ_BUFFER, old);
    replace_buffer(gl, store);
    store->moves++;
    bool resized = gl_store_resize(gl, store, buffer_for(items), error);
    if (resized)
        copy_ranges(gl, store);
    gl->DeleteBuffers(1, &old);
    return resized;
}

static void set_count(gl_api gl, gl_store *store, chunk_range *range, uint32_t count) {
    assert(count <= range->capacity && range->count <= store->held);
    erase(gl, store, range->start + count, range->start + range->count);
    store->held = store->held - range->count + count;
    range->count = count;
}

bool gl_store_place(gl_api gl, gl_store *store, int index, uint32_t count, islet_error *error) {
    chunk_range *range = &store->ranges[index];
    if (count > range->capacity) {
        uint32_t capacity = range_for(count);
        set_count(gl, store, range, 0);
        if (capacity > store->capacity - store->used && !compact(gl, store, capacity, error))
            return false;
        gl_store_append(store, index, capacity); /* as full, so that what is left over is erased */
    }
    set_count(gl, store, range, count);
    return true;
}

bool gl_store_trim(gl_api gl, gl_store *store, islet_error *error) {
    return store->capacity <= 3 * buffer_for(store->held) || compact(gl, store, 0, error);
}
