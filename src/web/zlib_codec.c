/* io/save/zlib_codec.h over stb's inflater and deflater, as Debian has no zlib for WebAssembly.
 * The streams are zlib's, so the native program reads them. */
#include "io/save/zlib_codec.h"

#include "base/error.h"

#include <assert.h>
#include <string.h>
#include <zlib.h>

/* The inflater comes with the reader of PNG, which the linker drops. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#include <stb_image.h>

/* stb's deflater cannot survive a failed allocation, so it draws on an arena that fits its worst
 * case: 16,384 hash chains that each grow three times, and an output that grows by doubling. */
enum { QUALITY = 5, HASH_TABLE_BYTES = 2 << 20, OUTPUT_GROWTH = 5 };

static struct { uint8_t *next, *end; } arena;

#ifdef __clang_analyzer__ /* which is spared stb's code */
unsigned char *stbi_zlib_compress(unsigned char *data, int size, int *deflated_size, int quality);
#else
static void *arena_grow(const void *old, size_t old_size, size_t size) {
    uint8_t *block = arena.next + (-(uintptr_t)arena.next & (sizeof(void *) - 1));
    arena.next = block + size;
    assert(arena.next <= arena.end);
    return old ? memcpy(block, old, old_size) : block;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) arena_grow(NULL, 0, size)
#define STBIW_REALLOC_SIZED arena_grow
#define STBIW_FREE(block) (void)(block)
#include <stb_image_write.h>

struct zlib_codec {
    size_t limit, arena_size;
    uint8_t bytes[]; /* the block, then the arena */
};

zlib_codec *zlib_codec_create(allocator *memory, zlib_direction direction, size_t limit) {
    size_t arena_size = direction == ZLIB_DEFLATE ? HASH_TABLE_BYTES + OUTPUT_GROWTH * limit : 0;
    zlib_codec *self = memory_alloc(memory, 1, sizeof *self + limit + arena_size);
    if (self)
        *self = (zlib_codec){limit, arena_size};
    return self;
}

void zlib_codec_destroy(zlib_codec *self) {
    memory_free(self);
}

uint8_t *zlib_codec_input(zlib_codec *self) {
    return self->bytes;
}

reader zlib_codec_deflate(zlib_codec *self, size_t size) {
    assert(self->arena_size > 0 && size <= self->limit);
    arena.next = self->bytes + self->limit;
    arena.end = arena.next + self->arena_size;
    int deflated_size;
    const uint8_t *deflated = stbi_zlib_compress(self->bytes, (int)size, &deflated_size, QUALITY);
    return reader_of(deflated, (size_t)deflated_size);
}

bool zlib_codec_inflate(zlib_codec *self, reader deflated, reader *block, islet_error *error) {
    int size = stbi_zlib_decode_buffer((char *)self->bytes, (int)self->limit,
                                       (const char *)reader_rest(&deflated),
                                       (int)reader_remaining(&deflated));
    if (size < 0)
        return fail(error, ISLET_ERROR_CORRUPT, "it does not decompress (%s)",
                    stbi_failure_reason());
    *block = reader_of(self->bytes, (size_t)size);
    return true;
}

/* The one other function of zlib's that io/ calls. stb's CRC-32 cannot continue a sum. */
uLong crc32_z(uLong crc, const Bytef *buf, z_size_t len) {
    static uint32_t table[256];
    if (table[1] == 0)
        for (uint32_t byte = 0; byte < 256; byte++) {
            table[byte] = byte;
            for (int bit = 0; bit < 8; bit++)
                table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
        }
    uint32_t sum = ~(uint32_t)crc;
    for (size_t i = 0; i < len; i++)
        sum = sum >> 8 ^ table[(sum ^ buf[i]) & 0xff];
    return ~sum;
}
