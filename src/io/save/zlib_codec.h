/* zlib through our allocator, for many small blocks. A codec serves one thread, in one
 * direction. */
#pragma once

#include "base/memory.h"
#include "io/reader.h"

#include <islet/islet.h>

/* The `zalloc` and `zfree` of a z_stream whose `opaque` is an allocator. */
static inline void *zlib_alloc(void *memory, unsigned count, unsigned size) {
    return memory_alloc(memory, count, size);
}

static inline void zlib_free(void *memory, void *block) {
    (void)memory;
    memory_free(block);
}

typedef struct zlib_codec zlib_codec;

typedef enum zlib_direction { ZLIB_DEFLATE, ZLIB_INFLATE } zlib_direction;

/* For blocks of at most `limit` bytes uncompressed. NULL when out of memory. */
zlib_codec *zlib_codec_create(allocator *memory, zlib_direction direction, size_t limit);
void zlib_codec_destroy(zlib_codec *self);

/* Creates one where `slot` holds NULL. False when out of memory. */
static inline bool zlib_codec_ensure(zlib_codec **slot, allocator *memory, zlib_direction direction,
                                     size_t limit) {
    if (!*slot)
        *slot = zlib_codec_create(memory, direction, limit);
    return *slot != NULL;
}

/* Room for the block that is to be deflated. */
uint8_t *zlib_codec_input(zlib_codec *self);

/* Deflates the first `size` bytes of zlib_codec_input(). Each result lasts until the next call. */
reader zlib_codec_deflate(zlib_codec *self, size_t size);
bool zlib_codec_inflate(zlib_codec *self, reader deflated, reader *block, islet_error *error);
