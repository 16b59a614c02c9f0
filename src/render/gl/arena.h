/* An arena: one buffer on the device in which each chunk owns a range, so that an edit uploads only
 * its chunks and the whole terrain is still one draw. */
#pragma once

#include "render/gl/device.h"

/* In items. Whatever part of a range is not in use holds zeros, which draw nothing. */
typedef struct chunk_range {
    uint32_t start, count, capacity;
} chunk_range;

/* Once it is open, every function expects the buffer bound to its target, and keeps it so. */
typedef struct gl_arena {
    GLenum target;
    GLuint buffer;
    size_t item_size;
    chunk_range *ranges;
    int chunks;
    uint32_t used, capacity; /* in items; no range reaches past `used` */
    size_t live;             /* the sum of the ranges' counts */
    uint32_t compactions;    /* how often the ranges have gone to a new buffer */
    uint64_t uploaded;       /* all items ever written */
} gl_arena;

/* Gives a zeroed or used arena a new buffer with no room, and `chunks` empty ranges. */
bool gl_arena_open(gl_api gl, gl_arena *arena, GLenum target, size_t item_size, allocator *memory,
                   int chunks);
void gl_arena_free(gl_api gl, gl_arena *arena);

/* Forgets what it held, and makes room for that many items. */
bool gl_arena_resize(gl_api gl, gl_arena *arena, size_t items, islet_error *error);

/* The same, with room to grow. Each chunk in turn is then appended, and written. */
bool gl_arena_clear(gl_api gl, gl_arena *arena, size_t items, islet_error *error);
void gl_arena_append(gl_arena *arena, int index, uint32_t count);

/* Makes a chunk's range hold `count` items, which must then be written. Any range may move. */
bool gl_arena_place(gl_api gl, gl_arena *arena, int index, uint32_t count, islet_error *error);

void gl_arena_write(gl_api gl, gl_arena *arena, uint32_t start, uint32_t count, const void *items);

/* Shrinks a buffer that is mostly empty. */
bool gl_arena_trim(gl_api gl, gl_arena *arena, islet_error *error);
