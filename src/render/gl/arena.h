/* A buffer on the device in which each chunk owns a range. */
#pragma once

#include "render/gl/device.h"

/* In items. Whatever part of a range is not in use holds zeros, which draw nothing. */
typedef struct chunk_range {
    uint32_t start, count, capacity;
} chunk_range;

/* Once it is open, every function expects the buffer bound to its target, and keeps it so. */
typedef struct gl_store {
    GLenum target;
    GLuint buffer;
    size_t item_size;
    chunk_range *ranges;
    int chunks;
    uint32_t used, capacity; /* in items; no range reaches past `used` */
    size_t held;             /* the sum of the ranges' counts */
    uint32_t moves;          /* how often the ranges have gone to a new buffer */
    uint64_t uploaded;       /* items, ever */
} gl_store;

/* Gives a zeroed or used store a new buffer with no room, and `chunks` empty ranges. */
bool gl_store_open(gl_api gl, gl_store *store, GLenum target, size_t item_size, allocator *memory,
                   int chunks);
void gl_store_free(gl_api gl, gl_store *store);

/* Forgets what it held, and makes room for that many items. */
bool gl_store_resize(gl_api gl, gl_store *store, size_t items, islet_error *error);

/* The same, with room to grow. Each chunk in turn is then appended, and written. */
bool gl_store_clear(gl_api gl, gl_store *store, size_t items, islet_error *error);
void gl_store_append(gl_store *store, int index, uint32_t count);

/* Makes a chunk's range hold `count` items, which must then be written. Any range may move. */
bool gl_store_place(gl_api gl, gl_store *store, int index, uint32_t count, islet_error *error);

void gl_store_write(gl_api gl, gl_store *store, uint32_t start, uint32_t count, const void *items);

/* Shrinks a buffer that is mostly empty. */
bool gl_store_trim(gl_api gl, gl_store *store, islet_error *error);
