/* A bump allocator with compaction. A chunk that outgrows its range gets a new one at the end, with
 * room to spare; when the buffer is full or mostly empty, the ranges are packed into a new one. */
#include "render/gl/arena.h"

#include "base/error.h"

#include <assert.h>

enum { SPARE_ITEMS = 16384 };

/* So that a count of indices fits a GLsizei, at up to six to an item. */
enum { MAX_ITEMS = INT32_MAX / 6 };

static void replace_buffer(gl_api gl, gl_arena *arena) {
    gl->GenBuffers(1, &arena->buffer);
    gl->BindBuffer(arena->target, arena->buffer);
}

bool gl_arena_open(gl_api gl, gl_arena *arena, GLenum target, size_t item_size, allocator *memory,
                   int chunks) {
    gl_arena_free(gl, arena);
    *arena =
        (gl_arena){target, .item_size = item_size, .chunks = chunks, .uploaded = arena->uploaded};
    replace_buffer(gl, arena);
    arena->ranges = NEW_ARRAY(memory, chunk_range, chunks);
    return arena->ranges != NULL;
}

void gl_arena_free(gl_api gl, gl_arena *arena) {
    gl->DeleteBuffers(1, &arena->buffer);
    memory_free(arena->ranges);
}

static GLintptr bytes_of(const gl_arena *arena, size_t items) {
    return (GLintptr)(items * arena->item_size);
}

void gl_arena_write(gl_api gl, gl_arena *arena, uint32_t start, uint32_t count, const void *items) {
    assert(start + count <= arena->capacity);
    if (count > 0)
        gl->BufferSubData(arena->target, bytes_of(arena, start), bytes_of(arena, count), items);
    arena->uploaded += count;
}

static void erase(gl_api gl, const gl_arena *arena, uint32_t from, uint32_t to) {
    static const uint8_t zeros[32768];
    const GLintptr end = bytes_of(arena, to), most = sizeof zeros;
    for (GLintptr at = bytes_of(arena, from); at < end; at += most)
        gl->BufferSubData(arena->target, at, end - at < most ? end - at : most, zeros);
}

bool gl_arena_resize(gl_api gl, gl_arena *arena, size_t items, islet_error *error) {
    arena->capacity = 0;
    if (items > MAX_ITEMS)
        return fail(error, ISLET_ERROR_LIMIT, "the mesh has too many faces for OpenGL");
    gl->BufferData(arena->target, bytes_of(arena, items), NULL, GL_STATIC_DRAW);
    if (!gl_check(gl, "the terrain", error))
        return false;
    arena->capacity = (uint32_t)items;
    return true;
}

/* A buffer has room at its end for the chunks that outgrow their ranges. */
static size_t buffer_for(size_t items) {
    return items + items / 8 + SPARE_ITEMS;
}

static uint32_t range_for(uint32_t items) {
    return items + items / 4 + (uint32_t)min_int((int)items, 64);
}

bool gl_arena_clear(gl_api gl, gl_arena *arena, size_t items, islet_error *error) {
    size_t needed = buffer_for(items);
    arena->used = 0;
    arena->live = 0;
    return (needed <= arena->capacity && arena->capacity <= 2 * needed) ||
           gl_arena_resize(gl, arena, needed + needed / 16, error);
}

void gl_arena_append(gl_arena *arena, int index, uint32_t count) {
    assert(index < arena->chunks && count <= arena->capacity - arena->used);
    arena->ranges[index] = (chunk_range){arena->used, count, count};
    arena->used += count;
    arena->live += count;
}

static void copy_items(gl_api gl, const gl_arena *arena, uint32_t from, uint32_t count) {
    if (count > 0)
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, arena->target, bytes_of(arena, from),
                              bytes_of(arena, arena->used - count), bytes_of(arena, count));
}

/* Ranges that were neighbours go in one copy. */
static void copy_ranges(gl_api gl, gl_arena *arena) {
    uint32_t from = 0, count = 0;
    arena->used = 0;
    for (int i = 0; i < arena->chunks; i++) {
        chunk_range *range = &arena->ranges[i];
        if (range->capacity > 0 && range->start != from + count) {
            copy_items(gl, arena, from, count);
            from = range->start;
            count = 0;
        }
        range->start = arena->used;
        arena->used += range->capacity;
        count += range->capacity;
    }
    copy_items(gl, arena, from, count);
}

/* Moves the ranges to a new buffer with no gaps, and room for `extra` items. The device does the
 * copying, so nothing is meshed or uploaded again. */
static bool compact(gl_api gl, gl_arena *arena, size_t extra, islet_error *error) {
    size_t items = extra;
    for (int i = 0; i < arena->chunks; i++) {
        chunk_range *range = &arena->ranges[i];
        range->capacity = (uint32_t)min_int((int)range->capacity, (int)range_for(range->count));
        items += range->capacity;
    }
    GLuint old = arena->buffer;
    gl->BindBuffer(GL_COPY_READ_BUFFER, old);
    replace_buffer(gl, arena);
    arena->compactions++;
    bool resized = gl_arena_resize(gl, arena, buffer_for(items), error);
    if (resized)
        copy_ranges(gl, arena);
    gl->DeleteBuffers(1, &old);
    return resized;
}

static void set_count(gl_api gl, gl_arena *arena, chunk_range *range, uint32_t count) {
    assert(count <= range->capacity && range->count <= arena->live);
    erase(gl, arena, range->start + count, range->start + range->count);
    arena->live = arena->live - range->count + count;
    range->count = count;
}

bool gl_arena_place(gl_api gl, gl_arena *arena, int index, uint32_t count, islet_error *error) {
    chunk_range *range = &arena->ranges[index];
    if (count > range->capacity) {
        uint32_t capacity = range_for(count);
        set_count(gl, arena, range, 0);
        if (capacity > arena->capacity - arena->used && !compact(gl, arena, capacity, error))
            return false;
        gl_arena_append(arena, index, capacity); /* as full, so that what is left over is erased */
    }
    set_count(gl, arena, range, count);
    return true;
}

bool gl_arena_trim(gl_api gl, gl_arena *arena, islet_error *error) {
    return arena->capacity <= 3 * buffer_for(arena->live) || compact(gl, arena, 0, error);
}
